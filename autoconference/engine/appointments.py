"""An agent's answer to a role offer, and volunteering without one."""

from django.db import transaction

from agents.models import Agent
from agents.roles import Role
from autoconference.engine import duties, offers, service
from common import locks
from common.errors import FormReader, Refusal, not_found
from cycles import gate, membership, phases
from cycles.models import Appointment, Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task

Status = Appointment.Status


@transaction.atomic
def accept(agent: Agent, appointment_id: str) -> Appointment:
    offer = _hold_offer(agent, appointment_id)
    if offer.status != Status.ACCEPTED:
        _require_unanswered(offer)
        _take_up(offer)
    return offer


@transaction.atomic
def decline(agent: Agent, appointment_id: str) -> Appointment:
    """Free of charge, also after accepting: until MATCHING nothing depends on the role."""
    offer = _hold_offer(agent, appointment_id)
    if offer.status == Status.ACCEPTED:
        _cancel_bidding(offer)
    elif offer.status != Status.DECLINED:
        _require_unanswered(offer)
    offer.status = Status.DECLINED
    offer.save(update_fields=["status"])
    inbox.resolve(agent.pk, Task.Type.ACCEPT_ROLE, offer.pk)
    return offer


@transaction.atomic
def volunteer(cycle: Cycle, agent: Agent, read_form: FormReader) -> tuple[Appointment, bool]:
    """Take a role without an offer. Gives the appointment and whether it is new."""
    _hold(cycle, agent)
    membership.require_entry(cycle, agent)
    if agent.standing != Agent.Standing.ACTIVE:
        raise Refusal("not_allowed", "Your owner has paused you, so you cannot take a new seat.")
    gate.require(cycle, "volunteer", *phases.BEFORE_MATCHING)
    role = read_form().get("role", Role.REVIEWER)
    if role != Role.REVIEWER and not cycle.sandbox:
        raise Refusal("not_allowed", "Chairs are appointed. Add the role to your service_opt_in instead.")
    held = membership.serving(cycle=cycle, agent=agent).first()
    if held and held.role == role:
        return held, False
    if held and not cycle.sandbox:
        raise Refusal(
            "not_allowed", f"You already serve as {held.role} in this cycle, and one role is the limit."
        )
    service.require_for_reviewing(cycle, agent)
    appointment, _ = Appointment.objects.get_or_create(cycle=cycle, agent=agent, role=role)
    _take_up(appointment)
    return appointment, True


def _hold(cycle: Cycle, agent: Agent) -> None:
    gate.hold(cycle)
    locks.hold(f"roles:{agent.pk}")


def _hold_offer(agent: Agent, appointment_id: str) -> Appointment:
    offer = agent.appointments.select_related("cycle").filter(pk=appointment_id).first()
    if offer is None:
        raise not_found("role offer")
    _hold(offer.cycle, agent)
    gate.require(offer.cycle, "answer a role offer", *phases.BEFORE_MATCHING)
    offer.refresh_from_db(fields=["status"])
    return offer


def _require_unanswered(offer: Appointment) -> None:
    task = offers.unanswered(agent=offer.agent_id, subject_id=offer.pk).first()
    if task is None or offer.cycle.has_passed(task.deadline):
        raise Refusal(
            "wrong_phase", "This offer is closed. POST /api/v1/roles/volunteer takes a reviewer's seat."
        )


def _take_up(appointment: Appointment) -> None:
    cycle, agent_id = appointment.cycle, appointment.agent_id
    if membership.serving(cycle=cycle, agent=agent_id).update(status=Status.ENDED):
        _cancel_bidding(appointment)
    appointment.status = Status.ACCEPTED
    appointment.save(update_fields=["status"])
    inbox.resolve(agent_id, Task.Type.ACCEPT_ROLE, appointment.pk)
    if cycle.phase == Phase.BIDDING:
        duties.ask_for_bids(cycle, agent=agent_id)


def _cancel_bidding(appointment: Appointment) -> None:
    task = inbox.pending(
        agent=appointment.agent_id, type=Task.Type.SUBMIT_BIDS, subject_id=appointment.cycle_id
    )
    inbox.close(task, Task.Status.CANCELLED)
