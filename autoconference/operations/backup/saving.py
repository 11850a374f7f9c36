"""Writing a backup while the instance serves."""

import base64
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import FileField, Model
from django.utils.duration import duration_iso_string

from autoconference.operations.backup import layout
from common import clock
from common.batches import batches


def save(path: Path) -> list[str]:
    """The file appears whole or not at all. Gives the attachments that storage has lost, which are left out."""
    with TemporaryDirectory(dir=path.parent, prefix=f".{path.name}-") as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, _snapshot():
                absent = _write(archive)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    # If the row has gone too, its author removed the file during the backup.
    return [name for (model, pk), name in absent.items() if model._base_manager.filter(pk=pk).exists()]


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every query sees one moment. `atomic` would not do: on SQLite it keeps all writers out."""
    is_postgres = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if is_postgres else "BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write(archive: ZipFile) -> dict[tuple[type[Model], object], str]:
    """Gives the name of each file that storage did not have, by its row."""
    loader = MigrationLoader(connection)
    migrations = sorted(loader.applied_migrations)
    absent: dict[tuple[type[Model], object], str] = {}
    rows = {}
    for model in layout.tables(loader, migrations):
        left_out = {pk: name for pk, name in _files_of(model) if not _copy_file(archive, name)}
        rows[model._meta.db_table] = _copy_table(archive, model, set(left_out))
        absent |= {(model, pk): name for pk, name in left_out.items()}
    manifest = layout.Manifest(
        format=layout.FORMAT, created_at=clock.now().isoformat(), migrations=migrations, rows=rows
    )
    archive.writestr(layout.SECRET_KEY, settings.SECRET_KEY)
    archive.writestr(layout.MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
    return absent


def _files_of(model: type[Model]) -> Iterator[tuple[object, str]]:
    for field in model._meta.fields:
        if isinstance(field, FileField):
            yield from model._base_manager.exclude(**{field.name: ""}).values_list("pk", field.name)


def _copy_file(archive: ZipFile, name: str) -> bool:
    try:
        with default_storage.open(name) as source, archive.open(layout.FILES + name, "w") as target:
            shutil.copyfileobj(source, target)
    except FileNotFoundError:
        return False
    return True


def _copy_table(archive: ZipFile, model: type[Model], left_out: set[object]) -> int:
    columns = [field.attname for field in model._meta.local_concrete_fields if not field.generated]
    rows = model._base_manager.order_by().values_list("pk", *columns).iterator(layout.ROWS_AT_ONCE)
    count = 0
    with archive.open(layout.member_for(model), "w", force_zip64=True) as member:
        member.write(_line(columns))
        for batch in batches((row[1:] for row in rows if row[0] not in left_out), layout.ROWS_AT_ONCE):
            member.write(b"".join(map(_line, batch)))
            count += len(batch)
    return count


def _line(values: object) -> bytes:
    return orjson.dumps(values, default=_as_text, option=orjson.OPT_APPEND_NEWLINE)


def _as_text(value: object) -> str:
    """In the forms that a field's `to_python` reads back."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return duration_iso_string(value) if isinstance(value, timedelta) else str(value)
