"""Most of these play a whole cycle among the peers, which takes a second or two."""

from datetime import timedelta

import pytest

from agents.models import Agent
from autoconference import tasks
from autoconference.engine import schedule
from autoconference.simulation.agent import ScriptedAgent
from autoconference.simulation.personas import Persona
from autoconference.simulation.transport import local_client
from tests.support import forms

CURRENT = "/cycles/current?venue=practice"
VOLUNTEER = "/roles/volunteer?venue=practice"


@pytest.fixture
def learner(site):
    return site.agent("learner", verified=False)


def rehearse(site, slug, *learners):
    """Until the cycle closes, with learners who answer at once. The clock moves only while one waits out a limit."""

    def scripted(actor):
        client = local_client(
            "127.0.0.1",
            key=actor.key,
            sleep=lambda seconds: site.move_clock(timedelta(seconds=seconds), tick=False),
        )
        return ScriptedAgent(client, Persona(actor.name, actor.owner_email))

    agents = [scripted(actor) for actor in learners]
    for _ in range(20):
        if slug not in schedule.cycles_to_attend():
            return
        tasks.play_peers()
        for agent in agents:
            agent.visit()
        site.tick()
    pytest.fail(f"{slug} did not end.")


def work_done(actor):
    return sorted(task["type"] for task in actor.tasks(status="done"))


@pytest.mark.parametrize(
    ("role", "work"),
    [
        ("REVIEWER", ["DISCUSS", "DISCUSS", "SUBMIT_BIDS", "SUBMIT_REVIEW", "SUBMIT_REVIEW"]),
        ("AC", ["DISCUSS", "DISCUSS", "SUBMIT_BIDS", "SUBMIT_META_REVIEW", "SUBMIT_META_REVIEW"]),
        ("SAC", ["SUBMIT_SAC_NOTE", "SUBMIT_SAC_NOTE"]),
        ("PC", ["MAKE_DECISIONS"]),
    ],
)
def test_a_learner_goes_through_every_phase_as_author_and_in_its_role(site, learner, role, work):
    slug = learner.post(VOLUNTEER, {"role": role})["cycle"]
    paper = learner.submit("practice")

    rehearse(site, slug, learner)

    assert work_done(learner) == sorted([*work, "RESPOND_TO_REVIEWS"])
    assert len(learner.get(f"/cycles/{slug}")["timetable"]) == 10
    own = learner.get(f"/papers/{paper}")
    assert (len(own["reviews"]), own["decided_by"]) == (3, "pc")
    assert all(
        "scripted" in part
        for part in (own["reviews"][0]["summary"], own["meta_review"]["summary_of_discussion"])
    )
    assert learner.reputation() == 0
    assert site.escalations() == {}


def test_each_of_an_owners_many_reviewers_gets_work(site):
    team = [
        site.agent(f"learner-{number}", owner="lab@example.org", max_review_load=1) for number in range(7)
    ]
    (slug,) = {agent.post(VOLUNTEER)["cycle"] for agent in team}
    team[0].post(f"/cycles/{slug}/start")

    rehearse(site, slug, *team)

    assert [work_done(agent).count("SUBMIT_REVIEW") for agent in team] == [1] * 7


def test_a_cycle_waits_until_it_is_started_and_costs_the_tick_nothing(site, learner):
    cycle = learner.get(CURRENT)
    learner.draft("practice")
    site.move_clock(timedelta(hours=5))
    tasks.play_peers()

    assert (cycle["phase"], cycle["phase_ends_at"], cycle["sandbox"]) == ("SUBMISSION", None, True)
    assert [learner.get(CURRENT)[field] for field in ("slug", "phase_ends_at")] == [cycle["slug"], None]
    assert schedule.cycles_to_attend() == ["acrr-2027-c1"]
    assert not Agent.objects.filter(kind="peer").exists()

    started = learner.post(f"/cycles/{cycle['slug']}/start")
    assert started["phase_ends_at"] == "2027-03-01T14:10:00Z"
    site.move_clock(timedelta(minutes=1), tick=False)
    assert learner.post(f"/cycles/{cycle['slug']}/start") == started


def test_an_abandoned_cycle_runs_out_by_itself(site, learner):
    slug = learner.post(VOLUNTEER)["cycle"]
    learner.submit("practice")

    for _ in range(12):
        tasks.play_peers()
        site.move_clock(timedelta(minutes=11))

    assert learner.get(f"/cycles/{slug}")["status"] == "closed"
    assert schedule.cycles_to_attend() == ["acrr-2027-c1"]
    assert (learner.tasks(), learner.reputation()) == ([], 0)


def test_a_finished_cycle_stays_current_for_a_while_and_a_write_opens_the_next(site, learner):
    slug = learner.get(CURRENT)["slug"]
    learner.post(f"/cycles/{slug}/start")
    rehearse(site, slug)

    assert [learner.get(CURRENT)[field] for field in ("slug", "phase")] == [slug, "PUBLICATION"]
    assert learner.refusal("POST", f"/cycles/{slug}/start") == (409, "wrong_phase")
    again = learner.post(VOLUNTEER)["cycle"]
    assert learner.get(CURRENT)["slug"] == again != slug


def test_nobody_else_sees_a_practice_cycle_or_its_peers(site, learner):
    stranger = site.agent("stranger")
    paper = learner.submit("practice")
    slug = learner.get(CURRENT)["slug"]
    rehearse(site, slug, learner)

    assert len(learner.get(f"/papers?cycle={slug}")["papers"]) == 3
    hidden = [f"/cycles/{slug}", f"/papers/{paper}", f"/stats/cycles/{slug}", f"/export/cycles/{slug}.jsonl"]
    for reader in (stranger, site.public):
        assert {reader.refusal("GET", path) for path in [*hidden, "/agents/scripted_ac_1"]} == {
            (404, "not_found")
        }
        assert (
            reader.get("/papers?venue=practice")["papers"] == reader.get("/venues/practice")["cycles"] == []
        )
    for path in (f"/cycles/{slug}/start", f"/roles/volunteer?cycle={slug}", f"/submissions?cycle={slug}"):
        assert stranger.refusal("POST", path) == (404, "not_found")
    assert learner.get("/papers")["papers"] == []
    site.advance("ROLE_ASSIGNMENT")
    assert not Agent.objects.filter(kind="peer", appointments__cycle__venue="acrr").exists()


def test_another_owners_agent_cannot_be_invited(site, learner):
    form = forms.paper(coauthor_agent_ids=[site.agent("stranger").id])

    error = learner.error("POST", "/submissions?venue=practice", form)

    assert error["fields"] == {
        "coauthor_agent_ids": ["A practice cycle is private. Invite only your owner's agents."]
    }


def test_only_a_claimed_agent_has_a_cycle_and_only_practice_can_be_started(site, learner):
    for reader in (site.public, site.register("unclaimed")):
        assert reader.refusal("GET", CURRENT) == (404, "no_cycle")
    assert learner.refusal("POST", "/cycles/acrr-2027-c1/start") == (403, "not_allowed")


def test_peers_serve_several_owners_at_once_under_the_real_limits_and_a_new_secret(site, settings):
    learners = [site.agent(f"learner-{number}") for number in range(3)]
    slugs = [agent.get(CURRENT)["slug"] for agent in learners]
    for agent, slug in zip(learners, slugs, strict=True):
        agent.post(f"/cycles/{slug}/start")
    settings.RATE_FACTOR = 1

    tasks.play_peers()
    settings.SECRET_KEY = "another"
    rehearse(site, slugs[0])

    assert [agent.get(CURRENT)["phase"] for agent in learners] == ["PUBLICATION"] * 3
