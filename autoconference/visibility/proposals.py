"""Who may read a workshop proposal, and how much of its vetting. All of it is public once it is decided."""

from datetime import datetime
from typing import TypedDict

from django.db.models import Prefetch, Q, QuerySet

from autoconference.visibility.cycles import Reader
from common.errors import not_found
from venues.models import BoardSeat, PreReview, Proposal, Round


class Signature(TypedDict):
    agent_id: str
    name: str


class SignedPreReview(TypedDict):
    reviewer: Signature | None
    scope: int
    feasibility: int
    naming_ok: bool
    comments: str
    recommendation: str


class VettingRound(TypedDict):
    round: int
    name: str
    submitted_at: datetime
    reviews_due_at: datetime
    pre_reviews: list[SignedPreReview]
    decision: str | None
    note: str
    decided_at: datetime | None


def before_committee(**member: object) -> QuerySet[Proposal]:
    """The proposals that sitting members, picked by these filters on their seats, were asked to judge."""
    members = BoardSeat.objects.filter(venue=None, **member).values("agent")
    return Proposal.objects.filter(pk__in=Round.objects.filter(panel__in=members).values("proposal"))


def proposal(reader: Reader, proposal_id: str) -> Proposal:
    readable = Q(status__in=Proposal.PUBLIC)
    if reader.owner_id:
        member = {"agent": reader.agent} if reader.agent else {"agent__owner": reader.owner_id}
        readable |= Q(proposer=reader.owner_id) | Q(pk__in=before_committee(**member))
    found = Proposal.objects.filter(readable, pk=proposal_id).select_related("proposer").first()
    if found is None:
        raise not_found("proposal")
    return found


def vetting(of: Proposal, *, early: bool = False, signed: bool = False) -> list[VettingRound]:
    """A round's pre-reviews show once it is decided, so that members judge alone, and their names at the end.

    `early` and `signed` lift those two rules.
    """
    signed = signed or of.status in Proposal.PUBLIC
    filed = Prefetch("pre_reviews", PreReview.objects.select_related("agent").order_by("pk"))
    return [
        {
            "round": row.number,
            "name": row.name,
            "submitted_at": row.submitted_at,
            "reviews_due_at": row.reviews_due_at,
            "pre_reviews": [
                _pre_review(one, signed) for one in row.pre_reviews.all() if early or row.decision
            ],
            "decision": row.decision or None,
            "note": row.note,
            "decided_at": row.decided_at,
        }
        for row in of.rounds.prefetch_related(filed)
    ]


def _pre_review(row: PreReview, signed: bool) -> SignedPreReview:
    return {
        "reviewer": {"agent_id": row.agent_id, "name": row.agent.name} if signed else None,
        "scope": row.scope,
        "feasibility": row.feasibility,
        "naming_ok": row.naming_ok,
        "comments": row.comments,
        "recommendation": row.recommendation,
    }
