"""Lifts the worst-served papers by giving their scores more weight."""

import numpy as np

from reviews.matching.problem import Floats, Ints
from reviews.matching.seating import Seating

STEPS = 6
WEAKEST_SHARE = 0.02
FEWEST_WEAK = 5
AFFORDABLE_LOSS = 0.01


def lift_weakest(optimum: Seating) -> Ints:
    """The flow with the best worst paper, then next worst and so on, among a few reweighted solves.

    It gives up at most 1% of the total, or as much as the worst paper gains if that is more.
    """
    paper = optimum.pairs.paper
    served = np.bincount(paper, minlength=optimum.problem.papers) > 0
    if not served.any():
        return optimum.flow
    service = _service(optimum, optimum.flow)
    best, best_ranked = optimum.flow, np.sort(service[served])
    worst, total = best_ranked[0], _total(optimum, best)
    # A higher bar sets the weak papers against each other, and lifts the worst of them less.
    weak = max(FEWEST_WEAK, int(WEAKEST_SHARE * len(best_ranked)), int((best_ranked == worst).sum()))
    bar = best_ranked[min(weak, len(best_ranked) - 1)]
    weights = np.ones(len(served))
    for _ in range(STEPS):
        depth = np.where(served, np.maximum(bar - service, 0), 0)
        if not depth.any():
            break
        weights *= 1 + 3 * depth / depth.max()
        flow = optimum.best_flow(optimum.merit * weights[paper] / weights.max())
        service = _service(optimum, flow)
        ranked = np.sort(service[served])
        affordable = max(AFFORDABLE_LOSS * total, ranked[0] - worst)
        if total - _total(optimum, flow) <= affordable and ranked.tolist() > best_ranked.tolist():
            best, best_ranked = flow, ranked
    return best


def _service(seating: Seating, flow: Ints) -> Floats:
    """Each paper's expected total, as if all wanted equally many seats. Rounding lets equal sums tie."""
    problem = seating.problem
    totals = np.bincount(seating.pairs.paper, seating.merit * flow, problem.papers) / problem.unit
    return np.round(totals * problem.seats.max() / np.maximum(problem.seats, 1), 9)


def _total(seating: Seating, flow: Ints) -> float:
    return float(seating.merit @ flow / seating.problem.unit)
