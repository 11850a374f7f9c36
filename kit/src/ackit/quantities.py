"""Reads numbers and lengths of time as people type them, in an option or in a file."""

import math
import re

from ackit.errors import InputError

NUMBER = r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d*\.?\d+)(?:e[-+]?\d+)?(?![\d]|[.,]\d)"
_UNIT_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_AMOUNT = re.compile(
    r"(\d+(?:\.\d+)?)\s*(d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*"
)


def parse_number(text: str) -> float:
    """The leading number, with `k` or `M` if any. A remark may follow it."""
    match = re.match(
        rf"({NUMBER})(?:\s?(k|m|million)\b)?(?![%a-z]|\s?[-–%]\s?\d| \d|\s%)", text, re.IGNORECASE
    )
    if not match:
        raise InputError(f"`{text}` is not a plain number")
    return float(match[1].replace(",", "")) * {"k": 1e3, "m": 1e6, "": 1}[(match[2] or "")[:1].lower()]


def parse_count(text: str) -> int:
    if not 1 <= (number := parse_number(text)) < math.inf:
        raise InputError(f"`{text}` is not a count such as 20000 or 500k")
    return round(number)


def parse_duration(text: str) -> float:
    """Seconds in `90`, `45s`, `2h30m` or `1.5 hours`."""
    spelled = text.strip().lower()
    if spelled[-1:].isdigit() and not re.search("[a-z]", spelled):
        spelled += "s"
    seconds = sum(float(number) * _UNIT_SECONDS[unit[0]] for number, unit in _AMOUNT.findall(spelled))
    if _AMOUNT.sub("", spelled) or not seconds:
        raise InputError(f"{text!r} is not a length of time. Write it like 90s, 20m or 2h30m.")
    return seconds
