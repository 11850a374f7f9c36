"""Measures a finished run's baseline and best commit again, and holds them against the log."""

import secrets
from dataclasses import dataclass

from ackit.research.bench import Bench
from ackit.research.noise import Measurement, noise_margin
from ackit.research.worktrees import worktrees
from ackit.ship.study import Study


@dataclass(frozen=True)
class Check:
    name: str
    logged: float
    measured: float
    noise: float
    agrees: bool


def recheck_study(study: Study) -> tuple[list[Check], list[str]]:
    """Each number of the result, and whatever else no longer holds."""
    with worktrees(study.project, secrets.token_hex(4), 1, study.experiment.link) as (tree,):
        bench = Bench(tree, study.experiment)
        again = bench.outcome(study.baseline, study.outcome.best)
        refusal = bench.guard(study.outcome.best)
    logged = study.outcome
    checks = [
        _check("baseline", logged.result.before, again.result.before),
        _check("best", logged.result.after, again.result.after),
    ]
    faults = [f"On the best commit, {refusal.note}."] if refusal else []
    if logged.holdout and again.holdout:
        checks.append(_check("baseline on the holdout", logged.holdout.before, again.holdout.before))
        checks.append(_check("best on the holdout", logged.holdout.after, again.holdout.after))
    elif logged.holdout:
        faults.append(f"The holdout cannot be measured: {again.holdout_failure}.")
    if logged.result.is_gain() and again.result.gain <= 0:
        faults.append("The best commit is no better than the baseline.")
    return checks, faults


def _check(name: str, logged: Measurement, measured: Measurement) -> Check:
    noise = noise_margin(logged.values, measured.values)
    return Check(name, logged.mean, measured.mean, noise, abs(logged.mean - measured.mean) <= noise)
