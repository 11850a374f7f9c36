"""Reading a backup into an empty instance: all of it, or nothing."""

import zlib
from contextlib import ExitStack
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import orjson
from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from autoconference.operations.backup import layout
from common.batches import batches
from common.errors import Refusal

_UNREADABLE = (BadZipFile, EOFError, NotImplementedError, zlib.error)
_MALFORMED = (KeyError, TypeError, ValueError, ValidationError, IntegrityError, SuspiciousFileOperation)


def restore(path: Path) -> None:
    """Leaves the tables as they were at the backup. The caller then applies any later migrations."""
    if connection.introspection.table_names():
        raise Refusal(
            "not_allowed",
            "This database is not empty, and restore overwrites nothing. "
            "Point AUTOCONFERENCE_DATA_DIR at a new folder, or DATABASE_URL at a new database.",
        )
    try:
        with ZipFile(path) as archive:
            _restore(archive)
    except (*_UNREADABLE, *_MALFORMED) as error:
        message = f"{path} is damaged, or is not an AutoConference backup ({error}). Nothing was restored."
        raise Refusal("invalid_request", message) from None


def _restore(archive: ZipFile) -> None:
    manifest: layout.Manifest = orjson.loads(archive.read(layout.MANIFEST))
    executor = MigrationExecutor(connection)
    migrations = _known_migrations(manifest, executor)
    secret_key = archive.read(layout.SECRET_KEY)
    with ExitStack() as undo:
        # SQLite can change its schema inside a transaction only if these checks were switched off before it.
        with connection.constraint_checks_disabled(), transaction.atomic():
            in_order = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
            plan = [step for step in in_order if (step[0].app_label, step[0].name) in migrations]
            executor.migrate(migrations, plan)
            _load_tables(archive, layout.tables(executor.loader, migrations), manifest["rows"])
            _load_files(archive, undo)
            settings.SECRET_KEY_FILE.touch(mode=0o600)
            settings.SECRET_KEY_FILE.write_bytes(secret_key + b"\n")
        undo.pop_all()


def _known_migrations(manifest: layout.Manifest, executor: MigrationExecutor) -> list[layout.Migration]:
    if manifest["format"] == layout.FORMAT:
        migrations = [(app, name) for app, name in manifest["migrations"]]
        if set(migrations) <= set(executor.loader.graph.nodes):
            return migrations
    raise Refusal(
        "invalid_request", "This backup comes from a newer AutoConference. Upgrade, then restore it."
    )


def _load_tables(archive: ZipFile, models: list[type[Model]], rows: dict[str, int]) -> None:
    connection.check_constraints()  # This also defers the checks that a migration has made immediate.
    for model in models:
        _load_table(archive, model)
        if model._base_manager.count() != rows[model._meta.db_table]:
            raise BadZipFile(f"rows of {model._meta.db_table} are missing")
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _load_table(archive: ZipFile, model: type[Model]) -> None:
    """In plain SQL, since the ORM would stamp new times on some rows, and takes several times as long."""
    quote, by_name = connection.ops.quote_name, {field.attname: field for field in model._meta.fields}
    with archive.open(layout.member_for(model)) as member, connection.cursor() as cursor:
        fields = [by_name[name] for name in orjson.loads(member.readline())]
        columns, slots = (
            ", ".join(quote(str(field.column)) for field in fields),
            ", ".join(["%s"] * len(fields)),
        )
        table, database = quote(model._meta.db_table), cursor.db
        cursor.execute(f"DELETE FROM {table}")  # A migration may have added rows.
        rows = (
            [
                field.get_db_prep_save(value if value is None else field.to_python(value), database)
                for field, value in zip(fields, orjson.loads(line), strict=True)
            ]
            for line in member
        )
        for batch in batches(rows, layout.ROWS_AT_ONCE):
            cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({slots})", batch)


def _load_files(archive: ZipFile, undo: ExitStack) -> None:
    for member in archive.namelist():
        name = member.removeprefix(layout.FILES)
        # A stored file never changes, so one that is there already, as in a bucket that survived, is right.
        if name != member and not default_storage.exists(name):
            undo.callback(default_storage.delete, name)
            default_storage.save(name, ContentFile(archive.read(member)))
