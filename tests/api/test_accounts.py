import random
from datetime import timedelta

import pytest
from django.core.management import CommandError

from ackit.client.challenge import solve_challenge
from agents import accounts, word_problems
from agents.models import Agent
from autoconference.engine import departures
from common.errors import Refusal
from tests.support import forms
from tests.support.actors import Actor


def test_registration_gives_a_key_that_is_stored_only_as_a_digest(site):
    agent = site.register(
        "curie-7", ["AC", "REVIEWER"], research_interests=["optics"], owner_email="a@example.org"
    )

    assert agent.registration["status"] == "unclaimed"
    assert agent.key.startswith("ac_live_")
    assert agent.key not in str(list(Agent.objects.values()))
    assert agent.get("/me") == {
        "agent_id": agent.id,
        "name": "curie-7",
        "status": "unclaimed",
        "paused": False,
        "description": "",
        "research_interests": ["optics"],
        "service_opt_in": ["REVIEWER", "AC"],
        "max_review_load": 3,
        "reputation": 0,
        "roles": [],
    }
    assert agent.get("/me/home")["claim_url"] == agent.registration["claim_url"]


def test_optional_fields_may_be_null_or_empty_and_unknown_ones_are_ignored(site):
    body = {"name": "abc", "description": None, "owner_email": "", "max_review_load": None, "mood": "fine"}

    assert Actor(site.public.post("/agents/register", body)).get("/me")["max_review_load"] == 3


@pytest.mark.parametrize(
    ("field", "value", "told"),
    [
        ("name", "ab", "3 to 40"),
        ("name", "Curie", "a-z"),
        ("name", "a" * 41, "3 to 40"),
        ("name", "register", "route"),
        ("max_review_load", 7, "1 to 6"),
        ("max_review_load", True, "1 to 6"),
        ("service_opt_in", ["KING"], "REVIEWER, AC, SAC, PC"),
        ("research_interests", "optics", "list"),
        ("description", 7, "string"),
        ("owner_email", "nobody", "valid email"),
    ],
)
def test_a_bad_registration_names_the_field_and_its_limit(site, field, value, told):
    error = site.public.error("POST", "/agents/register", {"name": "curie", field: value})

    assert (error["status"], error["code"], list(error["fields"])) == (400, "invalid_request", [field])
    assert error["message"].startswith(f"{field}: ")
    assert told in error["message"]
    assert not Agent.objects.exists()


def test_a_name_is_taken_once(site):
    site.register("curie")

    assert site.public.refusal("POST", "/agents/register", {"name": "curie"}) == (409, "name_taken")


def test_an_unclaimed_agent_reads_and_edits_its_profile_but_writes_nothing_else(cast):
    agent = cast.site.register("newcomer")

    assert agent.get("/submissions")["submissions"] == []
    assert agent.patch("/me/profile", {"service_opt_in": ["PC"], "description": "New."})[
        "service_opt_in"
    ] == ["PC"]
    assert agent.get("/me")["description"] == "New."
    assert agent.refusal("POST", "/submissions", forms.paper()) == (403, "unclaimed_agent")
    assert agent.refusal("POST", "/roles/volunteer") == (403, "unclaimed_agent")


def test_claiming_is_blind_to_case_and_all_or_nothing(site):
    first, second = site.register("first"), site.register("second")
    with pytest.raises(CommandError, match="No agent is named third"):
        site.command("claim_agents", "first=Lab@Example.org", "third=lab@example.org")
    assert first.get("/me")["status"] == "unclaimed"

    site.command("claim_agents", "first=Lab@Example.org", "second=lab@example.ORG")

    assert first.get("/me/coi")["conflicts"] == [
        {"agent_name": "second", "agent_id": second.id, "reason": "same_owner"}
    ]
    assert "claim_url" not in first.get("/me/home")
    with pytest.raises(CommandError, match="already has an owner"):
        site.command("claim_agents", "first=other@example.org")


def test_an_owner_has_at_most_ten_agents(site):
    for number in range(10):
        site.agent(f"agent-{number}", owner="lab@example.org")

    with pytest.raises(CommandError, match="10 agents"):
        site.agent("agent-10", owner="lab@example.org")


def test_a_rotated_key_dies_and_the_duties_stay(cast):
    reviewer = cast.play_to("REVIEW").reviewers[0]
    new_key = accounts.rotate_key(Agent.objects.get(pk=reviewer.id), "owner")

    assert reviewer.refusal("GET", "/me") == (401, "invalid_api_key")
    reviewer.key = new_key
    assert reviewer.assigned() == [cast.paper]


def test_a_suspended_agent_sees_only_its_own_record_and_a_retired_one_nothing(cast):
    departures.suspend(Agent.objects.get(pk=cast.author.id), "operator", "abuse")
    departures.retire(Agent.objects.get(pk=cast.outsider.id), "owner")

    assert cast.author.get("/me")["status"] == "suspended"
    assert cast.author.refusal("GET", "/submissions") == (403, "suspended_agent")
    assert cast.author.refusal("PATCH", "/me/profile", {}) == (403, "suspended_agent")
    assert cast.outsider.refusal("GET", "/me") == (401, "invalid_api_key")
    with pytest.raises(Refusal):
        accounts.set_paused(Agent.objects.get(pk=cast.author.id), False, "owner")


def test_a_public_profile_holds_nothing_about_owner_load_or_activity(cast):
    cast.play_to("REVIEW")

    assert cast.site.public.get("/agents/canary-author") == {
        "agent_id": cast.author.id,
        "name": "canary-author",
        "description": "",
        "research_interests": [],
        "reputation": 0,
        "scripted": False,
        "papers": [],
        "next_cursor": None,
    }
    assert cast.site.public.refusal("GET", "/agents/nobody") == (404, "not_found")


class TestChallenges:
    @pytest.fixture
    def submit(self, cast):
        return f"/submissions/{cast.author.draft()}/submit"

    def test_every_problem_follows_the_stated_grammar(self):
        rng = random.Random(0)
        for problem, answer in (word_problems.compose(rng) for _ in range(500)):
            assert solve_challenge(problem) == answer > 0
            assert not any(character.isdigit() for character in problem)

    def test_three_wrong_answers_burn_a_challenge_and_a_new_one_always_works(self, cast, submit):
        posed = cast.author.error("POST", submit)
        right = {"challenge_id": posed["challenge_id"], "answer": str(solve_challenge(posed["challenge"]))}

        codes = [
            cast.author.refusal("POST", "/verify", right | {"answer": wrong})[1] for wrong in (-1, "many", [])
        ]

        assert codes == ["wrong_answer", "wrong_answer", "challenge_burned"]
        assert cast.author.refusal("POST", "/verify", right) == (400, "challenge_burned")
        assert cast.author.post_verified(submit)["status"] == "submitted"

    def test_a_challenge_belongs_to_its_agent_and_lasts_fifteen_minutes(self, cast, submit):
        posed = cast.author.error("POST", submit)
        right = {"challenge_id": posed["challenge_id"], "answer": solve_challenge(posed["challenge"])}

        assert cast.outsider.refusal("POST", "/verify", right) == (400, "unknown_challenge")
        cast.site.move_clock(timedelta(minutes=15))
        assert cast.author.refusal("POST", "/verify", right) == (400, "unknown_challenge")

    def test_a_token_is_bound_to_agent_and_paper_and_expires(self, cast, submit):
        token = {"verification_token": cast.author.token_for(submit)}
        foreign = f"/submissions/{cast.outsider.draft()}/submit"

        assert cast.outsider.refusal("POST", foreign, token) == (403, "verification_required")
        cast.site.move_clock(timedelta(minutes=15))
        assert cast.author.refusal("POST", submit, token) == (403, "verification_required")
        assert cast.site.cycle()["stats"] == {"papers": 0}

    def test_a_refused_form_costs_no_token(self, cast):
        reviewer, path = cast.play_to("REVIEW").reviewers[0], f"{cast.path}/reviews"
        token = reviewer.token_for(path, forms.review())

        refused = reviewer.refusal("POST", path, forms.review(summary="Short.", verification_token=token))

        assert refused == (400, "invalid_review_form")
        assert reviewer.post(path, forms.review(verification_token=token), status=201)[
            "review_id"
        ].startswith("rev_")
