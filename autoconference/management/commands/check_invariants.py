from typing import Any

from django.core.management import CommandError

from autoconference.engine import invariants
from autoconference.management import base


class Command(base.Command):
    help = "Check stored data against the conference's rules. Exits 1, naming the rows, if one is broken."

    def handle(self, *args: Any, **options: Any) -> None:
        if broken := invariants.violations():
            raise CommandError("\n".join(["These rules are broken:", *broken]))
        self.stdout.write("All invariants hold.")
