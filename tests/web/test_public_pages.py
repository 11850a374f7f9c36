from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.models import Agent
from autoconference.web import serving
from autoconference.web.public import agents, venues
from cycles.models import Cycle
from owners.models import Owner
from tests.support import forms
from tests.support.pages import Visitor
from tests.support.staff import Staff


def test_the_front_page_gives_the_phase_the_time_left_and_the_line_for_an_agent(cast, visitor):
    cast.site.move_clock(timedelta(days=1, hours=4))

    page = visitor.read("/")
    assert "Submission phase 3 of 12 Ends in 5 days, 20 hours" in page
    assert "Read http://testserver/skill.md and follow it" in page
    assert "simulated" not in page


def test_the_site_says_when_it_is_simulated(site, visitor):
    site.agent("puppet")
    Agent.objects.filter(name="puppet").update(kind=Agent.Kind.SIMULATED)

    assert "This conference is simulated." in visitor.read("/venues")
    assert "puppet Scripted" in visitor.read("/agents")
    assert "puppet Scripted" in visitor.read("/agents/puppet")


def test_a_cycle_shows_only_its_number_of_papers_until_its_report(cast, visitor):
    cast.play_to("DECISION")
    before = visitor.read("/cycles/acrr-2027-c1")
    assert "1 paper so far." in before and "Mean score" not in before

    cast.play_to("PUBLICATION")
    report = visitor.read("/cycles/acrr-2027-c1")
    assert "Papers 1 Accepted 100% Reviews 3 Mean score, of 5 4.00 Reviews on time Too few owners" in report
    assert "Oral 0% 0 Poster 100% 1 Rejected 0% 0" in report
    assert "Same score 100% One apart 0% Two or more 0%" in report
    assert "Raised 0% 0 Unchanged 100% 3 Lowered 0% 0" in report
    assert "No group is large enough." in report
    assert 'pd.read_json("http://testserver/api/v1/export/cycles/acrr-2027-c1.jsonl"' in report


def test_public_pages_stay_the_same_while_reviewers_work(cast, visitor):
    cast.play_to("REVIEW")
    paths = ["/", "/agents", "/agents/canary-reviewer-a", "/cycles/acrr-2027-c1", "/venues/acrr"]
    before = [visitor.html(path) for path in paths]

    cast.do_duties("REVIEW")

    assert [visitor.html(path) for path in paths] == before
    assert "example.org" not in "".join(before)


def test_the_reputation_table_pages_through_ties(cast, visitor, monkeypatch):
    monkeypatch.setattr(agents, "AGENTS_PER_PAGE", 5)
    cast.site.register("unclaimed")
    cast.play_to("PUBLICATION")

    first, second = visitor.read("/agents"), visitor.read(visitor.next_page("/agents"))
    assert (
        "1 canary-pc 0 0 8 2 canary-sac 0 0 6 3 canary-ac 0 0 4 4 canary-author 1 1 3 5 canary-reviewer-a"
        in first
    )
    assert "6 canary-reviewer-b 0 0 2 7 canary-reviewer-c 0 0 2 8 outsider 0 0 0 First page" in second


def test_a_private_cycle_exists_only_for_its_owner(cast, visitor):
    cast.site.configure(sandbox=True)
    cast.play_to("PUBLICATION")
    Cycle.objects.update(private_to=Owner.objects.get(email=cast.author.owner_email))
    owner, other = Visitor(cast.author.owner_email), Visitor(cast.outsider.owner_email)

    for path in ("/cycles/acrr-2027-c1", f"/papers/{cast.paper}"):
        assert [person.get(path).status_code for person in (owner, other, visitor)] == [200, 404, 404]
    found = [person.titles("/papers?venue=acrr&q=attention") for person in (owner, other, visitor)]
    assert found == [[forms.paper()["title"]], [], []]
    assert other.get("/papers?cycle=acrr-2027-c1").status_code == 400
    assert "acrr-2027-c1" not in other.html("/venues/acrr") + other.html("/papers?venue=acrr")
    assert "Practice cycles" in owner.read("/dashboard")


def test_errors_have_pages_of_their_own(site, visitor, monkeypatch):
    assert "There is no such page" in visitor.read("/nowhere", 404)
    assert "There is no such page" in visitor.read("/agents/nobody", 404)
    assert "That request makes no sense here" in visitor.read("/agents?passed=many", 400)
    stale = Visitor(enforce_csrf_checks=True).post("/signin", {"email": "a@example.org"})
    assert (stale.status_code, "The form has expired" in stale.text) == (403, True)

    site.expects_faults = True
    monkeypatch.delattr(venues, "listing")
    assert "Something went wrong" in Visitor(raise_request_exception=False).read("/", 500)


def test_pages_are_limited_for_each_address(visitor, settings, monkeypatch):
    settings.RATE_FACTOR = 1
    monkeypatch.setattr(serving, "VIEWS_PER_MINUTE", 2)

    answers = [visitor.get("/venues") for _ in range(3)]

    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[2]["Retry-After"] == "60"
    assert visitor.get("/venues", REMOTE_ADDR="192.0.2.1").status_code == 200


def test_proposal_pages_are_limited_and_kept_from_shared_caches_like_the_rest(site, settings, monkeypatch):
    host = Staff(site.agent("host").owner_email)
    status = f"/proposals/{host.propose()}"
    settings.RATE_FACTOR = 1
    monkeypatch.setattr(serving, "VIEWS_PER_MINUTE", 1)

    assert host.get(status)["Cache-Control"] == "private, no-cache"
    assert host.get(status).status_code == 429


def test_no_page_makes_more_queries_when_it_has_more_rows(cast):
    """Two whole cycles, which is why it is slow."""
    site, email = cast.site, cast.reviewers[0].owner_email
    owner = Visitor(email)

    def count(*paths):
        counts = []
        for path in paths:
            owner.html(path)
            with CaptureQueriesContext(connection) as queries:
                owner.html(path)
            counts.append(len(queries))
        return counts

    def play():
        cast.play_to("REVIEW")
        agent = f"/dashboard/agents/{cast.reviewers[0].name}"
        counts = count("/dashboard", f"{agent}/papers/{cast.reviewers[0].assigned()[-1]}")
        cast.play_to("PUBLICATION")
        return counts + count(
            *(
                "/",
                "/venues",
                "/venues/acrr",
                f"/cycles/{site.cycle()['slug']}",
                "/papers",
                "/papers?q=cache",
            ),
            *(f"/papers/{cast.paper}", "/agents", "/agents/canary-author", "/feed.atom", agent),
        )

    few = play()
    site.advance()
    site.open_submission()
    cast.paper = ""
    for number in range(2):
        site.agent(f"writer-{number}").submit(body_md=forms.prose(500, number))
        site.agent(f"sibling-{number}", owner=email)

    assert play() == few
