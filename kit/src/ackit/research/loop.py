"""One iteration: the agent changes, the code commits, measures and decides."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import inf
from typing import Any, TypeVar

from ackit.budget import BudgetExhausted
from ackit.formatting import rounded, timestamp
from ackit.git import GitError
from ackit.journal import Journal, Payload
from ackit.models import Model, ModelError, fence, render
from ackit.research.agent import make_change
from ackit.research.bench import Bench
from ackit.research.record import Attempt, Record, Standing, Trial
from ackit.research.worktrees import Worktree

Reply = TypeVar("Reply")

_CALLS_BEFORE_GIVING_UP = 3
_REMEMBERED_ATTEMPTS = 20
_SHOWN_DIFF_CHARACTERS = 8000
_DROUGHT_BY_STUCK_LEVEL = (3, 5, 7)


@dataclass(frozen=True)
class Loop:
    journal: Journal
    bench: Bench
    desk: Worktree
    agent: Model

    def iterate(
        self,
        key: Mapping[str, Any],
        best: Standing,
        history: Sequence[Attempt],
        brief: str,
        deadline: float = inf,
    ) -> Attempt:
        """The change is logged before it is measured, so a kill during the measurement does not lose it."""
        name = "-".join(map(str, key.values()))

        def propose() -> Payload:
            prompt = self._prompt(key["iteration"], best, history, brief)
            return persist(
                self.journal, self.agent, deadline, lambda: self._propose(name, prompt, best.commit)
            )

        proposal = self.journal.step("researcher.proposed", propose, **key)
        refusal = proposal["refusal"]
        with self.bench.lock:
            trial = Trial(**refusal) if refusal else self.bench.trial(proposal["commit"], best, name)
        if refused := proposal["refused"]:
            listed = ", ".join(refused[:3]) + (", …" if refused[3:] else "")
            trial.note = "; ".join(filter(None, [trial.note, f"dropped edits outside the scope: {listed}"]))
        return log_attempt(
            self.journal, key, trial, best, description=proposal["description"], commit=proposal["commit"]
        )

    def _propose(self, name: str, prompt: str, base: str) -> Payload:
        scope = self.bench.experiment.editable
        self.desk.restore(base)
        description = make_change(self.agent, prompt, self.desk, scope, base)
        commit, refusal, staged, refused = "", None, list[str](), list[str]()
        try:
            staged, refused = self.desk.stage(base, scope)
            description = description or (f"Change {', '.join(staged[:3])}" if staged else "No change")
            if staged:
                commit = self.desk.commit(base, scope, f"experiment: {description}")
            else:
                refusal = {"status": "discard" if refused else "no-op"}
        except GitError as error:
            status = "hook-blocked" if staged else "crash"
            refusal = {"status": status, "note": "git refused the change", "output": str(error)[-2000:]}
        if commit:
            self.desk.project.pin(f"{Record(self.journal.events).namespace}/{name}", commit)
        return {"description": description, "commit": commit, "refusal": refusal, "refused": refused[:10]}

    def _prompt(self, iteration: int, best: Standing, history: Sequence[Attempt], brief: str) -> str:
        experiment = self.bench.experiment
        parts = [brief, recall(history), stuck_advice(history)]
        if best.output:
            parts.append(f"The checks now print:\n{fence('output', best.output)}")
        if history and not (last := history[-1]).is_kept and last.output:
            diff = self.desk.project.diff(f"{last.commit}^", last.commit) if last.commit else ""
            shown = {
                "diff": fence("diff", diff[:_SHOWN_DIFF_CHARACTERS]),
                "output": fence("output", last.output),
            }
            parts.append(render("ackit.research", "failure", **shown).strip())
        return render(
            "ackit.research",
            "iteration",
            iteration=iteration,
            goal=experiment.goal,
            metric=experiment.metric_name,
            direction=experiment.direction,
            best=rounded(best.measurement.mean),
            verify=experiment.verify,
            guard=experiment.guard or "none",
            scope=" ".join(experiment.scope),
            context="\n\n".join(filter(None, parts)),
        )


def log_attempt(
    journal: Journal, key: Mapping[str, Any], trial: Trial, best: Standing, **details: Any
) -> Attempt:
    value = trial.measurement.mean if trial.measurement.values else None
    delta = value - best.measurement.mean if value is not None and best.measurement.values else None
    attempt = Attempt(**dict(trial), **key, **details, metric_value=value, delta=delta, timestamp=timestamp())
    journal.record("researcher.iteration", **attempt.model_dump())
    who = f"{attempt.researcher} " if attempt.researcher else ""
    measured = "" if value is None else f" {rounded(value)}"
    change = "" if delta is None else f" ({rounded(delta, signed=True)})"
    journal.progress(f"{who}#{attempt.iteration} {attempt.status}{measured}{change}: {attempt.summary}")
    return attempt


def persist(journal: Journal, agent: Model, deadline: float, call: Callable[[], Reply]) -> Reply:
    """A failed call uses up no iteration. After a few in a row, its `ModelError` is raised."""
    failures, timeout = 0, agent.timeout
    while (seconds_left := deadline - time.monotonic()) > 0:
        agent.timeout = min(timeout, seconds_left)
        try:
            return call()
        except ModelError as error:
            journal.progress(f"The agent failed: {error}")
            failures += 1
            if failures == _CALLS_BEFORE_GIVING_UP:
                raise ModelError(f"The agent failed {failures} times in a row: {error}") from None
        finally:
            agent.timeout = timeout
    raise BudgetExhausted("The researcher's time is up.")


def drought(history: Sequence[Attempt]) -> int:
    """How many attempts in a row have not been kept."""
    return sum(1 for _ in takewhile(lambda attempt: not attempt.is_kept, reversed(history)))


def stuck_level(history: Sequence[Attempt]) -> int:
    return sum(drought(history) >= length for length in _DROUGHT_BY_STUCK_LEVEL)


def stuck_advice(history: Sequence[Attempt]) -> str:
    level = stuck_level(history)
    return render("ackit.research", f"stuck_{level}", drought=drought(history)).strip() if level else ""


def recall(history: Sequence[Attempt]) -> str:
    lines = [
        f"{attempt.status}\t{rounded(attempt.metric_value)}\t{attempt.summary}"
        for attempt in history[-_REMEMBERED_ATTEMPTS:]
    ]
    return "Your latest attempts, oldest first:\n" + fence("attempts", "\n".join(lines)) if lines else ""
