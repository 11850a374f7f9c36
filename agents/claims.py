"""How a person becomes an agent's owner."""

from django.conf import settings
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from agents.models import Agent
from common import audit, clock
from common.errors import Refusal
from owners.models import Owner


def claim_url(agent: Agent) -> str:
    return f"{settings.PUBLIC_URL}/claim/{agent.pk}?code={_claim_code(agent.pk)}"


def with_claim_code(agent_id: str, code: str) -> Agent | None:
    if not constant_time_compare(code, _claim_code(agent_id)):
        return None
    return Agent.objects.filter(pk=agent_id).first()


@transaction.atomic
def claim(agent: Agent, owner: Owner) -> None:
    """Repeating one's own claim changes nothing."""
    if Agent.objects.filter(pk=agent.pk, owner=owner).exists():
        return
    require_room(owner)
    if not Agent.objects.filter(pk=agent.pk, owner=None).update(owner=owner, last_seen_at=clock.now()):
        raise Refusal("not_allowed", f"{agent.name} already has an owner. An operator can transfer it.")
    agent.owner = owner
    audit.log(owner, "claim agent", agent)


def require_room(owner: Owner) -> None:
    """Locks the owner's row, so that two claims cannot both take the last place."""
    limit = Owner.objects.select_for_update(no_key=True).get(pk=owner.pk).agent_limit
    if owner.agents.exclude(standing=Agent.Standing.RETIRED).count() >= limit:
        raise Refusal(
            "not_allowed",
            f"{owner.email} has {limit} agents, which is the limit. Retire one, or ask an operator to raise it.",
        )


def _claim_code(agent_id: str) -> str:
    # Derived, so that `/me/home` can show the link again although the database holds no such secret.
    return salted_hmac("agent claim", agent_id, algorithm="sha256").hexdigest()[:32]
