"""`assign` against scipy's HiGHS, which shares no code or formulation with it."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from reviews.matching import assign
from reviews.matching.assignment import _search
from reviews.matching.pricing import Scanner
from reviews.matching.problem import Problem


def instance(seed, papers, reviewers):
    """Scores with ties or without, few or many conflicts, big and small owners, spare or short loads."""
    rng = np.random.default_rng(seed)
    scores = rng.random((papers, reviewers)) + rng.choice([0, 3]) * rng.random(reviewers)
    if rng.random() < 0.3:
        scores = scores.round()
    scores[rng.random(scores.shape) < rng.choice([0, 0.2, 0.9]) * rng.random((papers, 1)) ** 0.3] = np.nan
    loads = rng.integers(0, rng.choice([2, 4, 8]) * max(1, papers // reviewers) + 1, reviewers)
    wanted = rng.integers(0, 5, papers) if rng.random() < 0.4 else np.full(papers, rng.integers(1, 4))
    owners = (rng.random(reviewers) ** rng.choice([1, 6]) * rng.choice([4, reviewers, 10**6])).astype(int)
    return scores, loads, wanted, owners


def exact(scores, loads, wanted, owners, cap=1.0):
    """Seats filled, the sum of squared shortfalls, probability above the cap, and the total score."""
    paper, reviewer = np.nonzero(~np.isnan(scores))
    gate = np.unique(paper * 10**7 + owners[reviewer], return_inverse=True)[1]
    gates = gate.max(initial=-1) + 1
    empty_paper = np.repeat(np.arange(len(wanted)), wanted)
    nth_empty = np.array([n for count in wanted for n in range(count)])
    if not len(paper) or not len(empty_paper):
        return [0, (wanted**2).sum(), 0, 0]

    def sums(index, size):
        return sparse.csr_array((np.ones(len(index)), (index, np.arange(len(index)))), (size, len(index)))

    # The variables are pairs, empty seats, and each gate's probability above the cap.
    rows = sparse.block_array(
        [
            [sums(paper, len(wanted)), sums(empty_paper, len(wanted)), None],
            [sums(reviewer, len(loads)), None, None],
            [sums(gate, gates), None, -sparse.eye_array(gates)],
        ]
    )
    lower = np.r_[wanted, np.full(len(loads) + gates, -np.inf)]
    constraints = [LinearConstraint(rows, lower, np.r_[wanted, loads, np.full(gates, cap)])]
    sizes = [len(paper), len(empty_paper), gates]
    bounds = Bounds(0, np.repeat([1, 1, 1 - cap], sizes))
    values = []
    for parts in [(-1, 0, 0), (0, 2 * nth_empty + 1, 0), (0, 0, 1), (-scores[paper, reviewer], 0, 0)]:
        cost = np.concatenate([np.broadcast_to(part, size) for part, size in zip(parts, sizes, strict=True)])
        values.append(milp(cost, constraints=constraints, bounds=bounds).fun)
        constraints.append(LinearConstraint(cost, ub=values[-1] + 1e-6))
    return [-values[0], values[1], values[2], -values[3]]


def checked_coverage(pairs, scores, loads, wanted, owners):
    paper, reviewer = pairs.T
    filled = np.bincount(paper, minlength=len(wanted))
    assert not np.isnan(scores[paper, reviewer]).any()
    assert (np.bincount(reviewer, minlength=len(loads)) <= loads).all()
    assert (filled <= wanted).all()
    assert len(set(zip(paper, owners[reviewer], strict=True))) == len(pairs)
    return [len(pairs), ((wanted - filled) ** 2).sum()]


seeds = st.integers(0, 2**32)
# The larger shapes leave most pairs out of the first round, so that pricing has to find them.
shapes = st.sampled_from([(1, 1), (2, 5), (6, 3), (7, 9), (25, 40), (60, 20), (6, 300)])
quick = settings(max_examples=30, derandomize=True, deadline=None)


@quick
@given(seeds, shapes)
def test_coverage_evenness_and_total_equal_the_exact_solvers(seed, shape):
    scores, loads, wanted, owners = case = instance(seed, *shape)
    result = assign(scores, loads, per_paper=wanted, owners=owners, seed=seed)
    found = [*checked_coverage(result.pairs, *case), 0, scores[*result.pairs.T].sum()]
    assert result.optimal
    assert found == pytest.approx(exact(*case), abs=1e-4)


@quick
@given(seeds, shapes, st.sampled_from([0.5, 0.3, 0.9]), st.booleans(), st.sampled_from([None, 1]))
def test_no_cap_draw_fairness_or_limit_costs_a_seat_or_evenness(seed, shape, cap, fair, max_rounds):
    scores, loads, wanted, owners = case = instance(seed, *shape)
    options = {"per_paper": wanted, "owners": owners, "seed": seed}
    result = assign(scores, loads, max_probability=cap, fair=fair, max_rounds=max_rounds, **options)
    assert checked_coverage(result.pairs, *case) == pytest.approx(exact(*case)[:2], abs=1e-4)


@quick
@given(seeds, shapes, st.sampled_from([0.5, 0.25, 0.75]))
def test_the_lottery_exceeds_the_cap_by_the_least_that_fills_the_seats(seed, shape, cap):
    scores, loads, wanted, owners = case = instance(seed, *shape)
    problem = Problem(scores, loads, wanted, owners, cap)
    if not problem.seats.any():
        return
    seating, _, _ = _search(Scanner(problem, np.random.default_rng(seed)), np.inf, np.inf)
    pairs, share = seating.pairs, seating.flow / problem.unit
    chances = Counter()
    for paper, owner, chance in zip(pairs.paper, owners[pairs.reviewer], share, strict=True):
        chances[paper, owner] += chance
    _, _, excess, total = exact(*case, cap)
    assert sum(max(0, chance - cap) for chance in chances.values()) == pytest.approx(excess, abs=1e-4)
    if excess < 1e-4:  # Otherwise spreading the excess comes before the score.
        assert pairs.score @ share == pytest.approx(total, abs=1e-4)
