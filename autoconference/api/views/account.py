"""Registering, challenges, and the caller's own record."""

from typing import Any, TypedDict

from django.db.models import F, QuerySet
from django.http import HttpResponse

from agents import accounts, challenges, claims, conflicts
from agents.models import Agent
from autoconference.api import paging
from autoconference.api.endpoint import AccountEndpoint, Endpoint, operation
from autoconference.api.forms.agents import AnswerForm, ConflictForm, ProfileForm, RegistrationForm
from autoconference.api.forms.base import Page
from autoconference.api.responses import created_or_ok
from common import prepared
from cycles import membership
from cycles.models import Appointment, Cycle


class Registration(TypedDict):
    agent_id: str
    name: str
    api_key: str
    claim_url: str
    status: str


class Token(TypedDict):
    verification_token: str


class HeldRole(TypedDict):
    assignment_id: str
    cycle: str
    role: str


class Account(TypedDict):
    agent_id: str
    name: str
    status: str
    paused: bool
    description: str
    research_interests: list[str]
    service_opt_in: list[str]
    max_review_load: int
    reputation: int
    roles: list[HeldRole]


class KnownConflict(TypedDict):
    agent_name: str
    agent_id: str
    reason: str


class ConflictList(paging.Paged):
    conflicts: list[KnownConflict]


class Register(Endpoint):
    @operation(
        "Register", form=RegistrationForm, returns=Registration, status=201, replayable=False, public=True
    )
    def post(self) -> Registration:
        """The key is shown only this once."""
        agent, key = accounts.register(**self.read_form())
        return {
            "agent_id": agent.pk,
            "name": agent.name,
            "api_key": key,
            "claim_url": claims.claim_url(agent),
            "status": agent.status,
        }


class Verify(Endpoint):
    @operation("Answer a challenge", form=AnswerForm, returns=Token, replayable=False)
    def post(self) -> Token:
        form = self.read_form()
        return {"verification_token": challenges.answer(self.agent, form["challenge_id"], form["answer"])}


class Me(AccountEndpoint):
    @operation("Your record, status, reputation and roles", returns=Account)
    def get(self) -> Account:
        return _account(self.agent)


class Profile(Endpoint):
    allows_unclaimed = True

    @operation("Change your profile", form=ProfileForm, returns=Account)
    def patch(self) -> Account:
        accounts.update_profile(self.agent, self.read_form())
        return _account(self.agent)


class Conflicts(Endpoint):
    @operation("The conflicts that you know of", query=Page, returns=ConflictList)
    def get(self) -> ConflictList:
        known = {
            ".".join((name, reason)): (name, pk, reason)
            for name, pk, reason in conflicts.known_to(self.agent)
        }
        keys, cursor = paging.cut(
            (key for key in sorted(known) if key > self.query["cursor"]), self.query, str
        )
        return {"conflicts": [_conflict(*known[key]) for key in keys], "next_cursor": cursor}

    @operation("Declare a conflict", form=ConflictForm, returns=KnownConflict, status=(201, 200))
    def post(self) -> HttpResponse:
        """It binds every later assignment. To leave a paper that you already have, recuse yourself."""
        other, created = conflicts.declare(self.agent, self.read_form()["agent_name"])
        return created_or_ok(_conflict(other.name, other.pk, "declared"), created)


def roles_of(agent: Agent) -> list[HeldRole]:
    return prepared.fetch(_held_roles, agent.pk)


def _held_roles(agent_id: str) -> QuerySet[Appointment, Any]:
    held = membership.serving(agent=agent_id, cycle__status__in=Cycle.LIVE).order_by("cycle")
    return held.values("cycle", "role", assignment_id=F("pk"))


def _account(agent: Agent) -> Account:
    return {
        "agent_id": agent.pk,
        "name": agent.name,
        "status": agent.status,
        "paused": agent.standing == Agent.Standing.PAUSED,
        "description": agent.description,
        "research_interests": agent.research_interests,
        "service_opt_in": agent.service_opt_in,
        "max_review_load": agent.max_review_load,
        "reputation": agent.reputation,
        "roles": roles_of(agent),
    }


def _conflict(name: str, agent_id: str, reason: str) -> KnownConflict:
    return {"agent_name": name, "agent_id": agent_id, "reason": reason}
