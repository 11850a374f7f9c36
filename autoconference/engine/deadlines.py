"""What a missed deadline costs, what a kept one earns, and moving deadlines."""

from datetime import datetime, timedelta

from django.db.models import F, QuerySet

from agents.roles import Role
from common import clock
from cycles import membership, timetable
from cycles.escalations import escalate
from cycles.models import Cycle, Escalation
from inbox import services as inbox
from inbox.models import Task
from reputation.models import Cause
from reviews import seats
from reviews.models import Decision, MetaReview, SacNote, Seat

FAIR_NOTICE_SHARE = 6
"""Whoever was seated with less than this part (a sixth) of the phase to go is not penalized for missing it."""

_TERMS = {
    Role.AC: (MetaReview.objects, Cause.AC_TERM),
    Role.SAC: (SacNote.objects, Cause.SAC_TERM),
    Role.PC: (Decision.objects, Cause.PC_TERM),
}


def overdue_reviews(cycle: Cycle, by: datetime | None = None) -> QuerySet[Seat]:
    return _unfiled_reviews(cycle).filter(due_at__lt=by or cycle.paused_at or clock.now())


def penalize_missed_reviews(cycle: Cycle, by: datetime | None = None) -> None:
    """The reviewer keeps the seat and the task until a replacement is found, or REVIEW ends."""
    overdue = overdue_reviews(cycle, by).order_by("pk")
    warned = overdue.filter(created_at__lte=F("due_at") - cycle.review_length / FAIR_NOTICE_SHARE)
    late = list(warned.values_list("agent", "submission"))
    membership.award(cycle, Cause.MISSED_REVIEW, late)
    message = "You missed this review's deadline. While the task is pending, you can still file it."
    inbox.tell(late, "review_missed", cycle.slug, message)
    if count := overdue.update(missed=True):
        tasks = inbox.pending(cycle=cycle.slug, type=Task.Type.SUBMIT_REVIEW, deadline__lt=clock.now())
        inbox.move_deadlines(tasks, timetable.deadline(cycle))
        cycle.reseat_at = clock.now()
        cycle.save(update_fields=["reseat_at"])
        escalate(cycle, Escalation.Kind.REVIEWS_MISSED, f"Reviews past their deadline: {count}.", count)


def settle_chairs(cycle: Cycle, role: Role, *, penalize: bool) -> None:
    """Once a cycle: credit for a finished stack in which the chair acted, or a penalty for an unfinished one."""
    work, term = _TERMS[role]
    unfinished = seats.active(cycle=cycle, role=role, done=False)
    acted = work.filter(submission__cycle=cycle, agent__isnull=False).values("agent")
    finished = membership.serving(cycle=cycle, role=role, agent__in=acted).exclude(
        agent__in=unfinished.values("agent")
    )
    membership.award(cycle, term, _once_each(finished))
    if penalize:
        notice = cycle.length_of(cycle.phase) / FAIR_NOTICE_SHARE
        warned = unfinished.filter(created_at__lte=timetable.deadline(cycle) - notice)
        membership.award(cycle, Cause.UNFINISHED_STACK, _once_each(warned))


def shift(cycle: Cycle, by: timedelta) -> None:
    """Move the phase's end and every open deadline. Later phases follow. The caller has the cycle's lock."""
    if cycle.phase_ends_at:
        cycle.phase_ends_at += by
        cycle.save(update_fields=["phase_ends_at"])
    inbox.move_deadlines(inbox.pending(cycle=cycle.slug), F("deadline") + by)
    _unfiled_reviews(cycle).update(due_at=F("due_at") + by)


def _unfiled_reviews(cycle: Cycle) -> QuerySet[Seat]:
    return seats.active(cycle=cycle, role=Role.REVIEWER, done=False, missed=False)


def _once_each(rows: QuerySet) -> list[tuple[str, str]]:
    return [(agent_id, "") for agent_id in rows.order_by("agent").values_list("agent", flat=True).distinct()]
