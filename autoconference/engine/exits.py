"""How a paper leaves a cycle unpublished: withdrawn by its authors, or returned to them."""

from django.db import transaction
from django.db.models import F, QuerySet

from agents.models import Agent
from agents.roles import Role
from common import limits
from common.batches import batches
from cycles import gate, phases
from cycles.models import Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reviews import bidding, seats
from reviews.models import Seat
from submissions import authorship, locking
from submissions.models import Submission

Status = Submission.Status


@transaction.atomic
def withdraw(paper: Submission, agent: Agent) -> None:
    """Nobody is penalized, and reviews already filed still count."""
    locking.hold(paper)
    authorship.require_author(paper, agent)
    gate.require(paper.cycle, "withdraw a paper", *phases.between(Phase.SUBMISSION, Phase.SAC_CALIBRATION))
    locking.require_status(paper, "withdraw it", Status.DRAFT, *Submission.IN_PLAY)
    remove(
        paper.cycle,
        Submission.objects.filter(pk=paper.pk),
        Status.WITHDRAWN,
        "An author withdrew this paper.",
    )
    paper.status = Status.WITHDRAWN


def remove(cycle: Cycle, papers: QuerySet[Submission], status: Status, reason: str) -> int:
    """Take papers out of play: tell those concerned, end their seats and cancel their tasks. Gives the count."""
    ids = list(papers.order_by("pk").values_list("pk", flat=True))
    for batch in batches(ids):
        leaving = Submission.objects.filter(pk__in=batch)
        held = seats.active(submission__in=batch)
        # A program chair has not seen the paper yet, and must not learn which ones it was cleared for.
        informed = [authorship.confirmed(submission__in=batch), held.exclude(role=Role.PC)]
        for group in informed:
            inbox.tell(
                group.order_by("pk").values_list("agent", "submission"), f"paper_{status}", cycle.slug, reason
            )
        inbox.close(inbox.pending(subject_id__in=batch), Task.Status.CANCELLED)
        held.update(status=Seat.Status.RELEASED)
        finalized = leaving.filter(status__in=Submission.IN_PLAY).count()
        Cycle.objects.filter(pk=cycle.pk).update(paper_count=F("paper_count") - finalized)
        leaving.update(status=status)
    if (
        cycle.phase == Phase.BIDDING
        and not cycle.submissions.filter(status=Status.SUBMITTED)[2 * limits.BIDS_TO_FINISH :].exists()
    ):
        bidding.close_finished_tasks(cycle)  # With so few papers, some may now have bid on all that are left.
    return len(ids)
