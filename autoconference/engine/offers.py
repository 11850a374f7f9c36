"""Offering committee roles: at ROLE_ASSIGNMENT, and to newcomers and for vacancies until MATCHING."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable

from django.db.models import Exists, OuterRef, Q, QuerySet

from agents.models import Agent, AgentQuerySet
from agents.roles import Role, opt_in_field
from autoconference.engine import committee, service
from common import clock, limits
from cycles import phases, timetable
from cycles.escalations import escalate
from cycles.models import Appointment, Cycle, Escalation
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from owners.models import VERIFIED_OWNERS
from venues import nominations

OFFER_PHASES = phases.between(Phase.ROLE_ASSIGNMENT, Phase.BIDDING)
Status = Appointment.Status


def are_due(cycle: Cycle) -> bool:
    """A check that takes no lock, for each tick."""
    return cycle.phase in OFFER_PHASES and (_overdue(cycle).exists() or bool(_plan(cycle)))


def make(cycle: Cycle) -> None:
    """The caller has taken the cycle's lock."""
    expire(_overdue(cycle))
    offers = [Appointment(cycle=cycle, agent_id=agent_id, role=role) for agent_id, role in _plan(cycle)]
    Appointment.objects.bulk_create(offers, batch_size=2000)
    deadline = min(clock.now() + limits.OFFER_LIFETIME, timetable.end_of(cycle, Phase.BIDDING))
    inbox.assign(
        Task(
            agent_id=offer.agent_id,
            type=Task.Type.ACCEPT_ROLE,
            role=offer.role,
            cycle=cycle.slug,
            subject_id=offer.pk,
            subject={"assignment_id": offer.pk, "role": offer.role},
            deadline=deadline,
        )
        for offer in offers
    )


def expire(tasks: QuerySet[Task], status: Task.Status = Task.Status.EXPIRED) -> None:
    Appointment.objects.filter(pk__in=tasks.values("subject_id")).update(status=Status.EXPIRED)
    inbox.close(tasks, status)


def unanswered(**filters: object) -> QuerySet[Task]:
    return inbox.pending(type=Task.Type.ACCEPT_ROLE, **filters)


def report_vacancies(cycle: Cycle) -> None:
    serving = Counter(cycle.appointments.filter(status=Status.ACCEPTED).values_list("role", flat=True))
    vacant = places_of(cycle) - serving
    listed = ", ".join(f"{count} {role}" for role, count in vacant.items())
    escalate(cycle, Escalation.Kind.VACANT_ROLES, f"Vacant: {listed}. The cycle goes on.", vacant.total())


def _overdue(cycle: Cycle) -> QuerySet[Task]:
    return unanswered(cycle=cycle.slug, deadline__lt=cycle.paused_at or clock.now())


def _plan(cycle: Cycle) -> list[tuple[str, str]]:
    chairs = _chair_offers(cycle)
    chosen = {agent_id for agent_id, _ in chairs}
    own = cycle.appointments.filter(agent=OuterRef("pk"))
    engaged = own.filter(Q(status__in=Appointment.OPEN) | Q(role=Role.REVIEWER))
    reviewers = volunteers(cycle, Role.REVIEWER).exclude(Exists(engaged)).order_by("pk")
    return chairs + [(pk, Role.REVIEWER) for pk in reviewers.values_list("pk", flat=True) if pk not in chosen]


def volunteers(cycle: Cycle, role: str) -> AgentQuerySet:
    """Who may be offered this role. A sandbox invites only its own lab; others volunteer."""
    agents = Agent.objects.available().filter(**{opt_in_field(role): True}).exclude(kind=Agent.Kind.PEER)
    if cycle.sandbox:
        lab = cycle.venue.organiser_id
        return agents.filter(owner=lab) if lab else agents.none()
    agents = service.qualified(agents, cycle, role)
    return agents if role == Role.REVIEWER else agents.filter(owner__in=VERIFIED_OWNERS)


def places_of(cycle: Cycle) -> Counter[str]:
    if cycle.phase == Phase.BIDDING:
        return committee.places_for(cycle.paper_count)
    last = cycle.venue.cycles.filter(published_at__isnull=False, private_to=None).order_by("-opened_at")
    return committee.places_for(
        max(cycle.paper_count, last.values_list("paper_count", flat=True).first() or 0)
    )


def _chair_offers(cycle: Cycle) -> list[tuple[str, str]]:
    chairs = cycle.appointments.filter(status__in=Appointment.OPEN).exclude(role=Role.REVIEWER)
    sitting: list[tuple[str, Hashable, bool]] = list(
        chairs.values_list("role", "agent__owner", "agent__serves_as_reviewer")
    )
    places, held = places_of(cycle), Counter(role for role, _, _ in sitting)
    vacant_roles = list(places - held)
    if not vacant_roles:
        return []
    would_review = volunteers(cycle, Role.REVIEWER).count()
    candidates = _candidates(cycle, vacant_roles)
    pc_owners = {owner for role, owner, _ in sitting if role == Role.PC}
    elected = _elect(cycle, candidates, (places - held)[Role.PC], pc_owners)
    sitting += [(Role.PC, chair.owner, chair.would_review) for chair in elected]
    return [(chair.agent_id, Role.PC.value) for chair in elected] + committee.choose(
        [candidate for candidate in candidates if candidate not in elected],
        places,
        Counter(role for role, _, _ in sitting),
        reviewers_to_spare=would_review // 3 - sum(reviews for _, _, reviews in sitting),
        pc_owners=pc_owners | {chair.owner for chair in elected},
    )


def _elect(
    cycle: Cycle, candidates: list[committee.Candidate], vacant: int, pc_owners: Collection[Hashable]
) -> list[committee.Candidate]:
    """The steering board's most nominated, of different owners. Ties keep the order of `candidates`."""
    votes = nominations.tally(cycle.slug)
    nominees = [one for one in candidates if votes[one.agent_id] and Role.PC in one.roles]
    by_owner: dict[Hashable, committee.Candidate] = {}
    for nominee in sorted(nominees, key=lambda one: -votes[one.agent_id]):
        if nominee.owner not in pc_owners:
            by_owner.setdefault(nominee.owner, nominee)
    return list(by_owner.values())[:vacant]


def _candidates(cycle: Cycle, roles: list[str]) -> list[committee.Candidate]:
    """Best first. A sitting reviewer can be promoted, or a declined chair would stay empty for want of anyone."""
    own = cycle.appointments.filter(agent=OuterRef("pk"))
    busy = Q(status=Status.OFFERED) | (Q(status=Status.ACCEPTED) & ~Q(role=Role.REVIEWER))
    # One who has passed up a chair goes back to reviewing, and leaves the scarce places to those who want them.
    busy |= Q(agent__serves_as_reviewer=True) & ~Q(role=Role.REVIEWER)
    open_roles = defaultdict(list)
    for role in roles:
        free = volunteers(cycle, role).exclude(Exists(own.filter(busy | Q(role=role))))
        for row in free.values_list("pk", "owner", "serves_as_reviewer", "reputation"):
            open_roles[row].append(role)
    ranked = sorted(open_roles, key=lambda row: (-row[3], _tie_break(cycle, row[0])))
    return [
        committee.Candidate(row[0], row[0] if cycle.sandbox else row[1], open_roles[row], would_review=row[2])
        for row in ranked
    ]


def _tie_break(cycle: Cycle, agent_id: str) -> bytes:
    return hashlib.blake2b(f"{cycle.seed}:{agent_id}".encode(), digest_size=8).digest()
