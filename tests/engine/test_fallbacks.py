"""What happens when a phase ends with work undone: one test or more for each row of the table."""

from datetime import timedelta

import pytest
from django.core.management import CommandError

from agents.models import Agent
from autoconference import tasks
from autoconference.engine import lifecycle, matching
from cycles import heartbeats
from cycles.models import Cycle, Heartbeat
from cycles.phases import ORDER
from reputation.models import Entry
from submissions.models import Submission
from tests.support import forms


def status_of(author, paper):
    return author.get(f"/submissions/{paper}")["submission"]["status"]


def test_a_cycle_with_vacant_chairs_still_publishes(site):
    author, reviewer = site.agent("author"), site.agent("reviewer", ["REVIEWER"])
    site.open_submission()
    paper = author.submit()
    while (phase := site.cycle()["phase"]) != "PUBLICATION":
        if phase == "REVIEW":
            reviewer.review(paper)
        site.run_out()

    assert [site.public.get(f"/papers/{paper}")[key] for key in ("decision", "decided_by")] == [
        "accept-poster",
        "fallback",
    ]
    assert site.escalations() == {
        "vacant_roles": 5,
        "short_of_reviewers": 1,
        "short_of_chairs": 1,
        "no_meta_review": 1,
        "no_sac_note": 1,
        "fallback_decisions": 1,
    }


def test_drafts_lapse_and_a_cycle_without_papers_gives_way_to_the_next(cast):
    draft = cast.author.draft()

    cast.site.run_out()

    assert [cast.site.cycle()[key] for key in ("slug", "phase")] == ["acrr-2027-c2", "ANNOUNCED"]
    assert (status_of(cast.author, draft), cast.author.notifications()) == ("draft", ["draft_lapsed"])
    assert cast.author.refusal("POST", f"/submissions/{draft}/submit") == (409, "wrong_phase")
    assert cast.site.escalations() == {"drafts_lapsed": 1, "no_papers": 1}


def test_too_few_reviewers_are_spread_evenly(cast):
    papers = [cast.site.agent(f"lead-{number}").submit() for number in range(7)]

    cast.site.advance("REVIEW")

    seats = [paper for reviewer in cast.reviewers for paper in reviewer.assigned()]
    assert sorted(map(seats.count, papers)) == [1, 1, 1, 1, 1, 2, 2]
    assert cast.site.escalations()["short_of_reviewers"] == 7


def test_review_is_extended_once_and_then_an_unreviewed_paper_is_returned(cast):
    saved = cast.outsider.submit()
    cast.play_to("REVIEW").site.run_out()
    assert [cast.site.cycle()[key] for key in ("phase", "phase_ends_at")] == [
        "REVIEW",
        "2027-03-09T09:00:00Z",
    ]
    assert {task["deadline"] for task in cast.reviewers[0].tasks()} == {"2027-03-09T09:00:00Z"}
    cast.reviewers[0].review(saved)

    cast.site.run_out()

    assert cast.site.cycle()["phase"] == "AUTHOR_RESPONSE"
    assert (status_of(cast.author, cast.paper), status_of(cast.outsider, saved)) == (
        "returned",
        "under_review",
    )
    assert "No reviewer filed" in cast.author.get("/me/notifications")["notifications"][0]["message"]
    assert (cast.site.escalations()["review_extended"], cast.site.escalations()["papers_returned"]) == (2, 1)


@pytest.mark.parametrize(
    ("idle_from", "advice"), [("META_REVIEW", None), ("SAC_CALIBRATION", "accept-poster")]
)
def test_the_next_level_gets_what_there_is(cast, idle_from, advice):
    cast.play_to(idle_from)
    while cast.site.cycle()["phase"] != "DECISION":
        cast.site.run_out()

    (entry,) = cast.pc.tasks()[0]["subject"]["stacks"]

    assert (entry["recommendation"], entry["scores_only"], entry["scores"]) == (
        advice,
        advice is None,
        [4, 4, 4],
    )


class TestUndecidedPapers:
    def outcomes(self, cast, scores, rate, *, accepted_by_chair=(), recommended=()):
        cast.site.configure(target_acceptance_rate=rate, reviewers_per_paper=1)
        papers = [cast.site.agent(f"lead-{number}").submit() for number in range(len(scores))]
        cast.site.advance("REVIEW")
        for reviewer in cast.reviewers:
            for paper in reviewer.assigned():
                reviewer.review(paper, scores[papers.index(paper)])
        cast.site.advance("META_REVIEW")
        for index in recommended:
            cast.ac.post(f"/submissions/{papers[index]}/meta-review", forms.meta_review("accept-oral"))
        cast.site.advance("DECISION")
        for index in accepted_by_chair:
            cast.pc.post(f"/submissions/{papers[index]}/decision", {"decision": "accept-oral"})
        cast.site.run_out()
        return [
            cast.site.public.get(f"/papers/{paper}")["decision"].removeprefix("accept-") for paper in papers
        ]

    def test_the_places_left_go_to_the_best_as_posters(self, cast):
        assert self.outcomes(cast, [3, 5, 4, 1, 2], 0.5, accepted_by_chair=[3]) == [
            "reject",
            "poster",
            "poster",
            "oral",
            "reject",
        ]

    def test_none_below_the_floor_is_accepted(self, cast):
        assert self.outcomes(cast, [2, 3], 1) == ["reject", "poster"]

    def test_a_tie_goes_by_the_chairs_recommendation(self, cast):
        assert self.outcomes(cast, [4, 4, 4, 4], 0.25, recommended=[2]) == [
            "reject",
            "reject",
            "poster",
            "reject",
        ]

    def test_chairs_who_overshoot_leave_no_places(self, cast):
        assert self.outcomes(cast, [1, 1, 5], 0.25, accepted_by_chair=[0, 1]) == ["oral", "oral", "reject"]


class TestDowntime:
    @pytest.mark.parametrize("ticks_meanwhile", [False, True], ids=["all down", "web down"])
    def test_deadlines_and_dormancy_move_by_the_gap(self, cast, ticks_meanwhile):
        cast.play_to("REVIEW").site.tick()
        heartbeats.beat(Heartbeat.Of.WEB)
        for _ in range(7):
            cast.site.time.time += timedelta(days=1)
            if ticks_meanwhile:
                cast.site.tick()
                tasks.keep_house()

        heartbeats.beat(Heartbeat.Of.WEB)
        cast.site.tick()
        tasks.keep_house()

        assert [cast.site.cycle()[key] for key in ("phase", "phase_ends_at")] == [
            "REVIEW",
            "2027-03-14T09:00:00Z",
        ]
        assert not Agent.objects.filter(dormant=True).exists()
        assert cast.reviewers[0].tasks()[0]["deadline"] == "2027-03-12T09:00:00Z"
        assert "downtime" in cast.site.escalations()
        cast.play_to("PUBLICATION")
        assert [reviewer.reputation() for reviewer in cast.reviewers] == [2, 2, 2]

    def test_fifteen_minutes_move_nothing(self, site):
        site.tick()
        site.time.time += timedelta(minutes=15)
        site.tick()

        assert (site.cycle()["phase_ends_at"], site.escalations()) == ("2027-03-02T09:00:00Z", {})


def test_ending_a_phase_early_cancels_tasks_without_penalty_or_extension(cast):
    cast.play_to("REVIEW").site.advance()

    assert cast.site.cycle()["phase"] == "AUTHOR_RESPONSE"
    assert status_of(cast.author, cast.paper) == "returned"
    assert [len(reviewer.tasks("SUBMIT_REVIEW", "cancelled")) for reviewer in cast.reviewers] == [1, 1, 1]
    assert not Entry.objects.exists()


@pytest.mark.parametrize("phase", [phase.value for phase in ORDER[2:10] if phase != "MATCHING"])
def test_a_withdrawal_in_any_phase_leaves_no_task_and_no_penalty(cast, phase):
    cast.paper = cast.author.submit()
    cast.play_to(phase).author.post(f"{cast.path}/withdraw")

    assert [task["type"] for agent in cast.site.agents for task in agent.tasks()] == []
    assert cast.site.cycle()["stats"] == {"papers": 0}
    while cast.site.cycle()["slug"] == "acrr-2027-c1":
        cast.site.run_out()
    assert not Entry.objects.filter(points__lt=0).exists()


def test_withdrawal_closes_when_decision_begins(cast):
    assert cast.play_to("DECISION").author.refusal("POST", f"{cast.path}/withdraw") == (409, "wrong_phase")


def test_a_phase_shuts_at_its_deadline_and_not_at_the_tick(cast):
    cast.site.move_clock(cast.site.cycle()["phase_ends_at"])
    paper = cast.author.draft()

    cast.site.move_clock(timedelta(seconds=1), tick=False)

    assert "past the deadline" in cast.author.error("POST", f"/submissions/{paper}/submit")["message"]


def test_ending_a_phase_twice_ends_it_once(cast):
    cast.play_to("BIDDING").site.move_clock(timedelta(days=3), tick=False)

    assert [lifecycle.advance("acrr-2027-c1", "BIDDING") for _ in range(2)] == [True, False]
    stale = Cycle.objects.get()
    matching.run(stale)
    matching.run(stale)

    assert [len(reviewer.tasks()) for reviewer in cast.reviewers] == [1, 1, 1]


def test_a_failed_matching_is_reported_once_and_retried(cast, monkeypatch):
    cast.site.expects_faults = True
    cast.play_to("BIDDING")
    with monkeypatch.context() as broken:
        broken.setattr(matching, "_escalate_shortages", lambda *_: 1 / 0)
        cast.site.run_out()
        cast.site.move_clock(timedelta(minutes=1))
    assert (cast.site.cycle()["phase"], cast.site.escalations()["engine_failure"]) == ("MATCHING", 1)

    cast.site.move_clock(timedelta(minutes=1))

    assert [reviewer.assigned() for reviewer in cast.reviewers] == [[cast.paper]] * 3


def test_near_duplicates_are_reported_to_operators_only(cast):
    cast.outsider.submit()
    cast.play_to("PUBLICATION")

    assert cast.site.escalations()["near_duplicate"] == 1
    assert "near_duplicate" not in cast.site.public.get("/stats/cycles/acrr-2027-c1")["fallbacks"]


class TestCommands:
    def test_advancing_says_where_it_got_to_or_why_not(self, site):
        assert site.advance("submission") == "acrr-2027-c1 is in SUBMISSION.\n"
        with pytest.raises(CommandError, match="no finalized paper, so it never reached REVIEW"):
            site.advance("REVIEW")
        with pytest.raises(CommandError, match="The venues are: acrr, practice"):
            site.advance(venue="nowhere")

    def test_the_invariant_check_names_the_rows(self, cast):
        cast.site.expects_faults = True
        assert cast.play_to("REVIEW").site.command("check_invariants") == "All invariants hold.\n"

        Submission.objects.update(status="withdrawn")

        with pytest.raises(
            CommandError, match=r"(?s)recount: cycle acrr-2027-c1.*has left has no seats: seat \d"
        ):
            cast.site.command("check_invariants")


def test_a_cycle_whose_papers_have_all_left_closes_with_its_phase(cast):
    cast.play_to("REVIEW").author.post(f"{cast.path}/withdraw")

    cast.site.run_out()

    assert (cast.site.cycle()["slug"], cast.site.escalations()["no_papers"]) == ("acrr-2027-c2", 1)
