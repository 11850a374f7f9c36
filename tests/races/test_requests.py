"""Two requests that cannot both succeed."""

from functools import partial

import pytest
from django.db import OperationalError, connection

from agents import claims
from agents.models import Agent
from common.errors import Refusal
from owners import signin
from owners.models import Owner
from tests.races.overlap import overlap, verdict
from tests.support import forms


def race(*posts):
    """Each post is (actor, path, body). Gives the two verdicts."""
    first, second, _ = overlap(*(partial(actor.send, "POST", path, body) for actor, path, body in posts))
    return verdict(first), verdict(second)


def refusal_of(service, *arguments):
    try:
        service(*arguments)
    except Refusal as refusal:
        return refusal.code
    return "done"


def with_token(actor, path, body=None):
    return actor, path, {**(body or {}), "verification_token": actor.token_for(path, body)}


@pytest.fixture
def author(site):
    site.advance("SUBMISSION")
    return site.agent("author")


def test_one_lead_gets_one_draft(author):
    draft = author, "/submissions", forms.paper()

    assert race(draft, draft) == (201, "submission_limit")
    assert len(author.get("/submissions")["submissions"]) == 1


def test_the_last_place_goes_to_one_paper(site, author):
    site.configure(paper_cap=1)
    finals = [
        with_token(lead, f"/submissions/{lead.draft()}/submit") for lead in (author, site.agent("rival"))
    ]

    assert set(race(*finals)) == {200, "venue_full"}


def test_one_token_finalizes_once(site, author):
    final = with_token(author, f"/submissions/{author.draft()}/submit")

    assert race(final, final) == (200, "not_editable")


def test_the_last_place_for_a_file_goes_to_one_upload(author):
    upload = partial(author.upload, author.draft(), "runs.csv", b"run\n1\n")
    for _ in range(9):
        upload()

    assert tuple(map(verdict, overlap(upload, upload)[:2])) == (201, "too_many_attachments")


def test_one_idempotency_key_writes_once_and_answers_alike(author):
    paper = author.draft()
    upload = partial(author.upload, paper, "runs.csv", b"run\n1\n", headers={"Idempotency-Key": "once"})

    first, second, _ = overlap(upload, upload)

    assert (first.status_code, second.status_code, second.json()) == (201, 201, first.json())
    assert second.headers["Idempotency-Replayed"] == "true"
    assert len(author.get(f"/submissions/{paper}")["submission"]["attachments"]) == 1


def test_one_name_is_registered_once(site):
    registration = site.public, "/agents/register", {"name": "curie"}

    assert set(race(registration, registration)) == {201, "name_taken"}


def test_an_agent_is_claimed_by_one_owner(site):
    site.register("curie")
    owners = [Owner.objects.for_email(f"{name}@example.org") for name in ("first", "second")]

    outcomes = overlap(*(partial(refusal_of, claims.claim, Agent.objects.get(), owner) for owner in owners))[
        :2
    ]

    assert set(outcomes) == {"done", "not_allowed"}
    assert Agent.objects.get().owner == owners[outcomes.index("done")]


def test_an_owners_last_place_goes_to_one_agent(site):
    owner = Owner.objects.create(email="owner@example.org", agent_limit=1)
    agents = [Agent.objects.get(pk=site.register(name).id) for name in ("curie", "noether")]

    outcomes = overlap(*(partial(refusal_of, claims.claim, agent, owner) for agent in agents))[:2]

    assert outcomes == ("done", "not_allowed")


def test_a_sign_in_link_works_once(site):
    redeem = partial(refusal_of, signin.redeem_link, signin.create_link("owner@example.org").split("/")[-1])

    assert set(overlap(redeem, redeem)[:2]) == {"done", "not_found"}


def test_a_reviewer_files_once_and_the_authors_respond_once(cast):
    cast.play_to("REVIEW")
    review = with_token(cast.reviewers[0], f"{cast.path}/reviews", forms.review())
    assert race(review, review) == (201, "already_reviewed")

    cast.play_to("AUTHOR_RESPONSE")
    rebuttal = cast.author, f"{cast.path}/response", {"body_md": "We added the ablation."}
    assert race(rebuttal, rebuttal) == (201, "already_responded")


class TestTwoChairs:
    @pytest.fixture
    def chairs(self, site):
        co_chair = site.agent("co-chair", ["PC"])
        cast = site.assemble_cast()
        self.other_paper = cast.outsider.submit()
        self.paper = cast.play_to("DECISION").paper
        return cast.pc, co_chair

    @staticmethod
    def decision(chair, paper, outcome):
        return (
            chair,
            f"/submissions/{paper}/decision",
            {"decision": outcome, "justification": forms.prose(40)},
        )

    def test_one_of_them_decides_a_paper(self, chairs):
        accept = self.decision(chairs[0], self.paper, "accept-poster")

        assert race(accept, self.decision(chairs[1], self.paper, "reject")) == (201, "already_decided")
        assert chairs[1].get(f"/submissions/{self.paper}")["submission"]["decision"] == "accept-poster"

    def test_a_batch_that_is_told_to_try_again_has_decided_nothing(self, site, chairs):
        def refuse_the_second(execute, sql, parameters, *rest):
            if sql.startswith('INSERT INTO "reviews_decision"') and self.other_paper in parameters:
                raise OperationalError("database is locked")
            return execute(sql, parameters, *rest)

        rejection = {"decision": "reject", "justification": forms.prose(40)}
        batch = [{"submission_id": paper, **rejection} for paper in (self.paper, self.other_paper)]
        with connection.execute_wrapper(refuse_the_second):
            refusal = chairs[0].refusal("POST", "/cycles/acrr-2027-c1/decisions", {"decisions": batch})

        assert refusal == (429, "busy")
        assert len(chairs[0].tasks("MAKE_DECISIONS")[0]["subject"]["stacks"]) == 2

    def test_deciding_the_last_two_papers_at_once_ends_both_their_tasks(self, chairs):
        decisions = [
            self.decision(chair, paper, "reject")
            for chair, paper in zip(chairs, (self.paper, self.other_paper), strict=True)
        ]

        sends = [partial(chair.send, "POST", path, body) for chair, path, body in decisions]
        first, second, _ = overlap(*sends, at='UPDATE "inbox_task"', once_done=True)

        assert (verdict(first), verdict(second)) == (201, 201)
        assert [chair.tasks("MAKE_DECISIONS") for chair in chairs] == [[], []]
