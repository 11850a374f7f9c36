"""Lifts the worst-served papers by giving their scores more weight."""

import numpy as np

from reviews.matching.problem import Floats
from reviews.matching.seating import Seating

STEPS = 6
WEAKEST_SHARE = 0.05
AFFORDABLE_LOSS = 0.01


def lift_weakest(optimum: Seating) -> Seating:
    """The seating with the best worst paper, then next worst and so on, among a few reweighted solves.

    It gives up at most 1% of the total, or as much as the worst paper gains if that is more.
    """
    problem = optimum.problem
    served = np.bincount(optimum.pairs.paper, optimum.flow, problem.papers) > 0
    if not served.any():
        return optimum
    best, best_service = optimum, np.sort(_service(optimum)[served])
    worst, total = best_service[0], _total(optimum)
    bar = np.quantile(best_service, WEAKEST_SHARE, method="higher")
    weights = np.ones(problem.papers)
    service = _service(optimum)
    for _ in range(STEPS):
        weak = served & (service <= bar)
        depth = (bar - service[weak]) / (bar - service[weak].min(initial=bar) or 1.0)
        weights[weak] *= 1 + 3 * depth
        seating = Seating(problem, optimum.pairs, weights)
        service = _service(seating)
        ranked = np.sort(service[served])
        affordable = max(AFFORDABLE_LOSS * total, ranked[0] - worst)
        if total - _total(seating) <= affordable and ranked.tolist() > best_service.tolist():
            best, best_service = seating, ranked
    return best


def _service(seating: Seating) -> Floats:
    """Each paper's expected total, rounded so that the order of addition cannot break a tie."""
    problem = seating.problem
    totals = np.bincount(seating.pairs.paper, seating.merit * seating.flow, problem.papers) / problem.unit
    return np.round(totals * problem.seats.max() / np.maximum(problem.seats, 1), 9)


def _total(seating: Seating) -> float:
    return float((seating.merit * seating.flow).sum() / seating.problem.unit)
