import os
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from autoconference.management import base
from autoconference.operations.backup import restoring
from common import locks


class Command(base.Command):
    help = "Read a backup into an empty data folder or database. Either all of it is restored or nothing."
    needs_data = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with locks.sole_worker("migrate", wait=True):
                restoring.restore(file)
        except OSError as error:
            raise CommandError(f"Nothing was restored: {error}.") from None
        base.prepare_database()
        self.stdout.write(f"Restored {file}. Start the site with serve.")
        key_file = settings.SECRET_KEY_FILE
        if os.environ.get("AUTOCONFERENCE_SECRET_KEY", "") not in ("", key_file.read_text().strip()):
            self.stdout.write(
                f"AUTOCONFERENCE_SECRET_KEY differs from the backup's key, which is in {key_file}. "
                "Use that one, or sessions and unused claim links stop working."
            )
