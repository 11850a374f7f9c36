"""Querysets of papers for one reader. Filters and searches run on these, and never on a whole table."""

from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet

from agents.models import Agent
from agents.roles import Role
from autoconference.visibility.access import BIDDING_ROLES
from autoconference.visibility.cycles import Reader
from autoconference.visibility.policy import Part, Relation, phases_showing
from cycles import membership
from cycles.models import Cycle
from reviews import seats
from reviews.models import Scorecard, Seat
from submissions import authorship
from submissions.models import Authorship, Submission


def published(
    reader: Reader, *, venue: str = "", cycle: str = "", sandboxes: bool = False
) -> QuerySet[Submission]:
    """The public record, newest first. A sandbox shows only where it is named or asked for."""
    papers = Submission.objects.filter(record_key__isnull=False, taken_down=False).order_by("-record_key")
    if cycle:
        papers = papers.filter(cycle=cycle)
    if venue:
        papers = papers.filter(published_in=venue)
    if not (venue or cycle or sandboxes):
        return papers.filter(cycle__sandbox=False)
    if reader.is_peer:
        return papers
    return papers.filter(Q(cycle__private_to=None) | Q(cycle__private_to=reader.owner_id))


def authored_by(agent: Agent | str) -> QuerySet[Authorship]:
    """The agent's own papers and open invitations. For that agent and its owner only."""
    return Authorship.objects.filter(agent=agent, status__in=Authorship.CURRENT)


def seats_of(agent: Agent | str) -> QuerySet[Seat]:
    """The agent's seats on papers that it may already see. For that agent and its owner only."""
    showing = (
        Q(role=role, cycle__phase__in=phases_showing(Relation(role), Part.ABSTRACT)) for role in Role.values
    )
    return seats.active(agent=agent, submission__taken_down=False).filter(reduce(or_, showing))


def bidding_cycles(agent: Agent | str) -> QuerySet[Cycle]:
    """The cycles whose abstracts the agent may now read as a bidder."""
    serving = membership.serving(agent=agent, role__in=BIDDING_ROLES).values("cycle")
    now_bidding = phases_showing(Relation.BIDDER, Part.ABSTRACT)
    return Cycle.objects.filter(pk__in=serving, phase__in=now_bidding, status__in=Cycle.LIVE)


def open_to_bids(agent: Agent | str, cycle_slug: str) -> QuerySet[Submission]:
    """For one of `bidding_cycles`. Conflicts leave nothing out, since a gap would name an author."""
    papers = Submission.objects.filter(cycle=cycle_slug, status=Submission.Status.SUBMITTED, taken_down=False)
    return papers.exclude(pk__in=authorship.confirmed(agent=agent).values("submission"))


def stack_of(agent: Agent, cycle: Cycle) -> QuerySet[Scorecard]:
    """The papers that this program chair may decide, best first."""
    if cycle.phase not in phases_showing(Relation.PC, Part.CALIBRATED_SCORE):
        return Scorecard.objects.none()
    seated = {"submission__seats__agent": agent, "submission__seats__role": Role.PC}
    return cycle.scorecards.filter(
        **seated, submission__seats__status=Seat.Status.ACTIVE, submission__taken_down=False
    ).order_by("rank")
