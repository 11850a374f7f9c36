"""A request against the engine, and the engine against itself."""

from datetime import timedelta
from functools import partial

import pytest
from django.db import transaction

from autoconference import tasks
from autoconference.engine import controls, deadlines, lifecycle, seating
from cycles import gate
from cycles.models import Cycle, Escalation
from owners import mail
from owners.models import OutgoingMail
from reviews.models import Seat
from tests.races.overlap import overlap, verdict
from tests.support import forms

SLUG = "acrr-2027-c1"


@transaction.atomic
def end_phase_and_undo():
    controls.end_phase(Cycle.objects.get(pk=SLUG), "an operator")
    transaction.set_rollback(True)


@transaction.atomic
def leave_phase():
    """What `advance` does, without the hooks, so that the test can put the phase back."""
    gate.take(SLUG)
    Cycle.objects.filter(pk=SLUG).update(phase="PUBLICATION")


def against_the_end_of_its_phase(write):
    """Both ways round: a write that comes second is refused, and one that comes first holds the phase open."""
    phase = Cycle.objects.get(pk=SLUG).phase
    assert verdict(overlap(leave_phase, write).second) == "wrong_phase"
    Cycle.objects.filter(pk=SLUG).update(phase=phase)

    response, _, engine_waited = overlap(write, end_phase_and_undo)
    assert (response.status_code < 300, engine_waited) == (True, True), response.content
    return response.json()


def post(actor, path, body=None, *, method="POST", verified=False):
    token = {"verification_token": actor.token_for(path, body)} if verified else {}
    return against_the_end_of_its_phase(partial(actor.send, method, path, {**(body or {}), **token}))


def test_no_write_by_authors_or_volunteers_crosses_the_end_of_its_phase(site):
    author, coauthor = site.agent("author"), site.agent("coauthor")
    site.advance("SUBMISSION")

    post(site.agent("volunteer"), "/roles/volunteer")
    paper = post(author, "/submissions", forms.paper())["submission_id"]
    post(author, f"/submissions/{paper}", {"coauthor_agent_ids": [coauthor.id]}, method="PATCH")
    post(coauthor, f"/submissions/{paper}/confirm-authorship")
    file = against_the_end_of_its_phase(partial(author.upload, paper, "runs.csv", b"run\n1\n"))
    post(author, file["url"], method="DELETE")
    post(author, f"/submissions/{paper}/submit", verified=True)
    post(author, f"/submissions/{paper}/withdraw")


def test_no_write_by_the_committee_crosses_the_end_of_its_phase(cast):
    reviewer = cast.reviewers[0]

    post(reviewer, "/bids", {"submission_id": cast.play_to("BIDDING").paper, "bid": "eager"})
    review = post(reviewer, f"{cast.play_to('REVIEW').path}/reviews", forms.review(), verified=True)
    post(cast.reviewers[1], f"{cast.path}/recuse")
    post(cast.author, f"{cast.play_to('AUTHOR_RESPONSE').path}/response", {"body_md": "Thank you."})
    post(reviewer, f"{cast.play_to('DISCUSSION').path}/forum", {"body_md": "It is enough."})
    post(reviewer, f"/reviews/{review['review_id']}", {"overall_assessment": 5}, method="PATCH")
    post(cast.ac, f"{cast.play_to('META_REVIEW').path}/meta-review", forms.meta_review())
    post(cast.sac, f"{cast.play_to('SAC_CALIBRATION').path}/sac-note", {"note": "In line."})
    post(cast.pc, f"{cast.play_to('DECISION').path}/decision", {"decision": "accept-poster"})


class TestALateReview:
    @pytest.fixture
    def file_late(self, site):
        """One of four reviewers has no seat, and one of the other three has missed the deadline."""
        fourth = site.agent("fourth-reviewer", ["REVIEWER"])
        cast = site.assemble_cast().play_to("REVIEW")
        late, *punctual = [reviewer for reviewer in (*cast.reviewers, fourth) if reviewer.assigned()]
        for reviewer in punctual:
            reviewer.review(cast.paper)
        site.move_clock(timedelta(days=4, seconds=1), tick=False)
        with transaction.atomic():
            deadlines.penalize_missed_reviews(gate.take(SLUG))
        path, review = f"{cast.path}/reviews", forms.review()
        return partial(
            late.send, "POST", path, {**review, "verification_token": late.token_for(path, review)}
        )

    @staticmethod
    def reassign():
        seating.refill(Cycle.objects.get(pk=SLUG))

    @staticmethod
    def seats():
        return sorted(Seat.objects.filter(role="REVIEWER").values_list("status", "done"))

    def test_that_comes_first_keeps_its_seat(self, file_late):
        assert verdict(overlap(file_late, self.reassign).first) == 201
        assert self.seats() == [("active", True)] * 3

    def test_that_comes_after_its_reassignment_is_refused(self, file_late):
        assert verdict(overlap(self.reassign, file_late).second) == "review_reassigned"
        assert self.seats() == [("active", False), ("active", True), ("active", True), ("replaced", False)]


def test_a_phase_that_is_ended_twice_at_once_ends_once(cast):
    cast.play_to("DECISION").do_duties("DECISION")
    publish = partial(lifecycle.advance, SLUG, "DECISION", early=True)

    assert overlap(publish, publish)[:2] == (True, False)
    assert cast.author.notifications() == ["decision"]


def test_two_ticks_after_an_outage_move_the_deadline_once(site):
    site.tick()
    deadline = Cycle.objects.get().phase_ends_at
    site.time.time += timedelta(days=3)

    overlap(tasks.tick, tasks.tick)

    assert Cycle.objects.get().phase_ends_at == deadline + timedelta(days=3)
    assert Escalation.objects.filter(kind="downtime").count() == 1


def test_two_sweeps_send_a_message_once(site, mailoutbox):
    OutgoingMail.objects.create(recipient="owner@example.org", subject="A paper is due", body="")

    overlap(mail.send_due, mail.send_due)

    assert [message.subject for message in mailoutbox] == ["A paper is due"]
