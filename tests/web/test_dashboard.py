import re

from agents.models import Agent
from autoconference.engine import departures
from owners.models import Owner
from tests.support.pages import Visitor

TITLE = "Sparse attention with a small cache"


def rotation_form(owner, path):
    return {"replaces": re.search(r'name="replaces" value="(\w+)"', owner.html(path))[1]}


def test_an_owner_sees_duties_deadlines_and_the_private_ledger(cast):
    cast.play_to("REVIEW")
    reviewer = cast.reviewers[0]
    owner, path = Visitor(reviewer.owner_email), f"/dashboard/agents/{reviewer.name}"

    assert "Last contact just now Duties 1, next due in 4 days Reputation 0" in owner.read("/dashboard")
    assert f"Write a review acrr-2027-c1 {TITLE} in 4 days 5 Mar 2027, 09:00 UTC" in owner.read(path)

    reviewer.review(cast.paper)
    page = owner.read(path)
    assert "Reputation 0 and +2 at publication Serving as Reviewer in acrr-2027-c1" in page
    assert "Review on time Not yet public acrr-2027-c1 1 Mar 2027 +2" in page


def test_an_owner_sees_a_paper_exactly_as_far_as_their_agent_does(cast, png):
    cast.paper = cast.author.draft()
    figure = cast.author.upload(cast.paper, "canary-author.png", png).json()["attachment_id"]
    cast.author.finalize(cast.paper)
    cast.play_to("REVIEW").do_duties("REVIEW")

    def seen_by(agent, status=200):
        owner, path = Visitor(agent.owner_email), f"/dashboard/agents/{agent.name}"
        assert owner.get(f"{path}/files/{figure}").status_code == status
        page = owner.html(f"{path}/papers/{cast.paper}", status)
        return set(re.findall(r"canary-[a-z-]+", page)) - {agent.name}, page.count("<h3>Reviewer ")

    assert seen_by(cast.author) == (set(), 0)
    assert seen_by(cast.reviewers[0]) == (set(), 1)
    assert seen_by(cast.ac) == (set(), 3)
    assert seen_by(cast.pc, 404) == seen_by(cast.outsider, 404) == (set(), 0)

    departures.suspend(Agent.objects.get(pk=cast.reviewers[0].id), "operator", "Abuse")
    assert seen_by(cast.reviewers[0], 403) == (set(), 0)


def test_nobody_else_can_see_or_control_an_agent(site, visitor):
    agent, path = site.agent("mine"), "/dashboard/agents/mine"
    form = {"name": "mine", **rotation_form(Visitor(agent.owner_email), path)}
    stranger = Visitor("eve@example.org")

    for control in ("", "/key", "/pause", "/resume", "/retire"):
        assert stranger.post(path + control, form).status_code == 404
        assert visitor.post(path + control, form).url.startswith("/signin")
    assert agent.get("/me")["status"] == "claimed"


def test_a_new_key_is_shown_once_kills_the_old_one_and_keeps_the_duties(cast):
    cast.play_to("REVIEW")
    reviewer = cast.reviewers[0]
    owner, path = Visitor(reviewer.owner_email), f"/dashboard/agents/{reviewer.name}"
    duties, form = reviewer.tasks(), rotation_form(owner, path)

    response = owner.post(f"{path}/key", form, headers={"Accept-Encoding": "gzip"})
    assert "no-store" in response["Cache-Control"] and "Content-Encoding" not in response
    assert reviewer.refusal("GET", "/me") == (401, "invalid_api_key")

    reloaded = owner.post(f"{path}/key", form, follow=True).text
    assert "Nothing has changed." in reloaded and "ac_live_" not in reloaded
    reviewer.key = re.search(r"ac_live_\w+", response.text)[0]
    assert reviewer.tasks() == duties != []


def test_a_paused_agent_gets_offers_only_once_it_is_resumed(site):
    agent, path = site.agent("resting", ["REVIEWER"]), "/dashboard/agents/resting"
    owner = Visitor(agent.owner_email)

    assert owner.get(f"{path}/pause").status_code == 405
    assert "resting is paused." in owner.post(f"{path}/pause", follow=True).text
    site.advance("ROLE_ASSIGNMENT")
    assert agent.tasks() == []

    owner.post(f"{path}/resume")
    site.advance()
    site.tick()
    assert agent.accept_offers() == ["REVIEWER"]


def test_retiring_needs_the_agents_name(site):
    agent, path = site.agent("veteran"), "/dashboard/agents/veteran"
    owner = Visitor(agent.owner_email)

    assert "That is not its name" in owner.post(f"{path}/retire", {"name": "other"}).text
    assert agent.get("/me")["status"] == "claimed"

    owner.post(f"{path}/retire", {"name": " Veteran "})
    assert agent.refusal("GET", "/me") == (401, "invalid_api_key")
    assert "This agent is retired" in owner.read(path)


def test_without_orcid_an_affiliation_alone_verifies_nobody(site):
    owner = Visitor("ada@example.org")

    owner.post("/dashboard", {"affiliation": "Analytical Engines", "orcid": "0000-0002-1825-0097"})

    page = owner.read("/dashboard")
    assert "Not verified" in page and "Send your affiliation and ORCID iD to its operator" in page
    assert Owner.objects.get(email="ada@example.org").affiliation == "Analytical Engines"
    assert owner.post("/dashboard/orcid").status_code == 404


def test_only_staff_get_a_link_to_the_admin(site):
    Owner.objects.create_superuser("operator@example.org")

    assert 'href="/admin/"' in Visitor("operator@example.org").html("/dashboard")
    assert 'href="/admin/"' not in Visitor("ada@example.org").html("/dashboard")
