"""Seats reviewers: an exact flow on a sparse set of pairs, which grows until no other pair would help."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Integral
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reviews.matching.fairness import lift_weakest
from reviews.matching.pricing import Scanner
from reviews.matching.problem import Ints, Pairs, Problem, Scores
from reviews.matching.rounding import draw
from reviews.matching.seating import Seating


@dataclass(frozen=True, eq=False)
class Assignment:
    pairs: Ints
    """Rows of paper and reviewer, in that order."""
    optimal: bool
    """Whether the search ended in a proof, and not at a limit. `fair` starts from that optimum."""
    rounds: int
    """Pass this as `max_rounds`, with the same seed, to repeat the run."""


def assign(
    scores: Scores,
    loads: ArrayLike,
    *,
    per_paper: ArrayLike = 3,
    owners: Sequence[Hashable] | NDArray[Any] | None = None,
    max_probability: float = 1.0,
    fair: bool = False,
    seed: int = 0,
    time_budget: float | None = None,
    max_rounds: int | None = None,
) -> Assignment:
    """Give each paper `per_paper` reviewers of different owners, within `loads`. A NaN score is a conflict.

    In order of priority: fill as many seats as possible, spread the empty ones evenly, keep each owner's
    chance of each paper within `max_probability`, and maximize the expected total score.

    `time_budget` (seconds) and `max_rounds` end the search for a higher total after the round in progress.
    They never cost a seat or the cap: the search goes on while a round might still help with either.
    """
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"seed must be a whole number, zero or more, not {seed!r}")
    if time_budget is not None and not time_budget >= 0:
        raise ValueError(f"time_budget must be zero or more seconds, not {time_budget!r}")
    if max_rounds is not None and (not isinstance(max_rounds, Integral) or max_rounds < 0):
        raise ValueError(f"max_rounds must be a whole number, zero or more, not {max_rounds!r}")
    deadline = monotonic() + (math.inf if time_budget is None else time_budget)
    problem = Problem(scores, loads, per_paper, owners, max_probability)
    if not problem.seats.any():
        return Assignment(np.empty((0, 2), dtype=np.int64), optimal=True, rounds=0)

    # The draw has a stream of its own, so that it does not depend on where the search stopped scanning.
    search_rng, draw_rng = np.random.default_rng(seed).spawn(2)
    seating, optimal, rounds = _search(
        Scanner(problem, search_rng), deadline, math.inf if max_rounds is None else max_rounds
    )
    flow = lift_weakest(seating) if fair else seating.flow
    return Assignment(draw(seating, flow, draw_rng), optimal, rounds)


def _search(scanner: Scanner, deadline: float, max_rounds: float) -> tuple[Seating, bool, int]:
    seating, rounds = Seating(scanner.problem, scanner.opening()), 1
    while True:
        expired = rounds >= max_rounds or monotonic() >= deadline
        if expired and not seating.strained:
            return seating, False, rounds
        found, urgent = scanner.improving(seating)
        if found is None:
            return seating, True, rounds + 1
        if expired and not urgent:
            return seating, False, rounds
        pairs = Pairs.union([seating.pairs, found])
        del seating, found  # Two networks at once would set the peak of memory.
        seating, rounds = Seating(scanner.problem, pairs), rounds + 1
