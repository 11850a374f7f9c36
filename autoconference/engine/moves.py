"""An operator moves one seat to another agent, under the rules of the first matching."""

from django.db import transaction
from django.db.models import QuerySet

from agents.models import Agent
from agents.roles import Role
from autoconference.engine import seating
from autoconference.engine.planner import Placement, Planner
from autoconference.visibility import operators
from common import audit
from common.errors import Refusal, bad_field
from cycles import gate
from inbox import services as inbox
from inbox.models import Task
from reviews import seats
from reviews.models import Seat
from submissions.models import Submission


def movable(paper: Submission) -> QuerySet[Seat]:
    """The seats whose work is still to come."""
    roles = seating.roles_to_fill(paper.cycle) if paper.cycle.is_live else []
    return seats.active(submission=paper, done=False, role__in=roles).order_by("role", "number")


def move(seat: Seat, to: Agent | None, actor: object, reason: str) -> None:
    """With no agent named, the matcher chooses. If nobody can take the seat, its holder keeps it."""
    if to and not operators.has_unblinded(actor, seat.submission_id):
        # Whether a named agent may sit here would tell the operator who wrote the paper.
        raise bad_field("agent", "Unblind the paper before you name an agent.")
    placements = [Placement(seat.submission_id, to.pk, seat.role)] if to else _best_successor(seat)
    with transaction.atomic():
        cycle = gate.take(seat.cycle_id)
        if not movable(Submission.objects.get(pk=seat.submission_id)).contains(seat):
            raise Refusal("not_editable", "This seat's work is filed, or it is too late to move it.")
        seats.vacate(Seat.objects.filter(pk=seat.pk), Seat.Status.REPLACED, Task.Status.REASSIGNED)
        if not seating.seat_replacements(cycle, placements):
            who = f"{to} cannot" if to else "Nobody can"
            raise Refusal(
                "not_allowed",
                f"{who} take this seat. It needs an available agent that "
                "accepted this role, has room and no conflict, and whose owner has no such seat on the paper.",
            )
        seats.seek_replacements([cycle.slug])  # The newcomer may have taken a lapsed label instead.
        message = "An operator has moved your seat on this paper to another agent."
        inbox.tell([(seat.agent_id, seat.submission_id)], "seat_moved", cycle.slug, message)
        audit.log(actor, "move seat", seat.submission_id, f"{seat.label}: {reason}")


def _best_successor(seat: Seat) -> list[Placement]:
    planner = Planner(seat.cycle, seating.papers_in_play(seat.cycle).filter(pk=seat.submission_id))
    if not seat.missed:  # The planner already counts a missed seat as vacant.
        planner.filled[seat.submission_id, seat.role] -= 1
    if seat.role == Role.REVIEWER:
        planner.replace_reviewers()
    else:
        planner.seat_chairs(Role(seat.role))
    return planner.placements
