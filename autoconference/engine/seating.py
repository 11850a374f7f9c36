"""Turns a plan into seats, and keeps seats filled as their holders miss deadlines or leave."""

import random
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from agents.roles import Role
from autoconference.engine import duties
from autoconference.engine.eligibility import Eligibility
from autoconference.engine.planner import Placement, Planner
from common import clock
from common.batches import batches
from cycles import gate, phases, timetable
from cycles.models import Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reviews import seats
from reviews.models import Seat
from submissions.models import Submission

LOOK_AGAIN_AFTER = timedelta(hours=1)
"""An agent may wake, or another paper's withdrawal may free one."""


def papers_in_play(cycle: Cycle) -> QuerySet[Submission]:
    return Submission.objects.filter(cycle=cycle, status__in=Submission.IN_PLAY)


def review_due(cycle: Cycle, review_start: datetime) -> datetime:
    """Two thirds of the way through, which leaves a replacement the last third."""
    return (review_start + cycle.review_length * 2 / 3).replace(microsecond=0)


def store(
    cycle: Cycle, rules: Eligibility, placements: Iterable[Placement], due_at: datetime, **fields: object
) -> list[Seat]:
    """Create those seats that fresh `rules` still allow: the plan was made without the cycle's lock."""
    in_play = set(papers_in_play(cycle).values_list("pk", flat=True))
    members = {(agent.pk, role): agent for role, agents in rules.members.items() for agent in agents}
    placements = list(placements)
    random.Random(cycle.seed).shuffle(placements)  # So that a label says nothing about who holds it.
    labels = _Labels(cycle)
    created = []
    for paper, agent_id, role in placements:
        agent = members.get((agent_id, role))
        if (
            paper in in_play
            and agent
            and rules.allows(paper, agent, role)
            and (number := labels.take(paper, role, agent.owner_id))
        ):
            rules.seat(paper, agent, role)
            due = due_at if role == Role.REVIEWER else None
            created.append(
                Seat(
                    cycle=cycle,
                    submission_id=paper,
                    agent=agent,
                    role=role,
                    number=number,
                    due_at=due,
                    **fields,
                )
            )
    for batch in batches(labels.displaced):
        _replace(Seat.objects.filter(pk__in=batch))
    return Seat.objects.bulk_create(created, batch_size=2000)


def refill(cycle: Cycle) -> None:
    """Find replacements, under the rules of the first matching."""
    roles = roles_to_fill(cycle)
    planner = Planner(cycle, _with_vacancies(cycle, roles))
    for role in roles:
        if role == Role.REVIEWER:
            planner.replace_reviewers()
        else:
            planner.seat_chairs(role)
    with transaction.atomic():
        current = gate.take(cycle.slug)
        if current.phase != cycle.phase or not current.is_live:
            return
        if planner.placements:
            seat_replacements(current, planner.placements)
        if current.reseat_at == cycle.reseat_at:  # Otherwise another seat fell vacant while this was planned.
            still_short = _with_vacancies(current, roles).exists()
            current.reseat_at = clock.now() + LOOK_AGAIN_AFTER if still_short else None
            current.save(update_fields=["reseat_at"])


def seat_replacements(cycle: Cycle, placements: list[Placement]) -> list[Seat]:
    """The caller has taken the cycle's lock. Gives the seats that the rules allowed."""
    rules = Eligibility(cycle, _with_vacancies(cycle, roles_to_fill(cycle)))
    created = store(cycle, rules, placements, timetable.deadline(cycle), is_replacement=True)
    for batch in batches(seat.pk for seat in created):
        duties.ask_seat_holders(cycle, Seat.objects.filter(pk__in=batch))
    return created


def roles_to_fill(cycle: Cycle) -> list[Role]:
    """Program chairs are not replaced: which papers each may see is fixed at MATCHING."""
    fillable = (Role.REVIEWER, Role.AC, Role.SAC)
    return [role for role in fillable if cycle.phase in phases.between(Phase.REVIEW, seats.DUTY_PHASE[role])]


def _with_vacancies(cycle: Cycle, roles: list[Role]) -> QuerySet[Submission]:
    held = seats.active(submission=OuterRef("pk")).exclude(missed=True, done=False)
    reviewers = (
        held.filter(role=Role.REVIEWER).values("submission").annotate(count=Count("pk")).values("count")
    )
    short = Q(pk=None)
    for role in roles:
        if role == Role.REVIEWER:
            short |= Q(reviewers__lt=cycle.reviewers_per_paper)
        else:
            short |= ~Q(Exists(held.filter(role=role)))
    return papers_in_play(cycle).alias(reviewers=Coalesce(Subquery(reviewers), 0)).filter(short)


def _replace(missed: QuerySet[Seat]) -> None:
    message = "You missed this review's deadline, and it has gone to another reviewer."
    for cycle_slug in missed.values_list("cycle", flat=True).distinct():
        inbox.tell(
            missed.order_by("pk").values_list("agent", "submission"), "review_reassigned", cycle_slug, message
        )
    seats.vacate(missed, Seat.Status.REPLACED, Task.Status.REASSIGNED)


class _Labels:
    """Hands out seat numbers. A replacement takes over the label of a reviewer who missed the deadline."""

    def __init__(self, cycle: Cycle) -> None:
        self.displaced: list[int] = []
        self._per_paper = cycle.reviewers_per_paper
        self._taken: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        self._missed: defaultdict[tuple[str, str], list[Seat]] = defaultdict(list)
        held = seats.active(cycle=cycle).exclude(role=Role.PC)
        for paper, role, number in held.values_list("submission", "role", "number"):
            self._taken[paper, role].add(number)
        for seat in held.filter(missed=True, done=False).select_related("agent").order_by("pk"):
            self._missed[seat.submission_id, seat.role].append(seat)

    def take(self, paper: str, role: str, owner_id: int | None) -> int | None:
        """None if the paper has no seat to give."""
        if missed := self._missed[paper, role]:
            # The same owner's seat goes first, or that owner would hold two.
            seat = next((seat for seat in missed if seat.agent.owner_id == owner_id), missed[-1])
            missed.remove(seat)
            self.displaced.append(seat.pk)
            return seat.number
        seats_per_paper = self._per_paper if role == Role.REVIEWER else 1
        free = set(range(1, seats_per_paper + 1)) - self._taken[paper, role]
        if not free:
            return None
        self._taken[paper, role].add(min(free))
        return min(free)
