"""Locks that work alike on SQLite and PostgreSQL, and that die with the process that holds them."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import filelock
from django.conf import settings
from django.db import OperationalError, connection
from psycopg import errors as postgres_errors

from common.statements import statement

PATIENT_SECONDS = 600
"""How long the engine and the commands wait for a lock; requests wait `settings.LOCK_WAIT_SECONDS`."""

_lock_wait: ContextVar[float] = ContextVar("lock_wait")


def hold(name: str, *, shared: bool = False) -> None:
    """Hold a named lock until the transaction ends. On SQLite every write transaction is already alone."""
    if connection.vendor == "postgresql":
        _call("pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock", name)


@contextmanager
def sole_worker(name: str, *, wait: bool) -> Iterator[bool]:
    """Keep a long job, which spans transactions, to one process. Yields whether this one got the turn."""
    if connection.vendor == "postgresql":
        acquired = _call("pg_advisory_lock" if wait else "pg_try_advisory_lock", name) is not False
        try:
            yield acquired
        finally:
            if acquired:
                _call("pg_advisory_unlock", name)
        return
    lock = filelock.FileLock(settings.DATA_DIR / "locks" / name)
    try:
        lock.acquire(blocking=wait)
    except filelock.Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    """Change how long writes in this block wait for the database."""
    outer = _lock_wait.get(settings.LOCK_WAIT_SECONDS)
    _set_lock_wait(seconds)
    _lock_wait.set(seconds)
    try:
        yield
    finally:
        _lock_wait.set(outer)
        if connection.connection:  # A new one starts with the usual wait.
            _set_lock_wait(outer)


def is_contention(error: BaseException) -> bool:
    """Whether a write failed only because others were writing, so that trying again is right."""
    postgres_causes = (postgres_errors.LockNotAvailable, postgres_errors.DeadlockDetected)
    return isinstance(error, OperationalError) and (
        isinstance(error.__cause__, postgres_causes) or "is locked" in str(error)
    )


def _set_lock_wait(seconds: float) -> None:
    milliseconds = max(1, int(seconds * 1000))  # Zero would mean "for ever" to PostgreSQL.
    setting = "SET lock_timeout" if connection.vendor == "postgresql" else "PRAGMA busy_timeout"
    with connection.cursor() as cursor:
        cursor.execute(f"{setting} = {milliseconds}")


def _call(function: str, name: str) -> object:
    key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
    return statement(f"SELECT {function}(%s::bigint)").execute([key]).fetchone()[0]
