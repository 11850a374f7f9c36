"""What a lab run stores: an event log that starts with its settings. Every other file is a view of it."""

import os
import platform
import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from ackit.budget import Budget
from ackit.errors import InputError
from ackit.formatting import rounded
from ackit.journal import Event, Journal, Payload, check_same_run, read_events
from ackit.research.noise import Comparison, Measurement
from ackit.research.worktrees import Project

FORMAT_VERSION = 1
Kind = Literal["research", "fix", "conference"]
KINDS: tuple[Kind, ...] = ("research", "fix", "conference")
Status = Literal["keep", "discard", "no-op", "crash", "metric-error", "hook-blocked"]


class UnusableStart(InputError):
    """A command fails on the commit that the run starts from."""


class Standing(BaseModel):
    """The best commit so far, which the next change must beat."""

    commit: str = ""
    measurement: Measurement = Measurement()
    output: str = ""


class Trial(BaseModel):
    """How a change fared. `output` is the end of what a failing command printed."""

    status: Status
    note: str = ""
    output: str = ""
    guard: Literal["pass", "fail"] | None = None
    measurement: Measurement = Measurement()


class Attempt(Trial):
    researcher: str = ""
    round: int = 0
    iteration: int
    description: str
    commit: str = ""
    findings: str = ""
    metric_value: float | None = None
    delta: float | None = None
    timestamp: str = ""

    @property
    def is_kept(self) -> bool:
        return self.status == "keep"

    @property
    def summary(self) -> str:
        return f"{self.description} [{self.note}]" if self.note else self.description

    @property
    def standing(self) -> Standing:
        return Standing(commit=self.commit, measurement=self.measurement, output=self.output)


class Outcome(BaseModel):
    """The baseline and the best commit, measured afresh once the search is over."""

    best: str
    result: Comparison
    holdout: Comparison | None = None
    holdout_failure: str = ""

    @property
    def findings(self) -> list[str]:
        """What a reader should know beside the two means."""
        lines = []
        if not self.result.is_gain():
            lines.append(f"Measured afresh, the gain is within the noise of ±{rounded(self.result.noise)}.")
        if self.holdout:
            lines.append(
                f"Holdout: {rounded(self.holdout.before.mean)} → {rounded(self.holdout.after.mean)}."
            )
        return [*lines, self._holdout_verdict] if self.holdout or self.holdout_failure else lines

    @property
    def _holdout_verdict(self) -> str:
        if not self.holdout:
            return "The holdout command failed, so the gain is not known to carry over."
        if self.holdout.is_gain():
            return "The gain carries over to the holdout."
        return "The holdout shows no gain beyond noise, so the result may be overfitted."


@dataclass(frozen=True)
class Record:
    """A run's log, read."""

    events: Sequence[Event]

    @property
    def start(self) -> Payload:
        return self.events[0].payload

    @property
    def kind(self) -> str:
        return self.events[0].event.removesuffix(".started")

    @property
    def project(self) -> Project:
        return Project(Path(self.start["project"]), self.start["prefix"])

    @property
    def namespace(self) -> str:
        return f"ackit/{self.start['id']}"

    @property
    def best_branch(self) -> str:
        return f"{self.namespace}/best"

    @property
    def settings(self) -> Payload:
        """Those that the run started with, and the latest of those that a resume may change."""
        return self.start["settings"] | (self.all("run.adjusted") or [self.start])[-1]["adjustable"]

    @property
    def baseline(self) -> Standing | None:
        return next(map(Standing.model_validate, self.all("run.baseline")), None)

    @property
    def attempts(self) -> list[Attempt]:
        logged = [Attempt.model_validate(payload) for payload in self.all("researcher.iteration")]
        return sorted(logged, key=lambda attempt: (attempt.round, attempt.researcher, attempt.iteration))

    def outcome(self, best: str) -> Outcome | None:
        return next((Outcome(**entry) for entry in self.all("run.outcome") if entry["best"] == best), None)

    def all(self, event: str) -> list[Payload]:
        return [entry.payload for entry in self.events if entry.event == event]


def log_path(folder: Path, kind: Kind) -> Path:
    return folder / f"{kind}_events.jsonl"


def read_record(folder: Path) -> Record | None:
    """The run in `folder`, if there is one."""
    for path in (log_path(folder, kind) for kind in KINDS):
        if path.is_file() and (events := read_events(path)):
            version = events[0].payload.get("format_version")
            if version is None:
                raise InputError(
                    f"{path} was written by another tool. Only `ackit analyze` can read that run."
                )
            if version != FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {version}, and this ackit reads version {FORMAT_VERSION}. "
                    "Use the ackit that wrote it."
                )
            return Record(events)
    return None


@contextmanager
def open_run(
    folder: Path,
    kind: Kind,
    budget: Budget,
    settings: Mapping[str, Any],
    adjustable: Collection[str],
    outputs: Sequence[str],
    origin: Mapping[str, Any],
) -> Iterator[Journal]:
    """Starts or resumes a run. `origin` is logged at the start. Only `adjustable` settings may change."""
    fixed = {name: value for name, value in settings.items() if name not in adjustable}
    free = {name: value for name, value in settings.items() if name in adjustable}
    if earlier := read_record(folder):
        check_same_run(earlier.events[0].event, earlier.start["settings"], f"{kind}.started", fixed)
    elif taken := [name for name in outputs if (folder / name).exists()]:
        raise InputError(
            f"{folder / taken[0]} is not from this run and would be overwritten. Choose another --out."
        )
    is_ours = not folder.is_dir() or not any(folder.iterdir())
    with Journal.open(log_path(folder, kind), budget) as journal, _forgetting_false_start(folder, kind):
        if is_ours:
            (folder / ".gitignore").write_text("*\n")
        if not journal.events:
            identity = f"{datetime.now(UTC):%y%m%d}-{secrets.token_hex(3)}"
            start = {"format_version": FORMAT_VERSION, "id": identity, "settings": fixed, "adjustable": free}
            journal.record(f"{kind}.started", **start, **origin)
        else:
            journal.progress(f"Resuming after {len(journal.find('researcher.iteration'))} iterations")
            if Record(journal.events).settings != settings:
                journal.record("run.adjusted", adjustable=free)
        yield journal


def origin_of(project: Project, base: str) -> Payload:
    machine = f"{platform.system()} {platform.machine()} with {os.cpu_count()} cores"
    return {
        "project": str(project.root),
        "prefix": project.prefix,
        "base": base,
        "machine": machine,
        "kit_version": version("autoconference-kit"),
    }


@contextmanager
def _forgetting_false_start(folder: Path, kind: Kind) -> Iterator[None]:
    """A run whose commands fail on the starting commit did no work, and must not pin the wrong settings."""
    try:
        yield
    except UnusableStart:
        log_path(folder, kind).unlink()
        raise
