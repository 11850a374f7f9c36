"""Tells a gain from luck."""

import re
from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev

from pydantic import BaseModel

# Student's t at a one-sided 0.05%, by degrees of freedom. It is this strict because a run tests
# hundreds of changes, and looks at each after every pair of samples.
_CRITICAL_T = {2: 31.6, 3: 12.92, 4: 8.61, 5: 6.87, 6: 5.96, 8: 5.04, 10: 4.59, 15: 4.07, 30: 3.65}
# Sums in another order differ in the last bits, which is no gain.
_ROUNDING = 1e-12
_SEED = re.compile(
    r"""(?:seed|seed_everything|random_?state|rng|prngkey|random)["']?\s*[=:( ]\s*(\d+)""", re.I
)


class Measurement(BaseModel):
    """Each value that a command printed for one commit, and the `ACKIT_SEED` that it was given."""

    values: list[float] = []
    seeds: list[int] = []

    @property
    def mean(self) -> float:
        return self.values[0] if len(set(self.values)) == 1 else fmean(self.values)

    @property
    def spread(self) -> float:
        return stdev(self.values) if len(self.values) > 1 else 0.0


class Comparison(BaseModel):
    """Two commits measured in turns. `gain` is positive when `after` is better."""

    before: Measurement
    after: Measurement
    gain: float
    noise: float

    def is_gain(self) -> bool:
        return self.gain > self.noise


def noise_margin(first: Sequence[float], second: Sequence[float], earlier: Sequence[float] = ()) -> float:
    """How far the means of two samples may lie apart by chance. `earlier` only helps to gauge the spread."""
    groups = [group for group in (first, second, earlier) if len(group) > 1]
    floor = _ROUNDING * max(abs(value) for value in (*first, *second))
    freedom = sum(len(group) - 1 for group in groups)
    if freedom < min(_CRITICAL_T):
        return floor
    variance = sum(stdev(group) ** 2 * (len(group) - 1) for group in groups) / freedom
    critical = _CRITICAL_T[max(degrees for degrees in _CRITICAL_T if degrees <= freedom)]
    return max(floor, critical * sqrt(variance * (1 / len(first) + 1 / len(second))))


def changes_a_seed(diff: str) -> bool:
    """With its seed written into the code, a lucky draw repeats exactly, so no rerun could expose it."""
    removed, added = (
        {seed for line in diff.splitlines() if line.startswith(sign) for seed in _SEED.findall(line)}
        for sign in "-+"
    )
    return bool(removed - added and added - removed)
