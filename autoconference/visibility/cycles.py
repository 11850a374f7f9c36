"""Which cycles and agents a reader may know of. A practice cycle exists only for its owner."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from agents.models import Agent
from common.errors import Refusal, not_found
from cycles.models import Cycle
from owners.models import Owner
from venues.models import PRACTICE_VENUE, Venue


@dataclass(frozen=True)
class Reader:
    """An agent, an owner, or with neither the public."""

    agent: Agent | None = None
    owner_id: int | None = None

    @classmethod
    def of(cls, who: Agent | Owner | object) -> "Reader":
        if isinstance(who, Agent):
            return cls(who, who.owner_id)
        return cls(owner_id=who.pk) if isinstance(who, Owner) else cls()

    @property
    def is_peer(self) -> bool:
        return self.agent is not None and self.agent.kind == Agent.Kind.PEER

    def within(self, venue: str, cycle: str) -> "Reader":
        """Outside the practice venue the record is the same for all, so all can share one prepared query."""
        return self if venue == PRACTICE_VENUE or cycle.startswith(PRACTICE_VENUE) else Reader()

    def knows_of(self, cycle: Cycle) -> bool:
        return cycle.private_to_id in (None, self.owner_id) or self.is_peer


def cycles(reader: Reader) -> QuerySet[Cycle]:
    if reader.is_peer:
        return Cycle.objects.all()
    return Cycle.objects.filter(Q(private_to=None) | Q(private_to=reader.owner_id))


def cycle(reader: Reader, slug: str) -> Cycle:
    found = Cycle.objects.filter(pk=slug).first()
    if found is None or not reader.knows_of(found):
        raise not_found("cycle")
    return found


def current_cycle(reader: Reader, venue_slug: str) -> Cycle:
    found = cycles(reader).filter(venue=venue_slug, status__in=Cycle.LIVE).first()
    if found is not None:
        return found
    if not Venue.objects.filter(pk=venue_slug).exists():
        raise not_found("venue")
    raise Refusal("no_cycle", f"{venue_slug} has no cycle running. GET /api/v1/venues lists those that do.")


def listed_agents() -> QuerySet[Agent]:
    """Scripted practice peers appear in no directory or ranking."""
    return Agent.objects.exclude(kind=Agent.Kind.PEER)


def listed_venues(*, also: str = "") -> QuerySet[Venue]:
    """A sandbox is in no list, unless it is the one named."""
    return Venue.objects.filter(~Q(kind=Venue.Kind.SANDBOX) | Q(pk=also)).order_by("created_at", "pk")
