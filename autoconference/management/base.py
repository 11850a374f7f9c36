from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection

from autoconference.engine import bootstrap
from common import connections, locks
from common.errors import Refusal
from cycles.models import Cycle

COMMAND_LINE = "command line"
"""The actor in the audit log."""


class Command(BaseCommand):
    """Waits its turn beside a running server, and turns a service's refusal into a message and exit status 1."""

    requires_system_checks = []
    prepares_database = False
    needs_data = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with locks.patience(locks.PATIENT_SECONDS):
                if self.prepares_database:
                    prepare_database()
                elif self.needs_data and Cycle._meta.db_table not in connection.introspection.table_names():
                    raise CommandError(
                        "This database is empty. Run serve first, or check AUTOCONFERENCE_DATA_DIR."
                    )
                return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
        except OperationalError as error:
            if connections.is_lost(error):
                raise CommandError(f"PostgreSQL is out of reach. Check DATABASE_URL. {error}") from None
            raise


def prepare_database() -> None:
    with locks.sole_worker("migrate", wait=True):
        call_command("migrate", verbosity=0, skip_checks=True)
        bootstrap.create_builtin_venues()
