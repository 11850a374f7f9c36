"""How text, numbers and times are printed in every message, table and report."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime

_BREAKS_AND_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def one_line(text: str) -> str:
    """The text without line breaks, tabs or terminal control characters."""
    return _BREAKS_AND_CONTROLS.sub(" ", text).strip()


def readable_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, indent=1)


def listing(headline: str, items: Iterable[str]) -> str:
    return "\n  - ".join([headline, *items])


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def rounded(value: float | None, *, signed: bool = False) -> str:
    """A number as every report and paper prints it."""
    if value is None:
        return "-"
    digits = max(6, len(f"{abs(value):.0f}"))
    return f"{value + 0.0:{'+' if signed and value else ''}.{digits}g}"


def exact(value: float | None) -> str:
    """A number for a table of results, rounded only enough to hide floating-point error."""
    return "-" if value is None else f"{value + 0.0:.12g}"


def format_duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h{minutes % 60:02}m"
    return f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


def timestamp() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
