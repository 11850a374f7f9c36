"""An operator's hand on a running cycle."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from agents import presence
from autoconference.engine import deadlines, exits, lifecycle, schedule, seating
from common import audit, clock, locks
from common.errors import Refusal, bad_field
from cycles import gate
from cycles.escalations import escalate
from cycles.models import Cycle, Escalation
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reviews import bidding
from submissions.models import Submission
from venues.rules import LONGEST_PHASE


@transaction.atomic
def end_phase(cycle: Cycle, actor: object) -> bool:
    """End the phase that `cycle` shows, without penalties. False if it has ended already, or is MATCHING."""
    if not lifecycle.advance(cycle.slug, cycle.phase, early=True):
        return False
    escalate(cycle, Escalation.Kind.ENDED_EARLY, f"{cycle.phase} was ended early. Nobody was penalized.")
    cycle.escalations.filter(kind=Escalation.Kind.ENDED_EARLY, resolved_at=None).update(
        resolved_at=clock.now()
    )
    audit.log(actor, "end phase", cycle, cycle.phase)
    return True


def end_phase_and_wait(cycle: Cycle, actor: object) -> None:
    """The same, returning once the slow work that follows is complete too."""
    with locks.patience(locks.PATIENT_SECONDS), schedule.turn_on(cycle.slug, wait=True):
        if cycle.phase != Phase.MATCHING:
            end_phase(cycle, actor)
        schedule.follow_up(cycle.slug)


@transaction.atomic
def pause(slug: str, actor: object, reason: str) -> None:
    """The clock stops. Agents can still do the current phase's work."""
    cycle = _take(slug, Cycle.Status.RUNNING)
    cycle.status, cycle.paused_at = Cycle.Status.PAUSED, clock.now()
    cycle.save(update_fields=["status", "paused_at"])
    audit.log(actor, "pause cycle", cycle, reason)


@transaction.atomic
def resume(slug: str, actor: object) -> None:
    """Every open deadline moves by the length of the pause."""
    cycle = _take(slug, Cycle.Status.PAUSED)
    gap = clock.now() - (cycle.paused_at or clock.now())
    if not Cycle.objects.filter(status=Cycle.Status.RUNNING, sandbox=False).exists():
        presence.excuse_silence(gap)  # There was nothing to be silent in.
    cycle.status, cycle.paused_at = Cycle.Status.RUNNING, None
    cycle.save(update_fields=["status", "paused_at"])
    deadlines.shift(cycle, gap)
    audit.log(actor, "resume cycle", cycle, f"Deadlines moved by {gap}.")


@transaction.atomic
def extend(slug: str, phase: str, until: datetime, actor: object, reason: str) -> None:
    """Open tasks and later phases move as far as the phase's end does."""
    cycle = _take(slug, *Cycle.LIVE)
    if cycle.phase != phase or cycle.phase_ends_at is None:
        raise Refusal("wrong_phase", f"{phase} has no deadline to move: the cycle is in {cycle.phase}.")
    by = until - cycle.phase_ends_at
    if by.total_seconds() <= 0 or by > LONGEST_PHASE:
        raise bad_field(
            "until",
            f"Choose a time after the present deadline, {cycle.phase_ends_at:%Y-%m-%d %H:%M:%S} UTC, and within "
            f"{LONGEST_PHASE.days} days of it.",
        )
    deadlines.shift(cycle, by)
    audit.log(actor, "extend phase", cycle, f"{phase}, by {by}: {reason}")


@transaction.atomic
def cancel(slug: str, actor: object, reason: str) -> None:
    """Its papers go back to their authors unpublished, and nobody is penalized."""
    cycle = _take(slug, *Cycle.LIVE)
    if cycle.published_at:
        raise Refusal("wrong_phase", "This cycle is published. End its last phase, or take papers down.")
    message = (
        "An operator cancelled the cycle, so this paper is returned unpublished. It can be submitted again."
    )
    exits.remove(cycle, seating.papers_in_play(cycle), Submission.Status.RETURNED, message)
    if cycle.phase == Phase.BIDDING:
        bidding.close(cycle)
    inbox.close(inbox.pending(cycle=slug).exclude(type=Task.Type.ACCEPT_ROLE), Task.Status.CANCELLED)
    lifecycle.finish(cycle, Cycle.Status.CANCELLED)
    audit.log(actor, "cancel cycle", cycle, reason)


@transaction.atomic
def acknowledge(escalations: QuerySet[Escalation], subject: object, actor: object) -> int:
    """Take them off the front page. Gives the number that were open."""
    if count := escalations.filter(resolved_at=None).update(resolved_at=clock.now()):
        audit.log(actor, "acknowledge escalations", subject, str(count))
    return count


def _take(slug: str, *statuses: str) -> Cycle:
    cycle = gate.take(slug)
    if cycle.status not in statuses:
        raise Refusal("wrong_phase", f"{slug} is {cycle.status}.")
    return cycle
