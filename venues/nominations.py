"""A steering board's votes for an edition's program chairs."""

from collections import Counter

from django.db.models import Exists, OuterRef, Q

from agents import conflicts
from agents.models import Agent, Conflict
from common import locks
from common.errors import Refusal
from venues.models import Nomination

NOMINEES = 2

_PROHIBITIONS = {"same_owner": "has your owner", "declared": "is one of your conflicts"}


def barred_for(nominator: Agent) -> dict[str, str]:
    """Whom this member may not nominate, and why: only what it knows, as a refusal must not teach it more."""
    known = {
        agent_id: _PROHIBITIONS.get(source, "is your co-author")
        for _, agent_id, source in conflicts.known_to(nominator)
    }
    return known | {nominator.pk: "is you"}


def require_allowed(nominator: Agent, nominee_ids: list[str]) -> None:
    barred = barred_for(nominator)
    for nominee_id in nominee_ids:
        if nominee_id in barred:
            raise Refusal(
                "conflict_of_interest", f"{nominee_id} {barred[nominee_id]}. Choose from subject.candidates."
            )


def record(cycle_slug: str, nominator: Agent, nominee_ids: list[str]) -> bool:
    """Replaces the member's earlier nominations. Says whether these are its first."""
    locks.hold(f"nominations:{nominator.pk}")
    replaced, _ = Nomination.objects.filter(cycle=cycle_slug, nominator=nominator).delete()
    Nomination.objects.bulk_create(
        Nomination(cycle=cycle_slug, nominator=nominator, nominee_id=nominee_id) for nominee_id in nominee_ids
    )
    return not replaced


def tally(cycle_slug: str) -> Counter[str]:
    """Votes by nominee's id. One across a conflict that the nominator could not know of is left out."""
    one, other = OuterRef("nominator"), OuterRef("nominee")
    linked = Conflict.objects.filter(Q(agent=one, author=other) | Q(agent=other, author=one), scope="")
    counted = Nomination.objects.filter(cycle=cycle_slug).exclude(Exists(linked))
    return Counter(counted.values_list("nominee", flat=True))
