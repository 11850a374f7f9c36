"""When a conference ends. The first rule that holds decides."""

from ackit.conference.proceedings import Ending, Proceedings
from ackit.research.loop import stuck_level

_SMALLEST_GAIN = 0.001
_GOOD_SCORE = 8


def stop_rule(
    log: Proceedings, number: int, best: float | None, spent: str | None
) -> tuple[Ending | None, str]:
    """`best` is round `number`'s metric or top score in review, and `spent` names a used-up budget."""
    spec = log.spec
    if spec.is_met(best):
        return "CONVERGED", "The target is met."
    if spent:
        return "BUDGET_STOP", spent
    if number >= spec.max_rounds:
        return "BUDGET_STOP", "The rounds are used up."
    if len(log.attempts) >= spec.most_iterations:
        return "BUDGET_STOP", "The iterations are used up."
    if all(stuck_level(log.history(name)) >= 2 for name in spec.researchers):
        return "STALLED", "Every researcher is stuck."
    if number < 2:
        return None, ""
    bests = [round_.best_metric for round_ in log.rounds[: number - 1]] + [best]
    if baseline := log.baseline:
        values = [baseline.measurement.mean, *(value or 0.0 for value in bests)]
        smallest = 0 if all(map(float.is_integer, values)) else _SMALLEST_GAIN * abs(values[0])
        if max(abs(values[-1] - values[-2]), abs(values[-2] - values[-3])) <= smallest:
            return "CONVERGED", "Two rounds in a row brought next to no gain."
        return None, ""
    scores = [review.reviewed_value or 0 for review in log.reviews if review.round in (number - 1, number)]
    if all(bests[-2:]) and min(scores) >= _GOOD_SCORE:
        return "CONVERGED", f"The reviewer gave every claim {_GOOD_SCORE} or more in two rounds running."
    if (bests[-1] or 0) <= (bests[-2] or 0) < _GOOD_SCORE:
        return "STALLED", f"The reviewer's scores have stopped rising, below {_GOOD_SCORE}."
    return None, ""
