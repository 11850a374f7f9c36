"""Two requests at once, on a connection each, interleaved at the worst moment rather than by luck."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any, NamedTuple

from django.db import connection

from common import locks
from tests.services.processes import PATIENCE_SECONDS, wait_until

_WRITES = ("INSERT", "UPDATE", "DELETE")


class Overlap(NamedTuple):
    first: Any
    second: Any
    second_waited: bool


def overlap(first, second, *, at=_WRITES, once_done=False):
    """Holds `first` when it has made its checks and is about to write, and runs `second` for as far as it can.

    `at` names another statement to hold it at, by how it starts: before that runs, or `once_done`.
    """
    is_held, is_in_transaction, may_go_on, wants_to_write = Event(), Event(), Event(), Event()

    def hold(execute, sql, *rest):
        result = execute(sql, *rest) if once_done else None
        if sql.startswith(at):
            if connection.in_atomic_block:
                is_in_transaction.set()
            is_held.set()
            may_go_on.wait()
        return result if once_done else execute(sql, *rest)

    def watch(execute, sql, *rest):
        if sql.startswith(("BEGIN IMMEDIATE", *_WRITES)):
            wants_to_write.set()
        return execute(sql, *rest)

    def is_blocked():
        if connection.vendor == "sqlite":  # There, any transaction keeps every other writer out.
            return is_in_transaction.is_set() and wants_to_write.is_set()
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pg_blocking_pids(pid) <> '{}'"
            )
            return cursor.fetchone()

    with ThreadPoolExecutor(2) as threads:
        try:
            leading = threads.submit(_run, first, hold)
            wait_until(lambda: is_held.is_set() or leading.done(), "the first is about to write", every=0.005)
            assert is_held.is_set(), f"The first wrote nothing: {leading.result()}"
            following = threads.submit(_run, second, watch)
            wait_until(lambda: following.done() or is_blocked(), "the second has ended or waits", every=0.005)
            waited = not following.done()
        finally:
            may_go_on.set()
    return Overlap(leading.result(), following.result(), waited)


def verdict(response):
    """A success's status, or a refusal's code."""
    return response.status_code if response.status_code < 400 else response.json()["error"]["code"]


def _run(contender, wrapper):
    try:
        with locks.patience(PATIENCE_SECONDS), connection.execute_wrapper(wrapper):
            return contender()
    finally:
        connection.close()
