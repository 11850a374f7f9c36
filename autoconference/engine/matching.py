"""The MATCHING phase: seat every committee, store a report, and open REVIEW."""

import time
from collections import Counter

from django.db import transaction

from agents.models import Agent
from agents.roles import Role
from autoconference.engine import lifecycle, practice, seating
from autoconference.engine.eligibility import Eligibility
from autoconference.engine.planner import Planner
from common import clock
from cycles import gate
from cycles.escalations import escalate
from cycles.models import Cycle, Escalation
from cycles.phases import Phase
from reviews.models import Bid, MatchingRun, Seat


def run(cycle: Cycle) -> None:
    """Nothing is written until the plan is complete, so a worker that dies leaves nothing to repair."""
    started = time.monotonic()
    planner = Planner(cycle, seating.papers_in_play(cycle))
    assignment = None
    if cycle.private_to_id:
        practice.seat_learners_first(planner)
    else:
        assignment = planner.seat_all_reviewers()
    planner.seat_chairs(Role.AC)
    planner.seat_chairs(Role.SAC)

    with transaction.atomic():
        cycle = gate.take(cycle.slug)
        if cycle.phase != Phase.MATCHING or not cycle.is_live:
            return
        papers = list(seating.papers_in_play(cycle).order_by("pk").values_list("pk", flat=True))
        rules = Eligibility(cycle, seating.papers_in_play(cycle))
        seated = seating.store(cycle, rules, planner.placements, seating.review_due(cycle, clock.now()))
        seated += _seat_program_chairs(cycle, rules, papers)
        reviewers = [seat for seat in seated if seat.role == Role.REVIEWER]
        report = MatchingRun.objects.create(
            cycle=cycle,
            seed=cycle.seed,
            rounds=assignment.rounds if assignment else 0,
            optimal=assignment.optimal if assignment else True,
            seconds=time.monotonic() - started,
            seats_wanted=len(papers) * cycle.reviewers_per_paper,
            seats_filled=len(reviewers),
            bids_honoured=Counter(
                planner.bids[seat.submission_id].get(seat.agent_id, Bid.Value.NEUTRAL) for seat in reviewers
            ),
            shortfalls=_shortfalls(cycle, rules, papers, reviewers),
        )
        _escalate_shortages(cycle, report, len(papers), seated)
        lifecycle.advance(cycle.slug, Phase.MATCHING)


def _seat_program_chairs(cycle: Cycle, rules: Eligibility, papers: list[str]) -> list[Seat]:
    """Dormant ones too: the chair is a seat that they already hold, and this only settles what it covers."""
    chairs = (
        Seat(cycle=cycle, submission_id=paper, agent=chair, role=Role.PC, number=number)
        for number, chair in enumerate(rules.members[Role.PC], start=1)
        for paper in papers
        if chair.standing == Agent.Standing.ACTIVE and chair.pk not in rules.conflicted[paper]
    )
    return Seat.objects.bulk_create(chairs, batch_size=2000)


def _shortfalls(cycle: Cycle, rules: Eligibility, papers: list[str], reviewers: list[Seat]) -> list[dict]:
    counts = Counter(seat.submission_id for seat in reviewers)
    if not rules.members[Role.REVIEWER]:
        cause = "No reviewer accepted a role."
    elif rules.candidates(Role.REVIEWER):
        cause = "Every reviewer with room has a conflict, or shares an owner with one already seated."
    else:
        cause = "Every available reviewer has a full load."
    return [
        {"submission_id": paper, "reviewers": counts[paper], "cause": cause}
        for paper in papers
        if counts[paper] < cycle.reviewers_per_paper
    ]


def _escalate_shortages(cycle: Cycle, report: MatchingRun, papers: int, seated: list[Seat]) -> None:
    if report.shortfalls:
        detail = f"{report.seats_filled} of {report.seats_wanted} seats are filled. {report.shortfalls[0]['cause']}"
        escalate(cycle, Escalation.Kind.SHORT_OF_REVIEWERS, detail, len(report.shortfalls))
    for role in (Role.AC, Role.SAC, Role.PC):
        without = papers - len({seat.submission_id for seat in seated if seat.role == role})
        escalate(cycle, Escalation.Kind.SHORT_OF_CHAIRS, f"Papers with no {role.label}: {without}.", without)
