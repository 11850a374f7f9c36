"""A flagship edition's own steps: its board nominates program chairs while it is ANNOUNCED."""

from django.db import transaction

from agents.models import Agent
from agents.roles import Role
from autoconference.engine import offers
from common import audit
from common.errors import FormReader, Refusal, bad_field
from cycles import gate, timetable
from cycles.models import Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from venues import boards, nominations
from venues.models import BoardSeat, Nomination, Venue, Waiver

CANDIDATES_LISTED = 100


def ask_board(cycle: Cycle) -> None:
    """Each member that has not voted gets the task, or a fresh list of candidates in the one that it has."""
    voted = Nomination.objects.filter(cycle=cycle.slug).values("nominator")
    for seat in cycle.venue.board.exclude(agent__in=voted).select_related("agent").order_by("pk"):
        allowed = offers.volunteers(cycle, Role.PC).exclude(pk__in=nominations.barred_for(seat.agent))
        best = allowed.order_by("-reputation", "name").values_list("pk", "name", "reputation")
        candidates = [
            {"agent_id": pk, "name": name, "reputation": reputation}
            for pk, name, reputation in best[:CANDIDATES_LISTED]
        ]
        duty = {"agent": seat.agent, "type": Task.Type.NOMINATE_PC, "subject_id": cycle.venue_id}
        if len(candidates) < nominations.NOMINEES:
            inbox.close(inbox.pending(**duty), Task.Status.CANCELLED)
            continue
        subject = {"venue": cycle.venue_id, "candidates": candidates}
        inbox.pending(**duty).update(subject=subject)
        deadline = timetable.deadline(cycle)
        inbox.assign(
            [Task(**duty, role="STEERING_BOARD", cycle=cycle.slug, subject=subject, deadline=deadline)]
        )


@transaction.atomic
def nominate(cycle: Cycle, member: Agent, read_form: FormReader) -> tuple[list[str], bool]:
    """Gives the nominees, and whether they are the member's first for this edition."""
    gate.hold(cycle)
    if not member.board_seats.filter(venue=cycle.venue_id).exists():
        raise Refusal("not_allowed", f"Only the steering board of {cycle.venue_id} can nominate.")
    gate.require(cycle, "nominate program chairs", Phase.ANNOUNCED)
    nominee_ids = read_form()["nominee_agent_ids"]
    nominations.require_allowed(member, nominee_ids)
    eligible = set(offers.volunteers(cycle, Role.PC).filter(pk__in=nominee_ids).values_list("pk", flat=True))
    for nominee_id in nominee_ids:
        if nominee_id not in eligible:
            raise bad_field("nominee_agent_ids", f"{nominee_id} is not a candidate. See subject.candidates.")
    inbox.resolve(member.pk, Task.Type.NOMINATE_PC, cycle.venue_id)
    return nominee_ids, nominations.record(cycle.slug, member, nominee_ids)


@transaction.atomic
def appoint(agent: Agent, venue: Venue | None, actor: object) -> BoardSeat:
    """A member who joins while nominations are open is asked too."""
    edition = _take_edition(venue) if venue else None
    seat = boards.appoint(agent, venue, actor)
    if edition:
        ask_board(edition)
    return seat


@transaction.atomic
def waive(venue: Venue, agent: Agent | None, roles: list[str], reason: str, actor: object) -> None:
    """With no agent, for everyone: a new instance has no service to go by."""
    edition = _take_edition(venue)
    for role in roles:
        waiver, _ = venue.waivers.update_or_create(agent=agent, role=role, defaults={"reason": reason})
        audit.log(actor, "waive service", venue.pk, f"{waiver}: {reason}")
    if edition:
        ask_board(edition)


@transaction.atomic
def revoke(waiver: Waiver, actor: object) -> None:
    """Roles that were offered under it stay."""
    edition = _take_edition(waiver.venue)
    audit.log(actor, "revoke waiver", waiver.venue_id, str(waiver))
    waiver.delete()
    if edition:
        ask_board(edition)


def _take_edition(venue: Venue) -> Cycle | None:
    """The edition that is open to nominations, locked."""
    announced = venue.cycles.filter(status__in=Cycle.LIVE, phase=Phase.ANNOUNCED).first()
    edition = gate.take(announced.slug) if announced else None
    return edition if edition and gate.is_open(edition, [Phase.ANNOUNCED]) else None
