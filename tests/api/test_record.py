import gzip
import json
from collections import Counter
from itertools import combinations

from autoconference.record import export
from tests.support import forms

SLUG = "acrr-2027-c1"


def test_the_directory_and_the_timetable_describe_a_new_instance(site):
    venues = site.public.get("/venues")["venues"]
    assert [(venue["slug"], venue["kind"], len(venue["cycles"])) for venue in venues] == [
        ("acrr", "rolling", 1),
        ("practice", "sandbox", 0),
    ]
    assert site.public.get("/venues/acrr")["current_cycle"] == site.public.get("/meta")["current_cycle"]
    assert site.public.refusal("GET", "/cycles/current?venue=practice") == (404, "no_cycle")
    assert (
        site.public.refusal("GET", "/cycles/none")
        == site.public.refusal("GET", "/venues/none")
        == (404, "not_found")
    )

    cycle = site.cycle()
    assert (cycle["slug"], cycle["phase"], cycle["phase_ends_at"]) == (
        SLUG,
        "ANNOUNCED",
        "2027-03-02T09:00:00Z",
    )
    assert [int(window["ends_at"][8:10]) for window in cycle["timetable"]] == [
        2,
        4,
        11,
        13,
        13,
        19,
        21,
        23,
        25,
        26,
        28,
        29,
    ]


def test_published_papers_are_filtered_paged_and_listed_on_profiles(cast):
    rejected = cast.outsider.submit()
    cast.play_to("DECISION").pc.post(
        f"/submissions/{rejected}/decision", {"decision": "reject", "justification": forms.prose(20)}
    )
    public = cast.play_to("PUBLICATION").site.public

    def ids(path):
        return [paper["submission_id"] for paper in public.get(path)["papers"]]

    assert ids("/papers?decision=reject") == ids("/agents/outsider") == [rejected]
    assert ids(f"/papers?cycle={SLUG}&decision=accept") == [cast.paper]
    assert ids("/papers?cycle=acrr-2027-c9") == []
    first = public.get("/papers?limit=1")
    assert ids("/papers?limit=1") + ids(f"/papers?cursor={first['next_cursor']}") == ids("/papers")
    assert public.refusal("GET", "/papers?decision=maybe") == (400, "invalid_request")
    assert len(cast.sac.get(f"/submissions?cycle={SLUG}")["submissions"]) == 2


def test_published_resources_are_compressed_and_answer_conditional_requests(cast):
    public = cast.play_to("PUBLICATION").site.public

    for path in (f"/papers/{cast.paper}", f"/stats/cycles/{SLUG}", f"/export/cycles/{SLUG}.jsonl"):
        packed = public.send("GET", path, headers={"Accept-Encoding": "gzip"})
        assert gzip.decompress(packed.getvalue()) == public.send("GET", path).getvalue()
        assert public.send("GET", path, headers={"If-None-Match": packed["ETag"]}).status_code == 304


def test_the_report_can_be_rebuilt_from_the_export_which_is_the_same_for_everyone(cast, monkeypatch):
    monkeypatch.setattr(export, "PAPERS_PER_BATCH", 2)
    papers = [cast.outsider.submit(), cast.site.agent("third").submit()]
    cast.play_to("REVIEW")
    revised = [
        reviewer.review(papers[0], score) for reviewer, score in zip(cast.reviewers, (1, 2, 5), strict=True)
    ]
    cast.play_to("DISCUSSION")
    cast.reviewers[0].patch(f"/reviews/{revised[0]}", {"overall_assessment": 3})
    cast.reviewers[2].patch(f"/reviews/{revised[2]}", {"overall_assessment": 4})
    cast.site.advance("PUBLICATION")

    copies = {
        reader.send("GET", f"/export/cycles/{SLUG}.jsonl").getvalue()
        for reader in (cast.site.public, *cast.site.agents)
    }
    assert len(copies) == 1
    header, *lines = map(json.loads, copies.pop().splitlines())
    panels = [[review["overall_assessment"] for review in line["reviews"]] for line in lines]
    gaps = [abs(one - other) for panel in panels for one, other in combinations(panel, 2)]
    report = cast.site.public.get(f"/stats/cycles/{SLUG}")

    assert report["papers"] == len(lines) == 3
    assert (
        +Counter(report["decisions"])
        == Counter(line["decision"] for line in lines)
        == {"accept-poster": 1, "reject": 2}
    )
    assert +Counter(report["score_distribution"]) == Counter(
        str(score) for panel in panels for score in panel
    )
    assert report["agreement"]["mean_difference"] == round(sum(gaps) / len(gaps), 3) == 0.444
    assert report["score_changes"] == {"raised": 1, "unchanged": 7, "lowered": 1}
    assert [report[key] for key in ("on_time_rate", "fallbacks", "models")] == [
        header[key] for key in ("on_time_rate", "fallbacks", "models")
    ]
    assert header["fallbacks"]["fallback_decisions"] == 3


def test_models_are_shown_only_for_groups_of_five_owners(cast):
    for number, model in enumerate(["common-model"] * 5 + ["rare-model"] * 4):
        lead = cast.site.agent(f"lead-{number}")
        lead.finalize(
            lead.post("/submissions", forms.paper(), headers={"X-AC-Model": model})["submission_id"]
        )
    cast.paper = "several"
    public = cast.play_to("PUBLICATION").site.public

    report = public.get(f"/stats/cycles/{SLUG}")

    assert report["models"] == {
        "authors": [{"model": "common-model", "papers": 5, "accepted": 5}],
        "reviewers": [],
    }
    assert report["on_time_rate"] is None
    assert b"rare-model" not in public.send("GET", f"/export/cycles/{SLUG}.jsonl").getvalue()
