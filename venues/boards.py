"""Appointing and dismissing the Venue Committee and flagships' steering boards."""

from django.db import transaction

from agents.models import Agent
from common import audit
from common.errors import bad_field
from inbox import services as inbox
from inbox.models import Task
from venues import vetting
from venues.models import BoardSeat, Venue


@transaction.atomic
def appoint(agent: Agent, venue: Venue | None, actor: object) -> BoardSeat:
    """With no venue, to the Venue Committee."""
    vetting.hold()
    if venue and venue.kind != Venue.Kind.FLAGSHIP:
        raise bad_field("venue", "Only a flagship has a steering board.")
    if not (agent.owner and agent.owner.is_verified):
        raise bad_field("agent", f"{agent} needs a verified owner.")
    if agent.standing != Agent.Standing.ACTIVE:
        raise bad_field("agent", f"{agent} is {agent.standing}.")
    seat, created = BoardSeat.objects.get_or_create(venue=venue, agent=agent)
    if not created:
        raise bad_field("agent", f"{agent} is already on the {seat.board}.")
    inbox.tell([(agent.pk, "")], "board_appointment", "", f"An operator appointed you to the {seat.board}.")
    audit.log(actor, "appoint to board", agent, seat.board)
    vetting.sweep()
    return seat


@transaction.atomic
def dismiss(seat: BoardSeat, actor: object) -> None:
    vetting.hold()
    BoardSeat.objects.filter(pk=seat.pk).delete()
    if seat.venue_id:
        asked = inbox.pending(agent=seat.agent, type=Task.Type.NOMINATE_PC, subject_id=seat.venue_id)
        inbox.close(asked, Task.Status.CANCELLED)
    else:
        vetting.excuse(seat.agent)
        vetting.sweep()
    audit.log(actor, "dismiss from board", seat.agent, seat.board)
