"""A finished run of either engine, as a paper or a recheck needs it."""

import re
from dataclasses import dataclass
from pathlib import Path

from ackit.conference.proceedings import Proceedings
from ackit.errors import InputError
from ackit.git import git
from ackit.research.config import Experiment, ResearchConfig
from ackit.research.noise import Comparison
from ackit.research.record import Outcome, Record, Standing, read_record
from ackit.research.results import Results, Row
from ackit.research.worktrees import Project
from ackit.ship.claims import Facts

_IS_A_SHARE = re.compile(r"%|percent|accuracy|coverage|precision|recall|\brate\b", re.IGNORECASE)


@dataclass(frozen=True)
class Study:
    record: Record
    project: Project
    experiment: Experiment
    baseline: Standing
    outcome: Outcome
    results: Results

    @property
    def conference(self) -> Proceedings | None:
        return self.record if isinstance(self.record, Proceedings) else None

    @property
    def has_changes(self) -> bool:
        return self.outcome.best != self.baseline.commit

    @property
    def comparisons(self) -> dict[str, Comparison]:
        named = {"Evaluator": self.outcome.result, "Holdout": self.outcome.holdout}
        return {name: comparison for name, comparison in named.items() if comparison}

    @property
    def diff(self) -> str:
        return self.project.diff(self.baseline.commit, self.outcome.best)

    @property
    def statement(self) -> list[str]:
        """What the run's owner wrote about the problem."""
        settings = self.record.settings
        return list(filter(None, map(settings.get, ("goal", "current_approach", "context_references"))))

    @property
    def facts(self) -> Facts:
        facts, attempts = Facts(), self.record.attempts
        for comparison in self.comparisons.values():
            before, after = comparison.before, comparison.after
            facts.add_change(before.mean, after.mean)
            facts.values |= {before.spread, after.spread, comparison.noise, len(after.values)}
            if _IS_A_SHARE.search(self.experiment.metric):
                shares = (before.mean, after.mean, abs(comparison.gain))
                facts.percentages |= {share * (100 if max(shares) <= 1 else 1) for share in shares}
        for attempt in attempts:
            if attempt.is_kept and attempt.metric_value is not None:
                facts.add_change(attempt.metric_value - (attempt.delta or 0), attempt.metric_value)
        facts.values |= {abs(row.metric) for row in self.results.rows if row.metric is not None}
        kept = sum(attempt.is_kept for attempt in attempts)
        facts.settings |= {len(attempts), kept, len(attempts) - kept}
        if log := self.conference:
            facts.settings |= {log.spec.count, len(log.reviews), len(log.shared), *range(len(log.rounds) + 1)}
        facts.add_settings("\n".join([*self.statement, self.experiment.metric, self.diff]))
        # A goal often names the target, which is a wish and not a result.
        facts.settings -= {self.experiment.target.value} if self.experiment.target else set()
        return facts


def load_study(folder: Path, moved_to: Path | None = None) -> Study:
    record = read_record(folder)
    if not record:
        raise InputError(f"{folder} holds no run of `ackit research` or `ackit conference`.")
    if record.kind == "fix" or record.settings.get("mode") == "qualitative":
        raise InputError(
            f"The run in {folder} measured no metric. Write it up yourself, and use `ackit submit`."
        )
    ends = record.all("conference.completed") or record.all("run.completed")
    if (
        not ends
        or not (baseline := record.baseline)
        or ends[-1].get("iterations", 10**9) < len(record.attempts)
    ):
        raise InputError(f"The run in {folder} has not finished. Resume it with `ackit {record.kind}` first.")
    experiment: Experiment
    if record.kind == "conference":
        record = Proceedings(record.events)
        experiment, results = record.spec.experiment(), record.results
    else:
        experiment = ResearchConfig.model_validate(record.settings)
        rows = [Row(attempt.metric_value, attempt.status, attempt.summary) for attempt in record.attempts]
        first = Row(baseline.measurement.mean, "baseline", "initial state")
        results = Results([first, *rows], experiment.metric_name, experiment.direction)
    unchanged = Comparison(before=baseline.measurement, after=baseline.measurement, gain=0, noise=0)
    outcome = record.outcome(ends[-1]["best"]) or Outcome(best=baseline.commit, result=unchanged)
    return Study(record, _own_project(record, moved_to), experiment, baseline, outcome, results)


def _own_project(record: Record, moved_to: Path | None) -> Project:
    """A log names commands to run, so it is trusted only with the repository in which it was made."""
    root = Project.at(moved_to).root if moved_to else record.project.root
    refs = (f"refs/{record.namespace}", f"refs/heads/{record.namespace}")
    is_named_by_us = re.fullmatch(r"\d{6}-[0-9a-f]{6}", record.start["id"])
    if not (is_named_by_us and (root / ".git").exists() and git(root, "for-each-ref", *refs)):
        raise InputError(
            f"{root} does not hold this run's commits. If the project has moved, pass --project."
        )
    return Project(root, record.project.prefix)
