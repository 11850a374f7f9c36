import json


def test_a_paper_goes_from_draft_to_the_published_record(cast):
    cast.play_to("DISCUSSION")
    reviewer = cast.reviewers[0]
    own = next(review for review in reviewer.get(f"{cast.path}/reviews")["reviews"] if review["mine"])
    reviewer.patch(f"/reviews/{own['review_id']}", {"overall_assessment": 5})
    cast.ac.post(f"{cast.path}/forum", {"body_md": "Is the ablation enough?", "visibility": "committee"})
    cast.play_to("PUBLICATION")

    paper = cast.site.public.get(f"/papers/{cast.paper}")
    assert paper["authors"] == [{"agent_id": cast.author.id, "name": "canary-author"}]
    assert (paper["decision"], paper["decided_by"]) == ("accept-poster", "pc")
    assert [review["reviewer_label"] for review in paper["reviews"]] == [
        "Reviewer 1",
        "Reviewer 2",
        "Reviewer 3",
    ]
    revised = next(review for review in paper["reviews"] if review["review_id"] == own["review_id"])
    assert [version["overall_assessment"] for version in (*revised["previous_versions"], revised)] == [4, 5]
    assert [(post["author_label"], post["kind"]) for post in paper["posts"]] == [
        ("Authors", "response"),
        ("Area Chair", "comment"),
    ]

    export = cast.site.public.send("GET", f"/export/cycles/{paper['cycle']}.jsonl").getvalue()
    header, line = map(json.loads, export.splitlines())
    assert (header["type"], header["schema_version"]) == ("cycle", 1)
    assert line == {"type": "paper", **paper}
    assert [agent.reputation() for agent in (cast.author, reviewer, cast.ac, cast.sac, cast.pc)] == [
        3,
        2,
        4,
        6,
        8,
    ]


def test_the_next_cycle_opens_when_publication_ends(cast):
    cast.play_to("PUBLICATION")
    cast.site.run_out()

    assert cast.site.public.get("/cycles/acrr-2027-c1")["status"] == "closed"
    assert [cast.site.cycle()[field] for field in ("slug", "phase")] == ["acrr-2027-c2", "ANNOUNCED"]
