"""Settings under which a process is killed at an exact moment: when it runs the SQL that a test has named."""

import json
import os
import signal
from contextlib import suppress
from pathlib import Path

from django.db.backends.signals import connection_created

from autoconference.settings import *  # noqa: F403

_WIRE = Path(os.environ["TRIPWIRE"])


def _die():
    os.killpg(0, signal.SIGKILL)


def _watch(execute, sql, parameters, many, context):
    result = execute(sql, parameters, many, context)
    with suppress(FileNotFoundError):
        wire = json.loads(_WIRE.read_text())
        if wire["sql"] in sql:
            _WIRE.unlink()
            context["connection"].on_commit(_die) if wire["after_commit"] else _die()
    return result


def _install(connection, **_):
    connection.execute_wrappers[:] = [_watch]


connection_created.connect(_install)
