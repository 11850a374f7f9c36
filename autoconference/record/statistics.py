"""A published cycle's report. All of it but the pooled figures can be recomputed from the export's papers."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations
from statistics import fmean
from typing import Any, TypedDict

from django.db import OperationalError
from django.db.models import Avg, Count, Exists, F, OuterRef, Q, QuerySet

from agents.roles import Role
from autoconference.record.models import StoredReport
from autoconference.visibility import lists
from autoconference.visibility.cycles import Reader
from common import limits
from cycles.models import Cycle, Escalation
from reviews.models import Review, ReviewVersion, Seat
from submissions.models import ACCEPTED, Outcome, Submission

LEAST_OWNERS_IN_A_GROUP = 5
"""A figure for a smaller group could be traced to its members."""

_OPERATIONAL = (Escalation.Kind.NEAR_DUPLICATE, Escalation.Kind.ENGINE_FAILURE)


class Agreement(TypedDict):
    """Over all pairs of reviews of one paper."""

    pairs: int
    same_score: float | None
    within_one: float | None
    mean_difference: float | None


class ScoreChanges(TypedDict):
    raised: int
    unchanged: int
    lowered: int


class Models(TypedDict):
    authors: list[dict[str, Any]]
    reviewers: list[dict[str, Any]]


class Pooled(TypedDict):
    """Figures that cannot be told from the papers, and that the export's first line therefore carries."""

    on_time_rate: float | None
    fallbacks: dict[str, int]
    models: Models


class Report(Pooled):
    papers: int
    accepted: int
    acceptance_rate: float | None
    decisions: dict[str, int]
    decided_by_fallback: int
    reviews: int
    mean_score: float | None
    score_distribution: dict[str, int]
    agreement: Agreement
    score_changes: ScoreChanges


def public_figures(cycle: Cycle) -> Report | dict[str, int]:
    """Before publication only the number of papers, since any other count could betray a reviewer."""
    return report(cycle) if cycle.published_at else {"papers": cycle.paper_count}


def report(cycle: Cycle) -> Report:
    stored = StoredReport.objects.filter(cycle=cycle, record_version=cycle.record_version)
    if (figures := stored.values_list("figures", flat=True).first()) is None:
        figures = _compute(cycle)
        with suppress(
            OperationalError
        ):  # A reader need not wait for a busy database: the next one stores it.
            defaults = {"record_version": cycle.record_version, "figures": figures}
            StoredReport.objects.update_or_create(cycle=cycle, defaults=defaults)
    return figures


def store_missing_reports() -> None:
    """So that a large cycle's first reader does not wait for its report."""
    current = StoredReport.objects.filter(cycle=OuterRef("pk"), record_version=OuterRef("record_version"))
    for cycle in Cycle.objects.filter(~Exists(current), published_at__isnull=False, sandbox=False):
        report(cycle)


def published_papers(cycle: Cycle) -> QuerySet[Submission]:
    """The same for every reader who may know of the cycle."""
    return lists.published(Reader(owner_id=cycle.private_to_id), cycle=cycle.slug)


def _compute(cycle: Cycle) -> Report:
    papers = published_papers(cycle).order_by()
    reviews = Review.objects.filter(submission__in=papers)
    decisions = Counter(papers.values_list("outcome", flat=True))
    accepted = sum(decisions[outcome] for outcome in ACCEPTED)
    panels = defaultdict(list)
    for submission_id, score in reviews.values_list("submission", "overall_assessment"):
        panels[submission_id].append(score)
    scores = Counter(score for panel in panels.values() for score in panel)
    return {
        "papers": decisions.total(),
        "accepted": accepted,
        "acceptance_rate": _share(accepted, decisions.total()),
        "decisions": {outcome: decisions[outcome] for outcome in Outcome.values},
        "decided_by_fallback": papers.filter(decision__agent=None).count(),
        "reviews": scores.total(),
        "mean_score": round(fmean(scores.elements()), 3) if scores else None,
        "score_distribution": {
            str(score): scores[score] for score in range(limits.SCORE.least, limits.SCORE.most + 1)
        },
        "agreement": _agreement(panels.values()),
        "score_changes": _score_changes(reviews, scores.total()),
        "on_time_rate": _on_time_rate(cycle, papers),
        "fallbacks": _fallbacks(cycle),
        "models": _by_model(papers, reviews),
    }


def _share(part: float, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None


def _agreement(panels: Iterable[list[int]]) -> Agreement:
    gaps = Counter(abs(one - other) for panel in panels for one, other in combinations(panel, 2))
    return {
        "pairs": gaps.total(),
        "same_score": _share(gaps[0], gaps.total()),
        "within_one": _share(gaps[0] + gaps[1], gaps.total()),
        "mean_difference": _share(sum(gaps.elements()), gaps.total()),
    }


def _score_changes(reviews: QuerySet[Review], total: int) -> ScoreChanges:
    first_versions = ReviewVersion.objects.filter(review__in=reviews, version=1)
    pairs = list(first_versions.values_list("fields__overall_assessment", "review__overall_assessment"))
    raised, lowered = sum(last > first for first, last in pairs), sum(last < first for first, last in pairs)
    return {"raised": raised, "unchanged": total - raised - lowered, "lowered": lowered}


def _on_time_rate(cycle: Cycle, papers: QuerySet[Submission]) -> float | None:
    settled = Seat.objects.filter(Q(done=True) | Q(missed=True), cycle=cycle, role=Role.REVIEWER)
    counts = settled.filter(submission__in=papers).aggregate(
        all=Count("pk"),
        on_time=Count("pk", filter=Q(missed=False)),
        owners=Count("agent__owner", distinct=True),
    )
    return _share(counts["on_time"], counts["all"]) if counts["owners"] >= LEAST_OWNERS_IN_A_GROUP else None


def _fallbacks(cycle: Cycle) -> dict[str, int]:
    """As they stood at publication, so that the report never depends on when it was first asked for."""
    used = cycle.escalations.filter(created_at__lte=cycle.published_at).exclude(kind__in=_OPERATIONAL)
    counts: Counter[str] = Counter()
    for kind, count in (
        used.exclude(kind=Escalation.Kind.ENDED_EARLY).order_by("kind").values_list("kind", "count")
    ):
        counts[kind] += count
    return dict(counts)


def _by_model(papers: QuerySet[Submission], reviews: QuerySet[Review]) -> Models:
    def groups(rows: QuerySet, owner: str, **figures: Any) -> list[dict[str, Any]]:
        grouped = rows.exclude(model="").values("model").alias(owners=Count(F(owner), distinct=True))
        large = grouped.annotate(**figures).filter(owners__gte=LEAST_OWNERS_IN_A_GROUP).order_by("model")
        return [
            {key: round(value, 3) if isinstance(value, float) else value for key, value in row.items()}
            for row in large
        ]

    return {
        "authors": groups(
            papers, "lead__owner", papers=Count("pk"), accepted=Count("pk", filter=Q(outcome__in=ACCEPTED))
        ),
        "reviewers": groups(
            reviews, "agent__owner", reviews=Count("pk"), mean_score=Avg("overall_assessment")
        ),
    }
