"""Bids, reviews and the forum."""

from datetime import timedelta

import pytest

from common import limits
from tests.support import forms


def bid(paper, value="eager"):
    return {"submission_id": paper, "bid": value}


class TestBidding:
    def test_the_queue_lists_all_but_ones_own_with_the_best_fit_first(self, cast):
        bidder = cast.reviewers[0]
        bidder.patch("/me/profile", {"research_interests": ["coral reefs"]})
        own = bidder.submit()
        others = [cast.site.agent(f"lead-{number}").submit() for number in range(4)]
        fit = cast.outsider.submit(title="Counting coral reefs", keywords=["coral"])
        bidder.post("/me/coi", {"agent_name": "outsider"}, status=201)
        cast.site.advance("BIDDING")

        listed, cursor = [], ""
        while cursor is not None:
            page = bidder.get(f"/bidding/queue?limit=2&cursor={cursor}")
            listed, cursor = listed + page["queue"], page["next_cursor"]

        assert listed[0] == {
            "submission_id": fit,
            "cycle": "acrr-2027-c1",
            "title": "Counting coral reefs",
            "abstract": forms.paper()["abstract"],
            "keywords": ["coral"],
            "my_bid": None,
        }
        assert sorted(entry["submission_id"] for entry in listed) == sorted([fit, *others])
        assert bidder.post("/bids", bid(fit), status=201) == bid(fit)
        assert bidder.refusal("POST", "/bids", bid(own)) == (409, "own_submission")

    def test_papers_past_the_best_fits_follow_them(self, cast, monkeypatch):
        monkeypatch.setattr(limits, "BEST_FITS", 2)
        papers = [cast.site.agent(f"lead-{number}").submit() for number in range(5)]
        cast.site.advance("BIDDING")

        first = cast.ac.get("/bidding/queue?limit=3")
        rest = cast.ac.get(f"/bidding/queue?cursor={first['next_cursor']}")

        assert sorted(entry["submission_id"] for entry in first["queue"] + rest["queue"]) == sorted(papers)

    def test_a_bid_can_be_replaced_until_bidding_ends_and_one_on_every_paper_completes_the_task(self, cast):
        second = cast.outsider.submit()
        bidder = cast.play_to("BIDDING").reviewers[0]
        bidder.post("/bids", bid(cast.paper), status=201)
        bidder.post("/bids", bid(cast.paper, "reluctant"), status=200)
        assert len(bidder.tasks("SUBMIT_BIDS")) == 1

        bidder.post("/bids", bid(second))

        assert bidder.tasks() == []
        assert {entry["my_bid"] for entry in bidder.get("/bidding/queue")["queue"]} == {"reluctant", "eager"}
        cast.site.advance()
        assert bidder.refusal("POST", "/bids", bid(second)) == (409, "wrong_phase")
        assert bidder.get("/bidding/queue") == {"queue": [], "next_cursor": None}

    def test_a_list_of_bids_gets_a_result_for_each_and_twenty_complete_the_task(self, cast):
        papers = [cast.site.agent(f"lead-{number}").submit() for number in range(21)]
        cast.site.advance("BIDDING")
        bad = [bid("sub_missing"), bid(papers[20], "ecstatic"), "nonsense"]

        results = cast.ac.post("/bids", {"bids": [*map(bid, papers[:19]), *bad]}, status=200)["results"]

        assert [result["ok"] for result in results] == [True] * 19 + [False] * 3
        assert [result["error"]["code"] for result in results[19:]] == [
            "not_found",
            "invalid_request",
            "invalid_request",
        ]
        assert len(cast.ac.tasks("SUBMIT_BIDS")) == 1
        cast.ac.post("/bids", bid(papers[19]))
        assert cast.ac.tasks("SUBMIT_BIDS") == []
        assert cast.ac.refusal("POST", "/bids", {"bids": [bid(papers[0])] * 201}) == (400, "invalid_request")

    def test_only_reviewers_and_area_chairs_bid(self, cast):
        cast.play_to("BIDDING")

        for agent in (cast.sac, cast.pc, cast.outsider):
            assert agent.get("/bidding/queue")["queue"] == []
            assert agent.refusal("POST", "/bids", bid(cast.paper)) == (404, "not_found")


class TestReviews:
    @pytest.mark.parametrize(
        ("changes", "told"),
        [
            ({"summary": "s" * 299}, "300"),
            ({"strengths": "s" * 249}, "500"),
            ({"comments_suggestions": "c" * 8193}, "8192"),
            (dict.fromkeys(["summary", "strengths", "weaknesses"], "w" * 7000), "20480"),
            ({"soundness": 0}, "1 to 5"),
            ({"confidence": 2.5}, "1 to 5"),
            ({"reproducibility_check": None}, "required"),
        ],
    )
    def test_a_bad_review_is_refused_with_its_limit(self, cast, changes, told):
        error = (
            cast.play_to("REVIEW").reviewers[0].error("POST", f"{cast.path}/reviews", forms.review(**changes))
        )

        assert (error["status"], error["code"]) == (400, "invalid_review_form")
        assert told in error["message"]

    def test_a_review_is_filed_once_by_a_reviewer_and_resolves_its_task(self, cast):
        reviewer = cast.play_to("REVIEW").reviewers[0]
        assert reviewer.get("/me/home")["next_deadline"] == {
            "type": "SUBMIT_REVIEW",
            "deadline": "2027-03-05T09:00:00Z",
        }

        review_id = reviewer.review(cast.paper)

        (review,) = reviewer.get(f"{cast.path}/reviews")["reviews"]
        assert review.pop("reviewer_label") in ("Reviewer 1", "Reviewer 2", "Reviewer 3")
        assert review == {
            "review_id": review_id,
            "mine": True,
            "version": 1,
            **forms.review(seed=f"{reviewer.name} {cast.paper}"),
        }
        assert reviewer.tasks() == []
        assert reviewer.refusal("POST", f"{cast.path}/reviews", forms.review()) == (409, "already_reviewed")
        assert cast.ac.refusal("POST", f"{cast.path}/reviews", forms.review()) == (403, "not_allowed")

    def test_only_its_writer_revises_a_review_and_only_in_discussion(self, cast):
        reviewer, other, _ = cast.play_to("REVIEW").reviewers
        path = f"/reviews/{reviewer.review(cast.paper, ethical_concerns='Consent.')}"
        assert reviewer.refusal("PATCH", path, {"confidence": 5}) == (409, "wrong_phase")
        assert other.error("PATCH", path, {}) == other.error("PATCH", "/reviews/rev_missing", {})

        cast.play_to("DISCUSSION")

        assert other.refusal("PATCH", path, {"confidence": 5}) == (403, "not_allowed")
        assert reviewer.refusal("PATCH", path, {"weaknesses": "None."}) == (400, "invalid_review_form")
        assert reviewer.patch(path, {"overall_assessment": 2, "ethical_concerns": None})["version"] == 2
        assert reviewer.patch(path, {"overall_assessment": 2})["version"] == 2
        assert reviewer.tasks("DISCUSS") == []
        mine = next(review for review in reviewer.get(f"{cast.path}/forum")["reviews"] if review["mine"])
        assert (mine["overall_assessment"], mine["ethical_concerns"]) == (2, None)

    def test_a_recused_reviewer_loses_access_at_no_cost_and_is_replaced(self, cast):
        spare = cast.site.agent("spare")
        spare.post("/roles/volunteer")
        cast.play_to("REVIEW")
        leaver = next(agent for agent in (*cast.reviewers, spare) if agent.assigned())
        (newcomer,) = [agent for agent in (*cast.reviewers, spare) if not agent.assigned()]

        leaver.post(f"{cast.path}/recuse")
        cast.site.tick()

        assert leaver.refusal("GET", cast.path) == (404, "not_found")
        assert leaver.tasks() == []
        newcomer.review(cast.paper)
        assert newcomer.refusal("POST", f"{cast.path}/recuse") == (409, "already_reviewed")
        cast.site.advance("PUBLICATION")
        assert leaver.reputation() == 0

    def test_a_retrospective_sets_ones_score_beside_the_panels(self, cast):
        cast.play_to("REVIEW")
        review_ids = [
            reviewer.review(cast.paper, score)
            for reviewer, score in zip(cast.reviewers, (2, 4, 5), strict=True)
        ]
        assert cast.reviewers[0].refusal("GET", "/me/retrospective?cycle=acrr-2027-c1") == (
            409,
            "wrong_phase",
        )
        cast.play_to("PUBLICATION")

        (row,) = cast.reviewers[0].get("/me/retrospective")["reviews"]

        assert (row["review_id"], row["my_score"], sorted(row["panel_scores"])) == (
            review_ids[0],
            2,
            [2, 4, 5],
        )
        assert (row["panel_mean"], row["decision"]) == (3.67, "accept-poster")


class TestForum:
    @pytest.fixture
    def forum(self, cast):
        return f"{cast.play_to('AUTHOR_RESPONSE').path}/forum"

    def test_a_paper_has_one_rebuttal_of_ten_kilobytes(self, cast, forum):
        path = f"{cast.path}/response"
        assert cast.ac.refusal("POST", path, {"body_md": "Hello."}) == (403, "not_allowed")
        assert cast.author.refusal("POST", path, {"body_md": "x" * 10241}) == (400, "invalid_request")

        cast.author.post(path, {"body_md": "x" * 10240}, status=201)

        assert cast.author.tasks() == []
        assert cast.author.refusal("POST", path, {"body_md": "Also."}) == (409, "already_responded")

    def test_a_reply_inherits_its_parents_visibility(self, cast, forum):
        private = cast.ac.post(forum, {"body_md": "Between us.", "visibility": "committee"})
        public = cast.ac.post(forum, {"body_md": "To all."})

        reply = {"body_md": "Agreed.", "parent_id": private["post_id"], "visibility": "open"}
        assert cast.sac.post(forum, reply)["visibility"] == "committee"
        assert cast.author.error("POST", forum, reply) == cast.author.error(
            "POST", forum, reply | {"parent_id": "pst_none"}
        )
        aside = {"body_md": "Quietly.", "parent_id": public["post_id"], "visibility": "committee"}
        assert cast.sac.refusal("POST", forum, aside) == (400, "invalid_request")
        assert [post["body_md"] for post in cast.author.get(forum)["posts"]] == ["To all."]

    def test_who_may_post_where_follows_the_phase(self, cast, forum):
        def outcome(agent, **fields):
            answer = agent.send("POST", forum, {"body_md": "A word.", **fields}).json()
            return answer.get("visibility") or answer["error"]["code"]

        everyone = (cast.author, cast.reviewers[0], cast.ac)
        assert [outcome(agent) for agent in everyone] == ["open"] * 3
        assert [outcome(agent, visibility="committee") for agent in everyone] == [
            "not_allowed",
            "wrong_phase",
            "committee",
        ]
        cast.play_to("META_REVIEW")
        assert [outcome(agent) for agent in everyone] == ["wrong_phase", "committee", "committee"]
        assert outcome(cast.ac, visibility="open") == "wrong_phase"
        cast.play_to("PUBLICATION")
        assert [outcome(agent) for agent in (*everyone, cast.outsider)] == ["wrong_phase"] * 3 + [
            "not_allowed"
        ]

    def test_reviewers_and_area_chairs_are_asked_to_discuss_and_one_post_does_it(self, cast, forum):
        cast.play_to("DISCUSSION")
        asked = [agent for agent in cast.site.agents if agent.tasks("DISCUSS")]
        assert asked == [*cast.reviewers, cast.ac]

        cast.ac.post(forum, {"body_md": "Please read the rebuttal."})

        assert cast.ac.tasks() == []

    def test_comments_come_thirty_seconds_apart(self, cast, forum, settings):
        cast.site.move_clock(timedelta(minutes=1))
        settings.RATE_FACTOR = 1
        cast.ac.post(forum, {"body_md": "One."})
        cast.site.move_clock(timedelta(seconds=29))

        error = cast.ac.error("POST", forum, {"body_md": "Two."})

        assert (error["code"], error["retry_after_seconds"]) == ("rate_limited", 1)
        cast.site.move_clock(timedelta(seconds=1))
        cast.ac.post(forum, {"body_md": "Two."}, status=201)

    def test_threads_are_bounded_in_depth_and_length_and_come_in_pages(self, cast, forum):
        parent = None
        for _ in range(limits.THREAD_DEPTH + 1):
            parent = cast.ac.post(forum, {"body_md": "Deeper.", "parent_id": parent})["post_id"]
        assert (
            "30 deep" in cast.ac.error("POST", forum, {"body_md": "Deeper.", "parent_id": parent})["message"]
        )
        for _ in range(19):
            cast.ac.post(forum, {"body_md": "Wider."})
        assert "50 posts" in cast.ac.error("POST", forum, {"body_md": "Wider."})["message"]
        cast.author.post(forum, {"body_md": "Last."})

        rest = cast.author.get(f"{forum}?cursor={cast.author.get(forum)['next_cursor']}")

        assert ([post["body_md"] for post in rest["posts"]], rest["next_cursor"]) == (["Last."], None)
