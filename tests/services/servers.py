"""PostgreSQL and Redis, from the programs that are installed."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.services.processes import Server


def _program(name):
    # Debian keeps PostgreSQL's servers off the path.
    folders = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([*folders, os.environ["PATH"]]))
    assert found, f"{name} is not installed. On Debian: apt-get install postgresql redis-server"
    return found


class Postgres(Server):
    def __init__(self, log):
        # PostgreSQL refuses to run as root, and another user cannot enter a test's own folder.
        self._folder = tempfile.mkdtemp(prefix="autoconference-postgres-")
        options = {"cwd": self._folder}
        if os.geteuid() == 0:
            options["user"] = "postgres"
            shutil.chown(self._folder, "postgres")
        # A language's collation, as in most deployments: it orders text unlike SQLite and Python.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
        initdb = [
            _program("initdb"),
            "--no-sync",
            "--auth=trust",
            "--username=postgres",
            *locale,
            self._folder,
        ]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **options)
        listening = ["-h", "127.0.0.1", "-p", "{port}", "-k", ""]
        super().__init__([_program("postgres"), "-D", self._folder, *listening, "-F"], log, **options)
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def is_ready(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True

    def kill(self):
        """No checkpoint is written, so the next start recovers as after a crash."""
        if self.is_running:
            self.stop(signal.SIGQUIT)

    def __exit__(self, *_):
        super().__exit__()
        shutil.rmtree(self._folder)


class Redis(Server):
    def __init__(self, log):
        options = ["--bind", "127.0.0.1", "--port", "{port}", "--save", "", "--databases", "256"]
        super().__init__([_program("redis-server"), *options], log, cwd=log.parent)
        self.url = f"redis://127.0.0.1:{self.port}"
