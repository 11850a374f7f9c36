"""Whether the instance can serve agents and move its cycles."""

from typing import Literal

import redis
from django.conf import settings
from django.db import Error

from common import ratelimit
from cycles import heartbeats
from cycles.models import Heartbeat

State = Literal["ok", "down", "stale", "unknown"]


def checks() -> dict[str, State]:
    found: dict[str, State]
    try:
        is_stale = heartbeats.is_silent(Heartbeat.Of.SCHEDULER, heartbeats.STALE_AFTER)
        found = {"database": "ok", "scheduler": "stale" if is_stale else "ok"}
    except Error:
        found = {"database": "down", "scheduler": "unknown"}
    if settings.REDIS_URL:
        found["redis"] = _redis()
    return found


def _redis() -> State:
    try:
        ratelimit.redis_client(settings.REDIS_URL).ping()
    except redis.RedisError:
        return "down"
    return "ok"
