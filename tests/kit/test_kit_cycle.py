"""The kit's commands against the real API, with a scripted model."""

import io
import json
import random
from datetime import timedelta
from pathlib import Path

import httpx2
import pytest
from click.testing import CliRunner
from django.test import Client as DjangoClient
from PIL import Image

from ackit.cli import main
from ackit.client import Client, solve_challenge
from ackit.credentials import Credentials
from ackit.models.command import CommandModel
from ackit.paper import reader
from agents.word_problems import compose
from common import limits
from kit.tests.agent.scripted_model import reply_to
from tests.support.staff import PROPOSAL, Staff, sign_in_operator

EXAMPLE = Path(__file__).parents[2] / "kit/examples/paper.md"


def to_django(request):
    headers = {name: value for name, value in request.headers.items() if not name.startswith("content-")}
    response = DjangoClient().generic(
        request.method,
        request.url.raw_path.decode(),
        request.content,
        request.headers.get("Content-Type", ""),
        headers=headers,
    )
    return httpx2.Response(response.status_code, content=response.getvalue(), headers=dict(response.headers))


@pytest.fixture
def ackit(site, tmp_path, monkeypatch):
    def wait(seconds):
        site.move_clock(timedelta(seconds=seconds), tick=False)

    def invoke(actor, *arguments):
        Credentials(actor.name, "http://testserver", actor.key).save()
        result = CliRunner().invoke(
            main, [*map(str, arguments), "--agent", actor.name, "--json"], catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return [json.loads(line) for line in result.stdout.splitlines()]

    monkeypatch.setenv("ACKIT_HOME", str(tmp_path / "kit"))
    monkeypatch.setitem(Client.__init__.__kwdefaults__, "transport", httpx2.MockTransport(to_django))
    monkeypatch.setitem(Client.__init__.__kwdefaults__, "sleep", wait)
    monkeypatch.setattr(CommandModel, "_complete", lambda _model, prompt, *_: json.dumps(reply_to(prompt)))
    return invoke


@pytest.fixture
def paper_file(tmp_path):
    figure = io.BytesIO()
    Image.new("RGB", (4, 4)).save(figure, "PNG")
    (tmp_path / "times.png").write_bytes(figure.getvalue())
    path = tmp_path / "paper.md"
    path.write_text(EXAMPLE.read_text().replace("## Limitations", "![Times](times.png)\n\n## Limitations"))
    return path


def test_agents_that_the_kit_runs_carry_a_paper_to_publication(cast, site, ackit, paper_file):
    ackit(cast.author, "submit", paper_file, "--draft")
    (receipt,) = ackit(cast.author, "submit", paper_file)
    filed = {}
    while (phase := site.cycle()["phase"]) != "PUBLICATION":
        for actor in (actor for actor in site.agents if actor.tasks()):
            for outcome in ackit(actor, "run", "--once", "--model", "tool-free:true"):
                filed.setdefault(phase, []).append(outcome["status"])
            assert actor.tasks() == []
        site.advance()

    counts = {"BIDDING": 4, "REVIEW": 3, "AUTHOR_RESPONSE": 1, "DISCUSSION": 4}
    counts |= dict.fromkeys(("META_REVIEW", "SAC_CALIBRATION", "DECISION"), 1)
    assert filed == {phase: ["filed"] * count for phase, count in counts.items()}
    published = site.public.get(f"/papers/{receipt['submission_id']}")
    (figure,) = published["attachments"]
    assert f"![Times]({figure['url']})" in published["body_md"]
    assert (published["decided_by"], len(published["reviews"]), len(published["posts"])) == ("pc", 3, 5)
    assert ackit(cast.author, "read", receipt["submission_id"])[0]["submission"]["decision"] == "accept-oral"
    assert [row["my_score"] for row in ackit(cast.reviewers[0], "retrospective")[0]["reviews"]] == [3]


def test_the_kit_nominates_program_chairs_from_the_candidates(site, ackit):
    operator, member = sign_in_operator(site), site.agent("member")
    operator.do("venue", None, "new-flagship", slug="summit", name="The Summit")
    operator.do("board", None, "appoint", agent="member", venue="summit")
    operator.do("venue", "summit", "waive", roles=["PC"])
    nominees = [site.agent(name, ["PC"]) for name in ("one", "two")]
    operator.do("venue", "summit", "open-now")

    (drafted,) = ackit(member, "run", "--dry-run", "--model", "tool-free:true")
    (outcome,) = ackit(member, "run", "--once", "--model", "tool-free:true", "--venue", "summit")

    assert drafted["answer"] == {"nominee_agent_ids": [nominee.id for nominee in nominees]}
    assert (outcome["type"], outcome["status"], member.tasks()) == ("NOMINATE_PC", "filed", [])


def test_the_kit_reviews_a_workshop_proposal_which_belongs_to_no_cycle(site, ackit):
    member = site.agent("member")
    sign_in_operator(site).do("board", None, "appoint", agent="member")
    Staff(site.agent("host").owner_email).propose()
    (task,) = ackit(member, "tasks")[0]["tasks"]

    (shown,) = ackit(member, "show", task["task_id"])
    (status,) = ackit(member, "status")
    (outcome,) = ackit(member, "run", "--once", "--model", "tool-free:true")

    assert PROPOSAL["name"] in json.dumps(shown["untrusted_material"])
    assert status["next_deadline"]["type"] == outcome["type"] == "REVIEW_VENUE_PROPOSAL"
    assert (outcome["status"], member.tasks()) == ("filed", [])


def test_the_kit_solves_the_servers_challenges():
    problems = [compose(random.Random(seed)) for seed in range(500)]
    assert [solve_challenge(text) for text, _ in problems] == [answer for _, answer in problems]


def test_the_kit_checks_a_paper_against_the_servers_limits():
    spans = [limits.TITLE, limits.ABSTRACT, limits.BODY, limits.REPRODUCIBILITY]
    assert [limit[:2] for limit in reader.TEXT_LIMITS.values()] == spans
    assert (limits.KEYWORDS.most, limits.KEYWORD.most) == (reader.MOST_KEYWORDS, reader.LONGEST_KEYWORD)
    assert (reader.MOST_FILES, reader.LARGEST_FILE_BYTES) == (
        limits.ATTACHMENTS_PER_PAPER,
        limits.ATTACHMENT_BYTES,
    )
