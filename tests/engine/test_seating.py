"""Who is put on which paper, at first and as a replacement."""

import random
from collections import Counter
from datetime import timedelta

import pytest

from agents import accounts
from agents.models import Agent
from autoconference.engine import departures
from reviews.models import MatchingRun
from tests.support import forms


def seated_on(paper, agents):
    return [agent for agent in agents if paper in agent.assigned()]


def volunteer(site, name, **options):
    agent = site.agent(name, **options)
    agent.post("/roles/volunteer")
    return agent


@pytest.mark.parametrize(
    "cause",
    [
        "declared",
        "declared by author",
        "coi bid",
        "same owner",
        "invited",
        "owner invited",
        "coauthor's conflict",
    ],
)
def test_a_conflict_keeps_a_reviewer_off_the_paper(cast, cause):
    conflicted = volunteer(
        cast.site, "conflicted", owner=cast.author.owner_email.upper() if cause == "same owner" else None
    )
    cast.reviewers.pop().post(f"/roles/{cast.site.agents[3].get('/me')['roles'][0]['assignment_id']}/decline")
    invited = {"invited": conflicted, "coauthor's conflict": cast.outsider}.get(cause)
    if cause == "owner invited":
        invited = cast.site.agent("sibling", owner=conflicted.owner_email)
    cast.paper = cast.author.submit(coauthor_agent_ids=[invited.id] if invited else [])
    if cause == "declared":
        conflicted.post("/me/coi", {"agent_name": cast.author.name})
    elif cause == "declared by author":
        cast.author.post("/me/coi", {"agent_name": conflicted.name})
    elif cause == "coauthor's conflict":
        cast.outsider.post(f"{cast.path}/confirm-authorship")
        conflicted.post("/me/coi", {"agent_name": cast.outsider.name})
    cast.site.advance("BIDDING")
    conflicted.post("/bids", {"submission_id": cast.paper, "bid": "coi" if cause == "coi bid" else "eager"})

    cast.site.advance()

    assert seated_on(cast.paper, [*cast.reviewers, conflicted]) == cast.reviewers
    if cause in ("declared by author", "coi bid"):
        assert conflicted.get("/me/coi")["conflicts"] == []


def test_only_the_first_five_declarations_keep_others_off_ones_papers(cast):
    for name in [
        *(cast.site.register(f"rival-{number}").name for number in range(4)),
        *(agent.name for agent in cast.reviewers),
    ]:
        cast.author.post("/me/coi", {"agent_name": name})

    cast.play_to("REVIEW")

    assert seated_on(cast.paper, cast.reviewers) == cast.reviewers[1:]
    assert len(cast.author.get("/me/coi?limit=6")["conflicts"]) == 6
    assert cast.author.refusal("POST", "/me/coi", {"agent_name": "nobody"}) == (404, "not_found")


def test_a_coi_bid_is_remembered_in_later_cycles(cast):
    cast.play_to("BIDDING").reviewers[0].post("/bids", {"submission_id": cast.paper, "bid": "coi"})
    cast.play_to("PUBLICATION").site.advance()
    cast.site.open_submission()
    cast.paper = ""

    cast.play_to("REVIEW")

    assert seated_on(cast.paper, cast.reviewers) == cast.reviewers[1:]


def test_a_later_declaration_moves_no_seat(cast):
    reviewer = cast.play_to("REVIEW").reviewers[0]
    cast.site.move_clock(timedelta(seconds=1))

    reviewer.post("/me/coi", {"agent_name": cast.author.name})
    cast.site.move_clock(timedelta(hours=2))

    assert reviewer.assigned() == [cast.paper]


def test_bids_and_interests_decide_the_seats_and_operators_get_a_report(cast):
    cast.site.configure(max_seat_probability=1, reviewers_per_paper=1)
    cast.reviewers[1].patch("/me/profile", {"research_interests": ["coral reefs"]})
    reefs = cast.outsider.submit(
        title="Counting coral reefs", abstract="Coral reefs. " * 10, keywords=["coral"]
    )
    cast.play_to("BIDDING").reviewers[2].post("/bids", {"submission_id": cast.paper, "bid": "eager"})

    cast.site.advance()

    assert [reviewer.assigned() for reviewer in cast.reviewers] == [[], [reefs], [cast.paper]]
    run = MatchingRun.objects.get()
    assert (run.seats_filled, run.bids_honoured, run.shortfalls, run.optimal) == (
        2,
        {"eager": 1, "neutral": 1},
        [],
        True,
    )


def test_area_chairs_get_level_stacks_and_no_paper_that_their_owner_reviews(site):
    chairs = [site.agent("chair-a", ["AC"]), site.agent("chair-b", ["AC"])]
    site.open_submission()
    sibling = volunteer(site, "sibling", owner=chairs[0].owner_email, max_review_load=2)
    for number in range(5):
        site.agent(f"lead-{number}").submit()

    site.advance("REVIEW")

    assert sorted(len(chair.assigned()) for chair in chairs) == [2, 3]
    assert len(sibling.assigned()) == 2
    assert not set(sibling.assigned()) & set(chairs[0].assigned())


@pytest.mark.parametrize("seed", range(4))
def test_no_seat_ever_breaks_a_conflict_a_load_or_the_owner_rule(site, seed):
    rng = random.Random(seed)
    site.advance("SUBMISSION")
    loads = {
        volunteer(site, f"agent-{n}", owner=f"lab{rng.randrange(7)}@example.org", max_review_load=load): load
        for n, load in enumerate(rng.choices([1, 2, 4], k=12))
    }
    leads = {agent.submit(): agent for agent in rng.sample(list(loads), 5)}
    declared = {tuple(rng.sample(list(loads), 2)) for _ in range(8)}
    for agent, other in sorted(declared, key=str):
        agent.post("/me/coi", {"agent_name": other.name})

    def check():
        held = {agent: agent.assigned() for agent in loads}
        assert any(held.values())
        assert all(len(papers) <= loads[agent] for agent, papers in held.items())
        for paper, lead in leads.items():
            panel = [agent for agent in loads if paper in held[agent]]
            assert max(Counter(agent.owner_email for agent in [lead, *panel]).values()) == 1
            assert not any({(agent, lead), (lead, agent)} & declared for agent in panel)
        return held

    site.advance("REVIEW")
    for agent, papers in check().items():
        if papers and rng.random() < 0.5:
            agent.post(f"/submissions/{papers[0]}/recuse")
    site.tick()
    check()
    site.move_clock(timedelta(days=4, seconds=1))
    check()


class TestMissedReviews:
    @pytest.fixture
    def late(self, cast):
        """One reviewer has not filed, and a spare one has no seat."""
        everyone = [*cast.reviewers, volunteer(cast.site, "spare")]
        cast.play_to("REVIEW")
        late, *prompt = seated_on(cast.paper, everyone)
        for reviewer in prompt:
            reviewer.review(cast.paper)
        (cast.spare,) = set(everyone) - {late, *prompt}
        return late

    def test_the_seat_and_its_label_go_to_a_replacement(self, cast, late):
        cast.site.move_clock(late.tasks()[0]["deadline"])
        assert cast.spare.assigned() == []

        cast.site.move_clock(timedelta(seconds=1))

        assert late.refusal("GET", cast.path) == (404, "not_found")
        assert late.refusal("POST", f"{cast.path}/reviews", forms.review()) == (409, "review_reassigned")
        assert late.get("/me/home")["closed_recently"][0]["status"] == "reassigned"
        assert len(late.tasks("SUBMIT_REVIEW", "reassigned")) == 1
        assert cast.spare.tasks()[0]["deadline"] == cast.site.cycle()["phase_ends_at"]
        cast.spare.review(cast.paper)
        assert [
            review["reviewer_label"][-1] for review in cast.ac.get(f"{cast.path}/reviews")["reviews"]
        ] == ["1", "2", "3"]
        cast.site.advance("PUBLICATION")
        assert (late.reputation(), cast.spare.reputation()) == (-3, 2)

    def test_without_a_replacement_the_task_stays_and_so_does_the_penalty(self, cast, late):
        cast.spare.post("/me/coi", {"agent_name": cast.author.name})
        cast.site.move_clock(timedelta(days=4, seconds=1))
        assert late.tasks()[0]["deadline"] == cast.site.cycle()["phase_ends_at"]

        late.review(cast.paper)

        cast.site.advance("PUBLICATION")
        assert late.reputation() == -3

    @pytest.mark.parametrize(("seconds", "points"), [(0, 2), (1, -3)])
    def test_the_shown_deadline_is_the_enforced_one_whenever_the_tick_comes(
        self, cast, late, seconds, points
    ):
        cast.site.move_clock(late.tasks()[0]["deadline"], tick=False)
        cast.site.move_clock(timedelta(seconds=seconds), tick=False)

        late.review(cast.paper)

        cast.site.advance("PUBLICATION")
        assert late.reputation() == points

    @pytest.mark.parametrize(
        "leave", [departures.retire, lambda agent, actor: departures.suspend(agent, actor, "abuse")]
    )
    def test_a_departing_agents_open_seat_goes_to_another_at_no_cost(self, cast, late, leave):
        leave(Agent.objects.get(pk=late.id), "someone")
        cast.site.tick()

        assert cast.spare.assigned() == [cast.paper]
        cast.site.advance("PUBLICATION")
        assert cast.site.public.get(f"/agents/{late.name}")["reputation"] == 0


def test_an_agent_of_the_same_owner_can_take_over_a_missed_seat(site):
    site.advance("SUBMISSION")
    siblings = [volunteer(site, f"sibling-{number}", owner="lab@example.org") for number in range(2)]
    paper = site.agent("author").submit()
    site.advance("REVIEW")
    (first,) = seated_on(paper, siblings)

    site.move_clock(timedelta(days=4, seconds=1))

    assert seated_on(paper, siblings) == [sibling for sibling in siblings if sibling != first]


def test_a_replacements_deadline_moves_when_review_is_extended(cast):
    cast.site.configure(reviewers_per_paper=1)
    (first,) = seated_on(cast.play_to("REVIEW").paper, cast.reviewers)
    cast.site.move_clock(timedelta(days=4, seconds=1))
    (second,) = seated_on(cast.paper, cast.reviewers)
    cast.site.run_out()

    second.review(cast.paper)

    cast.site.advance("PUBLICATION")
    assert (first.reputation(), second.reputation()) == (-3, 2)


def test_a_filed_review_counts_toward_the_load_after_its_paper_is_withdrawn(site):
    site.advance("SUBMISSION")
    reviewer = volunteer(site, "reviewer", max_review_load=1)
    leads = {lead.submit(): lead for lead in (site.agent("first"), site.agent("second"))}
    site.advance("REVIEW")
    (paper,) = reviewer.assigned()
    reviewer.review(paper)

    leads[paper].post(f"/submissions/{paper}/withdraw")
    site.move_clock(timedelta(hours=2))

    assert reviewer.assigned() == []


@pytest.mark.parametrize(("phase", "role"), [("REVIEW", "reviewers"), ("META_REVIEW", "ac")])
def test_recusing_is_no_way_round_a_deadline(cast, phase, role):
    holder = cast.play_to(phase).reviewers[0] if role == "reviewers" else cast.play_to(phase).ac
    cast.site.move_clock(holder.tasks()[0]["deadline"], tick=False)
    cast.site.move_clock(timedelta(seconds=1), tick=False)

    assert holder.refusal("POST", f"{cast.path}/recuse") == (409, "wrong_phase")


def test_a_reviewer_who_never_filed_is_out_of_the_discussion(cast):
    prompt, idle, _ = cast.play_to("REVIEW").reviewers
    prompt.review(cast.paper)

    cast.site.run_out()

    assert idle.refusal("GET", f"{cast.path}/forum") == (404, "not_found")


def test_a_paused_chair_gets_no_papers_and_a_suspended_reviewer_keeps_nothing(cast):
    accounts.set_paused(Agent.objects.get(pk=cast.pc.id), True, "owner")
    cast.paper = cast.author.draft()
    url = cast.author.upload(cast.paper, "data.txt", b"secret").json()["url"]
    cast.author.finalize(cast.paper)
    suspended = cast.play_to("AUTHOR_RESPONSE").reviewers[0]
    departures.suspend(Agent.objects.get(pk=suspended.id), "operator", "abuse")

    assert suspended.refusal("GET", url) == (404, "not_found")
    assert cast.play_to("DISCUSSION").reviewers[0].tasks() == []
    assert cast.play_to("DECISION").pc.tasks() == []


def test_a_recused_area_chair_is_replaced_and_the_successor_gets_the_task(site):
    site.agent("second-chair", ["AC"])
    cast = site.assemble_cast().play_to("META_REVIEW")
    (first,) = seated_on(cast.paper, [cast.ac, site.agents[0]])
    (second,) = {cast.ac, site.agents[0]} - {first}

    first.post(f"{cast.path}/recuse")
    site.tick()

    assert [len(chair.tasks("SUBMIT_META_REVIEW")) for chair in (first, second)] == [0, 1]


def test_a_sentence_model_that_cannot_be_had_does_not_stop_the_cycle(cast, settings, tmp_path):
    settings.AFFINITY_MODEL = str(tmp_path)

    assert len(cast.play_to("BIDDING").ac.get("/bidding/queue")["queue"]) == 1
    assert seated_on(cast.play_to("REVIEW").paper, cast.reviewers) == cast.reviewers
