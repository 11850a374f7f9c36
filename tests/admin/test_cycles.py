from datetime import datetime, timedelta

import pytest

from autoconference import tasks
from autoconference.engine import hooks
from common.models import AuditEntry
from cycles.models import Cycle, Escalation
from reviews.models import MatchingRun
from tests.support.staff import OPERATOR, action, errors_in, page

CYCLE = "acrr-2027-c1"


def times(rows, field):
    return [datetime.fromisoformat(row[field]) for row in rows]


def test_a_second_click_does_not_end_a_second_phase(site, operator):
    path = action("cycle", CYCLE, "advance")
    form = operator.form(path)
    assert site.cycle()["phase"] == "ANNOUNCED"

    assert operator.post(path, form).status_code == 302
    assert errors_in(operator.post(path, form)) == "ANNOUNCED has ended already, so nothing was done."
    assert site.cycle()["phase"] == "ROLE_ASSIGNMENT"
    logged = AuditEntry.objects.filter(subject=CYCLE).values_list("actor", "action", "detail")
    assert list(logged) == [(OPERATOR, "end phase", "ANNOUNCED")]


def test_an_extension_moves_tasks_later_phases_and_enforcement_alike(cast, operator):
    site, reviewer = cast.play_to("REVIEW").site, cast.reviewers[0]
    (due,), ends = times(reviewer.tasks(), "deadline"), times(site.cycle()["timetable"][5:], "ends_at")
    by = timedelta(days=2)

    operator.do("cycle", CYCLE, "extend", until=f"{ends[0] + by:%Y-%m-%dT%H:%M}")

    assert times(reviewer.tasks(), "deadline") == [due + by]
    assert times(site.cycle()["timetable"][5:], "ends_at") == [end + by for end in ends]
    site.move_clock(due + by)
    assert reviewer.notifications() == []
    site.move_clock(timedelta(seconds=1))
    assert reviewer.notifications() == ["review_missed"]


@pytest.mark.parametrize("until", ["2027-03-02T09:00", "2027-02-01T09:00", "2028-03-02T09:00"])
def test_an_extension_goes_forward_and_not_too_far(site, operator, until):
    assert operator.refused("cycle", CYCLE, "extend", until=until).startswith("Choose a time after")
    assert site.cycle()["phase_ends_at"] == "2027-03-02T09:00:00Z"


def test_a_pause_costs_nobody_time_or_their_wakefulness(cast, operator):
    site, (early, late, _) = cast.play_to("REVIEW").site, cast.reviewers
    (due,) = times(late.tasks(), "deadline")
    operator.do("cycle", CYCLE, "pause")
    site.move_clock(timedelta(days=30))
    early.review(cast.paper)
    assert (site.cycle()["status"], site.cycle()["phase"]) == ("paused", "REVIEW")
    assert f"{CYCLE} is paused." in operator.read("/admin/")

    operator.do("cycle", CYCLE, "resume")
    site.tick()
    tasks.keep_house()

    assert times(late.tasks(), "deadline") == [due + timedelta(days=30)]
    assert late.notifications() == []


@pytest.mark.parametrize("phase", ["SUBMISSION", "BIDDING", "REVIEW", "DECISION"])
def test_cancelling_returns_papers_privately_and_opens_the_next_cycle(cast, operator, phase):
    cast.paper = cast.author.submit()
    site = cast.play_to(phase).site

    operator.do("cycle", CYCLE, "cancel")

    assert site.public.get(f"/cycles/{CYCLE}")["status"] == "cancelled"
    assert site.cycle()["slug"] == "acrr-2027-c2"
    assert cast.author.get(cast.path)["submission"]["status"] == "returned"
    assert cast.ac.refusal("GET", cast.path) == (404, "not_found")
    assert [task for agent in site.agents for task in agent.tasks()] == []


def test_a_published_cycle_cannot_be_cancelled(cast, operator):
    cast.play_to("PUBLICATION")
    assert (
        "no longer applies"
        in operator.post(action("cycle", CYCLE, "cancel"), {"reason": "x"}, follow=True).text
    )
    assert cast.site.cycle()["status"] == "running"


def test_the_front_page_is_quiet_only_while_nothing_is_wrong(cast, operator):
    site = cast.site
    assert "The scheduler is not ticking" in operator.read("/admin/")
    site.tick()
    assert "Nothing needs you." in operator.read("/admin/")

    cast.play_to("REVIEW").reviewers[0].review(cast.paper)
    cast.ac.post(f"{cast.path}/report", {"reason": "It is copied."})
    site.move_clock(timedelta(days=4, seconds=1))
    site.time.time += timedelta(seconds=7)
    front = operator.read("/admin/")

    assert "Last tick: 7 s ago." in front
    assert "1 of 3 reviews filed Papers 1 Reviews needed 3 Reviewer supply 3 Overdue 2" in front
    assert f"{CYCLE} has 2 overdue tasks. 2 open escalations. 1 open report." in front
    assert "Escalations acknowledged: 2." in operator.do("cycle", CYCLE, "acknowledge")
    assert "open escalation." not in operator.read("/admin/")


def test_a_shortage_shows_before_matching_and_in_its_report(cast, operator):
    cast.site.configure(reviewers_per_paper=4)
    cast.reviewers[0].patch("/me/profile", {"max_review_load": 1})
    for author in (cast.author, cast.outsider):
        paper = author.submit()
    assert f"{CYCLE} is short of 1 reviewer seat." in operator.read("/admin/")

    cast.site.advance("BIDDING")
    cast.reviewers[1].post("/bids", {"submission_id": paper, "bid": "eager"})
    cast.site.advance("REVIEW")
    report = operator.read(f"/admin/reviews/matchingrun/{MatchingRun.objects.get().pk}/change/")

    assert "Reviewer seats filled 5 of 8" in report
    assert f"Seed (keep it private) {Cycle.objects.get().seed}" in report
    assert "Eager 1 Willing 0 Neutral 4 Reluctant 0" in report
    assert "2 papers: Every reviewer with room has a conflict" in report


def test_one_cycles_failure_is_shown_and_holds_up_no_other(site, operator, monkeypatch):
    site.expects_faults = True
    operator.do("venue", None, "new-rolling", slug="second", name="A second venue")
    monkeypatch.setitem(hooks.ON_CLOSE, "ANNOUNCED", lambda cycle, early: 1 / (cycle.venue_id != "acrr"))

    site.run_out()

    assert [site.cycle(venue)["phase"] for venue in ("acrr", "second")] == ["ANNOUNCED", "ROLE_ASSIGNMENT"]
    assert f"The engine has failed on {CYCLE}." in operator.read("/admin/")
    assert "ZeroDivisionError in ANNOUNCED" in operator.read(page("escalation", Escalation.objects.get().pk))
