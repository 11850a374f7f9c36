"""Opening a cycle, moving it from phase to phase, and closing it."""

import logging

from django.db import transaction

from autoconference.engine import hooks, offers
from common import clock
from cycles import gate, phases
from cycles.escalations import escalate
from cycles.models import Cycle, Escalation
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from submissions.models import Submission
from venues.models import Venue

logger = logging.getLogger(__name__)


@transaction.atomic
def open_cycle(venue: Venue) -> Cycle:
    prefix = f"{venue.slug}-{clock.now().year}-c"
    cycle = Cycle.objects.create(
        slug=f"{prefix}{venue.cycles.filter(slug__startswith=prefix).count() + 1}",
        venue=venue,
        sandbox=venue.kind == Venue.Kind.SANDBOX,
        **venue.copy_rules(),
    )
    enter(cycle, Phase.ANNOUNCED)
    return cycle


@transaction.atomic
def advance(slug: str, expected_phase: str, *, early: bool = False) -> bool:
    """End the phase, if the cycle is still in it and its deadline has passed. Says whether anything happened.

    With `early` the deadline is not waited for: open tasks are cancelled, and nobody is penalized.
    """
    cycle = gate.take(slug)
    if cycle.phase != expected_phase or not cycle.is_live or not _may_end(cycle, early):
        return False
    close = hooks.ON_CLOSE.get(cycle.phase)
    instead = close(cycle, early) if close else None
    if instead is hooks.Next.STAY:
        return True
    # Role offers run on their own clock, across phases.
    left_open = inbox.pending(cycle=slug).exclude(type=Task.Type.ACCEPT_ROLE)
    inbox.close(left_open, Task.Status.CANCELLED if early else Task.Status.EXPIRED)
    if _has_run_dry(cycle, early):
        escalate(
            cycle,
            Escalation.Kind.NO_PAPERS,
            f"No paper was in play after {cycle.phase}, so the cycle closed.",
        )
        instead = hooks.Next.CLOSE_CYCLE
    if instead is hooks.Next.CLOSE_CYCLE:
        finish(cycle, Cycle.Status.CLOSED)
    else:
        enter(cycle, phases.after(cycle.phase)[0])
    return True


def enter(cycle: Cycle, phase: Phase) -> None:
    now = clock.now()
    cycle.phase = phase
    cycle.phase_starts[phase] = int(now.timestamp())
    cycle.phase_ends_at = None if phase == Phase.MATCHING else now + cycle.length_of(phase)
    cycle.paused_at = cycle.paused_at and now  # The new phase has lost no time to the pause yet.
    cycle.save(update_fields=["phase", "phase_starts", "phase_ends_at", "paused_at"])
    transaction.on_commit(lambda: logger.info("%s is in %s", cycle.slug, phase))
    if on_open := hooks.ON_OPEN.get(phase):
        on_open(cycle)


def finish(cycle: Cycle, status: Cycle.Status) -> None:
    """The cycle is over, and its venue goes on as its kind does. The caller has the cycle's lock."""
    offers.expire(offers.unanswered(cycle=cycle.slug), Task.Status.CANCELLED)
    cycle.status, cycle.phase_ends_at, cycle.paused_at = status, clock.now(), None
    cycle.save(update_fields=["status", "phase_ends_at", "paused_at"])
    venue = cycle.venue
    if venue.kind == Venue.Kind.WORKSHOP:
        venue.status = Venue.Status.ARCHIVED
        venue.save(update_fields=["status"])
    elif (
        venue.status == Venue.Status.ACTIVE and venue.kind != Venue.Kind.FLAGSHIP and not cycle.private_to_id
    ):
        open_cycle(venue)


def _may_end(cycle: Cycle, early: bool) -> bool:
    if cycle.phase == Phase.MATCHING:
        return hasattr(cycle, "matching_run")
    return early or cycle.has_passed(cycle.phase_ends_at)


def _has_run_dry(cycle: Cycle, early: bool) -> bool:
    """Authors should not wait out an empty cycle. After SUBMISSION, an operator can still step one to its end."""
    if cycle.phase not in phases.between(Phase.SUBMISSION, Phase.SUBMISSION if early else Phase.DECISION):
        return False
    return (
        cycle.phase != Phase.MATCHING and not cycle.submissions.filter(status__in=Submission.IN_PLAY).exists()
    )
