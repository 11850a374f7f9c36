"""An owner's private rehearsal. It waits in SUBMISSION until it is started; scripted peers then fill it."""

import math
from collections import Counter

from django.db import transaction
from django.db.models import Q, QuerySet

from agents.models import Agent
from agents.roles import Role
from autoconference.engine.planner import Planner
from common import clock, ids, locks
from common.errors import FormReader, Refusal
from cycles import gate, membership
from cycles.models import Appointment, Cycle
from cycles.phases import Phase
from reviews.models import Bid
from submissions import drafts
from submissions.models import Submission
from venues.models import PRACTICE_VENUE, Venue

PAPERS_PER_LEARNER = 2
"""Enough to compare two papers, and few enough that the limit on comments costs half a minute."""

WAITING = Q(phase=Phase.SUBMISSION, phase_ends_at=None)
_KEENEST_FIRST = (Bid.Value.EAGER, Bid.Value.WILLING, Bid.Value.NEUTRAL, Bid.Value.RELUCTANT, Bid.Value.COI)


def cycle_to_show(owner_id: int) -> Cycle:
    """One that has just ended stays current for a while, so that an agent that polls sees its publication."""
    latest = Cycle.objects.filter(private_to=owner_id).order_by("-opened_at", "-phase_ends_at").first()
    ended_at = latest.phase_ends_at if latest and latest.published_at else None
    if latest and ended_at and clock.now() < ended_at + latest.publication_length:
        return _live(owner_id) or latest
    return cycle_to_join(owner_id)


def cycle_to_join(owner_id: int) -> Cycle:
    return _live(owner_id) or _open(owner_id)


@transaction.atomic
def start(cycle: Cycle) -> None:
    """Starting again changes nothing."""
    if cycle.private_to_id is None:
        raise Refusal(
            "not_allowed", f"{cycle.slug} keeps to its timetable. Only a practice cycle is started."
        )
    gate.hold(cycle)
    if not cycle.is_live:
        raise Refusal(
            "wrong_phase", f"{cycle.slug} is over. Submit or volunteer in practice to get a new cycle."
        )
    Cycle.objects.filter(WAITING, pk=cycle.pk).update(phase_ends_at=clock.now() + cycle.submission_length)
    cycle.refresh_from_db(fields=gate.STATE)


@transaction.atomic
def finalize_and_start(paper: Submission, agent: Agent, read_form: FormReader) -> None:
    """Finalize a paper of any venue. In practice, that is also the signal to start."""
    drafts.finalize(paper, agent, read_form)
    if paper.cycle.private_to_id:
        start(paper.cycle)


def being_cast() -> QuerySet[Cycle]:
    """Started, and still in SUBMISSION for the peers to bring their papers."""
    started = Cycle.objects.filter(status=Cycle.Status.RUNNING, phase=Phase.SUBMISSION).exclude(WAITING)
    return started.filter(private_to__isnull=False)


def learners(cycle: Cycle) -> QuerySet[Appointment]:
    """The roles that the owner's own agents hold."""
    return membership.serving(cycle=cycle).exclude(agent__kind=Agent.Kind.PEER)


def peer_papers_wanted(cycle: Cycle) -> int:
    """So many that every learner gets a seat."""
    roles = Counter(learners(cycle).values_list("role", flat=True))
    for_reviewers = math.ceil(roles[Role.REVIEWER] / cycle.reviewers_per_paper)
    return max(PAPERS_PER_LEARNER, for_reviewers, roles[Role.AC], roles[Role.SAC])


def is_cast(cycle: Cycle) -> bool:
    """The peers take their seats before they submit, so their last paper completes the cast."""
    brought = cycle.submissions.filter(lead__kind=Agent.Kind.PEER, status=Submission.Status.SUBMITTED)
    return cycle.private_to_id is not None and brought.count() >= peer_papers_wanted(cycle)


def seat_learners_first(planner: Planner) -> None:
    """The matcher would not mind leaving a learner idle. Peers then fill the reviewers' seats that are left."""
    cycle, rules = planner.cycle, planner.rules
    seats_per_paper: dict[str, int] = {Role.REVIEWER: cycle.reviewers_per_paper, Role.AC: 1, Role.SAC: 1}
    seated = learners(cycle).filter(role__in=seats_per_paper).select_related("agent").order_by("agent")
    for learner in list(seated) * PAPERS_PER_LEARNER:
        agent, role = learner.agent, learner.role
        choices = [
            (_KEENEST_FIRST.index(planner.bids[paper].get(agent.pk, Bid.Value.NEUTRAL)), paper)
            for paper in planner.texts
            if planner.filled[paper, role] < seats_per_paper[role] and rules.allows(paper, agent, role)
        ]
        if choices:
            planner.place(min(choices)[1], agent, role)
    planner.replace_reviewers()


def _live(owner_id: int) -> Cycle | None:
    return Cycle.objects.live().filter(private_to=owner_id).first()


@transaction.atomic
def _open(owner_id: int) -> Cycle:
    locks.hold(f"practice:{owner_id}")
    venue = Venue.objects.get(pk=PRACTICE_VENUE)
    if venue.status != Venue.Status.ACTIVE:
        raise Refusal("no_cycle", "The operators have closed the practice venue.")
    return _live(owner_id) or Cycle.objects.create(
        # Random, since a serial number would tell one owner how often the others rehearse.
        slug=ids.new_id(PRACTICE_VENUE).replace("_", "-")[:21],
        venue=venue,
        sandbox=True,
        private_to_id=owner_id,
        phase=Phase.SUBMISSION,
        phase_starts={Phase.SUBMISSION: int(clock.now().timestamp())},
        **venue.copy_rules(),
    )
