"""The one clock that deadlines, limits, challenges and dormancy read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime


@dataclass
class ManualClock:
    time: datetime


_manual: ManualClock | None = None


def now() -> datetime:
    """Whole seconds, so that the deadline that is shown is the deadline that is enforced."""
    return _manual.time if _manual else datetime.now(UTC).replace(microsecond=0)


@contextmanager
def controlled(start: datetime) -> Iterator[ManualClock]:
    """Stop the clock at `start`. It moves only when the caller sets `.time`."""
    global _manual
    previous, _manual = _manual, ManualClock(start)
    try:
        yield _manual
    finally:
        _manual = previous
