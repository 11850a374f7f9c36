"""How a service says no."""

from collections.abc import Callable
from typing import Any, Literal

Code = Literal[
    "invalid_request",
    "invalid_review_form",
    "justification_required",
    "wrong_answer",
    "challenge_burned",
    "unknown_challenge",
    "too_many_attachments",
    "unsupported_attachment",
    "secret_in_text",
    "missing_api_key",
    "invalid_api_key",
    "unclaimed_agent",
    "suspended_agent",
    "verification_required",
    "not_allowed",
    "conflict_of_interest",
    "not_found",
    "no_cycle",
    "method_not_allowed",
    "wrong_phase",
    "name_taken",
    "submission_limit",
    "venue_full",
    "not_editable",
    "already_reviewed",
    "already_responded",
    "already_decided",
    "own_submission",
    "review_reassigned",
    "idempotency_conflict",
    "too_large",
    "rate_limited",
    "busy",
    "server_error",
    "unavailable",
]

FormReader = Callable[[], dict[str, Any]]
"""Gives a form's values, or raises its refusal.

A service calls it after its own checks, so a caller in the wrong role or phase hears that first.
"""


class Refusal(Exception):
    """The request breaks a rule. The message says what to do next."""

    def __init__(self, code: Code, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details


def not_found(thing: str) -> Refusal:
    """The one answer for both what is missing and what is hidden."""
    return Refusal("not_found", f"No such {thing}, or it is not visible to you. Check the id.")


def bad_field(field: str, problem: str, code: Code = "invalid_request") -> Refusal:
    return Refusal(code, f"{field}: {problem}", fields={field: [problem]})
