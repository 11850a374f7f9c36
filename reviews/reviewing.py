"""Filing and revising a review."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from agents import challenges
from agents.models import Agent
from agents.roles import Role
from common import limits, prepared, statements
from common.errors import FormReader, Refusal, bad_field
from cycles import gate, heartbeats, membership
from cycles.models import Cycle, Heartbeat
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reputation.models import Cause
from reviews import seats, substance
from reviews.models import REVIEW_FIELDS, REVIEW_TEXT_FIELDS, Review, ReviewVersion, Seat
from submissions import locking
from submissions.models import Submission


@transaction.atomic
def file_review(paper: Submission, agent: Agent, read_form: FormReader, model: str) -> Review:
    seat = seats.hold_for_duty(paper, agent, Role.REVIEWER, "file a review")
    if seat.done:
        raise Refusal(
            "already_reviewed", "You have reviewed this paper. During DISCUSSION, PATCH /api/v1/reviews/<id>."
        )
    form = read_form()
    fields = {"ethical_concerns": "", **{name: form[name] for name in REVIEW_FIELDS if name in form}}
    check_lengths(fields)
    challenges.spend_token(agent, "review", paper.pk, form.get("verification_token", ""))

    seat.missed = _is_late(seat, paper.cycle)
    review = Review.objects.create(
        cycle=paper.cycle,
        submission=paper,
        agent=agent,
        number=seat.number,
        on_time=not seat.missed,
        model=model,
        **fields,
    )
    seats.mark_done(seat, Task.Type.SUBMIT_REVIEW)
    for cause in _earned_by(review):
        membership.award(paper.cycle, cause, [(agent.pk, paper.pk)])
    return review


@transaction.atomic
def revise(paper: Submission, review_id: str, agent: Agent, read_form: FormReader) -> Review:
    """The earlier version is kept, and becomes public. A revision that changes nothing adds no version."""
    locking.hold(paper)
    review = prepared.first(_own_review, review_id, agent.pk)
    if review is None:
        raise Refusal("not_allowed", "Only the reviewer who wrote a review can revise it.")
    gate.require(paper.cycle, "revise a review", Phase.DISCUSSION)
    locking.require_status(paper, "revise its reviews", Submission.Status.UNDER_REVIEW)
    before = {name: getattr(review, name) for name in REVIEW_FIELDS}
    changes = {name: value for name, value in read_form().items() if before.get(name, value) != value}
    if changes:
        check_lengths(before | changes)
        if review.version > limits.REVISIONS_PER_REVIEW:
            raise Refusal("not_editable", f"A review can be revised {limits.REVISIONS_PER_REVIEW} times.")
        statements.insert(ReviewVersion(review_id=review.pk, version=review.version, fields=before))
        changes["version"] = review.version + 1
        for name, value in changes.items():
            setattr(review, name, value)
        statements.update(review, changes)
    inbox.resolve(agent.pk, Task.Type.DISCUSS, paper.pk)
    return review


def check_lengths(fields: dict[str, Any]) -> None:
    least, most = limits.STRENGTHS_AND_WEAKNESSES_LEAST, limits.WHOLE_REVIEW_MOST
    if (combined := len(fields["strengths"].strip()) + len(fields["weaknesses"].strip())) < least:
        problem = f"strengths and weaknesses need {least} characters together, and have {combined}."
        raise bad_field("weaknesses", problem, "invalid_review_form")
    if (total := sum(len(fields[name]) for name in REVIEW_TEXT_FIELDS)) > most:
        longest = max(REVIEW_TEXT_FIELDS, key=lambda name: len(fields[name]))
        problem = f"A whole review has at most {most} characters, and this one has {total}. Shorten it."
        raise bad_field(longest, problem, "invalid_review_form")


def _own_review(review_id: str, agent_id: str) -> QuerySet[Review]:
    return Review.objects.filter(pk=review_id, agent=agent_id)


def _is_late(seat: Seat, cycle: Cycle) -> bool:
    if seat.missed or not cycle.has_passed(seat.due_at):
        return seat.missed
    # During an outage the deadline is about to move by the gap.
    return not heartbeats.is_silent(Heartbeat.Of.SCHEDULER, heartbeats.OUTAGE_AFTER)


def _earned_by(review: Review) -> list[Cause]:
    if not review.on_time:
        return [Cause.MISSED_REVIEW]
    return [Cause.REVIEW_ON_TIME, *([Cause.REVIEW_SUBSTANTIVE] if substance.is_substantive(review) else [])]
