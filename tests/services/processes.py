"""Starting, waiting for and ending the processes that a test owns."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress

PATIENCE_SECONDS = 180
"""Only a failure waits this long."""


def wait_until(condition, what, every=0.05):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting until {what}"
        time.sleep(every)
    return value


def reserve_port():
    """A socket that is bound but does not listen: a server can share its port, and the system lends it to no other."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder


class Process:
    """A command in a process group of its own, so that killing it kills its children too."""

    def __init__(self, command, log, **options):
        self.command, self.log, self._options = [str(word) for word in command], log, options
        self._child = None

    @property
    def pid(self):
        return self._child.pid

    @property
    def is_running(self):
        return self._child is not None and self._child.poll() is None

    def start(self):
        with self.log.open("ab") as log:
            self._child = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self._options,
            )
        return self

    def restart(self):
        self.kill()
        return self.start()

    def is_ready(self):
        return self.is_running

    def wait_for(self, condition):
        def is_ready():
            assert self.is_running, self.log.read_text()
            return condition()

        wait_until(is_ready, f"{self.log.stem} is ready")

    def stop(self, how=signal.SIGTERM):
        """Gives the exit status."""
        self._child.send_signal(how)
        return self._child.wait(PATIENCE_SECONDS)

    def kill(self):
        if self._child is not None:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            self._child.wait()
            self._child = None


class Server(Process):
    """A process that listens on a port, which stays its own across restarts."""

    def __init__(self, command, log, **options):
        """`{port}` in the command stands for the port."""
        self._reservation = reserve_port()
        self.port = self._reservation.getsockname()[1]
        super().__init__([str(word).replace("{port}", str(self.port)) for word in command], log, **options)

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __enter__(self):
        try:
            self.start().wait_for(self.is_ready)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        self._reservation.close()
