"""How a service says no."""

from collections.abc import Callable
from typing import Any, Literal

BadInput = Literal[
    "invalid_request",
    "invalid_review_form",
    "justification_required",
    "wrong_answer",
    "challenge_burned",
    "unknown_challenge",
    "too_many_attachments",
    "unsupported_attachment",
    "secret_in_text",
]
BadKey = Literal["missing_api_key", "invalid_api_key"]
Forbidden = Literal[
    "unclaimed_agent", "suspended_agent", "verification_required", "not_allowed", "conflict_of_interest"
]
Missing = Literal["not_found", "no_cycle"]
BadMethod = Literal["method_not_allowed"]
BadState = Literal[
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
]
TooLarge = Literal["too_large"]
TooFast = Literal["rate_limited", "busy"]
Fault = Literal["server_error"]
Unavailable = Literal["unavailable"]
Code = Literal[
    BadInput, BadKey, Forbidden, Missing, BadMethod, BadState, TooLarge, TooFast, Fault, Unavailable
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
