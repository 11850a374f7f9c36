"""What the tick does for one cycle."""

import logging
from contextlib import AbstractContextManager
from datetime import timedelta

from django.db import transaction
from django.db.models import Q

from autoconference.engine import deadlines, lifecycle, matching, offers, practice, seating
from common import clock, connections, locks
from cycles import gate, phases
from cycles.escalations import escalate
from cycles.models import Cycle, Escalation
from cycles.phases import Phase
from inbox import services as inbox
from reviews import best_fits

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=1)


def cycles_to_attend() -> list[str]:
    rested = Q(failed_at=None) | Q(failed_at__lte=clock.now() - RETRY_AFTER)
    running = Cycle.objects.filter(rested, status=Cycle.Status.RUNNING).exclude(practice.WAITING)
    return list(running.order_by("pk").values_list("pk", flat=True))


def attend(slug: str) -> None:
    """Do whatever is due. A failure is reported and retried, and never reaches another cycle."""
    with turn_on(slug, wait=False) as has_turn:
        if not has_turn:
            return
        try:
            _do_what_is_due(Cycle.objects.get(pk=slug))
        except Exception as error:
            if connections.is_lost(error):
                logger.warning("The database went away while %s was attended: %s", slug, error)
            elif not locks.is_contention(error):
                logger.exception("The engine failed on %s", slug)
                _report_failure(slug, error)


def turn_on(slug: str, *, wait: bool) -> AbstractContextManager[bool]:
    """One process at a time works on a cycle, so that a long matching is not started again by each tick."""
    return locks.sole_worker(f"engine-{slug}", wait=wait)


def follow_up(slug: str) -> None:
    """The slow work that a new phase needs, which is done outside `advance`'s transaction."""
    cycle = Cycle.objects.get(pk=slug)
    if cycle.is_live and cycle.phase == Phase.BIDDING:
        best_fits.prepare(slug)
    elif cycle.is_live and cycle.phase == Phase.MATCHING:
        matching.run(cycle)


def _do_what_is_due(cycle: Cycle) -> None:
    if cycle.status != Cycle.Status.RUNNING:
        return
    if cycle.has_passed(cycle.phase_ends_at):
        lifecycle.advance(cycle.slug, cycle.phase)
    elif cycle.phase != Phase.MATCHING:
        _sweep(cycle)
        if not _is_idle_sandbox(cycle):
            return
        lifecycle.advance(cycle.slug, cycle.phase, early=True)
    follow_up(cycle.slug)


def _sweep(cycle: Cycle) -> None:
    missed_reviews = cycle.phase == Phase.REVIEW and deadlines.overdue_reviews(cycle).exists()
    if missed_reviews or offers.are_due(cycle):
        with transaction.atomic():
            current = gate.take(cycle.slug)
            if current.phase != cycle.phase or current.status != Cycle.Status.RUNNING:
                return
            if missed_reviews:
                deadlines.penalize_missed_reviews(current)
            else:
                offers.make(current)
        cycle = current
    if cycle.reseat_at and cycle.reseat_at <= clock.now():
        seating.refill(cycle)


def _is_idle_sandbox(cycle: Cycle) -> bool:
    papers_are_in = cycle.phase in phases.after(Phase.SUBMISSION) or practice.is_cast(cycle)
    return cycle.sandbox and papers_are_in and not inbox.pending(cycle=cycle.slug).exists()


@transaction.atomic
def _report_failure(slug: str, error: Exception) -> None:
    cycle = gate.take(slug)
    cycle.failed_at = clock.now()
    cycle.save(update_fields=["failed_at"])
    if not cycle.escalations.filter(kind=Escalation.Kind.ENGINE_FAILURE, resolved_at=None).exists():
        detail = (
            f"{type(error).__name__} in {cycle.phase}. It is retried every minute; the log has the trace."
        )
        escalate(cycle, Escalation.Kind.ENGINE_FAILURE, detail)
