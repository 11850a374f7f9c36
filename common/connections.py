"""Database connections last for the life of their thread. This is what happens when PostgreSQL ends one."""

import select

import psycopg
from django.db import Error, connections


def drop_if_ended() -> None:
    """Call between transactions. An idle connection has something to read only if the server has ended it.

    Asking the socket costs microseconds, where Django's `CONN_HEALTH_CHECKS` costs a round trip.
    """
    database = connections["default"]
    if database.vendor == "postgresql" and database.connection:
        watch = select.poll()
        if not database.connection.closed:
            watch.register(database.connection, select.POLLIN)
        if database.connection.closed or watch.poll(0):
            database.close()


def is_lost(error: BaseException) -> bool:
    """Whether PostgreSQL was out of reach, so that nothing is wrong with what was asked of it."""
    cause = error.__cause__
    if not (
        isinstance(error, Error) and isinstance(cause, psycopg.OperationalError | psycopg.InterfaceError)
    ):
        return False
    return cause.sqlstate is None or cause.sqlstate.startswith(("08", "57P"))
