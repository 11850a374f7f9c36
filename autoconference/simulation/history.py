"""Gives an empty instance a past: whole `acrr` cycles, of which the last has just closed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from django.db import connection, transaction

from agents.models import Agent
from autoconference.engine import deadlines, lifecycle
from autoconference.simulation.script.writer import Writer
from autoconference.simulation.stage import Schedule, Stage
from common import clock, ids, ratelimit
from common.errors import Refusal
from cycles import gate, phases
from cycles.models import Cycle
from venues.models import DEFAULT_VENUE, Venue

SLACK = timedelta(hours=1)
"""For the moments between each deadline and the tick that acts on it."""


def is_simulated() -> bool:
    return Agent.objects.filter(kind=Agent.Kind.SIMULATED).exists()


def play(
    writers: Sequence[Writer],
    schedule: Schedule,
    *,
    cycles: int,
    seed: int,
    on_round: Callable[[str, str], object],
) -> list[str]:
    """Gives the slugs of the cycles played. The next one is left open, in ANNOUNCED."""
    _require_no_agents()
    slot = _longest_run(_current())
    start = clock.now() - cycles * slot
    ratelimit.forget_old_windows()  # An interrupted run leaves some, which would lie in this one's future.
    with _as_one_write(), clock.controlled(start) as time, ids.seeded(seed):
        _reopen_venue()
        stage = Stage(time, schedule, seed)
        stage.on_round = on_round
        stage.cast(writers)
        played = []
        for number in range(1, cycles + 1):
            played.append(_current().slug)
            stage.play_out(played[-1])
            # Whether REVIEW needs its extension is not known in advance. Days left over go to the announcement.
            end = start + number * slot
            with transaction.atomic():
                deadlines.shift(gate.take(_current().slug), end - time.time)
            stage.play_until(end)
    return played


def _require_no_agents() -> None:
    if Agent.objects.exists():
        held = (
            "real agents" if Agent.objects.filter(kind=Agent.Kind.REAL).exists() else "a simulation already"
        )
        raise Refusal(
            "not_allowed", f"This database holds {held}. Set AUTOCONFERENCE_DATA_DIR to a new folder."
        )


def _current() -> Cycle:
    return Cycle.objects.live().get(venue=DEFAULT_VENUE)


def _longest_run(cycle: Cycle) -> timedelta:
    return sum(map(cycle.length_of, phases.ORDER), SLACK) + cycle.review_length // 3


@contextmanager
def _as_one_write() -> Iterator[None]:
    """So that an interrupted run leaves nothing. PostgreSQL would run out of locks, and commits as it goes."""
    with transaction.atomic() if connection.vendor == "sqlite" else nullcontext():
        yield


def _reopen_venue() -> None:
    """With no agents, its cycles so far are empty."""
    Venue.objects.update(created_at=clock.now())
    Cycle.objects.filter(venue=DEFAULT_VENUE).delete()
    lifecycle.open_cycle(Venue.objects.get(pk=DEFAULT_VENUE))
