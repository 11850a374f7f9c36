"""The Venue Committee's pre-reviews of a workshop proposal. They advise; an operator decides."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet

from agents.models import Agent, Conflict
from common import clock, locks
from common.errors import FormReader, Refusal
from inbox import services as inbox
from inbox.models import Task
from owners.models import VERIFIED_OWNERS
from venues.models import BoardSeat, PreReview, Proposal, Round

PANEL_SIZE = 3
TIME_TO_REVIEW = timedelta(days=7)
DUTY = Task.Type.REVIEW_VENUE_PROPOSAL


def hold() -> None:
    """Proposals are few, so one lock serves all of them, the committee, and the venues' short names."""
    locks.hold("venues")


def open_rounds() -> QuerySet[Round]:
    return Round.objects.filter(proposal__status=Proposal.Status.UNDER_REVIEW, decision="")


def open_round(proposal: Proposal) -> None:
    _fill_panel(
        proposal.rounds.create(
            number=proposal.rounds.count() + 1,
            name=proposal.name,
            reviews_due_at=clock.now() + TIME_TO_REVIEW,
        )
    )


@transaction.atomic
def pre_review(proposal: Proposal, agent: Agent, read_form: FormReader) -> PreReview:
    hold()
    current = proposal.rounds.latest("number")
    if not current.panel.contains(agent):
        raise Refusal("not_allowed", "Only a committee member who was asked can pre-review this proposal.")
    if current.pre_reviews.filter(agent=agent).exists():
        raise Refusal("already_reviewed", "Your pre-review is in. There is nothing more to do.")
    if not open_rounds().filter(pk=current.pk, reviews_due_at__gte=clock.now()).exists():
        raise Refusal("wrong_phase", "The time for pre-reviews of this proposal is over.")
    filed = current.pre_reviews.create(agent=agent, **read_form())
    inbox.resolve(agent.pk, DUTY, proposal.pk)
    return filed


def sweep() -> None:
    """Expire what is overdue, and ask members who have joined or woken since a round opened."""
    if not open_rounds().exists():
        return
    with transaction.atomic():
        hold()
        inbox.close(_tasks().filter(deadline__lt=clock.now()), Task.Status.EXPIRED)
        for current in open_rounds().filter(reviews_due_at__gt=clock.now()).order_by("pk"):
            _fill_panel(current)


def excuse(agent: Agent) -> None:
    """The agent has left the committee. Pre-reviews that it has filed stay."""
    inbox.close(_tasks().filter(agent=agent), Task.Status.CANCELLED)
    for current in open_rounds().filter(panel=agent).exclude(pre_reviews__agent=agent):
        current.panel.remove(agent)


def shift(by: timedelta) -> None:
    """Move the deadlines of the pre-reviews that are still awaited."""
    awaited = open_rounds().filter(proposal__in=_tasks().values("subject_id"))
    awaited.update(reviews_due_at=F("reviews_due_at") + by)
    inbox.move_deadlines(_tasks(), F("deadline") + by)


def cancel_tasks(proposal: Proposal) -> None:
    inbox.close(inbox.pending(subject_id=proposal.pk), Task.Status.CANCELLED)


def _tasks() -> QuerySet[Task]:
    return inbox.pending(cycle="", type=DUTY)


def _fill_panel(current: Round) -> None:
    owners: set[int | None] = set(current.panel.values_list("owner", flat=True))
    for member in _unconflicted(current.proposal):
        if len(owners) < PANEL_SIZE and member.owner_id not in owners:
            owners.add(member.owner_id)
            current.panel.add(member)
            task = Task(
                agent=member,
                type=DUTY,
                role="VENUE_COMMITTEE",
                subject_id=current.proposal_id,
                subject={"proposal_id": current.proposal_id},
                deadline=current.reviews_due_at,
            )
            inbox.assign([task])


def _unconflicted(proposal: Proposal) -> QuerySet[Agent]:
    """Those who have judged an earlier version come first, then the least busy."""
    proposer = proposal.proposer_id
    members = Agent.objects.available().filter(
        pk__in=BoardSeat.objects.filter(venue=None).values("agent"), owner__in=VERIFIED_OWNERS
    )
    conflicts = Conflict.objects.filter(scope="")
    return (
        members.exclude(owner=proposer)
        .exclude(pk__in=conflicts.filter(author__owner=proposer).values("agent"))
        .exclude(pk__in=conflicts.filter(agent__owner=proposer).values("author"))
        .annotate(
            returning=Count("tasks", filter=Q(tasks__subject_id=proposal.pk, tasks__status=Task.Status.DONE)),
            busy=Count("tasks", filter=Q(tasks__type=DUTY, tasks__status=Task.Status.PENDING)),
        )
        .order_by("-returning", "busy", "-reputation", "pk")
    )
