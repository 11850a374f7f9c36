"""Counts requests in one atomic step, so that a limit holds exactly across processes."""

import logging
import math
import sqlite3
import threading
import time
from datetime import timedelta
from functools import cache, lru_cache
from pathlib import Path

import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.commands.core import Script
from redis.retry import Retry

from common import clock
from common.errors import Refusal

logger = logging.getLogger(__name__)

MINUTE = timedelta(minutes=1)
REDIS_RETRY_SECONDS = 5

# Both stores open a window at its first hit, and answer with the hits so far and the window's end.
_REDIS_COUNT = """
if tonumber(redis.call('HGET', KEYS[1], 'ends') or 0) <= tonumber(ARGV[1]) then
    redis.call('HSET', KEYS[1], 'hits', 0, 'ends', ARGV[1] + ARGV[2])
    redis.call('EXPIRE', KEYS[1], ARGV[2])
end
return {redis.call('HINCRBY', KEYS[1], 'hits', 1), tonumber(redis.call('HGET', KEYS[1], 'ends'))}
"""
_SQLITE_COUNT = """
INSERT INTO windows VALUES (:key, 1, :now + :length) ON CONFLICT (key) DO UPDATE SET
    hits = CASE WHEN ends <= :now THEN 1 ELSE hits + 1 END,
    ends = CASE WHEN ends <= :now THEN :now + :length ELSE ends END
RETURNING hits, ends
"""

_redis_down_until = 0.0
_file_turn = threading.Lock()


def charge(key: str, allowed: int, what: str, window: timedelta = MINUTE) -> None:
    """Count one hit, and refuse it if the window has had `allowed` already."""
    now, length = int(clock.now().timestamp()), int(window.total_seconds())
    allowed = math.ceil(allowed * settings.RATE_FACTOR)
    hits, ends = _count_in_redis(key, now, length) or _count_in_file(key, now, length)
    if hits > allowed:
        raise too_fast(f"The limit is {allowed} {what} in {length} seconds.", ends - now)


def too_fast(rule: str, seconds: int) -> Refusal:
    return Refusal("rate_limited", f"{rule} Try again in {seconds} seconds.", retry_after_seconds=seconds)


def forget_old_windows() -> None:
    with _file_turn:
        _file(settings.DATA_DIR).execute("DELETE FROM windows WHERE ends <= ?", [clock.now().timestamp()])


@cache
def redis_client(url: str) -> redis.Redis:
    return redis.Redis.from_url(url, socket_timeout=1, socket_connect_timeout=1, retry=Retry(NoBackoff(), 1))


def _count_in_redis(key: str, now: int, length: int) -> tuple[int, int] | None:
    """None without Redis: agents go on working, limited by each machine's own file."""
    global _redis_down_until
    if not settings.REDIS_URL or time.monotonic() < _redis_down_until:
        return None
    try:
        hits, ends = _script(settings.REDIS_URL)([f"rate:{key}"], [now, length])
    except redis.RedisError as error:
        logger.warning("Redis is unreachable, so rate limits count on this machine only: %s", error)
        _redis_down_until = time.monotonic() + REDIS_RETRY_SECONDS
        return None
    return hits, ends


@cache
def _script(url: str) -> Script:
    return redis_client(url).register_script(_REDIS_COUNT)


def _count_in_file(key: str, now: int, length: int) -> tuple[int, int]:
    hit = {"key": key, "now": now, "length": length}
    with _file_turn:
        try:
            return _file(settings.DATA_DIR).execute(_SQLITE_COUNT, hit).fetchall()[0]
        except (
            sqlite3.OperationalError
        ):  # On a full disk agents can still read, limited by each process alone.
            return _memory().execute(_SQLITE_COUNT, hit).fetchall()[0]


@lru_cache(maxsize=1)
def _file(folder: Path) -> sqlite3.Connection:
    """A file apart from the main database, so that counting never waits for a phase change."""
    return _open(folder / "limits.sqlite3")


@cache
def _memory() -> sqlite3.Connection:
    return _open(":memory:")


def _open(name: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(name, isolation_level=None, check_same_thread=False)
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
        "CREATE TABLE IF NOT EXISTS windows (key TEXT PRIMARY KEY, hits INTEGER, ends INTEGER) WITHOUT ROWID"
    )
    return database
