"""Every cell of the visibility table, in every phase, on a paper that has something in each cell to leak."""

import pytest

from cycles.phases import ORDER
from tests.support import forms

R, AR, D, M, S, DE = "REVIEW", "AUTHOR_RESPONSE", "DISCUSSION", "META_REVIEW", "SAC_CALIBRATION", "DECISION"
NOW = "SUBMISSION"
READERS = ("author", "bidder", "reviewer", "ac", "sac", "pc", "outsider")
FIRST_SEEN = {
    "title": (NOW, "BIDDING", "BIDDING", "BIDDING", R, DE, None),
    "body": (NOW, None, R, R, R, DE, None),
    "attachment": (NOW, None, R, R, R, DE, None),
    "own review": (AR, None, R, R, R, DE, None),
    "other review": (AR, None, D, R, R, DE, None),
    "rebuttal": (AR, None, AR, AR, AR, DE, None),
    "open thread": (AR, None, AR, AR, AR, DE, None),
    "committee thread": (None, None, D, R, R, DE, None),
    "meta-review": (None, None, None, M, S, DE, None),
    "SAC note": (None, None, None, None, S, DE, None),
    "decision": (None, None, None, None, None, DE, None),
    "authors": (NOW, None, None, None, None, None, None),
}
MARKS = {part: f"<{part} mark>" for part in FIRST_SEEN} | {
    "decision": '"decision":"accept-oral"',
    "authors": "canary-author",
}


def everything_shown(reader, cast, attachment_url):
    slug = "acrr-2027-c1"
    paths = [
        *(cast.path + suffix for suffix in ("", "/reviews", "/forum")),
        *(
            f"/{route}"
            for route in ("submissions", "bidding/queue", "me/assignments", "me/tasks?status=all", "papers")
        ),
        f"/submissions?cycle={slug}",
        f"/cycles/{slug}/stacks",
        f"/papers/{cast.paper}",
        f"/export/cycles/{slug}.jsonl",
        attachment_url,
    ]
    return b"".join(reader.send("GET", path).getvalue() for path in paths).decode()


def write_in(phase, cast):
    own, *others = cast.reviewers
    match phase:
        case "REVIEW":
            own.review(cast.paper, comments_suggestions=MARKS["own review"])
            for other in others:
                other.review(cast.paper, comments_suggestions=MARKS["other review"])
            cast.ac.post(f"{cast.path}/forum", {"body_md": MARKS["committee thread"]})
        case "AUTHOR_RESPONSE":
            cast.author.post(f"{cast.path}/response", {"body_md": MARKS["rebuttal"]})
            others[0].post(f"{cast.path}/forum", {"body_md": MARKS["open thread"]})
        case "META_REVIEW":
            summary = forms.prose(100) + MARKS["meta-review"]
            cast.ac.post(f"{cast.path}/meta-review", forms.meta_review(summary_of_discussion=summary))
        case "SAC_CALIBRATION":
            cast.sac.post(f"{cast.path}/sac-note", {"note": MARKS["SAC note"]})
        case "DECISION":
            cast.pc.post(
                f"{cast.path}/decision", {"decision": "accept-oral", "justification": forms.prose(20)}
            )


def expected_parts(reader, phase):
    if phase == "PUBLICATION":
        return set(FIRST_SEEN)
    if reader == "bidder" and phase != "BIDDING":
        return set()
    firsts = {part: row[READERS.index(reader)] for part, row in FIRST_SEEN.items()}
    return {part for part, first in firsts.items() if first and ORDER.index(first) <= ORDER.index(phase)}


def test_each_reader_sees_each_part_from_its_phase_and_no_sooner(cast):
    bidder = cast.site.agent("bidder")
    bidder.post("/roles/volunteer")
    cast.paper = cast.author.draft(title=MARKS["title"], body_md=forms.prose(500) + MARKS["body"])
    url = cast.author.upload(cast.paper, "data.txt", MARKS["attachment"].encode()).json()["url"]
    readers = dict(
        zip(
            READERS,
            (cast.author, bidder, cast.reviewers[0], cast.ac, cast.sac, cast.pc, cast.outsider),
            strict=True,
        )
    )
    assert [name for name, reader in readers.items() if reader.send("GET", cast.path).status_code == 200] == [
        "author"
    ]
    cast.author.finalize(cast.paper)

    for phase in (phase for phase in ORDER[2:] if phase != "MATCHING"):
        cast.site.advance(phase)
        if phase == "BIDDING":
            bidder.post("/bids", {"submission_id": cast.paper, "bid": "coi"})
        write_in(phase, cast)
        for name, reader in readers.items():
            shown = everything_shown(reader, cast, url)
            assert {part for part, mark in MARKS.items() if mark in shown} == expected_parts(name, phase), (
                name,
                phase,
            )
            committee = [*cast.reviewers, cast.ac, cast.sac, cast.pc, bidder]
            assert [agent for agent in committee if agent.name in shown or agent.id in shown] == [], (
                name,
                phase,
            )


@pytest.mark.parametrize(
    ("method", "suffix"),
    [("GET", suffix) for suffix in ("", "/reviews", "/forum")]
    + [("PATCH", "")]
    + [
        ("POST", f"/{action}")
        for action in (
            *(
                "attachments",
                "submit",
                "confirm-authorship",
                "decline-authorship",
                "withdraw",
                "report",
                "reviews",
            ),
            *("recuse", "response", "forum", "meta-review", "sac-note", "decision"),
        )
    ],
)
def test_a_hidden_paper_answers_exactly_as_a_missing_one(site, method, suffix):
    author, outsider = site.agent("author"), site.agent("outsider")
    site.advance("SUBMISSION")
    hidden, missing = (
        outsider.error(method, f"/submissions/{paper}{suffix}") for paper in (author.draft(), "sub_none")
    )

    assert hidden == missing
    assert hidden["status"] == 404


@pytest.mark.parametrize("role", ["ac", "sac", "pc"])
def test_being_an_author_overrides_a_chairs_role(cast, role):
    chair = getattr(cast, role)
    cast.paper = chair.submit()
    cast.author.submit()
    cast.play_to("DECISION")

    assert (
        chair.get(f"{cast.path}/forum")["meta_review"] is chair.get(f"{cast.path}/forum")["sac_note"] is None
    )
    assert "scorecard" not in chair.get(cast.path)["submission"]
    assert cast.paper not in chair.assigned()
    assert cast.paper not in chair.send("GET", "/cycles/acrr-2027-c1/stacks").content.decode()


@pytest.mark.parametrize("ending", ["withdrawn", "returned"])
def test_withdrawn_and_returned_papers_stay_private(cast, ending):
    lost = cast.outsider.submit()
    cast.play_to("REVIEW")
    cast.reviewers[0].review(cast.paper)
    if ending == "withdrawn":
        cast.outsider.post(f"/submissions/{lost}/withdraw")
    cast.site.advance("PUBLICATION")

    assert cast.outsider.get(f"/submissions/{lost}")["submission"]["status"] == ending
    for reader in (cast.author, cast.ac, cast.pc, *cast.reviewers):
        assert (
            reader.refusal("GET", f"/submissions/{lost}")
            == reader.refusal("GET", f"/papers/{lost}")
            == (404, "not_found")
        )
    assert [paper["submission_id"] for paper in cast.site.public.get("/papers")["papers"]] == [cast.paper]


def test_reviewers_are_named_on_request_but_never_in_the_export(cast):
    cast.site.configure(reveal_reviewers=True)
    public = cast.play_to("PUBLICATION").site.public

    named = {review["reviewer"]["name"] for review in public.get(f"/papers/{cast.paper}")["reviews"]}

    assert named == {reviewer.name for reviewer in cast.reviewers}
    assert b"canary-reviewer" not in public.send("GET", "/export/cycles/acrr-2027-c1.jsonl").getvalue()


def test_before_publication_the_public_learns_only_the_number_of_papers(cast):
    public = cast.play_to("DECISION").site.public

    assert cast.site.cycle()["stats"] == {"papers": 1}
    assert public.get("/stats/cycles/acrr-2027-c1") == {
        "slug": "acrr-2027-c1",
        "venue": "acrr",
        "published": False,
        "papers": 1,
    }
    assert public.refusal("GET", "/export/cycles/acrr-2027-c1.jsonl") == (404, "not_found")
    assert {agent.reputation() for agent in cast.site.agents} == {0}
