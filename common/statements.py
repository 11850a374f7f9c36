"""SQL that is run again and again, and the one-row writes of the busiest requests.

Compiling those writes anew took a fifth of a bid or a revision, and PostgreSQL planned each one again.
"""

import threading
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.postgresql.base import ServerBindingCursor
from django.db.backends.utils import CursorWrapper
from django.db.models import Model


class Statement:
    def __init__(self, sql: str) -> None:
        self._sql = sql
        self._thread = threading.local()

    def execute(self, values: Sequence[object]) -> CursorWrapper:
        cursor = self._cursor(connections[DEFAULT_DB_ALIAS])
        cursor.execute(self._sql, values)  # type: ignore[arg-type]
        return cursor

    def _cursor(self, database: Any) -> CursorWrapper:
        if database.vendor != "postgresql":
            return database.cursor()
        # Bound on the server, so that PostgreSQL keeps its plan, and kept, so that psycopg keeps its adapters.
        database.ensure_connection()
        kept = getattr(self._thread, "cursor", None)
        if kept is None or kept.connection is not database.connection:
            with database.wrap_database_errors:
                kept = self._thread.cursor = ServerBindingCursor(database.connection)  # type: ignore[call-arg]
        return database._prepare_cursor(kept)


statement = cache(Statement)


def insert(row: Model, *, unique: Iterable[str] = (), replace: Iterable[str] = ()) -> None:
    """For a model with an automatic key. If a row agrees in the `unique` fields, `replace` fields are updated."""
    names = [field.name for field in row._meta.fields if not field.primary_key]
    columns, blanks = ", ".join(_columns(row, names)), ", ".join(["%s"] * len(names))
    sql = f"INSERT INTO {row._meta.db_table} ({columns}) VALUES ({blanks})"
    if unique:
        changes = ", ".join(f"{column} = excluded.{column}" for column in _columns(row, replace))
        sql += f" ON CONFLICT ({', '.join(_columns(row, unique))}) DO UPDATE SET {changes}"
    statement(sql).execute(_values(row, names))


def update(row: Model, fields: Iterable[str]) -> None:
    """As `row.save(update_fields=fields)`."""
    names = [*sorted(fields), row._meta.pk.name]
    *changes, key = (f"{column} = %s" for column in _columns(row, names))
    statement(f"UPDATE {row._meta.db_table} SET {', '.join(changes)} WHERE {key}").execute(
        _values(row, names)
    )


def _fields(row: Model, names: Iterable[str]) -> list[Any]:
    return [row._meta.get_field(name) for name in names]


def _columns(row: Model, names: Iterable[str]) -> list[str]:
    return [f'"{field.column}"' for field in _fields(row, names)]


def _values(row: Model, names: Iterable[str]) -> list[object]:
    database = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(getattr(row, field.attname), database) for field in _fields(row, names)]
