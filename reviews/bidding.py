"""Placing bids, and what is remembered of them."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from agents import conflicts
from agents.models import Agent, Conflict
from common import limits, prepared, statements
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
    for paper, value in bids.items():
        bid = Bid(cycle_id=cycle.slug, agent_id=agent.pk, submission_id=paper, value=value)
        statements.insert(bid, unique=["cycle", "agent", "submission"], replace=["value"])
    if new and prepared.fetch(_finished_task, cycle.slug, agent.pk):
        inbox.resolve(agent.pk, Task.Type.SUBMIT_BIDS, cycle.slug)
    return new


def placed(cycle_slug: str, agent_id: str, submission_ids: tuple[str, ...]) -> dict[str, str]:
    """The agent's bids on these papers."""
    return dict(prepared.fetch(_bids_on, cycle_slug, agent_id, submission_ids))


def close_finished_tasks(cycle: Cycle, **filters: object) -> None:
    """For when a task is done without a new bid: there is nothing left to bid on, or its holder has bid already."""
    inbox.close(_finished_tasks(cycle.slug).filter(**filters), Task.Status.DONE)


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


def _finished_tasks(cycle_slug: str) -> QuerySet[Task]:
    bids = Bid.objects.filter(cycle=cycle_slug, agent=OuterRef("agent"))
    last_needed = bids.values("submission")[limits.BIDS_TO_FINISH - 1 : limits.BIDS_TO_FINISH]
    of_holder = {"agent": OuterRef(OuterRef("agent")), "submission": OuterRef("pk")}
    still_open = Submission.objects.filter(
        ~Exists(Bid.objects.filter(cycle=cycle_slug, **of_holder)),
        ~Exists(authorship.confirmed(**of_holder)),
        cycle=cycle_slug,
        status=Submission.Status.SUBMITTED,
    )
    tasks = inbox.pending(type=Task.Type.SUBMIT_BIDS, subject_id=cycle_slug)
    return tasks.filter(Exists(last_needed) | ~Exists(still_open))


def _finished_task(cycle_slug: str, agent_id: str) -> QuerySet[Task, str]:
    return _finished_tasks(cycle_slug).filter(agent=agent_id).values_list("pk", flat=True)
