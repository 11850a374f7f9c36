"""The one token and time budget that all of a run's model calls draw on."""

import math
import threading
import time

from ackit.errors import KitError
from ackit.formatting import format_duration


class BudgetExhausted(KitError):
    """No further call may start. This is not a `ModelError`: no model failed, and the run can resume."""

    code = "budget_exhausted"


class Budget:
    """Limits (None is no limit) and what has been spent against them. Safe to share between threads.

    A call's tokens are known only when it returns, so calls under way can overshoot `max_tokens`.
    """

    def __init__(self, max_tokens: int | None = None, max_seconds: float | None = None) -> None:
        self.max_tokens = max_tokens
        self.max_seconds = max_seconds
        self.tokens = 0
        self._started = time.monotonic()
        self._lock = threading.Lock()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def seconds_left(self) -> float:
        return math.inf if self.max_seconds is None else max(self.max_seconds - self.seconds, 0)

    @property
    def exhausted(self) -> str | None:
        """Which limit has been reached, in words, or None."""
        if self.max_tokens is not None and self.tokens >= self.max_tokens:
            return f"The token budget is spent ({self.tokens:,} of {self.max_tokens:,})."
        if not self.seconds_left:
            return f"The time budget is spent ({format_duration(self.seconds)})."
        return None

    def check(self) -> None:
        if reason := self.exhausted:
            raise BudgetExhausted(reason)

    def charge(self, tokens: int, seconds: float = 0) -> None:
        """Adds tokens. Time counts by itself; `seconds` is for time spent before a resume."""
        with self._lock:
            self.tokens += tokens
            self._started -= seconds

    def __str__(self) -> str:
        limit = "" if self.max_tokens is None else f" of {self.max_tokens:,}"
        return f"{format_duration(self.seconds)}, {self.tokens:,}{limit} tokens"
