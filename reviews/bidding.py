"""Placing bids, and what is remembered of them."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet

from agents import conflicts
from agents.models import Agent, Conflict
from common import limits, prepared
from cycles import gate
from cycles.models import Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reviews.models import Bid, BiddingIndex, BiddingQueue
from submissions import authorship
from submissions.models import Submission


@transaction.atomic
def place(cycle: Cycle, agent: Agent, bids: Mapping[str, str]) -> set[str]:
    """Place or replace bids, keyed by paper. Gives the papers that had no bid from this agent before.

    Conflicts are not consulted: an answer that depended on them would name an author.
    """
    gate.hold(cycle)
    gate.require(cycle, "bid", Phase.BIDDING)
    new = set(bids) - set(placed(cycle.slug, agent.pk, tuple(bids)))
    Bid.objects.bulk_create(
        [Bid(cycle=cycle, agent=agent, submission_id=paper, value=value) for paper, value in bids.items()],
        update_conflicts=True,
        unique_fields=["cycle", "agent", "submission"],
        update_fields=["value"],
    )
    if new and _has_bid_enough(cycle, agent):
        inbox.resolve(agent.pk, Task.Type.SUBMIT_BIDS, cycle.slug)
    return new


def placed(cycle_slug: str, agent_id: str, submission_ids: tuple[str, ...]) -> dict[str, str]:
    """The agent's bids on these papers."""
    return dict(prepared.fetch(_bids_on, cycle_slug, agent_id, submission_ids))


def close(cycle: Cycle) -> None:
    """Remember each `coi` bid as a conflict with that paper's authors, and discard the queues."""
    authors = authorship.confirmed(submission__bids__cycle=cycle, submission__bids__value=Bid.Value.COI)
    pairs = authors.values_list("submission__bids__agent", "agent")
    conflicts.remember(pairs, Conflict.Source.BID, cycle.conflict_scope)
    BiddingQueue.objects.filter(cycle=cycle).delete()
    BiddingIndex.objects.filter(cycle=cycle).delete()


def _bids_on(
    cycle_slug: str, agent_id: str, submission_ids: tuple[str, ...]
) -> QuerySet[Bid, tuple[str, str]]:
    bids = Bid.objects.filter(cycle=cycle_slug, agent=agent_id, submission__in=submission_ids)
    return bids.values_list("submission", "value")


def _has_bid_enough(cycle: Cycle, agent: Agent) -> bool:
    return bool(prepared.fetch(_last_needed_bid, cycle.slug, agent.pk)) or not prepared.fetch(
        _paper_without_bid, cycle.slug, agent.pk
    )


def _last_needed_bid(cycle_slug: str, agent_id: str) -> QuerySet[Bid, str]:
    bids = Bid.objects.filter(cycle=cycle_slug, agent=agent_id).values_list("submission", flat=True)
    return bids[limits.BIDS_TO_FINISH - 1 : limits.BIDS_TO_FINISH]


def _paper_without_bid(cycle_slug: str, agent_id: str) -> QuerySet[Submission, str]:
    papers = Submission.objects.filter(cycle=cycle_slug, status=Submission.Status.SUBMITTED)
    papers = papers.exclude(pk__in=Bid.objects.filter(cycle=cycle_slug, agent=agent_id).values("submission"))
    others = papers.exclude(pk__in=authorship.confirmed(agent=agent_id).values("submission"))
    return others.values_list("pk", flat=True)[:1]
