"""Measures commits, in a worktree that no agent works in."""

import json
import random
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from math import isfinite

from ackit.errors import KitError
from ackit.formatting import rounded
from ackit.home import user_environment
from ackit.process import Finished, run_command
from ackit.research.config import Experiment
from ackit.research.noise import Comparison, Measurement, changes_a_seed, noise_margin
from ackit.research.record import Outcome, Standing, Status, Trial, UnusableStart
from ackit.research.worktrees import Worktree

_NUMBER_LINE = re.compile(
    r"(?:[^:=]{1,80}[:=]\s*)?([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s?%?", re.IGNORECASE
)
_THOROUGH_RUNS = 5
_KEPT_LINES = 100
_KEPT_CHARACTERS = 8000


class Failure(KitError):
    """A command gave no measurement."""

    def __init__(self, status: Status, message: str, output: str = "") -> None:
        super().__init__(message)
        self.trial = Trial(status=status, note=message, output=output)


class Bench:
    def __init__(self, tree: Worktree, experiment: Experiment) -> None:
        self.tree = tree
        self.experiment = experiment
        # Commands run one at a time, or researchers would disturb each other's timings.
        self.lock = threading.RLock()

    @property
    def thorough_runs(self) -> int:
        """A search may trust a single run, but what is shared or reported is always tested for noise."""
        return max(self.experiment.noise_runs, _THOROUGH_RUNS)

    def baseline(self, commit: str, runs: int) -> Standing:
        """Tries every command on the starting commit, to find a broken one before anything is spent."""
        try:
            measurement = self.measure(self.experiment.verify, commit, seeds("baseline", runs))
            if self.experiment.holdout:
                self.measure(self.experiment.holdout, commit, seeds("baseline", 1))
        except Failure as failure:
            raise unusable_start(failure.trial) from None
        if refusal := self.guard(commit):
            raise unusable_start(refusal)
        return Standing(commit=commit, measurement=measurement)

    def trial(self, commit: str, best: Standing, salt: str) -> Trial:
        """One sample screens the change. Fresh ones then decide, since the first passed partly by luck."""
        experiment = self.experiment
        if changes_a_seed(self.tree.project.diff(best.commit, commit)):
            return Trial(status="discard", note="it changes a random seed")
        try:
            measurement = self.measure(experiment.verify, commit, seeds(f"screen {salt}", 1))
            gain, noise = experiment.gain(best.measurement.mean, measurement.mean), 0.0
            if gain <= experiment.min_delta and experiment.noise_runs > 1 and best.measurement.spread:
                # The machine may have slowed down since the best was measured.
                again = self.measure(experiment.verify, best.commit, measurement.seeds)
                gain = experiment.gain(again.mean, measurement.mean)
            if gain > experiment.min_delta and experiment.noise_runs > 1:
                comparison = self.compare(experiment.verify, best, commit, salt)
                measurement, gain, noise = comparison.after, comparison.gain, comparison.noise
                if not comparison.is_gain():
                    note = f"within the noise of ±{rounded(noise)}"
                    return Trial(status="discard", note=note, measurement=measurement)
        except Failure as failure:
            return failure.trial
        if gain <= experiment.min_delta:
            note = f"a gain within the minimum of {rounded(experiment.min_delta)}" if gain > 0 else ""
            return Trial(status="discard", note=note, measurement=measurement)
        return self.guarded(commit, Trial(status="keep", measurement=measurement))

    def guarded(self, commit: str, kept: Trial) -> Trial:
        if refusal := self.guard(commit):
            return refusal.model_copy(update={"measurement": kept.measurement})
        return kept.model_copy(update={"guard": "pass" if self.experiment.guard else None})

    def guard(self, commit: str) -> Trial | None:
        """The refusal, if there is a guard and it fails."""
        if not self.experiment.guard or (done := self.run(self.experiment.guard, commit)).ok:
            return None
        return Trial(status="discard", guard="fail", note=f"the guard {done.ending}", output=tail(done))

    def compare(
        self, command: str, before: Standing, after: str, salt: str, *, stop_early: bool = True
    ) -> Comparison:
        """Measures two commits in turns, so that a machine that slows down favours neither."""
        old, new = Measurement(), Measurement()
        for count, seed in enumerate(seeds(salt, self.thorough_runs), 1):
            for commit, side in ((before.commit, old), (after, new))[:: 1 if count % 2 else -1]:
                side.values += self.measure(command, commit, [seed]).values
                side.seeds.append(seed)
            gain = self.experiment.gain(old.mean, new.mean)
            noise = noise_margin(old.values, new.values, before.measurement.values)
            is_steady = not (old.spread or new.spread or before.measurement.spread)
            if count > 1 and (is_steady or (stop_early and not 0 < gain <= noise)):
                break
        return Comparison(before=old, after=new, gain=gain, noise=noise)

    def outcome(self, baseline: Standing, best: str) -> Outcome:
        """The search chose what happened to score well, so the reported result is measured anew."""
        result = self.compare(self.experiment.verify, baseline, best, "outcome", stop_early=False)
        if not self.experiment.holdout:
            return Outcome(best=best, result=result)
        start = Standing(commit=baseline.commit)
        try:
            holdout = self.compare(self.experiment.holdout, start, best, "outcome", stop_early=False)
        except Failure as failure:
            return Outcome(best=best, result=result, holdout_failure=str(failure))
        return Outcome(best=best, result=result, holdout=holdout)

    def measure(self, command: str, commit: str, chosen_seeds: Sequence[int]) -> Measurement:
        values = [_metric(command, self.run(command, commit, seed)) for seed in chosen_seeds]
        return Measurement(values=values, seeds=list(chosen_seeds))

    def run(self, command: str, commit: str, seed: int = 0) -> Finished:
        environment = user_environment() | {"ACKIT_SEED": str(seed), "PWD": str(self.tree.folder)}
        with self.lock:
            # Each time, so that no run can leave an edited evaluator or a cached answer for the next.
            self.tree.restore(commit)
            return run_command(
                command, timeout=self.experiment.timeout, cwd=self.tree.folder, env=environment
            )


def seeds(salt: str, count: int) -> list[int]:
    return random.Random(salt).sample(range(2**31), count)


def tail(done: Finished) -> str:
    lines = f"{done.stdout.rstrip()}\n{done.stderr}".strip().splitlines()
    return "\n".join(lines[-_KEPT_LINES:])[-_KEPT_CHARACTERS:]


def unusable_start(trial: Trial) -> UnusableStart:
    hint = (
        "Commands run in a fresh checkout of the last commit. Use --link for files that git does not track."
    )
    return UnusableStart(
        "\n".join(filter(None, [f"On the starting commit, {trial.note}.", trial.output, hint]))
    )


def _metric(command: str, done: Finished) -> float:
    """The last line of output: a number, `name: number`, or JSON with `metric` or `score`."""
    if not done.ok:
        raise Failure("crash", f"`{command}` {done.ending}", tail(done))
    line = (done.stdout.strip().splitlines() or [""])[-1].strip()
    value: object = match[1] if (match := _NUMBER_LINE.fullmatch(line)) else None
    with suppress(ValueError, RecursionError):
        if isinstance(report := json.loads(line), dict):
            if report.get("pass") is False:
                raise Failure("discard", f"`{command}` reported that the change does not pass", tail(done))
            value = report.get("metric", report.get("score"))
    with suppress(ValueError):
        if isfinite(number := float(str(value))):
            return number
    raise Failure(
        "metric-error", f"the last line that `{command}` printed is not one plain number", tail(done)
    )
