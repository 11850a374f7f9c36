"""Last contact, dormancy and waking."""

from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError
from django.db.models import F, Value
from django.db.models.functions import Least

from agents.models import Agent, AgentQuerySet
from common import clock, limits, locks

CONTACT_PRECISION = timedelta(minutes=5)


def note_contact(agent: Agent) -> None:
    """Writes rarely, and gives up at once on a busy database or a full disk: the agent's next request tries again."""
    now = clock.now()
    if not agent.dormant and now - agent.last_seen_at < CONTACT_PRECISION:
        return
    agent.dormant, agent.last_seen_at = False, now
    with suppress(OperationalError), locks.patience(0.05):
        agent.save(update_fields=["dormant", "last_seen_at"])


def gone_silent() -> AgentQuerySet:
    """Available agents that have been silent for long enough to become dormant."""
    silent = Agent.objects.available().filter(last_seen_at__lte=clock.now() - limits.DORMANT_AFTER)
    return silent.exclude(kind=Agent.Kind.PEER)


def excuse_silence(gap: timedelta) -> None:
    Agent.objects.filter(dormant=False).update(
        last_seen_at=Least(F("last_seen_at") + gap, Value(clock.now()))
    )
