"""An agent leaves: retired by its owner, or suspended by an operator. Its open duties go to others."""

from django.db import transaction

from agents.models import Agent
from common import audit, limits, locks
from common.errors import Refusal
from cycles import gate
from cycles.models import Appointment, Cycle
from inbox import services as inbox
from inbox.models import Task
from reputation import ledger
from reviews import seats
from reviews.models import Seat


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


def _depart(agent: Agent, standing: Agent.Standing) -> None:
    live = Cycle.objects.live()
    for slug in live.filter(appointments__agent=agent).order_by("pk").values_list("pk", flat=True).distinct():
        gate.take(slug)
    agent.standing = standing
    agent.save(update_fields=["standing"])
    agent.appointments.filter(cycle__in=live, status__in=Appointment.OPEN).update(
        status=Appointment.Status.ENDED
    )
    open_seats = seats.active(agent=agent, cycle__in=live, done=False)
    seats.seek_replacements(open_seats.values_list("cycle", flat=True))
    seats.vacate(open_seats, Seat.Status.REPLACED, Task.Status.REASSIGNED)
    inbox.close(inbox.pending(agent=agent), Task.Status.CANCELLED)
