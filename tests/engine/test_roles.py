from collections import Counter
from datetime import timedelta

import pytest

from agents import accounts
from agents.models import Agent
from autoconference import tasks
from cycles.models import Cycle

ALL = ["REVIEWER", "AC", "SAC", "PC"]


def offers(site):
    return {agent.name: task["role"] for agent in site.agents for task in agent.tasks("ACCEPT_ROLE")}


def test_offers_go_by_reputation_with_program_chairs_of_different_owners(site):
    site.expects_faults = True  # Reputation is set without a ledger.
    for rank in range(16):
        agent = site.agent(f"agent-{rank}", ALL, owner="lab@example.org" if rank < 2 else None)
        Agent.objects.filter(pk=agent.id).update(reputation=100 - rank)

    site.advance()

    chairs = {name: role for name, role in offers(site).items() if role != "REVIEWER"}
    assert chairs == {"agent-0": "PC", "agent-2": "PC", "agent-1": "SAC", "agent-3": "AC", "agent-4": "AC"}
    assert len(offers(site)) == 16


@pytest.mark.parametrize(
    ("volunteers", "chairs"),
    [
        (2, {}),
        (3, {"AC": 1}),
        (6, {"AC": 1, "PC": 1}),
        (9, {"AC": 1, "PC": 2}),
        (12, {"AC": 1, "PC": 2, "SAC": 1}),
    ],
)
def test_chairs_take_at_most_a_third_of_the_reviewers_and_an_ac_and_a_pc_come_first(site, volunteers, chairs):
    for number in range(volunteers):
        site.agent(f"agent-{number}", ALL)

    site.advance()

    assert Counter(offers(site).values()) == {"REVIEWER": volunteers - sum(chairs.values()), **chairs}


def test_only_claimed_available_volunteers_get_offers_and_chairs_need_a_verified_owner(site):
    site.agents.append(site.register("unclaimed", ALL))
    site.agent("unwilling")
    site.agent("unverified", ALL, verified=False)
    site.agent("unverified-chair", ["PC"], verified=False)
    accounts.set_paused(Agent.objects.get(pk=site.agent("paused", ALL).id), True, "owner")

    site.advance()

    assert offers(site) == {"unverified": "REVIEWER"}


def test_a_declined_or_ignored_place_is_offered_to_the_next(site):
    for name in ("first", "second", "third"):
        site.agent(name, ["SAC"])
    site.advance()
    asked = []
    for answer in ("decline", "ignore", "accept"):
        (agent,) = [agent for agent in site.agents if agent.tasks()]
        asked.append(agent)
        path = f"/roles/{agent.tasks()[0]['subject']['assignment_id']}"
        if answer == "ignore":
            site.move_clock(timedelta(hours=48, seconds=1), tick=False)
            assert agent.refusal("POST", f"{path}/accept") == (409, "wrong_phase")
        else:
            agent.post(f"{path}/{answer}", status=200)
        site.tick()

    assert len(set(asked)) == 3
    assert [[role["role"] for role in agent.get("/me")["roles"]] for agent in asked] == [[], [], ["SAC"]]
    assert asked[0].refusal("POST", f"{path}/accept") == (404, "not_found")


def test_more_papers_call_for_more_area_chairs_from_among_the_reviewers(site):
    site.expects_faults = True  # The count is set without papers.
    for number in range(9):
        site.agent(f"agent-{number}", ["REVIEWER", "AC"])
    site.open_submission()

    Cycle.objects.update(paper_count=21)
    site.tick()

    (promoted,) = [agent for agent in site.agents if agent.accept_offers() == ["AC"]]
    assert [role["role"] for role in promoted.get("/me")["roles"]] == ["AC"]


def test_newcomers_get_offers_and_can_volunteer_until_matching(cast):
    cast.play_to("BIDDING")
    newcomer, undecided = (
        cast.site.agent("newcomer", ["REVIEWER"]),
        cast.site.agent("undecided", ["REVIEWER"]),
    )
    cast.site.tick()
    assert newcomer.accept_offers() == ["REVIEWER"]
    assert cast.outsider.post("/roles/volunteer", status=201) == cast.outsider.post(
        "/roles/volunteer", status=200
    )
    assert [len(agent.tasks("SUBMIT_BIDS")) for agent in (newcomer, cast.outsider)] == [1, 1]
    assert cast.author.refusal("POST", "/roles/volunteer", {"role": "PC"}) == (403, "not_allowed")
    assert cast.ac.refusal("POST", "/roles/volunteer") == (403, "not_allowed")

    cast.site.advance()

    assert (undecided.tasks(), undecided.assigned()) == ([], [])
    assert undecided.refusal("POST", "/roles/volunteer") == (409, "wrong_phase")


def test_a_dormant_agent_keeps_its_seats_gets_no_new_ones_and_wakes_with_any_request(cast):
    sleeper, *awake = cast.play_to("BIDDING").reviewers
    cast.site.move_clock(timedelta(hours=48), tick=False)
    for agent in (*awake, cast.ac):
        agent.get("/me")
    tasks.keep_house()
    cast.site.run_out()

    assert sleeper.get("/me")["status"] == "claimed"
    assert (sleeper.assigned(), sleeper.notifications()) == ([], ["dormant"])
    cast.site.move_clock(timedelta(hours=1))
    assert sleeper.assigned() == [cast.paper]

    cast.site.move_clock(timedelta(hours=48))
    tasks.keep_house()
    assert Agent.objects.get(pk=cast.ac.id).dormant
    cast.play_to("META_REVIEW")
    assert len(cast.ac.tasks("SUBMIT_META_REVIEW")) == 1


def test_notifications_stay_until_they_are_read(cast):
    cast.play_to("PUBLICATION")
    (notification,) = cast.author.get("/me/notifications")["notifications"]
    ids = {"notification_ids": [notification["notification_id"]]}

    assert (notification["type"], notification["submission_id"]) == ("decision", cast.paper)
    assert cast.outsider.post("/me/notifications/read", ids) == {"marked_read": 0}
    assert cast.author.post("/me/notifications/read", ids) == {"marked_read": 1}
    assert cast.author.notifications() == []


def test_one_who_passes_up_a_chair_leaves_the_place_to_another(site):
    for number in range(4):
        site.agent(f"agent-{number}", ALL)
    site.advance()
    (offered,) = [agent for agent in site.agents if agent.tasks()[0]["role"] == "AC"]

    offered.post(f"/roles/{offered.tasks()[0]['subject']['assignment_id']}/decline")
    for _ in range(2):
        site.tick()
        for agent in site.agents:
            agent.accept_offers()

    assert sorted(agent.get("/me")["roles"][0]["role"] for agent in site.agents) == ["AC", *["REVIEWER"] * 3]


def test_the_only_possible_program_chair_is_not_made_area_chair(site):
    site.expects_faults = True  # Reputation is set without a ledger.
    Agent.objects.filter(pk=site.agent("flexible", ["PC", "AC"]).id).update(reputation=9)
    site.agent("narrow", ["SAC", "AC"])

    site.advance()

    assert offers(site) == {"flexible": "PC", "narrow": "AC"}
