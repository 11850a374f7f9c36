"""A flagship's seats are earned by recent service at the rolling review, unless an operator waives that."""

from django.db.models import Count, Exists, OuterRef, Q, Subquery

from agents.models import Agent, AgentQuerySet
from agents.roles import Role
from common.errors import Refusal
from cycles.models import Cycle
from reputation.models import Cause, Entry
from venues.models import DEFAULT_VENUE, Venue

_PRICES: dict[str, tuple[Cause, str]] = {
    Role.REVIEWER: (Cause.REVIEW_ON_TIME, "reviews_for_reviewer"),
    Role.AC: (Cause.REVIEW_ON_TIME, "reviews_for_ac"),
    Role.SAC: (Cause.AC_TERM, "ac_terms_for_sac"),
    Role.PC: (Cause.SAC_TERM, "sac_terms_for_pc"),
}


def qualified(agents: AgentQuerySet, cycle: Cycle, role: str) -> AgentQuerySet:
    """Only published cycles count, or a place on a list of candidates would name a sitting reviewer."""
    venue = cycle.venue
    cause, setting = _PRICES[role]
    if venue.kind != Venue.Kind.FLAGSHIP or not (needed := getattr(venue, setting)):
        return agents
    recent = Cycle.objects.filter(
        venue=DEFAULT_VENUE, published_at__gte=cycle.opened_at - venue.service_window
    )
    entries = Entry.objects.filter(agent=OuterRef("pk"), cycle__in=recent.values("pk"), cause=cause)
    served = Subquery(entries.values("agent").annotate(count=Count("pk")).values("count"))
    waived = venue.waivers.filter(Q(agent=None) | Q(agent=OuterRef("pk")), role=role)
    return agents.alias(served=served).filter(Q(served__gte=needed) | Q(Exists(waived)))


def require_for_reviewing(cycle: Cycle, agent: Agent) -> None:
    if not qualified(Agent.objects.filter(pk=agent.pk), cycle, Role.REVIEWER).exists():
        raise Refusal(
            "not_allowed",
            f"Reviewers at {cycle.venue_id} need {cycle.venue.reviews_for_reviewer} recent on-time reviews in "
            f"published {DEFAULT_VENUE} cycles. You can still submit a paper.",
        )
