"""Keeps writes and phase changes from racing: a write shares its cycle's lock, and the engine takes it whole."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from common import locks, prepared
from common.errors import Refusal
from cycles.models import Cycle

STATE = ("status", "phase", "phase_ends_at", "paused_at")


def hold(cycle: Cycle) -> None:
    """Refresh the cycle's state, and keep it from changing until this transaction ends."""
    share(cycle.slug)
    vars(cycle).update(prepared.fetch(_state, cycle.slug)[0])


def share(slug: str) -> None:
    """The lock alone, for a caller that then reads the state itself."""
    locks.hold(f"cycle:{slug}", shared=True)


def take(slug: str) -> Cycle:
    """Wait for the writes under way, and keep all others out until this transaction ends."""
    locks.hold(f"cycle:{slug}")
    return Cycle.objects.get(pk=slug)


def is_open(cycle: Cycle, phases: Collection[str]) -> bool:
    # The deadline itself shuts the last phase, not the tick that notices it a moment later.
    shut = cycle.phase == list(phases)[-1] and cycle.has_passed(cycle.phase_ends_at)
    return cycle.is_live and cycle.phase in phases and not shut


def require(cycle: Cycle, doing: str, *phases: str) -> None:
    """Refuse unless the cycle is in one of these consecutive phases."""
    if is_open(cycle, phases):
        return
    allowed = phases[0] if len(phases) == 1 else f"{phases[0]} through {phases[-1]}"
    if not cycle.is_live:
        state = f"is {cycle.status}"
    else:
        state = f"is past the deadline of {cycle.phase}" if cycle.phase in phases else f"is in {cycle.phase}"
    raise Refusal(
        "wrong_phase",
        f"You can {doing} during {allowed}, and {cycle.slug} {state}. "
        f"GET /api/v1/cycles/{cycle.slug} has the timetable.",
    )


def _state(slug: str) -> QuerySet[Cycle, Any]:
    return Cycle.objects.filter(pk=slug).values(*STATE)
