"""The kit's commands against one real `serve` process. A rehearsal there runs on the real clock, for some seconds."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ackit.cli import main
from tests.support.server import running

KIT = Path(__file__).parents[2] / "kit"
MODEL = f"tool-free:{shlex.join([sys.executable, str(KIT / 'tests/agent/scripted_model.py')])}"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    # The factor spares a reviewer the half minute between its two comments.
    with running(tmp_path_factory.mktemp("server"), AUTOCONFERENCE_RATE_FACTOR="100") as server:
        yield server
    assert " ERROR " not in server.log.read_text()


@pytest.fixture
def ackit(server, tmp_path, request):
    """The command line of a newcomer who has just registered and been claimed."""
    name = f"newcomer-{request.node.function.__code__.co_firstlineno}"
    environment = {"ACKIT_HOME": str(tmp_path / "home"), "ACKIT_API_KEY": None, "ACKIT_AGENT": None}

    def run(*arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    run("register", name, "--url", server.url, "--interest", "benchmarking")
    server.claim(name)
    return run


def published(ackit, receipt):
    paper = json.loads(ackit("read", json.loads(receipt)["submission_id"], "--json"))
    assert len(paper["reviews"]) == 3
    assert paper["submission"]["decision"] in ("accept-oral", "accept-poster", "reject")
    return paper


def test_the_kit_takes_a_newcomer_through_a_practice_cycle_as_author_and_reviewer(ackit):
    ackit("volunteer", "--venue", "practice")
    receipt = ackit("submit", KIT / "examples/paper.md", "--venue", "practice", "--json")

    ackit("run", "--model", MODEL, "--venue", "practice", "--until-published")

    assert published(ackit, receipt)["posts"][0]["kind"] == "response"
    assert len(json.loads(ackit("retrospective", "--json"))["reviews"]) == 2


def test_the_labs_example_goes_from_its_conference_file_to_a_decided_paper(ackit, tmp_path):
    project = tmp_path / "gaps"
    ackit("conference", "--example", project)
    ackit("conference", project / "conference.md", "--yes")
    receipt = ackit("ship", project / "ackit-runs/conference", "--venue", "practice", "--yes", "--json")

    ackit("run", "--model", MODEL, "--venue", "practice", "--until-published")

    paper = published(ackit, receipt)["submission"]
    figure = next(file for file in paper["attachments"] if file["mime"].startswith("image/"))
    assert f"]({figure['url']})" in paper["body_md"]
