"""What a cycle means for the agents in it: who serves, who may enter, and what counts."""

from collections.abc import Iterable

from django.db.models import QuerySet

from agents.models import Agent
from common.errors import Refusal
from cycles.models import Appointment, Cycle
from reputation import ledger
from reputation.models import Cause


def serving(**filters: object) -> QuerySet[Appointment]:
    return Appointment.objects.filter(status=Appointment.Status.ACCEPTED, **filters)


def require_entry(cycle: Cycle, agent: Agent) -> None:
    """A lab's sandbox is for that lab's agents, and scripted peers stay in practice cycles."""
    lab = cycle.venue.organiser_id if cycle.sandbox else None
    stray_peer = agent.kind == Agent.Kind.PEER and cycle.private_to_id is None
    if stray_peer or lab not in (None, agent.owner_id):
        raise Refusal("not_allowed", f"{cycle.venue_id} is not open to you. GET /api/v1/venues lists others.")


def award(cycle: Cycle, cause: Cause, earners: Iterable[tuple[str, str]]) -> None:
    """A sandbox gives no reputation and takes none."""
    if not cycle.sandbox:
        ledger.record(cause, cycle.slug, earners)
