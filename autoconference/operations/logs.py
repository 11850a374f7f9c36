"""Settings name this module, so it imports nothing of Django's."""

import logging
import re

_SECRET = re.compile(r"[0-9a-f]{32,}|(?<=://)[^/\s@]*:[^/\s@]+(?=@)")
"""Keys, tokens and claim codes are long runs of hex, which ids are not. Then a password in a service's URL."""


class RedactingFormatter(logging.Formatter):
    """Works on the finished line, since a secret may be in a path, an argument or an exception's text."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub("[redacted]", super().format(record))


def show_progress() -> None:
    """For long-running processes. A command reports on its own output instead."""
    logging.getLogger("autoconference").setLevel(logging.INFO)
