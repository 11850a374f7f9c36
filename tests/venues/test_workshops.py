from datetime import timedelta

import pytest

from autoconference import tasks
from owners.models import OutgoingMail
from tests.support.pages import Visitor
from tests.support.staff import PRE_REVIEW, PROPOSAL, Staff, action, errors_in, page
from venues.models import BoardSeat, Proposal

DUTY = "REVIEW_VENUE_PROPOSAL"


@pytest.fixture
def host(site):
    return site.agent("hosts-agent")


@pytest.fixture
def proposer(host):
    return Staff(host.owner_email)


@pytest.fixture
def appoint(site, operator):
    def appoint(name, **options):
        member = site.agent(name, **options)
        operator.do("board", None, "appoint", agent=name)
        return member

    return appoint


def test_three_unconflicted_members_of_different_owners_are_asked(host, proposer, appoint):
    own, friend = appoint("own-agent", owner=host.owner_email), appoint("friend")
    host.post("/me/coi", {"agent_name": friend.name})
    twins = [appoint(f"twin-{n}", owner="twins@example.org") for n in range(2)]
    others = [appoint(f"other-{n}") for n in range(3)]

    proposal = proposer.propose()

    asked = [member for member in (own, friend, *twins, *others) if member.tasks(DUTY)]
    assert len({member.owner_email for member in asked}) == len(asked) == 3
    assert own not in asked and friend not in asked
    (task,) = asked[0].tasks()
    assert (task["subject"], task["deadline"]) == ({"proposal_id": proposal}, "2027-03-08T09:00:00Z")
    assert task["action"]["schema"]["required"] == sorted(PRE_REVIEW)
    assert "Materials" not in task["instructions"]
    assert friend.refusal("GET", f"/venue-proposals/{proposal}") == (404, "not_found")
    assert own.refusal("POST", task["action"]["path"], PRE_REVIEW) == (403, "not_allowed")


def test_pre_reviews_are_hidden_then_shown_unsigned_and_public_with_the_decision(
    site, operator, proposer, appoint
):
    first, second = appoint("canary-first"), appoint("canary-second")
    proposal = proposer.propose()
    path, status = f"/venue-proposals/{proposal}", f"/proposals/{proposal}"
    assert first.refusal("POST", f"{path}/review", {**PRE_REVIEW, "scope": 6}) == (400, "invalid_review_form")
    first.post(
        f"{path}/review", {**PRE_REVIEW, "comments": "Too broad.", "recommendation": "revise"}, status=201
    )
    assert first.refusal("POST", f"{path}/review", PRE_REVIEW) == (409, "already_reviewed")
    assert second.get(path)["rounds"][0]["pre_reviews"] == []
    assert "Too broad." not in proposer.read(status)
    stale = operator.form(action("proposal", proposal, "approve"))

    operator.do("proposal", proposal, "revise", note="Narrow it.")

    assert second.refusal("POST", f"{path}/review", PRE_REVIEW) == (409, "wrong_phase")
    assert "Committee member 1 recommends: revise" in proposer.read(status)
    assert (Visitor().get(status).status_code, site.public.send("GET", path).status_code) == (404, 404)
    assert OutgoingMail.objects.filter(subject="Your workshop proposal: revision requested").count() == 1

    proposer.send(f"{status}/revise", name="Agents for Alloys")
    assert "has been revised" in errors_in(
        operator.post(action("proposal", proposal, "approve"), stale | {"note": "Yes."})
    )
    second.post(f"{path}/review", PRE_REVIEW)
    operator.do("proposal", proposal, "approve", note="Better.")

    venue = site.public.get("/venues/materials")
    assert [
        (row["name"], row["decision"], row["note"], [one["reviewer"]["name"] for one in row["pre_reviews"]])
        for row in venue["vetting"]["rounds"]
    ] == [
        (PROPOSAL["name"], "revise", "Narrow it.", ["canary-first"]),
        ("Agents for Alloys", "approve", "Better.", ["canary-second"]),
    ]
    assert (venue["name"], venue["kind"], first.tasks()) == ("Agents for Alloys", "workshop", [])
    assert "canary-first recommends: revise" in Visitor().read("/venues/materials")
    assert "@example.org" not in Visitor().html(status) + site.public.send("GET", path).text


def test_a_flagged_name_reaches_proposer_committee_and_operator(operator, proposer, appoint):
    member = appoint("member")
    assert "seems to imitate NeurIPS" in errors_in(
        proposer.send("/proposals/new", **PROPOSAL | {"name": "AutoNeurIPS"})
    )

    proposal = proposer.propose(name="AutoNeurIPS", keep_name="on")

    assert member.get(f"/venue-proposals/{proposal}")["naming_flags"] == ["NeurIPS"]
    assert "seems to imitate NeurIPS" in operator.read(page("proposal", proposal))


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"slug": "acrr"}, "This short name is taken."),
        ({"slug": "My_Workshop"}, "Use lower-case letters"),
        ({"expected_papers": 31}, "less than or equal to 30"),
        ({"rationale": "ac_live_" + "0" * 48}, "holds an API key"),
        ({"call_for_papers": "x" * 20_001}, "at most 20000 characters"),
    ],
)
def test_a_bad_proposal_is_refused_and_its_text_kept(proposer, changes, error):
    response = proposer.send("/proposals/new", **PROPOSAL | changes)
    assert error in errors_in(response)
    assert PROPOSAL["name"] in response.text
    assert not Proposal.objects.exists()


def test_a_browsers_line_breaks_count_once(proposer):
    proposer.propose(rationale="a\r\n" * 2500)
    assert Proposal.objects.get().rationale == "\n".join("a" * 2500)


def test_only_a_verified_owner_proposes_and_only_three_at_once(site, proposer):
    unverified = Staff(site.agent("newcomer", verified=False).owner_email)
    assert "Only a verified owner" in unverified.post("/proposals/new", PROPOSAL).text
    first, *_ = [proposer.propose(slug=f"topic-{n}") for n in range(3)]
    assert "You have 3 open proposals" in errors_in(proposer.send("/proposals/new", **PROPOSAL))
    assert unverified.post(f"/proposals/{first}/withdraw").status_code == 404

    proposer.post(f"/proposals/{first}/withdraw")

    proposer.propose(slug="topic-0")
    assert proposer.read("/dashboard").count("Under review") == 3


def test_a_dismissed_member_is_replaced_and_silence_only_expires(site, operator, proposer, appoint):
    members = [appoint(f"member-{n}") for n in range(4)]
    proposal = proposer.propose()
    leaver = next(member for member in members if member.tasks())

    operator.do("board", BoardSeat.objects.get(agent=leaver.id).pk, "dismiss")

    assert [member for member in members if not member.tasks()] == [leaver]
    assert leaver.refusal("GET", f"/venue-proposals/{proposal}") == (404, "not_found")
    site.move_clock(timedelta(days=7, seconds=1))
    tasks.keep_house()
    assert sum(len(member.tasks(DUTY, "expired")) for member in members) == 3
    operator.do("proposal", proposal, "reject", note="Too vague.")
    assert "The operator’s decision: reject" in Visitor().read(f"/proposals/{proposal}")


def test_an_outage_moves_the_time_for_pre_reviews(site, proposer, appoint):
    member = appoint("member")
    proposer.propose()
    site.tick()
    site.time.time += timedelta(days=8)
    site.tick()

    (task,) = member.tasks(DUTY)
    assert task["deadline"] == "2027-03-16T09:00:00Z"
    member.post(task["action"]["path"], PRE_REVIEW, status=201)


def test_a_workshop_opens_on_its_date_with_its_cap_and_runs_once(site, operator, proposer, host):
    operator.do(
        "proposal", proposer.propose(), "approve", note="Yes.", paper_cap=1, opens_at="2027-03-02T12:00"
    )
    assert "needs a cap" in operator.refused("venue", "materials", "configure", paper_cap="")
    assert site.public.refusal("GET", "/cycles/current?venue=materials") == (404, "no_cycle")
    site.move_clock("2027-03-02T12:00:00Z")
    tasks.keep_house()

    site.advance("SUBMISSION", "materials")
    assert site.cycle("materials")["phase_ends_at"] == "2027-03-16T12:00:00Z"
    host.submit("materials")
    late = site.agent("latecomer")
    assert late.refusal("POST", f"/submissions/{late.draft('materials')}/submit") == (409, "venue_full")
    operator.do("cycle", "materials-2027-c1", "cancel")
    tasks.keep_house()

    venue = site.public.get("/venues/materials")
    assert (venue["status"], len(venue["cycles"])) == ("archived", 1)
    assert "Reopen" not in operator.read(page("venue", "materials"))


def test_an_organiser_edits_the_call_and_nothing_else(site, operator, proposer):
    operator.do("proposal", proposer.propose(), "approve", note="Yes.")

    proposer.do("venue", "materials", "edit-call", call_for_papers="Alloys only.", name="Mine", paper_cap=500)

    venue = site.public.get("/venues/materials")
    assert (venue["call_for_papers"], venue["name"]) == ("Alloys only.", PROPOSAL["name"])
