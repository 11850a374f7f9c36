"""Running commands and threads so that nothing outlives its time limit, Ctrl-C or this process."""

import contextlib
import os
import selectors
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import psutil

from ackit.errors import KitError

MAX_OUTPUT_BYTES = 1_000_000
POLL_SECONDS = 0.05

Item = TypeVar("Item")
Result = TypeVar("Result")

# Python raises KeyboardInterrupt in the main thread only; this carries it to the workers.
_interrupted = threading.Event()


class StartError(KitError):
    """The program does not exist or cannot be run."""


@dataclass(frozen=True)
class Finished:
    returncode: int
    stdout: str
    stderr: str
    seconds: float
    timed_out: bool
    truncated: bool
    """Whether the start of `stdout` was dropped."""

    @property
    def ok(self) -> bool:
        return self.returncode == 0 and not self.timed_out

    @property
    def ending(self) -> str:
        return "timed out" if self.timed_out else f"exited with status {self.returncode}"

    @property
    def failure(self) -> str:
        """One line on how the command failed, ending with the last thing that it printed."""
        how = f"{self.ending} after {self.seconds:.0f} s" if self.timed_out else self.ending
        last_words = " ".join((self.stderr.strip() or self.stdout)[-300:].split())
        return f"{how}: {last_words}" if last_words else how


def run_command(
    command: str | Sequence[str],
    *,
    timeout: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: str = "",
    max_output: int = MAX_OUTPUT_BYTES,
) -> Finished:
    """Runs an argv, or a string through `sh -c`, and keeps the last `max_output` bytes of each stream.

    A failure or a timeout is reported in the result; only a program that cannot start raises `StartError`.
    The command's children are killed when it ends, when time runs out, on Ctrl-C (in other threads, if
    `in_parallel` started them) and when this process dies, even by SIGKILL.
    """
    raise_if_interrupted()
    argv = ["sh", "-c", command] if isinstance(command, str) else list(command)
    started = time.monotonic()
    with _start(argv, cwd, env, stdin) as process, _Output(process, max_output) as output:
        with _killed_afterwards(process):
            while process.poll() is None and time.monotonic() - started < timeout:
                raise_if_interrupted()
                if output.is_open:
                    output.read(POLL_SECONDS)
                else:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(POLL_SECONDS)
            timed_out = process.returncode is None
        seconds = time.monotonic() - started
        output.read(0)
        stdout, stderr = (tail.decode(errors="replace") for tail in (output.stdout, output.stderr))
        return Finished(process.wait(), stdout, stderr, seconds, timed_out, output.truncated)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Calls `work` on every item, each in its own thread, and returns the results in order.

    An exception is raised once all the others have finished, so that their work reaches the journal.
    Ctrl-C raises KeyboardInterrupt inside each worker's command or model call, and then here.
    """
    items = list(items)
    with ThreadPoolExecutor(max_workers=len(items) or 1) as pool:
        try:
            futures = [pool.submit(work, item) for item in items]
            wait(futures)
        except KeyboardInterrupt:
            _interrupted.set()
            pool.shutdown()
            _interrupted.clear()
            raise
    return [future.result() for future in futures]


def raise_if_interrupted() -> None:
    """Lets a worker of `in_parallel` notice Ctrl-C during a long wait."""
    if _interrupted.is_set():
        raise KeyboardInterrupt


def _start(
    argv: list[str], cwd: Path | None, env: Mapping[str, str] | None, stdin: str
) -> subprocess.Popen[bytes]:
    # A file, unlike a pipe, cannot block us when the command never reads its input.
    with tempfile.TemporaryFile() as source:
        source.write(stdin.encode(errors="replace"))
        source.seek(0)
        try:
            return subprocess.Popen(
                argv,
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=cwd,
                env=env,
                start_new_session=True,
            )
        except OSError as error:
            raise StartError(f"Cannot run {shlex.quote(argv[0])}: {error.strerror}.") from error


@contextlib.contextmanager
def _killed_afterwards(process: subprocess.Popen[bytes]) -> Iterator[None]:
    # The watchdog's input closes only if this process dies, which no handler of ours could see.
    watchdog_argv = ["/bin/sh", "-c", f"read _; kill -KILL -{process.pid}"]
    with subprocess.Popen(
        watchdog_argv, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    ) as watchdog:
        try:
            yield
        finally:
            # Children that left the process group can be found only while their parent lives.
            strays = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            for stray in strays:
                with contextlib.suppress(psutil.Error):
                    stray.kill()
            watchdog.kill()


class _Output(contextlib.AbstractContextManager["_Output"]):
    """The ends of a process's two output streams."""

    def __init__(self, process: subprocess.Popen[bytes], limit: int) -> None:
        assert process.stdout and process.stderr
        self.stdout, self.stderr = bytearray(), bytearray()
        self.truncated = False
        self._limit = limit
        self._selector = selectors.DefaultSelector()
        self._selector.register(process.stdout, selectors.EVENT_READ, self.stdout)
        self._selector.register(process.stderr, selectors.EVENT_READ, self.stderr)

    def __exit__(self, *_error: object) -> None:
        self._selector.close()

    @property
    def is_open(self) -> bool:
        return bool(self._selector.get_map())

    def read(self, wait_seconds: float) -> None:
        for stream, _events in self._selector.select(wait_seconds):
            # One read of this size empties a pipe.
            chunk = os.read(stream.fd, 1 << 20)
            if not chunk:
                self._selector.unregister(stream.fileobj)
            tail = stream.data
            tail += chunk
            self.truncated |= tail is self.stdout and len(tail) > self._limit
            del tail[: -self._limit]
