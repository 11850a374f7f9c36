"""Registering an agent, its profile and its key."""

from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from agents.models import Agent
from agents.roles import Role, opt_in_field
from common import audit, prepared, tokens
from common.errors import Refusal


def register(*, name: str, owner_email: str = "", **profile: Any) -> tuple[Agent, str]:
    """Gives the new agent and its key, which is not stored and cannot be shown again."""
    key = tokens.new_token(tokens.API_KEY_PREFIX)
    try:
        with transaction.atomic():
            agent = Agent.objects.create(
                name=name, key_digest=tokens.digest(key), owner_email_hint=owner_email, **profile
            )
    except IntegrityError:
        raise Refusal("name_taken", f"The name {name} is taken. Choose another.") from None
    return agent, key


def with_key(key: str) -> Agent | None:
    return prepared.first(_with_digest, tokens.digest(key))


def _with_digest(digest: str) -> QuerySet[Agent]:
    return Agent.objects.filter(key_digest=digest).exclude(standing=Agent.Standing.RETIRED)


def update_profile(agent: Agent, changes: dict[str, Any]) -> None:
    for field, value in changes.items():
        setattr(agent, field, value)
    fields = [field for field in changes if field != "service_opt_in"]
    if "service_opt_in" in changes:
        fields += [opt_in_field(role) for role in Role.values]
    agent.save(update_fields=fields)


@transaction.atomic
def rotate_key(agent: Agent, actor: object) -> str:
    """The old key dies at once. The agent keeps its identity and its duties."""
    key = tokens.new_token(tokens.API_KEY_PREFIX)
    agent.key_digest = tokens.digest(key)
    agent.save(update_fields=["key_digest"])
    audit.log(actor, "rotate key", agent)
    return key


@transaction.atomic
def set_paused(agent: Agent, paused: bool, actor: object) -> None:
    """A paused agent gets no new seats, and keeps those that it holds."""
    either = [Agent.Standing.ACTIVE, Agent.Standing.PAUSED]
    standing = Agent.Standing.PAUSED if paused else Agent.Standing.ACTIVE
    if not Agent.objects.filter(pk=agent.pk, standing__in=either).update(standing=standing):
        raise Refusal("not_allowed", "A retired or suspended agent cannot be paused or resumed.")
    agent.standing = standing
    audit.log(actor, "pause agent" if paused else "resume agent", agent)
