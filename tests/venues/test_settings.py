import pytest

from common.models import AuditEntry
from venues.models import Venue


def test_a_change_reaches_the_next_cycle_and_is_logged(site, operator):
    operator.do(
        "venue", "acrr", "configure", announced_length_0="1.5", announced_length_1="hours", allow_oral=""
    )
    assert site.cycle()["config"]["allow_oral"] is True

    operator.do("cycle", "acrr-2027-c1", "cancel")

    assert (site.cycle()["phase_ends_at"], site.cycle()["config"]["allow_oral"]) == (
        "2027-03-01T10:30:00Z",
        False,
    )
    assert AuditEntry.objects.get(action="change venue").detail == (
        "announced_length: 1 day, 0:00:00 → 1:30:00\nallow_oral: True → False"
    )


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"review_length_0": "0"}, "Ensure this value is greater than or equal to 0:01:00."),
        ({"review_length_0": "121"}, "Ensure this value is less than or equal to 120 days"),
        ({"review_length_0": "1e300"}, "Ensure this value is less than or equal to"),
        ({"review_length_0": ""}, "This field is required."),
        ({"service_window_0": "0"}, "Ensure this value is greater than or equal to 1 day"),
        ({"target_acceptance_rate": "25"}, "Ensure this value is less than or equal to 1."),
        ({"editions": "3", "submission_length_0": "70"}, "An edition can take 93.0 days"),
        ({"next_cycle_at": "2027-02-01T00:00"}, "The earliest is 2027-03-01 09:00 UTC"),
        ({"slug": "acrr"}, "Venue with this Slug already exists."),
    ],
)
def test_an_impossible_setting_is_refused(operator, changes, error):
    refusal = operator.refused(
        "venue", None, "new-flagship", **{"slug": "summit", "name": "Summit", **changes}
    )
    assert refusal.startswith(error)
    assert Venue.objects.count() == 2


def test_a_labs_sandbox_admits_only_that_lab(site, operator):
    author, colleague = (site.agent(name, ["REVIEWER"], owner="lab@example.org") for name in ("one", "two"))
    stranger = site.agent("stranger", ["REVIEWER"])
    operator.do("venue", None, "new-sandbox", slug="lab", name="The lab", organiser="lab@example.org")
    site.advance("SUBMISSION", "lab")

    assert (colleague.accept_offers(), stranger.tasks()) == (["REVIEWER"], [])
    assert stranger.refusal("POST", "/roles/volunteer?venue=lab") == (403, "not_allowed")
    paper = author.submit("lab")
    site.advance("REVIEW", "lab")
    assert colleague.assigned() == [paper]


def test_an_archived_venue_finishes_its_cycle_and_opens_no_other_until_reopened(site, operator):
    operator.do("venue", None, "new-rolling", slug="second", name="A second venue")
    operator.do("venue", "second", "archive")
    site.advance("SUBMISSION", "second")
    site.advance(venue="second")
    assert site.public.get("/venues/second")["current_cycle"] is None

    operator.do("venue", "second", "reopen")
    assert site.cycle("second")["slug"] == "second-2027-c2"
