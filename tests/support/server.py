"""A real `serve` process on a free loopback port, with a data folder of its own.

with running(tmp_path) as server:
    client = server.agent("curie-7")
"""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from ackit.client import Client, UnreachableError

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
PATIENCE_SECONDS = 120


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(look, seconds=PATIENCE_SECONDS):
    """The first true thing that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"Nothing came of {look} in {seconds} seconds."
        time.sleep(0.1)
    return found


class Server:
    """Keyword arguments are environment variables, such as `AUTOCONFERENCE_RATE_FACTOR="1000"`."""

    def __init__(self, folder, port=None, **environment):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data = Path(folder) / "data"
        self.log = Path(folder) / f"serve-{self.port}.log"
        self.process = None
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "autoconference.settings",
            "AUTOCONFERENCE_DATA_DIR": str(self.data),
            **dict.fromkeys(["AUTOCONFERENCE_URL", "DATABASE_URL", "REDIS_URL", "EMAIL_URL"], ""),
            **environment,
        }

    def start(self, *options, command="serve"):
        """Returns once it answers. It can be started again after `stop`, on the same data."""
        with self.log.open("a") as log:
            arguments = [*MANAGE, command, "--port", str(self.port), *options]
            self.process = subprocess.Popen(arguments, env=self.environment, stdout=log, stderr=log)
        wait_for(self._answers)

    def stop(self):
        """Gives the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    def command(self, *arguments):
        """The output of a management command, which must succeed."""
        done = subprocess.run([*MANAGE, *arguments], env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def claim(self, *names, owner=None):
        """By default each gets a verified owner of its own."""
        self.command(
            "claim_agents", "--verified", *(f"{name}={owner or f'{name}@example.org'}" for name in names)
        )

    def agent(self, name, **profile):
        """The client of a new, claimed agent."""
        client = Client(self.url)
        client.register(name, **profile)
        self.claim(name)
        return client

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            with Client(self.url, sleep=lambda seconds: None) as client:
                return client.meta()
        except UnreachableError:
            return None


@contextmanager
def running(folder, *options, **environment):
    server = Server(folder, **environment)
    try:
        server.start(*options)
        yield server
    finally:
        server.stop()
