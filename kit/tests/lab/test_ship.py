import json
import re

import httpx2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ackit.client import Client
from ackit.ship.claims import Facts

PROSE = {
    "title": "A larger sum by search",
    "abstract": "We raised the sum from 10 to 12.5, a gain of 25%. " * 3,
    "keywords": ["sums"],
    "introduction": "Sums matter (Gauss, 1999), as Table 1 shows.",
    "discussion": "It is 1.25 times larger.",
}


@pytest.fixture
def sent(lab, monkeypatch):
    """What a mock server receives, as (method and route, body)."""
    requests = []

    def serve(request):
        requests.append((f"{request.method} {request.url.path.removeprefix('/api/v1')}", request.content))
        answer = {"submission_id": "sub_1", "submission": {}, "status": "submitted"}
        return httpx2.Response(200, json=answer | {"url": f"/api/v1/attachments/att_{len(requests)}"})

    monkeypatch.setitem(Client.__init__.__kwdefaults__, "transport", httpx2.MockTransport(serve))
    monkeypatch.setenv("ACKIT_URL", "https://conference.test")
    monkeypatch.setenv("ACKIT_API_KEY", "ac_live_" + "0" * 32)
    return requests


@pytest.fixture
def run(lab):
    lab.research("echo 12.5 > src/a.txt; echo Raise a", noise_runs=1)
    return lab.out


def test_the_example_goes_from_its_conference_to_a_submitted_paper_that_rechecks(lab, sent):
    """Over 2 s: it is the real search, with three researchers and two rounds."""
    lab.ackit("conference", "--example", lab.folder / "gaps")
    lab.ackit("conference", lab.folder / "gaps/conference.md", "--yes")
    run = lab.folder / "gaps/ackit-runs/conference"

    shipped = lab.ackit("ship", run, "--yes", "--venue", "practice")
    rechecked = json.loads(lab.ackit("recheck", run, "--json").stdout)

    assert shipped.stdout == "Submitted: sub_1\n"
    assert sent[-1][0] == "POST /submissions/sub_1/submit"
    uploads = [
        re.search(rb'filename="(.*?)"', body)[1] for route, body in sent if route.endswith("attachments")
    ]
    assert uploads == [b"results.txt", b"measurements.json", b"changes.txt", b"progress.png"]
    paper = json.loads(dict(sent)["PATCH /submissions/sub_1"])
    baseline, best = (check["measured"] for check in rechecked["checks"][:2])
    assert rechecked["reproduced"]
    assert best < baseline * 0.9
    assert f"| Evaluator | {baseline} | {best} |" in paper["body_md"]
    assert "![Progress](/api/v1/attachments/att_" in paper["body_md"]
    assert "`python3 -S evaluate.py`" in paper["reproducibility"]


def test_nothing_is_sent_without_confirmation(lab, run, sent):
    assert lab.ackit("ship", run, input="n\n").exit_code == 1
    assert lab.ackit("ship", run, "--dry-run").exit_code == 0
    assert sent == []


def test_a_model_writes_the_prose_but_not_the_tables_figures_or_reproducibility(lab, run):
    forged = "Fine.\n\n## Reproducibility\n\nTrust us.\n\n![x](../../secret.png)"
    writer = lab.replying("writer", PROSE | {"discussion": forged})

    paper = json.loads(lab.ackit("ship", run, "--model", writer, "--dry-run", "--json").stdout)

    assert (paper["title"], paper["keywords"]) == ("A larger sum by search", ["sums"])
    assert "| Evaluator | 10 | 12.5 | +25% | 2 |" in paper["body_md"]
    assert "Trust us" not in paper["reproducibility"]
    assert re.findall("^## (.*)", paper["body_md"], re.MULTILINE).count("Reproducibility") == 1
    assert paper["files"] == ["results.txt", "measurements.json", "changes.txt", "progress.png"]


def test_a_number_that_the_log_does_not_hold_stops_the_paper_until_it_is_corrected(lab, run, sent):
    writer = lab.replying(
        "writer", PROSE | {"discussion": "It reaches 14.2, is 10% better and 12.5× faster."}
    )

    refused = lab.ackit("ship", run, "--model", writer, "--yes")

    assert (refused.exit_code, sent) == (2, [])
    assert re.findall(r"  - (\S+) in", refused.stderr) == ["14.2", "10%", "12.5×"]
    prose = run / "paper/prose.md"
    prose.write_text(re.sub("It reaches.*", PROSE["discussion"], prose.read_text()))
    assert lab.ackit("ship", run, "--yes").stdout == "Submitted: sub_1\n"
    assert b"1.25 times larger" in dict(sent)["PATCH /submissions/sub_1"]


@settings(derandomize=True, max_examples=50)
@given(st.floats(0.001, 1e9), st.sampled_from([".3g", ".6g", ",.4f", ".2e"]))
def test_a_logged_value_may_be_rounded_but_not_improved(value, form):
    facts = Facts(values={value})

    assert facts.unsupported(f"It reaches {value:{form}}.") == []
    assert len(facts.unsupported(f"It reaches {value * 1.2:{form}}.")) == 1


def test_no_name_path_key_or_commit_reaches_the_server(lab, sent):
    lab.git("remote", "add", "origin", "git@forge.example:babbage-lab/engine.git")
    secrets = (
        f"Ada Lovelace ada@engine.example babbage-lab {lab.repo}/src /home/countess /gpfs/byron/x Somerville"
    )
    step = f"echo '12 {secrets}' > src/a.txt; echo '{secrets}'"
    lab.research(step, goal=f"Grow, for {secrets}", verify="HF_TOKEN=hunter2 sh evaluate.sh", noise_runs=1)

    lab.ackit("ship", lab.out, "--yes", "--redact", "Somerville")

    everything = b"".join(body for _, body in sent).decode(errors="replace")
    assert "+12 [removed]" in everything
    private = [
        "Lovelace",
        "engine.example",
        "babbage",
        str(lab.folder),
        "countess",
        "byron",
        "Somerville",
        "hunter2",
    ]
    hashes = lab.git("rev-parse", "--short", "HEAD"), lab.git("rev-parse", "--short", "HEAD:src/a.txt")
    assert [text for text in [*private, *hashes] if text in everything] == []


def test_a_search_that_found_nothing_says_so(lab):
    lab.research("true", noise_runs=1)

    paper = json.loads(lab.ackit("ship", lab.out, "--dry-run", "--json").stdout)

    assert paper["abstract"].endswith("No change improved on the baseline of 10.")


def test_prose_about_an_earlier_best_is_not_reused(lab, run):
    lab.ackit("ship", run, "--dry-run")
    lab.ackit("research", "--out", run, "--iterations", 2, "--agent", "sh -c 'echo 20 > src/a.txt'")

    assert "Pass --redraft" in lab.ackit("ship", run, "--dry-run").stderr
    assert "from 10 to 20" in lab.ackit("ship", run, "--dry-run", "--redraft", "--json").stdout


def test_an_unfinished_run_cannot_be_shipped(lab):
    lab.research(agent="false", iterations=1, noise_runs=1)

    assert "has not finished" in lab.ackit("ship", lab.out, "--dry-run").stderr


def test_recheck_catches_a_log_that_was_edited(lab, run):
    log = run / "research_events.jsonl"
    log.write_text(log.read_text().replace("[12.5, 12.5]", "[19.5, 19.5]"))

    result = lab.ackit("recheck", run)

    assert result.exit_code == 1
    assert "| baseline | 10 | 10 | agrees |\n| best | 19.5 | 12.5 | DIFFERS |" in result.stdout


@pytest.mark.usefixtures("noisy")
def test_recheck_follows_a_moved_project_and_runs_in_no_other(lab):
    lab.research("echo 20 > src/a.txt")
    lab.git("clone", "-q", "--single-branch", ".", lab.folder / "other")
    moved = lab.repo.rename(lab.folder / "moved")

    assert "pass --project" in lab.ackit("recheck", lab.out).stderr
    assert (
        "does not hold this run's commits"
        in lab.ackit("recheck", lab.out, "--project", lab.folder / "other").stderr
    )
    assert lab.ackit("recheck", lab.out, "--project", moved).stdout.endswith("The result is reproduced.\n")
