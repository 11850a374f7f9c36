"""Starts the servers that are measured, each on a free loopback port."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass

from benchmarks.server.load import LOOPBACK

START_SECONDS = 120


@dataclass(frozen=True)
class Server:
    port: int
    pid: int


def bare_view() -> AbstractContextManager[Server]:
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    command = [
        "gunicorn",
        "--workers=2",
        f"--bind={LOOPBACK}:{{port}}",
        "--log-level=warning",
        "benchmarks.server.bare",
    ]
    return _running(command, environment)


def autoconference(workers: int) -> AbstractContextManager[Server]:
    return _running(["manage", "serve", "--port={port}", f"--workers={workers}"], dict(os.environ))


@contextmanager
def _running(module_and_arguments: list[str], environment: dict[str, str]) -> Iterator[Server]:
    with socket.create_server((LOOPBACK, 0)) as placeholder:
        port = placeholder.getsockname()[1]
    command = [sys.executable, "-m", *(argument.format(port=port) for argument in module_and_arguments)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            _wait_for_an_answer(port, process)
            yield Server(port, process.pid)
        finally:
            process.terminate()


def _wait_for_an_answer(port: int, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((LOOPBACK, port), START_SECONDS) as connection:
            connection.sendall(b"GET /api/v1/meta HTTP/1.0\r\nHost: localhost\r\n\r\n")
            if connection.recv(1):
                return
        time.sleep(0.2)
    raise RuntimeError(f"{process.args!r} did not start.")
