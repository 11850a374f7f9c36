"""A paper's scores as its chairs see them."""

from collections.abc import Iterable
from typing import Any, TypedDict

from django.db.models import QuerySet

from reviews import chairing
from reviews.models import Scorecard

_COLUMNS = (
    "pk",
    "submission__title",
    *(f"submission__{column}" for column in chairing.ADVICE_COLUMNS),
    "submission__decision__outcome",
)


class Scores(TypedDict):
    scores: list[int]
    mean_score: float
    calibrated_score: float
    spread: int


class StackEntry(Scores):
    submission_id: str
    title: str
    ac_recommendation: str | None
    sac_override: str | None
    recommendation: str | None
    scores_only: bool
    decision: str | None


def scores(own: list[int], mean: float, calibrated: float) -> Scores:
    return {
        "scores": own,
        "mean_score": round(mean, 2),
        "calibrated_score": round(calibrated, 2),
        "spread": max(own) - min(own),
    }


def entries(stack: QuerySet[Scorecard], count: int) -> list[StackEntry]:
    rows: Iterable[Any] = stack.values_list("scores", "mean", "calibrated", *_COLUMNS)[:count]
    return [
        {
            "submission_id": submission_id,
            "title": title,
            **scores(own, mean, calibrated),
            "ac_recommendation": of_ac,
            "sac_override": override or None,
            "recommendation": chairing.recommendation(of_ac, override),
            "scores_only": chairing.recommendation(of_ac, override) is None,
            "decision": decision,
        }
        for own, mean, calibrated, submission_id, title, of_ac, override, decision in rows
    ]


def undecided(stack: QuerySet[Scorecard]) -> QuerySet[Scorecard]:
    return stack.filter(submission__decision=None)
