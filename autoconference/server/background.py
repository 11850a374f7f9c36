"""The threads beside a web process: its heartbeat, and the schedule when there is no broker to run it."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

from autoconference.celery import app
from autoconference.operations import logs
from common import connections, locks
from cycles import heartbeats
from cycles.models import Heartbeat

logger = logging.getLogger(__name__)


def start() -> threading.Event:
    """Gives the event that stops them. Work cut short by the process's end is rolled back and done again."""
    logs.show_progress()
    stop = threading.Event()
    jobs: dict[str, tuple[Callable[[], object], float]] = {
        "heartbeat": (partial(heartbeats.beat, Heartbeat.Of.WEB), heartbeats.INTERVAL.total_seconds())
    }
    if settings.CELERY_TASK_ALWAYS_EAGER:
        for name, entry in app.conf.beat_schedule.items():
            jobs[name] = (import_string(entry["task"]), entry["schedule"])
    for name, (job, seconds) in jobs.items():
        threading.Thread(target=_repeat, args=(job, seconds, stop), name=name, daemon=True).start()
    return stop


def _repeat(job: Callable[[], object], seconds: float, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            connections.drop_if_ended()
            job()
        except Exception as error:
            if not locks.is_contention(error):
                logger.exception("%s failed, and will run again", threading.current_thread().name)
                connection.close()
        stop.wait(seconds)
