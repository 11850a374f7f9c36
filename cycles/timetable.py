"""Past phases as they happened, and later ones as they follow from the current deadline."""

from datetime import UTC, datetime
from typing import NamedTuple

from common import clock
from cycles import phases
from cycles.models import Cycle
from cycles.phases import Phase


class Window(NamedTuple):
    phase: Phase
    starts_at: datetime
    ends_at: datetime


def timetable(cycle: Cycle) -> list[Window]:
    begun = [phase for phase in phases.ORDER if phase in cycle.phase_starts]
    edges = [datetime.fromtimestamp(cycle.phase_starts[phase], UTC) for phase in begun]
    edges.append(cycle.phase_ends_at or clock.now())
    to_come = phases.after(cycle.phase) if cycle.is_live else ()
    for phase in to_come:
        edges.append(edges[-1] + cycle.length_of(phase))
    return [Window(*window) for window in zip([*begun, *to_come], edges[:-1], edges[1:], strict=True)]


def end_of(cycle: Cycle, phase: str) -> datetime:
    return next(window.ends_at for window in timetable(cycle) if window.phase == phase)


def deadline(cycle: Cycle) -> datetime:
    """The deadline for tasks of the current phase. A phase that waits for an event allows its full length."""
    return cycle.phase_ends_at or clock.now() + cycle.length_of(cycle.phase)
