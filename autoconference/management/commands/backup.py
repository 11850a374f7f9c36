from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from autoconference.management import base
from autoconference.operations.backup import saving

FILES_NAMED = 20


class Command(base.Command):
    help = "Write the database, the attachments and the secret key to one file. The site can stay up."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.exists() and not file.is_file():
            raise CommandError(f"{file} is a folder or a device. Name a file, such as site.backup.")
        try:
            lost = saving.save(file.resolve())
        except OSError as error:
            raise CommandError(f"{file} was not written: {error.strerror or error}.") from None
        if lost:
            raise CommandError(
                f"Wrote {file}, but without {len(lost)} of the attachments, whose files are not in storage: "
                + ", ".join(lost[:FILES_NAMED])
            )
        self.stdout.write(
            f"Wrote {file}. It holds unpublished papers and the secret key, so keep it private."
        )
