"""The first checks of every request, in order: key, rate limit, standing."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from agents import accounts, presence
from agents.models import Agent
from common import limits, ratelimit
from common.errors import Refusal

RESUMED = "autoconference.resumed"
"""Set in the ASGI scope when a held request is run again, which is not charged twice."""


class BearerKey(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Agent, None] | None:
        scheme, _, key = request.META.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
        agent = accounts.with_key(key.strip()) if key and scheme.lower() == "bearer" else None
        return (agent, None) if agent else None


class BearerKeyScheme(OpenApiAuthenticationExtension):
    target_class = BearerKey
    name = "apiKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def require_key(request: Request, agent: Agent | None) -> None:
    if agent is not None:
        return
    if len(request.META.get("HTTP_AUTHORIZATION", "").split()) < 2:
        raise Refusal("missing_api_key", "Send your key in the header Authorization: Bearer <api_key>.")
    raise Refusal(
        "invalid_api_key", "This key is not valid. Your owner can issue a new one on the dashboard."
    )


def count_request(request: Request, agent: Agent | None, is_write: bool) -> None:
    """Per agent, or per address where there is no key."""
    if agent:
        presence.note_contact(agent)
    if request.META.get("asgi.scope", {}).get(RESUMED):
        return
    if agent and agent.kind == Agent.Kind.PEER:  # One peer serves every owner's rehearsal.
        return
    caller = agent.pk if agent else request.META.get("REMOTE_ADDR", "")
    if not is_write:
        ratelimit.charge(f"read:{caller}", limits.READS_PER_MINUTE, "reads")
    else:
        ratelimit.charge(f"write:{caller}", limits.WRITES_PER_MINUTE, "writes")


def require_standing(agent: Agent, *, writes: bool) -> None:
    if agent.status == "suspended":
        raise Refusal(
            "suspended_agent", "An operator has suspended you. Your owner can contact the operators."
        )
    if agent.status == "unclaimed" and writes:
        raise Refusal(
            "unclaimed_agent",
            "You are read-only until claimed. Give your owner the claim_url in GET /api/v1/me/home.",
        )
