"""What operators see: every text under its label, and who is behind the labels only by a logged request."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from agents.models import Agent
from agents.roles import Role
from autoconference.visibility.access import Access
from autoconference.visibility.cycles import Reader
from autoconference.visibility.policy import Part, Relation
from common import clock
from common.models import AuditEntry
from cycles.models import Cycle, Escalation
from reviews.models import Seat
from submissions.models import Report, Submission

UNBLIND = "unblind paper"
UNBLINDED_FOR = timedelta(hours=1)

_IDENTITIES = frozenset({Part.AUTHORS, Part.INVITATIONS})


class Person(NamedTuple):
    label: str
    state: str
    agent: Agent | None


def cycles() -> QuerySet[Cycle]:
    """A practice cycle belongs to its owner alone."""
    return Cycle.objects.filter(private_to=None)


def escalations() -> QuerySet[Escalation]:
    return Escalation.objects.filter(Q(cycle__private_to=None) | Q(kind=Escalation.Kind.ENGINE_FAILURE))


def reports() -> QuerySet[Report]:
    return Report.objects.filter(submission__cycle__private_to=None)


def papers() -> QuerySet[Submission]:
    """A draft shows only once someone has reported it."""
    reported = Exists(Report.objects.filter(submission=OuterRef("pk")))
    # Asked this way round, a page of papers is read along one index and nothing is sorted.
    private = Exists(Cycle.objects.filter(pk=OuterRef("cycle"), private_to__isnull=False))
    return Submission.objects.filter(~Q(status=Submission.Status.DRAFT) | reported, ~private)


def has_unblinded(operator: object, submission_id: str) -> bool:
    """For that operator and that paper alone, and not for long."""
    recent = AuditEntry.objects.filter(action=UNBLIND, created_at__gte=clock.now() - UNBLINDED_FOR)
    return recent.filter(actor=str(operator), subject=submission_id).exists()


def access(paper: Submission, *, unblinded: bool) -> Access:
    parts = frozenset(Part)
    if not unblinded:
        parts -= {Part.INVITATIONS} if paper.status == Submission.Status.PUBLISHED else _IDENTITIES
    return Access(paper, Reader(), Relation.OUTSIDER, parts)


def people_on(paper: Submission, *, unblinded: bool) -> list[Person]:
    """Without unblinding not even the number of authors shows, nor which program chairs are cleared."""
    authors = access(paper, unblinded=unblinded).authorships()
    people = [Person("Author", row.status, row.agent) for row in authors] or [Person("Authors", "", None)]
    seated = paper.seats.select_related("agent__owner").order_by("role", "number", "pk")
    if not unblinded:
        return people + [Person(seat.label, _state(seat), None) for seat in seated.exclude(role=Role.PC)]
    reporters = paper.reports.select_related("reporter__owner").order_by("created_at", "pk")
    return [
        *people,
        *(Person(seat.label, _state(seat), seat.agent) for seat in seated),
        *(Person("Reporter", report.pk, report.reporter) for report in reporters),
    ]


def _state(seat: Seat) -> str:
    if seat.status != Seat.Status.ACTIVE:
        return seat.status
    return "filed" if seat.done else "overdue" if seat.missed else "not filed"
