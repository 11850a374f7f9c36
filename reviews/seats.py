"""Looking up and leaving a seat on a paper."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from agents.models import Agent
from agents.roles import Role
from common import clock, locks
from common.errors import Refusal
from cycles import gate, phases
from cycles.models import Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reviews.models import Seat
from submissions import locking
from submissions.models import Submission

DUTY_PHASE = {
    Role.REVIEWER: Phase.REVIEW,
    Role.AC: Phase.META_REVIEW,
    Role.SAC: Phase.SAC_CALIBRATION,
    Role.PC: Phase.DECISION,
}
"""When each role's work on a paper is due."""


def active(**filters: object) -> QuerySet[Seat]:
    return Seat.objects.filter(status=Seat.Status.ACTIVE, **filters)


def hold_for_duty(paper: Submission, agent: Agent, role: Role, doing: str) -> Seat:
    """Lock the paper for the holder of this role, in the phase in which that role's work is due."""
    locking.hold(paper)
    seat = active(submission=paper, agent=agent, role=role).first()
    if seat is None:
        if role == Role.REVIEWER:
            refuse_replaced_reviewer(paper.pk, agent)
        raise Refusal("not_allowed", f"Only this paper's {role.label} can {doing}.")
    gate.require(paper.cycle, doing, DUTY_PHASE[role])
    return seat


def refuse_replaced_reviewer(submission_id: str, agent: Agent) -> None:
    replaced = Seat.objects.filter(role=Role.REVIEWER, status=Seat.Status.REPLACED)
    if replaced.filter(submission=submission_id, agent=agent).exists():
        raise Refusal(
            "review_reassigned", "This review has gone to another reviewer. There is nothing to do."
        )


def mark_done(seat: Seat, task_type: Task.Type) -> None:
    Seat.objects.filter(pk=seat.pk).update(done=True, missed=seat.missed)
    inbox.resolve(seat.agent_id, task_type, seat.submission_id)


@transaction.atomic
def recuse(paper: Submission, agent: Agent) -> None:
    """Step aside without penalty. The next tick looks for a replacement."""
    locking.hold(paper)
    own = active(submission=paper, agent=agent)
    seat = own.first()
    if seat is None:
        raise Refusal("not_allowed", "You have no seat on this paper to give up.")
    if seat.done:
        raise Refusal(
            "already_reviewed",
            "Your work on this paper is already filed. If you have found a conflict, tell the operators: "
            f"POST /api/v1/submissions/{paper.pk}/report.",
        )
    # Not once the work is overdue, or stepping aside would be a way round the penalty.
    gate.require(paper.cycle, "recuse yourself", *phases.between(Phase.REVIEW, DUTY_PHASE[Role(seat.role)]))
    if paper.cycle.has_passed(seat.due_at) and not seat.missed:
        raise Refusal("wrong_phase", "This review is past its deadline. File it, or try again in a minute.")
    vacate(own, Seat.Status.RECUSED, Task.Status.CANCELLED)
    seek_replacements([paper.cycle_id])
    close_finished_stacks(paper.cycle_id)


def vacate(seats: QuerySet[Seat], status: Seat.Status, task_status: Task.Status) -> None:
    """End these seats, and with them their holders' access and tasks on those papers."""
    held = seats.filter(agent=OuterRef("agent"), submission=OuterRef("subject_id"))
    inbox.close(inbox.pending(subject_id__in=seats.values("submission")).filter(Exists(held)), task_status)
    seats.update(status=status)


def seek_replacements(cycle_slugs: Iterable[str]) -> None:
    Cycle.objects.filter(pk__in=cycle_slugs).update(reseat_at=clock.now())


def hold_stacks(cycle_slug: str) -> None:
    """Two chairs who decided the last two papers at once would each still see the other's as open."""
    locks.hold(f"stacks:{cycle_slug}")


def close_finished_stacks(cycle_slug: str) -> None:
    """Resolve the task of each program chair that has no undecided paper left."""
    hold_stacks(cycle_slug)
    undecided = active(cycle=cycle_slug, agent=OuterRef("agent"), done=False)
    tasks = inbox.pending(cycle=cycle_slug, type=Task.Type.MAKE_DECISIONS)
    inbox.close(tasks.exclude(Exists(undecided)), Task.Status.DONE)
