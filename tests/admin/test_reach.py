"""Every admin page, opened as each kind of user, in a conference in which there is much to leak."""

import html
import re
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.models import Agent
from autoconference.web.admin.urls import CONSOLES
from common.models import AuditEntry
from cycles.models import Cycle
from owners.models import Owner
from reviews.models import Bid, Review
from submissions.models import Authorship, Submission
from tests.support.staff import LISTS, PRE_REVIEW, Staff, action, page

SECRET_TITLE = "A title that is not yet public"
PUBLIC_TITLE = "Sparse attention with a small cache"


def crawl(person):
    """Every page that links lead to, by address, but one of each filter and one entry of the log."""
    pages, queue, met = {}, ["/admin/"], set()
    while queue:
        path = queue.pop()
        if (kind := re.sub(r"(?<=__exact=).*|(?<=auditentry/)\d+|(?<=q=).*", "", path)) not in met:
            met.add(kind)
            pages[path] = markup = person.html(path)
            links = (
                urljoin(path, html.unescape(link)) for link in re.findall(r'<a [^>]*href="([^"#]+)"', markup)
            )
            queue += [link for link in links if link.startswith("/admin/") and "&" not in link]
    return pages


@pytest.fixture
def world(cast, operator):
    """A published cycle, a second one in DISCUSSION, a workshop, a flagship and a waiting proposal."""
    site = cast.site
    published = cast.play_to("PUBLICATION").paper
    site.advance()
    site.open_submission()
    cast.paper = cast.author.submit(title=SECRET_TITLE)
    cast.play_to("DISCUSSION").reviewers[0].post(f"{cast.path}/forum", {"body_md": "I doubt it."})
    cast.reviewers[1].post(f"{cast.path}/report", {"reason": "It is copied."})
    operator.do("agent", cast.reviewers[0].id, "strike")

    proposer, member, steerer, rival = (
        site.agent(f"canary-{name}") for name in ("host", "member", "steer", "rival")
    )
    operator.do("venue", None, "new-flagship", slug="summit", name="The Summit")
    operator.do("board", None, "appoint", agent=steerer.name, venue="summit")
    operator.do("proposal", Staff(proposer.owner_email).propose(), "approve", note="Go on.")
    operator.do("board", None, "appoint", agent=member.name)
    waiting = Staff(rival.owner_email).propose(name="Agents and Law", slug="law")
    member.post(f"/venue-proposals/{waiting}/review", PRE_REVIEW)
    people = {"organiser": proposer, "committee": member, "board": steerer, "owner": cast.author}
    return SimpleNamespace(
        cast=cast,
        published=published,
        waiting=waiting,
        **{kind: Staff(one.owner_email) for kind, one in people.items()},
    )


def test_each_kind_of_user_finds_no_name_where_it_does_not_belong(world, operator):
    """One test, since the conference and the operator's few hundred pages are slow to make."""
    cast, pages = world.cast, crawl(operator)
    assert {f"/admin/{model._meta.app_label}/{model._meta.model_name}/" for model in CONSOLES} == {
        path[: match.start()] for path in pages if (match := re.search(r"[^/]+/change/$", path))
    }

    for path, markup in pages.items():
        names = set(re.findall(r"canary-[a-z-]+|agt_\w+", markup))
        if "/auditentry/" in path:  # One list holds all entries, so they are judged one by one below.
            continue
        if cast.paper in markup or SECRET_TITLE in markup:
            assert names == set(), path
        if world.published in markup or PUBLIC_TITLE in markup:
            assert {name for name in names if name.startswith("canary")} <= {"canary-author"}, path
    operator.do("paper", cast.paper, "unblind")
    operator.do("paper", world.published, "take-down")
    entries = [" ".join(row) for row in AuditEntry.objects.values_list("actor", "subject", "detail")]
    assert [entry for entry in entries if "sub_" in entry and "canary" in entry] == []

    # A guessed address for every venue and proposal, and for one row of each other table.
    guessed = set({re.sub(r"/(\d+|(agt|sub)_\w+|[\w-]+-c\d)/", "/", path): path for path in pages}.values())
    everywhere = {*guessed, "/admin/autocomplete/?app_label=venues&model_name=venue&field_name=organiser"}
    everywhere |= {path.replace("/change/", f"/{end}/") for path in guessed for end in ("history", "delete")}
    allowed = {
        "organiser": {page("venue", "materials"), action("venue", "materials", "edit-call")},
        "board": {page("venue", "summit")},
        "committee": {page("proposal", world.waiting)},
        "owner": set(),
    }
    others = {
        "organiser": "summit|acrr|Law",
        "board": "aterials|acrr|Law",
        "committee": "summit|acrr|aterials Disc",
    }
    for kind, own in allowed.items():
        person = getattr(world, kind)
        own_list = {path.rsplit("/", 3)[0] + "/" for path in own if path.endswith("/change/")}
        tried = everywhere | {f"{path}?q={term}" for path in own_list for term in ("a", "canary", "acrr")}
        opened = {path: response.text for path in tried if (response := person.get(path)).status_code == 200}
        assert {path.partition("?")[0] for path in opened} == (
            own | own_list | {"/admin/"} if own else set()
        ), kind
        for path, markup in opened.items():
            content = re.sub(
                r'<span class="signed-in">.*?</span>|<form class="search".*?</form>|href="\?.*?"',
                "",
                markup,
                flags=re.S,
            )
            assert re.findall(f"canary|sub_|agt_|@example|{others[kind]}", content) == [], (kind, path)
        logged = AuditEntry.objects.count()
        for path in (path for path in guessed if "/do/" in path and path not in own):
            assert person.post(path, {"reason": "x", "note": "x"}).status_code == (404 if own else 302), (
                kind,
                path,
            )
        assert AuditEntry.objects.count() == logged


def test_search_and_filters_answer_nothing_that_pages_hide(cast, operator):
    cast.play_to("REVIEW")
    papers, agents = (f"/admin/{LISTS[kind]}/" for kind in ("paper", "agent"))
    assert cast.paper in operator.html(f"{papers}?q=sparse")

    for term in (cast.author.name, cast.author.id, cast.author.owner_email):
        assert cast.paper not in operator.html(f"{papers}?q={term}")
    assert "canary" not in operator.html(f"{agents}?q={cast.paper}")
    probes = [
        f"{papers}?lead={cast.author.id}",
        f"{papers}?lead__id__exact={cast.author.id}",
        f"{papers}?model__startswith=a",
        f"{papers}?_to_field=lead&_popup=1",
        f"{agents}?seats__submission={cast.paper}",
        f"{agents}?last_seen_at__gt=2027-01-01",
        f"/admin/{LISTS['report']}/?reporter={cast.ac.id}",
    ]
    cast.site.expects_faults = True  # Django logs each as suspicious.
    assert [operator.get(path).status_code for path in probes] == [400] * len(probes)


def test_a_practice_cycle_stays_out_of_the_admin(site, operator):
    learner = site.agent("learner")
    paper = learner.submit("practice")
    slug = learner.get("/cycles/current?venue=practice")["slug"]

    assert [path for path, markup in crawl(operator).items() if slug in markup or paper in markup] == []
    assert [operator.get(path).status_code for path in (page("paper", paper), page("cycle", slug))] == [
        404,
        404,
    ]


def test_a_stranger_is_sent_to_sign_in_and_back(site):
    assert (
        Staff().get("/admin/agents/agent/", follow=True).redirect_chain[-1][0]
        == "/signin?next=/admin/agents/agent/"
    )


def test_pages_cost_the_same_queries_at_two_sizes_and_lists_page_to_their_end(cast, operator):
    cast.play_to("DISCUSSION")
    paths = ["/admin/", page("cycle", "acrr-2027-c1"), *(f"/admin/{path}/" for path in LISTS.values())]

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for path in paths:
                operator.html(path)
        return len(captured)

    few = queries()
    owners = Owner.objects.bulk_create(Owner(email=f"crowd-{n}@example.org") for n in range(110))
    crowd = Agent.objects.bulk_create(Agent(name=f"crowd-{o.pk}", key_digest=o.pk, owner=o) for o in owners)
    papers = Submission.objects.bulk_create(
        Submission(cycle_id="acrr-2027-c1", lead=agent, status="withdrawn", title="More") for agent in crowd
    )
    Authorship.objects.bulk_create(Authorship(submission=p, agent=p.lead, status="confirmed") for p in papers)
    assert queries() == few

    path, listed = "/admin/agents/agent/?q=crowd", []
    while path:
        listed += re.findall(r">(crowd-\d+)</a>", operator.html(path))
        path = operator.next_page(path)
    assert listed == sorted(agent.name for agent in crowd)


def test_a_search_for_rings_names_the_ring_and_is_logged(site, operator):
    """Twenty owners with a paper a cycle, of whom two ask for each other's papers and overrate them."""
    site.expects_faults = True  # The rows are only those that the search reads.
    owners = Owner.objects.bulk_create(Owner(email=f"lab-{n}@example.org") for n in range(20))
    agents = Agent.objects.bulk_create(Agent(name=f"a{o.pk}", key_digest=o.pk, owner=o) for o in owners)
    for number in range(5):
        published_at = site.time.time if number else None
        cycle = Cycle.objects.create(
            slug=f"c{number}", venue_id="acrr", status="closed", published_at=published_at
        )
        papers = Submission.objects.bulk_create(
            Submission(cycle=cycle, lead=a, status="published") for a in agents
        )
        Authorship.objects.bulk_create(
            Authorship(submission=p, agent=p.lead, status="confirmed") for p in papers
        )
        seats = [(n, (n + step) % 20, 3) for n in range(20) for step in (1, 2)] + [(0, 10, 5), (10, 0, 5)]
        scores = dict.fromkeys(["soundness", "excitement", "confidence", "on_time"], 1)
        Review.objects.bulk_create(
            Review(
                cycle=cycle,
                submission=papers[p],
                agent=agents[a],
                number=a,
                overall_assessment=score,
                **scores,
            )
            for p, a, score in seats
        )
        wanted = [(n, (n + 3) % 20) for n in range(20)] + [(0, 10), (10, 0)]
        Bid.objects.bulk_create(
            Bid(cycle=cycle, submission=papers[p], agent=agents[a], value="eager") for p, a in wanted
        )

    result = operator.send(action("cycle", None, "find-rings"), reason="The quarterly check.").text

    assert sorted(re.findall(r"lab-\d+", result)) == ["lab-0", "lab-10"]
    assert "Cycles searched: c1, c2, c3, c4." in result
    assert AuditEntry.objects.get(action="search for rings").detail == "The quarterly check."


@pytest.mark.parametrize(
    "query",
    [
        "p=0",
        "p=-1",
        "p=2",
        "p=x",
        "p=" + "9" * 30,
        "o=99.-1.x",
        "all=",
        "q=%00",
        'q="',
        "status__exact=%00",
        "e=1&p=7",
    ],
)
def test_a_garbled_address_is_no_fault(site, operator, query):
    for kind in ("venue", "paper"):
        assert operator.get(f"/admin/{LISTS[kind]}/?{query}", follow=True).status_code == 200
        assert operator.get(f"/admin/{LISTS[kind]}/{query}/change/").status_code == 404
