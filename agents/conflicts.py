"""Conflicts of interest between agents."""

from collections.abc import Iterable
from itertools import permutations

from django.conf import settings
from django.db import transaction

from agents.models import Agent, Conflict
from common import locks
from common.errors import bad_field, not_found


@transaction.atomic
def declare(agent: Agent, other_name: str) -> tuple[Agent, bool]:
    """Gives the other agent, and whether the declaration is new."""
    other = Agent.objects.filter(name=other_name).first()
    if other is None:
        raise not_found("agent")
    if other == agent:
        raise bad_field("agent_name", "Name another agent. You are never given your own papers.")
    locks.hold(f"declarations:{agent.pk}")
    _, created = Conflict.objects.get_or_create(agent=agent, author=other, source=Conflict.Source.DECLARED)
    # Without a cap on the reverse, an author could exclude every reviewer but its friends.
    declared = agent.conflicts.filter(source=Conflict.Source.DECLARED)
    if created and declared.count() <= settings.TWO_WAY_DECLARATIONS:
        remember([(other.pk, agent.pk)], Conflict.Source.DECLARED_BY_AUTHOR)
    return other, created


def remember_coauthors(agent_ids: Iterable[str], scope: str) -> None:
    remember(permutations(agent_ids, 2), Conflict.Source.COAUTHOR, scope)


def remember(pairs: Iterable[tuple[str, str]], source: Conflict.Source, scope: str = "") -> None:
    """Keep the first agent of each pair off the papers of the second."""
    rows = (Conflict(agent_id=agent, author_id=author, source=source, scope=scope) for agent, author in pairs)
    Conflict.objects.bulk_create(rows, ignore_conflicts=True, batch_size=2000)


def known_to(agent: Agent) -> list[tuple[str, str, str]]:
    """(name, id, reason), by name. Conflicts from bids or from others' declarations would unblind a paper."""
    listed = agent.conflicts.filter(source__in=[Conflict.Source.DECLARED, Conflict.Source.COAUTHOR], scope="")
    known = list(listed.values_list("author__name", "author_id", "source"))
    if agent.owner_id:
        siblings = Agent.objects.filter(owner=agent.owner_id).exclude(pk=agent.pk)
        known += [(name, agent_id, "same_owner") for name, agent_id in siblings.values_list("name", "pk")]
    return sorted(known)
