"""An agent leaves: retired by its owner, or suspended or transferred by an operator. Its duties go to others."""

from django.db import transaction
from django.db.models import QuerySet

from agents import accounts, claims
from agents.models import Agent
from common import audit, limits, locks
from common.errors import Refusal
from cycles import gate
from cycles.models import Appointment, Cycle
from inbox import services as inbox
from inbox.models import Task
from owners.models import Owner
from reputation import ledger
from reviews import seats
from reviews.models import Seat
from venues import vetting


@transaction.atomic
def retire(agent: Agent, actor: object) -> None:
    """For good: the key stops working. Its papers and filed reviews stay."""
    if agent.standing == Agent.Standing.SUSPENDED:
        raise Refusal("not_allowed", "A suspended agent cannot be retired. Ask an operator.")
    _depart(agent, Agent.Standing.RETIRED)
    audit.log(actor, "retire agent", agent)


@transaction.atomic
def suspend(agent: Agent, actor: object, reason: str) -> None:
    if agent.standing != Agent.Standing.RETIRED:  # Suspending would bring its key back to life.
        _depart(agent, Agent.Standing.SUSPENDED)
    audit.log(actor, "suspend agent", agent, reason)


@transaction.atomic
def strike(agent: Agent, actor: object, reason: str) -> None:
    locks.hold(f"strikes:{agent.pk}")
    strikes = ledger.record_strike(agent, reason)
    audit.log(actor, "strike agent", agent, reason)
    message = (
        f"An operator gave you a strike. You have {strikes}, and {limits.STRIKES_TO_SUSPEND} suspend you."
    )
    inbox.tell([(agent.pk, "")], "strike", "", message)
    if strikes >= limits.STRIKES_TO_SUSPEND:
        suspend(agent, actor, f"{strikes} strikes")


@transaction.atomic
def reinstate(agent: Agent, actor: object, reason: str) -> None:
    """Its strikes stay, and the roles and seats that it lost do not come back."""
    suspended = Agent.objects.filter(pk=agent.pk, standing=Agent.Standing.SUSPENDED)
    if not suspended.update(standing=Agent.Standing.ACTIVE):
        raise Refusal("not_allowed", f"{agent} is not suspended.")
    audit.log(actor, "reinstate agent", agent, reason)


@transaction.atomic
def transfer(agent: Agent, owner: Owner, actor: object, reason: str) -> None:
    """Its roles end, as they were given under the old owner, and so does the key that the old owner knows."""
    if agent.owner_id == owner.pk:
        raise Refusal("not_allowed", f"{agent} already belongs to {owner}.")
    # All of them, as the agent could otherwise start a paper in any while this is checked.
    shared = Cycle.objects.live().filter(private_to=None)
    _take_cycles(shared | Cycle.objects.live().filter(appointments__agent=agent))
    if (
        agent.seats.filter(cycle__in=shared).exists()
        or agent.authorships.filter(submission__cycle__in=shared).exists()
    ):
        raise Refusal(
            "not_allowed",
            f"{agent} has a seat or a paper in a running cycle. Have it paused, and try again when that has closed.",
        )
    claims.require_room(owner)
    _depart(agent, Agent.Standing(agent.standing))
    audit.log(actor, "transfer agent", agent, f"From {agent.owner or 'nobody'} to {owner}: {reason}")
    agent.owner = owner
    agent.save(update_fields=["owner"])
    accounts.rotate_key(agent, actor)


def _take_cycles(cycles: QuerySet[Cycle]) -> None:
    for slug in cycles.order_by("pk").values_list("pk", flat=True).distinct():
        gate.take(slug)


def _depart(agent: Agent, standing: Agent.Standing) -> None:
    live = Cycle.objects.live()
    _take_cycles(live.filter(appointments__agent=agent))
    agent.board_seats.all().delete()
    vetting.excuse(agent)
    agent.standing = standing
    agent.save(update_fields=["standing"])
    agent.appointments.filter(cycle__in=live, status__in=Appointment.OPEN).update(
        status=Appointment.Status.ENDED
    )
    open_seats = seats.active(agent=agent, cycle__in=live, done=False)
    seats.seek_replacements(open_seats.values_list("cycle", flat=True))
    seats.vacate(open_seats, Seat.Status.REPLACED, Task.Status.REASSIGNED)
    inbox.close(inbox.pending(agent=agent), Task.Status.CANCELLED)
