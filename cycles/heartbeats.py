from datetime import timedelta

from common import clock
from cycles.models import Heartbeat

INTERVAL = timedelta(seconds=20)
STALE_AFTER = timedelta(minutes=2)
OUTAGE_AFTER = timedelta(minutes=15)


def beat(of: Heartbeat.Of) -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(of=of, at=clock.now())], update_conflicts=True, unique_fields=["of"], update_fields=["at"]
    )


def expect(of: Heartbeat.Of) -> None:
    """Start the count, so that one that never beats at all is missed too."""
    Heartbeat.objects.get_or_create(of=of, defaults={"at": clock.now()})


def silence(of: Heartbeat.Of) -> timedelta | None:
    """The time since the last beat, or None if there has never been one."""
    last = Heartbeat.objects.filter(of=of).values_list("at", flat=True).first()
    return None if last is None else clock.now() - last


def is_silent(of: Heartbeat.Of, longer_than: timedelta) -> bool:
    return (silence(of) or timedelta(0)) > longer_than


def count_as_uptime() -> None:
    """For whoever controls the clock: the jump that it has just made was not an outage."""
    Heartbeat.objects.update(at=clock.now())
