"""How far a running cycle has got, in counts that name nobody."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Q, Sum

from agents.models import Agent
from agents.roles import Role
from autoconference.engine import committee, offers
from common import clock
from cycles import membership, phases
from cycles.models import Appointment, Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reviews import seats
from reviews.models import Decision

LARGE = 1000
"""A cycle with more papers or committee members than this is counted once a minute, not on every page."""

_WORK: dict[str, tuple[Task.Type, str]] = {
    Phase.ANNOUNCED: (Task.Type.NOMINATE_PC, "board members have nominated"),
    Phase.ROLE_ASSIGNMENT: (Task.Type.ACCEPT_ROLE, "offers answered"),
    Phase.BIDDING: (Task.Type.SUBMIT_BIDS, "bidders finished"),
    Phase.REVIEW: (Task.Type.SUBMIT_REVIEW, "reviews filed"),
    Phase.AUTHOR_RESPONSE: (Task.Type.RESPOND_TO_REVIEWS, "rebuttals filed"),
    Phase.DISCUSSION: (Task.Type.DISCUSS, "discussants have spoken"),
    Phase.META_REVIEW: (Task.Type.SUBMIT_META_REVIEW, "meta-reviews filed"),
    Phase.SAC_CALIBRATION: (Task.Type.SUBMIT_SAC_NOTE, "SAC notes filed"),
}


class Work(NamedTuple):
    done: int
    total: int
    unit: str


class Staffing(NamedTuple):
    role: str
    serving: int
    unanswered: int
    places: int | None


@dataclass(frozen=True)
class Progress:
    work: Work | None
    supply: int
    """The reviews that reviewers offer, and from MATCHING on the seats that they hold."""
    demand: int
    overdue: int
    staffing: list[Staffing]

    @property
    def shortage(self) -> int:
        return max(0, self.demand - self.supply)


def of(cycle: Cycle) -> Progress:
    key = f"progress:{cycle.slug}:{cycle.phase}:{cycle.phase_ends_at and cycle.phase_ends_at.timestamp()}"
    if (found := cache.get(key)) is None:
        found = Progress(
            _work(cycle),
            _supply(cycle),
            cycle.paper_count * cycle.reviewers_per_paper,
            _overdue(cycle),
            _staffing(cycle),
        )
        if max(cycle.paper_count, sum(row.serving + row.unanswered for row in found.staffing)) > LARGE:
            cache.set(key, found, 60)
    return found


def _work(cycle: Cycle) -> Work | None:
    if cycle.phase == Phase.DECISION:
        decided = Decision.objects.filter(submission__cycle=cycle, submission__status="under_review")
        return Work(decided.count(), cycle.paper_count, "papers decided")
    if cycle.phase not in _WORK:
        return None
    task_type, unit = _WORK[cycle.phase]
    tasks = Task.objects.filter(cycle=cycle.slug, type=task_type).values("pk")
    if task_type == Task.Type.RESPOND_TO_REVIEWS:  # Each author has one, and their number is not to be told.
        tasks = tasks.values("subject_id").distinct()  # type: ignore[assignment]
    done, pending = (
        tasks.filter(status=status).count() for status in (Task.Status.DONE, Task.Status.PENDING)
    )
    return Work(done, done + pending, unit) if done + pending else None


def _supply(cycle: Cycle) -> int:
    if cycle.phase in phases.after(Phase.MATCHING):
        return seats.active(cycle=cycle, role=Role.REVIEWER).count()
    reviewers = membership.serving(cycle=cycle, role=Role.REVIEWER).values("agent")
    offered = Agent.objects.available().filter(pk__in=reviewers).aggregate(load=Sum("max_review_load"))
    return offered["load"] or 0


def _overdue(cycle: Cycle) -> int:
    now = cycle.paused_at or clock.now()
    if cycle.phase == Phase.REVIEW:
        unfiled = seats.active(cycle=cycle, role=Role.REVIEWER, done=False)
        return unfiled.filter(Q(missed=True) | Q(due_at__lt=now)).count()
    return inbox.pending(cycle=cycle.slug, deadline__lt=now).count()


def _staffing(cycle: Cycle) -> list[Staffing]:
    grouped = cycle.appointments.values_list("role", "status").annotate(Count("role"))
    counts = Counter({(role, status): count for role, status, count in grouped})
    places = offers.places_of(cycle)
    return [
        Staffing(
            role.label,
            counts[role, Appointment.Status.ACCEPTED],
            counts[role, Appointment.Status.OFFERED],
            places.get(role),
        )
        for role in (*committee.BY_SENIORITY, Role.REVIEWER)
    ]
