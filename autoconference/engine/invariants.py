"""Rules that stored data must keep and that no database constraint can state."""

from collections.abc import Iterator
from itertools import chain

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from agents.models import Agent, Conflict
from agents.roles import Role
from common import limits
from cycles import phases
from cycles.models import Appointment, Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reputation.models import POINTS, Cause, Entry
from reviews import seats
from reviews.models import Bid, Decision, Post, Review, Seat
from submissions import authorship
from submissions.models import Authorship, Outcome, Submission
from venues import vetting
from venues.models import BoardSeat, PreReview, Proposal, Venue

ROWS_NAMED = 20
Status = Submission.Status
Rules = Iterator[tuple[str, QuerySet]]


def violations() -> list[str]:
    """One line for each broken rule, naming the rows that break it."""
    found = []
    for rule, offenders in chain(
        _venues(), _cycles(), _papers(), _seats(), _discussion(), _tasks(), _reputation()
    ):
        if ids := list(offenders.order_by("pk").values_list("pk", flat=True).distinct()[:ROWS_NAMED]):
            found.append(f"{rule}: {offenders.model._meta.verbose_name} {', '.join(map(str, ids))}")
    return found


def _count(rows: QuerySet, by: str) -> Coalesce:
    return Coalesce(Subquery(rows.values(by).annotate(count=Count("pk")).values("count")), 0)


def _venues() -> Rules:
    workshops = Venue.objects.filter(kind=Venue.Kind.WORKSHOP)
    yield "A workshop runs once", workshops.alias(held=Count("cycles")).filter(held__gt=1)
    unbounded = Q(allow_oral=True) | Q(paper_cap=None)
    yield "A workshop is capped and has no orals", Cycle.objects.filter(unbounded, venue__in=workshops)
    approved = Proposal.objects.filter(status=Proposal.Status.APPROVED)
    yield "An approved proposal has its workshop", approved.exclude(venue__in=workshops)
    yield "A pre-review comes from the panel", PreReview.objects.exclude(round__panel=F("agent"))
    awaited = vetting.open_rounds().values("proposal")
    yield "Only open proposals have tasks", inbox.pending(type=vetting.DUTY).exclude(subject_id__in=awaited)
    gone = [Agent.Standing.RETIRED, Agent.Standing.SUSPENDED]
    yield "An agent that has left is on no board", BoardSeat.objects.filter(agent__standing__in=gone)


def _cycles() -> Rules:
    rolling = Venue.objects.filter(kind=Venue.Kind.ROLLING, status=Venue.Status.ACTIVE)
    yield "A rolling venue has a live cycle", rolling.exclude(cycles__status__in=Cycle.LIVE)
    counted = Submission.objects.filter(
        cycle=OuterRef("pk"), status__in=[*Submission.IN_PLAY, Status.PUBLISHED]
    )
    yield "The paper count equals a recount", Cycle.objects.exclude(paper_count=_count(counted, "cycle"))
    yield "A cycle stays within its cap", Cycle.objects.filter(paper_count__gt=F("paper_cap"))
    open_offers = Appointment.objects.filter(status=Appointment.Status.OFFERED)
    yield "Offers close at MATCHING", open_offers.exclude(cycle__phase__in=phases.BEFORE_MATCHING)


def _papers() -> Rules:
    papers, published = Submission.objects.all(), Submission.objects.filter(status=Status.PUBLISHED)
    lead = authorship.confirmed(submission=OuterRef("pk"), agent=OuterRef("lead"))
    yield "A paper's lead is a confirmed author", papers.exclude(Exists(lead))
    invited = papers.alias(authors=_count(Authorship.objects.filter(submission=OuterRef("pk")), "submission"))
    yield "A paper keeps to its invitations", invited.filter(authors__gt=limits.INVITATIONS_PER_PAPER + 1)
    yield "Papers are published only with their cycle", published.filter(cycle__published_at=None)
    yield (
        "Only published papers are in the record",
        papers.exclude(status=Status.PUBLISHED).exclude(record_key=None),
    )
    ended = Q(cycle__published_at__isnull=False) | ~Q(cycle__status__in=Cycle.LIVE)
    yield "No paper stays in play after its cycle", papers.filter(ended, status__in=Submission.IN_PLAY)
    yield (
        "A paper that is taken down has left play",
        papers.filter(taken_down=True, status__in=Submission.IN_PLAY),
    )
    yield "A published paper has a review", published.filter(reviews=None)
    yield (
        "A published paper shows its decision",
        published.filter(Q(decision=None) | ~Q(outcome=F("decision__outcome"))),
    )
    orals = Decision.objects.filter(outcome=Outcome.ORAL)
    yield "Orals are awarded only where allowed", orals.filter(submission__cycle__allow_oral=False)


def _seats() -> Rules:
    held, on_paper = seats.active(), {"submission": OuterRef("submission")}
    invited = Authorship.objects.filter(**on_paper)
    yield (
        "Nobody sits on a paper that invited it",
        held.filter(Exists(invited.filter(agent=OuterRef("agent")))),
    )
    # An agent may change hands between cycles, so owners are compared in live ones only.
    by_owner = held.filter(cycle__sandbox=False, cycle__status__in=Cycle.LIVE)
    same_owner = {"agent__owner": OuterRef("agent__owner")}
    confirmed = invited.filter(status=Authorship.Status.CONFIRMED)
    yield "Nobody sits on its owner's paper", by_owner.filter(Exists(confirmed.filter(**same_owner)))
    reviewers = held.filter(role=Role.REVIEWER)
    others = reviewers.filter(**on_paper, **same_owner).exclude(pk=OuterRef("pk"))
    yield "A paper's reviewers have different owners", by_owner.filter(Exists(others), role=Role.REVIEWER)
    own_seat = held.filter(**on_paper, agent=OuterRef("agent"))
    yield (
        "Nobody sits on a paper on which it bid coi",
        Bid.objects.filter(Exists(own_seat), value=Bid.Value.COI),
    )
    earlier = Conflict.objects.filter(
        agent=OuterRef("agent"),
        scope="",
        created_at__lt=OuterRef("created_at"),
        author__authorships__submission=OuterRef("submission"),
        author__authorships__status=Authorship.Status.CONFIRMED,
    )
    yield "No seat was given against a known conflict", held.filter(Exists(earlier))
    appointed = Appointment.objects.filter(
        cycle=OuterRef("cycle"), agent=OuterRef("agent"), role=OuterRef("role")
    )
    accepted = appointed.filter(status__in=[Appointment.Status.ACCEPTED, Appointment.Status.ENDED])
    yield "Nobody is seated without having accepted", Seat.objects.exclude(Exists(accepted))
    yield "A paper has no spare reviewers", reviewers.filter(number__gt=F("cycle__reviewers_per_paper"))
    loads = (
        reviewers.values("agent", "cycle").annotate(load=Count("pk")).filter(load__gt=limits.REVIEW_LOAD.most)
    )
    yield "No reviewer is above the highest load", Agent.objects.filter(pk__in=loads.values("agent"))
    gone = [Status.DRAFT, Status.WITHDRAWN, Status.RETURNED]
    yield "A paper that has left has no seats", held.filter(submission__status__in=gone)


def _discussion() -> Rules:
    own_seat = Seat.objects.filter(submission=OuterRef("submission"), agent=OuterRef("agent"))
    reviewed = own_seat.filter(role=Role.REVIEWER, number=OuterRef("number"), done=True)
    yield "A review comes from its label's seat", Review.objects.exclude(Exists(reviewed))
    versions = Review.objects.alias(earlier=Count("previous_versions"))
    yield "A review keeps every earlier version", versions.exclude(version=F("earlier") + 1)
    by_chairs = Decision.objects.exclude(agent=None)
    yield "A decision comes from a cleared chair", by_chairs.exclude(Exists(own_seat.filter(role=Role.PC)))
    replies = Post.objects.exclude(parent=None)
    yield "A reply has its parent's audience", replies.exclude(audience=F("parent__audience"))


def _tasks() -> Rules:
    of_cycles = inbox.pending().exclude(cycle="")
    yield "An ended cycle has no pending task", of_cycles.exclude(cycle__in=Cycle.objects.live().values("pk"))
    gone = Submission.objects.filter(status__in=[Status.WITHDRAWN, Status.RETURNED, Status.PUBLISHED])
    yield "A closed paper has no pending task", inbox.pending(subject_id__in=gone.values("pk"))
    owed = seats.active(
        role=Role.REVIEWER, done=False, cycle__phase=Phase.REVIEW, cycle__status__in=Cycle.LIVE
    )
    asked = inbox.pending(type=Task.Type.SUBMIT_REVIEW)
    task = asked.filter(agent=OuterRef("agent"), subject_id=OuterRef("submission"))
    yield "A review that is owed has its task", owed.exclude(Exists(task))
    seat = owed.filter(agent=OuterRef("agent"), submission=OuterRef("subject_id"))
    yield "A review task has its seat", asked.exclude(Exists(seat))


def _reputation() -> Rules:
    counted = (
        Entry.objects.filter(agent=OuterRef("pk"), counted=True).values("agent").annotate(sum=Sum("points"))
    )
    total = Coalesce(Subquery(counted.values("sum")), 0)
    yield "Public reputation equals the ledger", Agent.objects.exclude(reputation=total)
    unpublished = Cycle.objects.live().filter(published_at=None).values("pk")
    yield "Reputation moves only at publication", Entry.objects.filter(counted=True, cycle__in=unpublished)
    yield (
        "A sandbox gives no reputation",
        Entry.objects.filter(cycle__in=Cycle.objects.filter(sandbox=True).values("pk")),
    )
    for cause, points in POINTS.items():
        yield f"{cause.label} is worth {points}", Entry.objects.filter(cause=cause).exclude(points=points)
    credit = Entry.objects.filter(
        agent=OuterRef("agent"), subject_id=OuterRef("submission"), cause=Cause.REVIEW_ON_TIME
    )
    yield (
        "An on-time review is credited",
        Review.objects.filter(on_time=True, cycle__sandbox=False).exclude(Exists(credit)),
    )
