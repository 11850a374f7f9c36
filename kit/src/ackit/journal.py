"""A run's append-only event log, which is also its only state and the one way to resume.

Write an engine as if it were never interrupted, and wrap each costly piece of work in `step`:

    with Journal.open(out / "events.jsonl", budget) as journal:
        journal.begin("reason.started", task=task)
        draft = journal.step("round.draft", lambda: {"text": model.ask(prompt)}, round=1)

Run again, the same code reads finished steps from the log and carries on at the first that is missing.
Reports and TSV files are views of the log: rewrite them whole rather than append to them.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import click

from ackit.budget import Budget
from ackit.errors import InputError, KitError
from ackit.formatting import one_line, timestamp

Payload = dict[str, Any]


class RunInProgress(KitError):
    code = "run_in_progress"


@dataclass(frozen=True)
class Event:
    """One line of the log. Each payload also has `spent`: the run's tokens and seconds so far."""

    event: str
    timestamp: str
    payload: Payload


def read_events(path: Path) -> list[Event]:
    """Reads a log without locking it. A last line that a kill cut short is left out."""
    return _parse(path.read_bytes(), path)[0]


def fingerprint(value: object) -> str:
    """A short name for any JSON value, to stand for long text in a step's key or a run's settings."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def check_same_run(logged_event: str, logged: Payload, event: str, settings: Mapping[str, Any]) -> None:
    """Refuses to resume a run that another command began, or that began with other settings."""
    if logged_event != event:
        command = logged_event.removesuffix(".started")
        raise InputError(f"The output folder holds a run of `ackit {command}`. Choose another --out.")
    if changed := [name for name, value in _as_logged(settings).items() if logged.get(name) != value]:
        raise InputError(
            f"The output folder holds a run with a different {', '.join(changed)}. "
            "Repeat that run's settings to resume it, or choose another --out."
        )


class Journal:
    """Safe to share between threads. `Journal(budget)` is silent and in memory; `Journal.open` is on disk."""

    def __init__(self, budget: Budget, file: BinaryIO | None = None) -> None:
        self.budget = budget
        self.events: list[Event] = []
        self._file = file
        self._lock = threading.Lock()

    @classmethod
    @contextlib.contextmanager
    def open(cls, path: Path, budget: Budget) -> Iterator["Journal"]:
        """Takes the log's folder for this run alone, and charges `budget` with what the run has spent."""
        with _locked(path.parent), path.open("a+b") as file:
            journal = cls(budget, file)
            journal._load(file, path)
            tokens_before = budget.tokens
            events_before = len(journal.events)
            try:
                yield journal
            except BaseException as error:
                # Keeps the cost of the unfinished step.
                if budget.tokens > tokens_before or len(journal.events) > events_before:
                    journal.record("run.interrupted", reason=type(error).__name__)
                raise

    def begin(self, event: str, /, **settings: Any) -> bool:
        """Records the settings that define the run, and returns whether it is being resumed.

        Other settings are refused, since the logged steps would not fit them. Leave out those that may
        change on a resume, such as budgets.
        """
        if not self.events:
            self.record(event, **settings)
            return False
        check_same_run(self.events[0].event, self.events[0].payload, event, settings)
        self.progress("Resuming")
        return True

    def step(self, event: str, work: Callable[[], Mapping[str, Any]], /, **key: Any) -> Payload:
        """Returns the payload logged for `event` and `key`. If there is none, does the work and logs it.

        The payload is `key` plus what `work` returns, as it reads back from JSON. If `work` raises,
        nothing is logged and a resumed run tries it again.
        """
        logged = self.find(event, **key)
        return logged[-1] if logged else self.record(event, **{**work(), **key})

    def find(self, event: str, /, **key: Any) -> list[Payload]:
        """The payloads of the events with this name and these values, oldest first."""
        wanted = _as_logged(key).items()
        return [
            entry.payload for entry in self.events if entry.event == event and wanted <= entry.payload.items()
        ]

    def record(self, event: str, /, **payload: Any) -> Payload:
        """Appends an event, which is on disk when this returns."""
        with self._lock:
            spent = {"tokens": self.budget.tokens, "seconds": round(self.budget.seconds, 2)}
            entry = Event(event, timestamp(), _as_logged({**payload, "spent": spent}))
            if self._file:
                self._file.write(json.dumps(vars(entry)).encode() + b"\n")
                self._file.flush()
                os.fsync(self._file.fileno())
            self.events.append(entry)
        return entry.payload

    def progress(self, message: str) -> None:
        """Prints one line to standard error, with the time and tokens spent."""
        if self._file:
            click.echo(f"[{self.budget}] {one_line(message)}", err=True)

    def _load(self, file: BinaryIO, path: Path) -> None:
        file.seek(0)
        content = file.read()
        self.events, length = _parse(content, path)
        file.truncate(length)
        if length and not content[:length].endswith(b"\n"):
            file.write(b"\n")
        if self.events and (spent := self.events[-1].payload.get("spent")):
            self.budget.charge(spent["tokens"], spent["seconds"])


def _as_logged(values: Mapping[str, Any]) -> Payload:
    return json.loads(json.dumps(values))


def _parse(content: bytes, path: Path) -> tuple[list[Event], int]:
    """The events, and how many bytes they take."""
    events, length = [], 0
    for number, line in enumerate(content.splitlines(keepends=True), start=1):
        try:
            if line.strip():
                fields = json.loads(line)
                events.append(Event(fields["event"], fields["timestamp"], dict(fields["payload"])))
        except (ValueError, KeyError, TypeError) as error:
            if not line.endswith((b"\n", b"\r")):
                break
            raise InputError(f"Line {number} of {path} is not an event: {error}") from error
        length += len(line)
    return events, length


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    # The kernel drops the lock when the process dies, so a killed run leaves nothing to clean up.
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise InputError(f"Cannot use {folder} as the output folder: {error.strerror}.") from error
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RunInProgress(f"Another run is using {folder}.") from None
        yield
    finally:
        os.close(descriptor)
