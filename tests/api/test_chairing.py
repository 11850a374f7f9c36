from tests.support import forms

STACKS = "/cycles/acrr-2027-c1/stacks"


def test_a_meta_review_can_be_replaced_within_its_phase(cast):
    path = f"{cast.play_to('META_REVIEW').path}/meta-review"
    assert cast.ac.get(cast.path)["submission"]["scorecard"] == {
        "scores": [4, 4, 4],
        "mean_score": 4,
        "calibrated_score": 4,
        "spread": 0,
    }
    assert cast.ac.refusal("POST", path, forms.meta_review(summary_of_discussion="Brief.")) == (
        400,
        "invalid_review_form",
    )

    cast.ac.post(path, forms.meta_review("reject"), status=201)
    cast.ac.post(path, forms.meta_review("accept-oral"), status=200)

    assert cast.ac.get(f"{cast.path}/forum")["meta_review"]["recommendation"] == "accept-oral"
    cast.site.advance()
    assert cast.ac.refusal("POST", path, forms.meta_review()) == (409, "wrong_phase")


def test_a_venue_without_orals_refuses_them(cast):
    cast.site.configure(allow_oral=False)
    cast.play_to("META_REVIEW")
    assert (
        "no orals"
        in cast.ac.error("POST", f"{cast.path}/meta-review", forms.meta_review("accept-oral"))["message"]
    )
    cast.play_to("DECISION")
    assert (
        "no orals" in cast.pc.error("POST", f"{cast.path}/decision", {"decision": "accept-oral"})["message"]
    )


def test_each_departure_from_the_level_below_needs_twenty_characters(cast):
    cast.play_to("SAC_CALIBRATION")
    override = {"note": "Too kind.", "recommendation_override": "reject", "justification": "j" * 19}
    assert cast.sac.refusal("POST", f"{cast.path}/sac-note", override) == (400, "justification_required")
    cast.sac.post(f"{cast.path}/sac-note", override | {"justification": "j" * 20}, status=201)
    cast.site.advance()

    assert cast.pc.refusal("POST", f"{cast.path}/decision", {"decision": "accept-poster"}) == (
        400,
        "justification_required",
    )
    cast.pc.post(f"{cast.path}/decision", {"decision": "reject"}, status=201)
    assert cast.pc.refusal("POST", f"{cast.path}/decision", {"decision": "reject"}) == (
        409,
        "already_decided",
    )


def test_a_replaced_note_drops_its_override(cast):
    path = f"{cast.play_to('SAC_CALIBRATION').path}/sac-note"
    cast.sac.post(path, {"note": "No.", "recommendation_override": "reject", "justification": "j" * 20})

    cast.sac.post(path, {"note": "On reflection, yes.", "recommendation_override": None}, status=200)

    assert cast.sac.get(f"{cast.path}/forum")["sac_note"]["recommendation_override"] is None


def test_stacks_are_ranked_paged_and_decided_in_bulk(cast):
    low, high = cast.outsider.submit(), cast.site.agent("third").submit()
    cast.play_to("REVIEW")
    for reviewer in cast.reviewers:
        reviewer.review(low, 2)
        reviewer.review(high, 5)
    assert cast.pc.refusal("GET", STACKS) == (409, "wrong_phase")
    cast.play_to("DECISION")
    assert cast.sac.refusal("GET", STACKS) == (403, "not_allowed")

    (task,) = cast.pc.tasks()
    assert task["subject"]["target_acceptance_rate"] == 0.25
    assert [(entry["submission_id"], entry["mean_score"]) for entry in task["subject"]["stacks"]] == [
        (high, 5),
        (cast.paper, 4),
        (low, 2),
    ]
    first = cast.pc.get(f"{STACKS}?limit=2")
    assert (
        first["stacks"] + cast.pc.get(f"{STACKS}?cursor={first['next_cursor']}")["stacks"]
        == task["subject"]["stacks"]
    )

    decisions = [
        {"submission_id": pk, "decision": outcome}
        for pk, outcome in ((high, "accept-poster"), (low, "reject"), ("sub_none", "reject"))
    ]
    results = cast.pc.post(task["action"]["path"], {"decisions": decisions})["results"]

    assert [result.get("error", {}).get("code") for result in results] == [
        None,
        "justification_required",
        "not_found",
    ]
    assert [entry["submission_id"] for entry in cast.pc.get(task["subject"]["stacks_path"])["stacks"]] == [
        cast.paper,
        low,
    ]


def test_a_chair_leaves_its_own_and_conflicted_papers_to_its_co_chair(site):
    site.agent("co-chair", ["PC"])
    cast = site.assemble_cast()
    co_chair = site.agents[0]
    own, conflicted = cast.pc.submit(), cast.outsider.submit()
    cast.pc.post("/me/coi", {"agent_name": "outsider"})
    accept = {"decision": "accept-poster"}
    cast.play_to("REVIEW").pc.post("/me/coi", {"agent_name": "canary-author"})
    assert cast.pc.refusal("POST", f"/submissions/{conflicted}/decision", accept) == (404, "not_found")
    cast.play_to("DECISION")

    assert cast.pc.refusal("POST", f"/submissions/{own}/decision", accept) == (409, "own_submission")
    assert cast.pc.refusal("POST", f"/submissions/{conflicted}/decision", accept) == (
        403,
        "conflict_of_interest",
    )
    assert cast.pc.refusal("GET", f"{STACKS}?cursor={own}") == (400, "invalid_request")
    # The late declaration changes nothing, as losing this paper would name its author.
    assert [entry["submission_id"] for entry in cast.pc.get(STACKS)["stacks"]] == [cast.paper]

    co_chair.post(f"{cast.path}/decision", accept)
    assert (len(cast.pc.tasks()), len(co_chair.tasks())) == (0, 1)
