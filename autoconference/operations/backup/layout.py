"""What a backup file holds, and where."""

from typing import TypedDict

from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

FORMAT = 1
MANIFEST = "autoconference-backup.json"
SECRET_KEY = "secret-key"
FILES = "attachments/"
ROWS_AT_ONCE = 200  # A row can hold a whole paper.

Migration = tuple[str, str]


class Manifest(TypedDict):
    format: int
    created_at: str
    migrations: list[Migration]
    """Those that were applied. They define the tables, so a later release can read this backup."""
    rows: dict[str, int]


def tables(loader: MigrationLoader, migrations: list[Migration]) -> list[type[Model]]:
    """The models as these migrations leave them, which may be older than the code's."""
    models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def member_for(model: type[Model]) -> str:
    """JSON Lines: the column names, then one array of values for each row."""
    return f"tables/{model._meta.db_table}.jsonl"
