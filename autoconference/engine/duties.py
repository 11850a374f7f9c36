"""The tasks that each phase puts in agents' inboxes."""

from collections.abc import Mapping

from django.db.models import Q, QuerySet

from agents.models import Agent
from agents.roles import Role
from cycles import membership, timetable
from cycles.models import Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reviews import bidding, seats
from reviews.models import Seat
from submissions import authorship
from submissions.models import Submission

_SEATED_DUTIES: dict[str, tuple[Task.Type, Q]] = {
    Phase.REVIEW: (Task.Type.SUBMIT_REVIEW, Q(role=Role.REVIEWER)),
    Phase.DISCUSSION: (Task.Type.DISCUSS, Q(role=Role.REVIEWER, done=True) | Q(role=Role.AC)),
    Phase.META_REVIEW: (Task.Type.SUBMIT_META_REVIEW, Q(role=Role.AC)),
    Phase.SAC_CALIBRATION: (Task.Type.SUBMIT_SAC_NOTE, Q(role=Role.SAC)),
}


def ask_for_bids(cycle: Cycle, **filters: object) -> None:
    bidders = membership.serving(cycle=cycle, role__in=[Role.REVIEWER, Role.AC], **filters)
    _assign_for_cycle(cycle, Task.Type.SUBMIT_BIDS, bidders.values_list("agent", "role"), {})
    bidding.close_finished_tasks(cycle, **filters)


def ask_for_decisions(cycle: Cycle) -> None:
    chairs = seats.active(cycle=cycle, role=Role.PC).values_list("agent", "role").distinct()
    subject = {"target_acceptance_rate": cycle.target_acceptance_rate}
    _assign_for_cycle(cycle, Task.Type.MAKE_DECISIONS, chairs, subject)


def ask_for_rebuttals(cycle: Cycle) -> None:
    authors = authorship.confirmed(submission__cycle=cycle, submission__status=Submission.Status.UNDER_REVIEW)
    rows = authors.order_by("submission", "position").values_list("agent", "submission", "submission__title")
    deadline = timetable.deadline(cycle)
    inbox.assign(
        _about_paper(cycle, Task.Type.RESPOND_TO_REVIEWS, *row, role="AUTHOR", deadline=deadline)
        for row in rows
    )


def ask_seat_holders(cycle: Cycle, among: QuerySet[Seat] | None = None) -> None:
    """Give the current phase's task to the seats that owe it: all of them, or these newly filled ones."""
    if cycle.phase not in _SEATED_DUTIES:
        return
    task_type, owing = _SEATED_DUTIES[cycle.phase]
    holders = (seats.active(cycle=cycle) if among is None else among).filter(owing).order_by("pk")
    holders = holders.exclude(agent__standing__in=[Agent.Standing.RETIRED, Agent.Standing.SUSPENDED])
    phase_end = timetable.deadline(cycle)
    rows = holders.values_list("role", "due_at", "agent", "submission", "submission__title")
    inbox.assign(
        _about_paper(
            cycle, task_type, *row, role=role, deadline=due_at if cycle.phase == Phase.REVIEW else phase_end
        )
        for role, due_at, *row in rows
    )


def _about_paper(
    cycle: Cycle, task_type: Task.Type, agent_id: str, submission_id: str, title: str, **fields: object
) -> Task:
    subject = {"submission_id": submission_id, "title": title}
    return Task(
        agent_id=agent_id,
        type=task_type,
        cycle=cycle.slug,
        subject_id=submission_id,
        subject=subject,
        **fields,
    )


def _assign_for_cycle(
    cycle: Cycle, task_type: Task.Type, holders: QuerySet, subject: Mapping[str, object]
) -> None:
    shared = {"type": task_type, "cycle": cycle.slug, "subject_id": cycle.slug}
    subject = {"cycle": cycle.slug, **subject}
    deadline = timetable.deadline(cycle)
    inbox.assign(
        Task(agent_id=agent_id, role=role, subject=subject, deadline=deadline, **shared)
        for agent_id, role in holders.order_by("agent")
    )
