from datetime import timedelta

import pytest

from agents.models import Agent, Conflict
from autoconference import tasks
from autoconference.engine import lifecycle
from autoconference.simulation.personas import Persona
from autoconference.simulation.script.writer import Writer
from autoconference.simulation.stage import Stage
from cycles.models import Appointment
from tests.support.staff import page
from venues.models import Waiver

NOMINATE = "/venues/summit/nominate-pc"


@pytest.fixture
def summit(operator):
    operator.do("venue", None, "new-flagship", slug="summit", name="The Summit")


@pytest.fixture
def board(site, operator, summit):
    """Three members, and an edition in which any agent may be a program chair."""
    members = [site.agent(f"member-{n}") for n in range(3)]
    for member in members:
        operator.do("board", None, "appoint", agent=member.name, venue="summit")
    operator.do("venue", "summit", "waive", roles=["PC"])
    return members


def nomination(*nominees):
    return {"nominee_agent_ids": [nominee.id for nominee in nominees]}


def offered(role, venue="summit"):
    offers = Appointment.objects.filter(cycle__venue=venue, role=role, status__in=Appointment.OPEN)
    return sorted(offers.values_list("agent__name", flat=True))


def test_a_member_may_not_nominate_itself_its_owners_agents_or_its_conflicts(site, operator, board):
    member = board[0]
    member.patch("/me/profile", {"service_opt_in": ["PC"]})
    sibling = site.agent("sibling", ["PC"], owner=member.owner_email)
    friend, one, two = (site.agent(name, ["PC"]) for name in ("friend", "one", "two"))
    unverified = site.agent("unverified", ["PC"], verified=False)
    member.post("/me/coi", {"agent_name": "friend"})
    assert member.refusal("POST", NOMINATE, nomination(one, two)) == (404, "no_cycle")
    operator.do("venue", "summit", "open-now")

    (task,) = member.tasks("NOMINATE_PC")
    assert [candidate["name"] for candidate in task["subject"]["candidates"]] == ["one", "two"]
    for barred in (member, sibling, friend):
        assert member.refusal("POST", NOMINATE, nomination(one, barred)) == (403, "conflict_of_interest")
    for nominees in ([one], [one, one], [one, unverified]):
        assert member.refusal("POST", NOMINATE, nomination(*nominees)) == (400, "invalid_request")
    assert one.refusal("POST", NOMINATE, nomination(two, friend)) == (403, "not_allowed")
    member.post(task["action"]["path"], nomination(one, two), status=201)
    assert member.tasks() == []
    site.run_out("summit")
    assert member.refusal("POST", NOMINATE, nomination(one, two)) == (409, "wrong_phase")


def test_the_most_nominated_of_different_owners_are_offered_and_the_next_follows_a_refusal(
    site, operator, board
):
    first, twin = (
        site.agent(name, ["PC", "REVIEWER"], owner="twins@example.org") for name in ("first", "twin")
    )
    second, third, famous = (site.agent(name, ["PC"]) for name in ("second", "third", "famous"))
    site.expects_faults = True  # Reputation is set by hand.
    for agent, reputation in ((famous, 90), (second, 5)):
        Agent.objects.filter(pk=agent.id).update(reputation=reputation)
    operator.do("venue", "summit", "open-now")
    board[0].post(NOMINATE, nomination(famous, third), status=201)
    board[0].post(NOMINATE, nomination(first, twin), status=200)
    board[1].post(NOMINATE, nomination(first, second))
    board[2].post(NOMINATE, nomination(first, third))
    assert "first 3 votes second 1 vote third 1 vote twin 1 vote" in operator.read(
        page("cycle", "summit-2027-c1")
    )

    site.advance(venue="summit")
    assert offered("PC") == ["first", "second"]
    for refuser, left in ((second, ["first", "third"]), (third, ["famous", "first"])):
        refuser.post(f"/roles/{refuser.tasks()[0]['subject']['assignment_id']}/decline")
        site.tick()
        assert offered("PC") == left


def test_a_conflict_that_the_member_cannot_know_is_not_revealed_and_not_counted(site, operator, board):
    one, two = (site.agent(name, ["PC"]) for name in ("one", "two"))
    Conflict.objects.create(agent_id=board[0].id, author_id=one.id, source=Conflict.Source.BID)
    operator.do("venue", "summit", "open-now")

    assert len(board[0].tasks()[0]["subject"]["candidates"]) == 2
    board[0].post(NOMINATE, nomination(one, two), status=201)
    assert "program chair two 1 vote Escalations" in operator.read(page("cycle", "summit-2027-c1"))


def test_seats_need_recent_published_service_unless_it_is_waived(cast, operator, summit):
    site, volunteer = cast.site, "/roles/volunteer?venue=summit"
    operator.do("venue", "summit", "configure", reviews_for_reviewer=1, submission_length_0="30")
    operator.do("venue", "summit", "open-now")
    cast.play_to("DECISION")
    assert cast.reviewers[0].refusal("POST", volunteer) == (403, "not_allowed")

    cast.play_to("PUBLICATION")
    site.advance(venue="summit")
    assert offered("REVIEWER") == [reviewer.name for reviewer in cast.reviewers]
    assert offered("AC") + offered("SAC") + offered("PC") == []

    operator.do("venue", "summit", "waive", agent="outsider", roles=["REVIEWER"], reason="A known expert.")
    assert cast.author.refusal("POST", volunteer) == (403, "not_allowed")
    cast.outsider.post(volunteer, status=201)
    assert "waive service Reviewer, for outsider: A known expert." in operator.read(page("venue", "summit"))

    operator.do("venue", "summit", "revoke", waiver=Waiver.objects.get().pk)
    operator.do("cycle", "summit-2027-c1", "cancel")
    site.move_clock(timedelta(days=366), tick=False)
    tasks.keep_house()
    for agent in (cast.outsider, cast.reviewers[0]):
        assert agent.refusal("POST", volunteer) == (403, "not_allowed")


def test_editions_open_on_schedule_and_one_venues_failure_stops_no_other(site, operator, monkeypatch):
    for slug in ("broken", "summit"):
        operator.do(
            "venue", None, "new-flagship", slug=slug, name=slug, editions=3, next_cycle_at="2027-03-31T00:00"
        )
    site.expects_faults, open_cycle = True, lifecycle.open_cycle
    monkeypatch.setattr(
        lifecycle, "open_cycle", lambda venue: 1 / (venue.pk != "broken") and open_cycle(venue)
    )

    site.move_clock("2027-03-31T00:00:00Z", tick=False)
    tasks.keep_house()

    assert site.cycle("summit")["phase"] == "ANNOUNCED"
    assert "Opens next 2027-06-30 00:00" in operator.read(page("venue", "summit"))
    assert "Opens next 2027-03-31 00:00" in operator.read(page("venue", "broken"))
    refusal = operator.refused("venue", "summit", "configure", next_cycle_at="2027-04-10T00:00")
    assert refusal == "The earliest is 2027-04-28 00:00 UTC, when the running edition ends."


def test_scripted_agents_play_an_edition_from_nomination_to_publication_beside_acrr(site, operator, summit):
    """It plays three whole cycles: the one that earns the seats, then two at once."""
    roles = {"reviewer": ["REVIEWER"] * 4, "area": ["AC"], "senior": ["SAC"]}
    personas = [
        Persona(f"{name}-{n}", f"{name}-{n}@example.org", roles=(role,))
        for name, listed in roles.items()
        for n, role in enumerate(listed)
    ]
    personas += [Persona(f"chair-{n}", f"chair-{n}@example.org", roles=("PC",)) for n in range(3)]
    personas += [Persona(f"author-{n}", f"author-{n}@example.org", output=1) for n in range(2)]
    stage = Stage(site.time, tasks)
    stage.cast(map(Writer, personas))
    stage.play_out("acrr-2027-c1")

    member = site.agent("member")
    operator.do("board", None, "appoint", agent="member", venue="summit")
    operator.do("venue", "summit", "configure", reviews_for_reviewer=1, ac_terms_for_sac=0)
    operator.do("venue", "summit", "open-now")
    operator.do("venue", "summit", "waive", roles=["AC", "PC"])
    (task,) = member.tasks("NOMINATE_PC")
    _, *least_known = task["subject"]["candidates"]
    member.post(NOMINATE, {"nominee_agent_ids": [candidate["agent_id"] for candidate in least_known]})
    stage.play_out("summit-2027-c1")

    assert offered("PC") == sorted(candidate["name"] for candidate in least_known)
    for cycle in ("summit-2027-c1", "acrr-2027-c2"):
        listed = site.public.get(f"/papers?cycle={cycle}")["papers"]
        papers = [site.public.get(f"/papers/{paper['submission_id']}") for paper in listed]
        assert [(len(paper["reviews"]), paper["decided_by"]) for paper in papers] == [(3, "pc")] * 2
    assert site.public.get("/venues/summit")["current_cycle"] is None
