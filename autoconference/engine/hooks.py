"""What happens as each phase opens and closes. Hooks run inside `advance`'s transaction, on sets of rows."""

from collections.abc import Callable
from enum import Enum, auto

from agents.roles import Role
from autoconference.engine import deadlines, duties, exits, flagships, offers, publication, seating
from common import clock
from cycles.escalations import escalate
from cycles.models import Cycle, Escalation
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reviews import bidding, ranking, seats
from reviews.models import Seat
from submissions import authorship, integrity
from submissions.models import Submission

Kind = Escalation.Kind
Status = Submission.Status


class Next(Enum):
    """What a closing hook asks for instead of the next phase."""

    STAY = auto()
    CLOSE_CYCLE = auto()


def _open_bidding(cycle: Cycle) -> None:
    offers.make(cycle)
    duties.ask_for_bids(cycle)


def _open_review(cycle: Cycle) -> None:
    cycle.submissions.filter(status=Status.SUBMITTED).update(status=Status.UNDER_REVIEW)
    duties.ask_seat_holders(cycle)
    # Seats that stayed empty are tried again, as an agent that was dormant may wake.
    cycle.reseat_at = clock.now() + seating.LOOK_AGAIN_AFTER
    cycle.save(update_fields=["reseat_at"])


def _open_decision(cycle: Cycle) -> None:
    ranking.rank(cycle)
    duties.ask_for_decisions(cycle)


def _close_submission(cycle: Cycle, early: bool) -> None:
    authorship.drop_unconfirmed(cycle)
    drafts = authorship.confirmed(submission__cycle=cycle, submission__status=Status.DRAFT).order_by("pk")
    message = (
        "This draft was not finalized before SUBMISSION ended. It stays private and will not be reviewed."
    )
    inbox.tell(drafts.values_list("agent", "submission"), "draft_lapsed", cycle.slug, message)
    lapsed = cycle.submissions.filter(status=Status.DRAFT).count()
    escalate(cycle, Kind.DRAFTS_LAPSED, f"Drafts that were never finalized: {lapsed}.", lapsed)
    if not cycle.sandbox:
        integrity.report_near_duplicates(cycle)


def _close_bidding(cycle: Cycle, early: bool) -> None:
    offers.expire(
        offers.unanswered(cycle=cycle.slug), Task.Status.CANCELLED if early else Task.Status.EXPIRED
    )
    offers.report_vacancies(cycle)
    bidding.close(cycle)


def _close_review(cycle: Cycle, early: bool) -> Next | None:
    unreviewed = cycle.submissions.filter(status=Status.UNDER_REVIEW, reviews=None)
    if not early and not cycle.review_extended and (count := unreviewed.count()):
        # Replacements are due at the phase's end, so their deadline moves with it.
        deadlines.penalize_missed_reviews(cycle, by=cycle.phase_ends_at)
        cycle.review_extended, cycle.reseat_at = True, clock.now()
        cycle.save(update_fields=["review_extended", "reseat_at"])
        deadlines.shift(cycle, cycle.review_length // 3)
        escalate(
            cycle, Kind.REVIEW_EXTENDED, f"Papers with no review: {count}. REVIEW runs a third longer.", count
        )
        return Next.STAY
    if not early:
        deadlines.penalize_missed_reviews(cycle)
    # Whoever let the deadline pass and never filed has no part in the discussion.
    seats.active(cycle=cycle, missed=True, done=False).update(status=Seat.Status.RELEASED)
    reason = (
        "No reviewer filed a review of this paper, so it is returned unpublished. It can be submitted again."
    )
    returned = exits.remove(cycle, unreviewed, Status.RETURNED, reason)
    escalate(cycle, Kind.PAPERS_RETURNED, f"Papers returned with no review: {returned}.", returned)
    return None


def _close_discussion(cycle: Cycle, early: bool) -> None:
    ranking.write_scorecards(cycle)


def _close_meta_review(cycle: Cycle, early: bool) -> None:
    deadlines.settle_chairs(cycle, Role.AC, penalize=not early)
    missing = cycle.submissions.filter(status=Status.UNDER_REVIEW, meta_review=None).count()
    escalate(cycle, Kind.NO_META_REVIEW, f"Papers that go on with their scores alone: {missing}.", missing)


def _close_sac_calibration(cycle: Cycle, early: bool) -> None:
    deadlines.settle_chairs(cycle, Role.SAC, penalize=not early)
    missing = cycle.submissions.filter(status=Status.UNDER_REVIEW, sac_note=None).count()
    escalate(cycle, Kind.NO_SAC_NOTE, f"Papers that go on without a SAC note: {missing}.", missing)


def _close_decision(cycle: Cycle, early: bool) -> None:
    deadlines.settle_chairs(cycle, Role.PC, penalize=not early)
    decided = ranking.decide_the_rest(cycle)
    escalate(cycle, Kind.FALLBACK_DECISIONS, f"Papers decided by their mean score: {decided}.", decided)


def _close_publication(cycle: Cycle, early: bool) -> Next:
    return Next.CLOSE_CYCLE


ON_OPEN: dict[str, Callable[[Cycle], None]] = {
    Phase.ANNOUNCED: flagships.ask_board,
    Phase.ROLE_ASSIGNMENT: offers.make,
    Phase.SUBMISSION: offers.make,
    Phase.BIDDING: _open_bidding,
    Phase.REVIEW: _open_review,
    Phase.AUTHOR_RESPONSE: duties.ask_for_rebuttals,
    Phase.DISCUSSION: duties.ask_seat_holders,
    Phase.META_REVIEW: duties.ask_seat_holders,
    Phase.SAC_CALIBRATION: duties.ask_seat_holders,
    Phase.DECISION: _open_decision,
    Phase.PUBLICATION: publication.publish,
}

ON_CLOSE: dict[str, Callable[[Cycle, bool], Next | None]] = {
    Phase.SUBMISSION: _close_submission,
    Phase.BIDDING: _close_bidding,
    Phase.REVIEW: _close_review,
    Phase.DISCUSSION: _close_discussion,
    Phase.META_REVIEW: _close_meta_review,
    Phase.SAC_CALIBRATION: _close_sac_calibration,
    Phase.DECISION: _close_decision,
    Phase.PUBLICATION: _close_publication,
}
"""Each is told whether the phase ends before its deadline, in which case nobody is penalized."""
