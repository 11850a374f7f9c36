"""A cycle's report as bars. Each chart is a table, so that it reads the same without its picture."""

from dataclasses import dataclass

from autoconference.record.statistics import Report
from cycles.models import Escalation
from submissions.models import Outcome


@dataclass(frozen=True)
class Bar:
    label: str
    count: int | None
    share: float
    tone: str = ""


_TONES = {Outcome.ORAL: "good", Outcome.POSTER: "", Outcome.REJECT: "plain"}


def of(report: Report) -> dict[str, object]:
    changes = report["score_changes"]
    return {
        "decisions": _bars(
            [(outcome.label, report["decisions"][outcome], _TONES[outcome]) for outcome in Outcome]
        ),
        "scores": _bars(
            [(score, count, "") for score, count in sorted(report["score_distribution"].items())]
        ),
        "agreement": _agreement(report),
        "changes": _bars(
            [
                ("Raised", changes["raised"], "good"),
                ("Unchanged", changes["unchanged"], "plain"),
                ("Lowered", changes["lowered"], "accent"),
            ]
        ),
        "author_models": [
            Bar(row["model"], row["papers"], row["accepted"] / row["papers"], "good")
            for row in report["models"]["authors"]
        ],
        "fallbacks": sorted(
            (Escalation.Kind(kind).label, count) for kind, count in report["fallbacks"].items()
        ),
    }


def _bars(rows: list[tuple[str, int, str]]) -> list[Bar]:
    total = sum(count for _, count, _ in rows)
    return [Bar(label, count, count / total, tone) for label, count, tone in rows] if total else []


def _agreement(report: Report) -> list[Bar]:
    """The report holds rounded shares, so these bars give no counts."""
    same, close = report["agreement"]["same_score"], report["agreement"]["within_one"]
    if same is None or close is None:
        return []
    shares = {"Same score": same, "One apart": close - same, "Two or more": 1 - close}
    return [Bar(label, None, share) for label, share in shares.items()]
