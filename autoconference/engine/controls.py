"""An operator's hand on a running cycle."""

from django.db import transaction

from autoconference.engine import lifecycle, schedule
from common import audit, locks
from cycles.escalations import escalate
from cycles.models import Cycle, Escalation
from cycles.phases import Phase


@transaction.atomic
def end_phase(cycle: Cycle, actor: object) -> bool:
    """End the phase that `cycle` shows, without penalties. False if it has ended already, or is MATCHING."""
    if not lifecycle.advance(cycle.slug, cycle.phase, early=True):
        return False
    escalate(cycle, Escalation.Kind.ENDED_EARLY, f"{cycle.phase} was ended early. Nobody was penalized.")
    audit.log(actor, "end phase", cycle, cycle.phase)
    return True


def end_phase_and_wait(cycle: Cycle, actor: object) -> None:
    """The same, returning once the slow work that follows is complete too."""
    with locks.patience(locks.PATIENT_SECONDS), schedule.turn_on(cycle.slug, wait=True):
        if cycle.phase != Phase.MATCHING:
            end_phase(cycle, actor)
        schedule.follow_up(cycle.slug)
