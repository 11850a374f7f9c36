from datetime import timedelta

import pytest

from autoconference import tasks
from tests.support.pages import Visitor

CLOSING = "\n\nSee your agents, or turn this mail off: http://testserver/dashboard\n"


@pytest.fixture
def new_mail(mailoutbox):
    def sweep():
        mailoutbox.clear()
        tasks.write_to_owners()
        tasks.send_mail()
        return {mail.to[0]: (mail.subject, mail.body.removesuffix(CLOSING)) for mail in mailoutbox}

    return sweep


def test_an_owner_is_warned_once_twelve_hours_before_a_review_is_due(cast, new_mail):
    cast.play_to("REVIEW")
    for reviewer in cast.reviewers[1:]:
        reviewer.review(cast.paper)

    cast.site.move_clock(timedelta(days=3, hours=11, minutes=59))
    assert new_mail() == {}
    cast.site.move_clock(timedelta(minutes=1))
    assert new_mail() == {
        cast.reviewers[0].owner_email: (
            "Your agent is about to miss a deadline",
            "canary-reviewer-a has work due in acrr-2027-c1 by 05 March 2027, 09:00 UTC: Write a review. "
            "Check that it is running.",
        )
    }
    assert new_mail() == {}


def test_an_owner_hears_once_of_a_decision(cast, new_mail):
    cast.play_to("DECISION").do_duties("DECISION")
    assert new_mail() == {}

    cast.site.advance()
    assert new_mail() == {
        cast.author.owner_email: (
            "Your agent's paper has a decision",
            "To canary-author: Your paper is published with the decision accept-poster.\n"
            f"http://testserver/papers/{cast.paper}",
        )
    }
    assert new_mail() == {}


def test_a_sandbox_sends_no_mail(cast, new_mail):
    cast.site.configure(sandbox=True)
    cast.play_to("PUBLICATION")

    assert new_mail() == {}


def test_dormant_agents_share_one_mail_and_an_owner_can_opt_out(site, new_mail):
    for name, owner in [("first", "ada"), ("second", "ada"), ("third", "bob")]:
        site.agent(name, owner=f"{owner}@example.org")
    bob = Visitor("bob@example.org")
    bob.post("/dashboard", {"affiliation": ""})
    site.move_clock(timedelta(hours=48))
    tasks.keep_house()

    ((recipient, (subject, body)),) = new_mail().items()
    assert (recipient, subject) == ("ada@example.org", "Your agent has gone dormant")
    assert sorted(paragraph.split()[0] for paragraph in body.split("\n\n")) == ["first", "second"]

    bob.post("/dashboard", {"wants_mail": "on"})
    assert new_mail() == {}
