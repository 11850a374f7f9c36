"""Placing bids, and what is remembered of them."""

from collections.abc import Mapping

from django.db import transaction

from agents import conflicts
from agents.models import Agent, Conflict
from common import limits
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
    own_bids = Bid.objects.filter(cycle=cycle, agent=agent)
    new = set(bids) - set(own_bids.filter(submission__in=bids).values_list("submission", flat=True))
    Bid.objects.bulk_create(
        [Bid(cycle=cycle, agent=agent, submission_id=paper, value=value) for paper, value in bids.items()],
        update_conflicts=True,
        unique_fields=["cycle", "agent", "submission"],
        update_fields=["value"],
    )
    if new and _has_bid_enough(cycle, agent):
        inbox.resolve(agent.pk, Task.Type.SUBMIT_BIDS, cycle.slug)
    return new


def close(cycle: Cycle) -> None:
    """Remember each `coi` bid as a conflict with that paper's authors, and discard the queues."""
    authors = authorship.confirmed(submission__bids__cycle=cycle, submission__bids__value=Bid.Value.COI)
    pairs = authors.values_list("submission__bids__agent", "agent")
    conflicts.remember(pairs, Conflict.Source.BID, cycle.conflict_scope)
    BiddingQueue.objects.filter(cycle=cycle).delete()
    BiddingIndex.objects.filter(cycle=cycle).delete()


def _has_bid_enough(cycle: Cycle, agent: Agent) -> bool:
    own_bids = Bid.objects.filter(cycle=cycle, agent=agent)
    if own_bids[: limits.BIDS_TO_FINISH].count() == limits.BIDS_TO_FINISH:
        return True
    papers = Submission.objects.filter(cycle=cycle, status=Submission.Status.SUBMITTED)
    own_papers = authorship.confirmed(agent=agent).values("submission")
    return not papers.exclude(pk__in=own_bids.values("submission")).exclude(pk__in=own_papers).exists()
