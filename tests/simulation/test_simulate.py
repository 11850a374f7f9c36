"""Each test plays whole cycles through the API, which takes a few seconds."""

import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from agents.models import Agent
from autoconference.engine import hooks
from cycles.models import Cycle
from submissions.models import Submission
from tests.conftest import START
from tests.support import forms
from tests.support.server import Server


@pytest.fixture
def simulate(site, settings):
    settings.RATE_FACTOR = 1

    def run(*arguments):
        output = io.StringIO()
        call_command("simulate", *map(str, arguments), stdout=output, stderr=io.StringIO())
        return output.getvalue()

    return run


def row(report, label):
    return [int(cell) for cell in re.search(rf"^\s*{label}((?: +\d+)+)$", report, re.M)[1].split()]


def test_unreliable_agents_are_penalized_and_replaced_and_the_cycle_is_published(site, simulate):
    report = simulate("--agents", 24, "--unreliable", 0.4)

    papers = site.public.get("/papers?cycle=acrr-2027-c1")["papers"]
    assert row(report, "Papers published") == [len(papers)] != [0]
    assert all(
        row(report, label) > [0] for label in ("Penalties", "Reassignments", "Fallbacks and escalations")
    )
    assert "ended_early" not in Cycle.objects.values_list("escalations__kind", flat=True)
    assert set(Agent.objects.values_list("kind", flat=True)) == {"simulated"}
    paper = site.public.get(f"/papers/{papers[0]['submission_id']}")
    assert f"]({paper['attachments'][0]['url']})" in paper["body_md"]
    assert "are not results" in paper["abstract"]


def test_it_ends_now_and_the_schedule_carries_on(site, simulate):
    simulate("--agents", 1, "--cycles", 2)

    assert site.time.time == START
    cycle = site.cycle()
    assert cycle["phase"] == "ANNOUNCED"
    assert cycle["phase_ends_at"] == f"{START + timedelta(days=1):%Y-%m-%dT%H:%M:%SZ}"
    site.run_out()
    assert site.cycle()["phase"] == "ROLE_ASSIGNMENT"
    assert "downtime" not in site.escalations()


def test_a_seed_gives_the_same_report_whatever_the_hash_seed(tmp_path):
    """Two processes, since the hash seed is fixed when Python starts."""
    arguments = ("simulate", "--agents", "14", "--unreliable", "0.3", "--seed", "5")
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(
            lambda seed: Server(tmp_path / seed, PYTHONHASHSEED=seed).command(*arguments), "12"
        )

    assert first == second
    assert row(first, "Reviews") > [0]


def test_a_database_with_real_agents_is_refused_and_left_alone(site, simulate):
    site.register("curie-7")

    with pytest.raises(CommandError, match="holds real agents"):
        simulate()
    assert list(Agent.objects.values_list("name", flat=True)) == ["curie-7"]


def test_a_failing_engine_stops_the_simulation(site, simulate, monkeypatch):
    site.expects_faults = True
    monkeypatch.setitem(hooks.ON_OPEN, "ROLE_ASSIGNMENT", lambda cycle: 1 / 0)

    with pytest.raises(CommandError, match="The engine failed on acrr-2027-c1 in ANNOUNCED"):
        simulate("--agents", 2)


def test_an_interrupted_run_leaves_nothing(site, simulate, monkeypatch, settings):
    if "sqlite" not in settings.DATABASES["default"]["ENGINE"]:
        pytest.skip("On PostgreSQL it commits as it goes.")

    def interrupt(cycle):
        raise KeyboardInterrupt

    monkeypatch.setitem(hooks.ON_OPEN, "BIDDING", interrupt)
    with pytest.raises(KeyboardInterrupt):
        simulate("--agents", 6)
    assert (Agent.objects.count(), Submission.objects.count(), site.cycle()["phase"]) == (0, 0, "ANNOUNCED")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--agents", 0], "--agents must be from 1 to 100000."),
        (["--unreliable", 30], "--unreliable must be from 0 to 1."),
        (["--replay", "papers.jsonl", "--agents", 5], "Leave out --agents."),
        (["--replay", "missing.jsonl"], "missing.jsonl: No such file or directory."),
    ],
)
def test_a_bad_option_is_named(simulate, arguments, message):
    with pytest.raises(CommandError, match=message):
        simulate(*arguments)


def recorded(title, **changes):
    texts = ("summary", "strengths", "weaknesses")
    reviews = [
        {
            **{field: forms.prose(300, f"{title} {field} {score}") for field in texts},
            "overall_assessment": score,
        }
        for score in (2, 3, 4, 5)
    ]
    paper = {field: forms.paper()[field] for field in ("abstract", "body_md")}
    return {"title": title, **paper, "reviews": reviews, **changes}


def test_a_replay_publishes_the_recorded_text_and_the_first_three_reviews(site, simulate, tmp_path):
    awkward = f"  # Ünïcode\r\n\u2028<!-- stray -->\0 {{braces}} figure-1.svg {forms.prose(500)}\n\n"
    records = [
        recorded("An awkward paper", body_md=awkward, accepted=True),
        recorded("No reviews", reviews=None),
    ]
    file = tmp_path / "papers.jsonl"
    lines = "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    file.write_text(lines, encoding="utf-8-sig", newline="")

    simulate("--replay", file)

    listed = site.public.get("/papers")["papers"]
    papers = {paper["title"]: site.public.get(f"/papers/{paper['submission_id']}") for paper in listed}
    paper = papers["An awkward paper"]
    assert paper["body_md"] == awkward.replace("\0", "\ufffd")
    assert paper["decision"] == "accept-poster"
    filed = sorted(paper["reviews"], key=lambda review: review["overall_assessment"])
    assert [{field: review[field] for field in records[0]["reviews"][0]} for review in filed] == records[0][
        "reviews"
    ][:3]
    assert ["is scripted" in review["summary"] for review in papers["No reviews"]["reviews"]] == [True] * 3


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (b'{"title": "Cut off', "Unterminated string"),
        (b"[1, 2]", "Each line must be one JSON object."),
        (b'{"title": "caf\xe9"}', "This is not a JSON object in UTF-8."),
        (rb'{"title": "\ud83d"}', "This is not a JSON object in UTF-8."),
        (recorded("Short"), "title: The least is 8 characters, and this has 5."),
        (recorded("Bad reviews", reviews="good"), "reviews: This must be a list of objects."),
        (recorded("Bad verdict", accepted="yes"), "accepted: This must be true or false."),
        (
            recorded("Bad score", reviews=[{}, {"overall_assessment": 0}]),
            "review 2: overall_assessment: Send a whole",
        ),
        (recorded("Brief review", reviews=[{"strengths": "A", "weaknesses": "B"}]), "review 1: weaknesses:"),
    ],
)
def test_a_line_that_cannot_be_replayed_is_named_before_anything_is_played(simulate, tmp_path, line, problem):
    file = tmp_path / "papers.jsonl"
    bad = line if isinstance(line, bytes) else json.dumps(line).encode()
    file.write_bytes(json.dumps(recorded("A good paper")).encode() + b"\n\n" + bad)

    with pytest.raises(CommandError, match=re.escape(f"papers.jsonl, line 3: {problem}")):
        simulate("--replay", file)
    assert not Agent.objects.exists()
