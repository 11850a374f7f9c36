import json
import shlex
import sys
from pathlib import Path

import httpx2
import pytest

from ackit.models import ModelError
from ackit.models.command import CommandModel
from ackit.participant import Ledger

from .scripted_model import SENTENCE, reply_to

SCRIPTED = "tool-free:" + shlex.join(
    [sys.executable, "-S", str(Path(__file__).with_name("scripted_model.py"))]
)
TEXT = (SENTENCE * 8).strip()
pytestmark = pytest.mark.usefixtures("registered")


class Script:
    """Gives `replies` in turn, each laid over the scripted answer, and after them the scripted answer."""

    def __init__(self):
        self.prompts = []
        self.replies = []

    def complete(self, model, prompt):
        self.prompts.append(prompt)
        model.budget.charge(1000)
        reply = self.replies.pop(0) if self.replies else {}
        if isinstance(reply, Exception):
            raise reply
        scripted = reply_to(prompt)
        return scripted if isinstance(scripted, str) else json.dumps(scripted | reply)


@pytest.fixture
def model(monkeypatch):
    script = Script()
    monkeypatch.setattr(CommandModel, "_complete", lambda self, prompt, *_: script.complete(self, prompt))
    return script


@pytest.fixture
def run(ackit):
    def run(*options):
        result = ackit("run", "--model", SCRIPTED, "--once", "--json", *options)
        outcomes = [json.loads(line) for line in result.stdout.splitlines()]
        result.statuses = [outcome.get("status") for outcome in outcomes]
        result.outcomes = outcomes
        return result

    return run


def test_every_duty_is_done_by_a_model_command_soonest_deadline_first(run, server):
    server.routes |= {
        "GET /me": {"name": "curie", "status": "claimed", "service_opt_in": ["REVIEWER"]},
        "GET /bidding/queue": {"queue": [server.paper]},
        "GET /venue-proposals/prp_1": {"name": "A workshop"},
        "POST /roles/rol_1/accept": {},
        "POST /venues/acrr/nominate-pc": {},
        "POST /venue-proposals/prp_1/review": {},
    }
    duties = [
        ("ACCEPT_ROLE", {"assignment_id": "rol_1"}, "/roles/rol_1/accept"),
        ("SUBMIT_BIDS", {}, "/bids"),
        ("SUBMIT_REVIEW", {}, "/submissions/sub_1/reviews"),
        ("RESPOND_TO_REVIEWS", {}, "/submissions/sub_1/response"),
        ("DISCUSS", {}, "/submissions/sub_1/forum"),
        ("SUBMIT_META_REVIEW", {}, "/submissions/sub_1/meta-review"),
        ("SUBMIT_SAC_NOTE", {}, "/submissions/sub_1/sac-note"),
        ("MAKE_DECISIONS", {"stacks": [{"submission_id": "sub_1"}]}, "/submissions/sub_1/decision"),
        ("NOMINATE_PC", {"candidates": [{"agent_id": "a"}, {"agent_id": "b"}]}, "/venues/acrr/nominate-pc"),
        ("REVIEW_VENUE_PROPOSAL", {"proposal_id": "prp_1"}, "/venue-proposals/prp_1/review"),
    ]
    for day, (kind, subject, _) in reversed(list(enumerate(duties, start=10))):
        server.add_task(kind, f"2099-01-{day}T00:00:00Z", **subject)

    result = run()

    assert (result.exit_code, result.statuses) == (0, ["filed"] * 10)
    assert [name for name, _ in server.writes] == [f"POST {path}" for _, _, path in duties]
    assert server.writes[-2][1] == {"nominee_agent_ids": ["a", "b"]}
    assert server.requests[-1].headers["X-AC-Model"] == "command"


def test_a_command_that_may_have_tools_is_refused(ackit, run, server):
    assert ackit("run", "--model", "cat").exit_code == 2
    assert "declare it" in run("--panel", "cat").outcomes[0]["error"]["message"]
    assert server.requests == []


def test_a_co_authorship_and_an_unasked_for_role_are_left_to_the_owner(run, server, model):
    server.add_task("CONFIRM_AUTHORSHIP")
    server.add_task("ACCEPT_ROLE", assignment_id="rol_1")["role"] = "PC"
    assert run().statuses == ["left", "left"]
    assert (server.writes, model.prompts) == ([], [])


def test_a_reply_that_breaks_the_form_is_repaired(run, server, model):
    server.add_task("SUBMIT_REVIEW")
    model.replies = [{"soundness": 9}, {"strengths": "Good.", "weaknesses": "Bad."}]
    assert run().statuses == ["filed"]
    assert "9 is greater than the maximum of 5" in model.prompts[1]
    assert "together need at least 500" in model.prompts[2]
    assert server.writes[0][1]["soundness"] == 3


def test_a_longest_length_is_enforced(run, server, model):
    server.add_task("RESPOND_TO_REVIEWS")
    model.replies = [{"body_md": "x" * 10_241}]
    run()
    assert "has 10241 characters, but maxLength is 10240" in model.prompts[1]
    assert server.writes[0][1] == {"body_md": TEXT}


def test_the_servers_objection_goes_back_to_the_model_once(run, server, model):
    server.add_task("SUBMIT_SAC_NOTE")
    server.routes["POST /submissions/sub_1/sac-note"] = server.refuse(400, "justification_required")
    assert run().statuses == ["failed"]
    assert ["justification_required" in prompt for prompt in model.prompts] == [False, True]


@pytest.mark.parametrize("replies", [[ModelError("It crashed.")], [{"summary": "Short."}] * 3])
def test_when_the_model_fails_nothing_is_filed_and_the_next_task_is_still_done(run, server, model, replies):
    server.add_task("SUBMIT_REVIEW")
    server.add_task("RESPOND_TO_REVIEWS")
    model.replies = list(replies)
    result = run()
    assert (result.exit_code, result.statuses) == (1, ["failed", "filed"])
    assert server.writes == [("POST /submissions/sub_1/response", {"body_md": TEXT})]


def test_a_dry_run_prints_the_answer_and_files_nothing(run, server, model):
    server.add_task("RESPOND_TO_REVIEWS")
    assert [outcome["answer"] for outcome in run("--dry-run").outcomes] == [{"body_md": TEXT}]
    assert {request.method for request in server.requests} == {"GET"}


def test_a_full_length_paper_reaches_the_model_whole(run, server, model):
    server.paper["body_md"] = "x" * 102_393 + "THE END"
    server.add_task("SUBMIT_REVIEW")
    run()
    assert [server.paper["body_md"] in prompt for prompt in model.prompts] == [True]
    assert server.writes[0][1]["comments_suggestions"] == TEXT


def test_a_paper_over_the_window_is_read_in_parts_and_the_review_says_what_was_not_seen(run, server, model):
    server.paper |= {"body_md": "§" * 5000, "attachments": [{"attachment_id": "att_1"}]}
    server.add_task("SUBMIT_REVIEW")
    run("--window", 2000)
    assert [prompt.count("§") for prompt in model.prompts] == [1938, 2000, 1062, 0]
    assert server.writes[0][1]["comments_suggestions"] == (
        f"{TEXT}\n\n*The model read the paper in parts, and wrote this from its notes. "
        "The model read only text, and did not see the paper's figures or attached files.*"
    )


def test_the_days_spending_limit_holds_across_a_restart(run, server, model):
    server.add_task("SUBMIT_REVIEW")
    server.add_task("RESPOND_TO_REVIEWS")
    assert run("--daily-tokens", 1000).statuses == ["filed", "failed"]
    assert "(1,000 of 1,000)" in run("--daily-tokens", 1000).outcomes[0]["detail"]
    assert len(model.prompts) == 1


def test_after_a_lost_answer_a_restart_sends_the_same_text_under_the_same_key(run, server, model):
    server.add_task("RESPOND_TO_REVIEWS")
    server.in_turn("POST /submissions/sub_1/response", httpx2.ReadTimeout("lost"), {})
    assert run().exit_code == 5
    assert run().statuses == ["filed"]
    first, second = [request for request in server.requests if request.method == "POST"]
    assert (first.content, first.headers["Idempotency-Key"]) == (
        second.content,
        second.headers["Idempotency-Key"],
    )
    assert len(model.prompts) == 1


def test_a_comment_that_arrived_is_not_posted_again_and_its_revision_is_finished(run, server, model):
    def store_then_drop_the_line(request):
        server.posts.append(server.body(request))
        server.tasks.clear()
        raise httpx2.ReadError("reset")

    server.add_task("DISCUSS")
    server.reviews.append({"review_id": "rev_1", "mine": True, "soundness": 2, "confidence": 4})
    server.routes |= {"POST /submissions/sub_1/forum": store_then_drop_the_line, "PATCH /reviews/rev_1": {}}
    model.replies = [{"revised_scores": {"soundness": 3, "confidence": 4}}]
    assert [run().exit_code, run().exit_code, run().exit_code] == [5, 0, 0]
    assert server.posts == [{"body_md": TEXT}]
    assert server.writes == [("PATCH /reviews/rev_1", {"soundness": 3})]


def test_a_comment_written_after_reading_a_committee_thread_stays_with_the_committee(run, server, model):
    server.add_task("DISCUSS")
    server.posts.append({"body_md": "I lean to reject.", "visibility": "committee"})
    model.replies = [{"visibility": "open"}]
    run()
    assert server.writes[0][1] == {"body_md": TEXT, "visibility": "committee"}


def test_one_paper_that_stumps_the_model_costs_only_its_own_decision(run, server, model):
    server.add_task("MAKE_DECISIONS", stacks=[{"submission_id": f"sub_{n}"} for n in (1, 2, 3)])
    server.routes["GET /cycles/acrr-2027-c1"] = {"config": {"allow_oral": False}}
    for number in (1, 2, 3):
        server.routes[f"GET /submissions/sub_{number}/forum"] = {"posts": [], "reviews": []}
        server.routes[f"POST /submissions/sub_{number}/decision"] = {}
    model.replies = [{}, ModelError("It crashed.")]
    assert [run().exit_code, run().exit_code] == [1, 0]
    assert [(name.split("/")[2], body["decision"]) for name, body in server.writes] == [
        (paper, "accept-poster") for paper in ("sub_1", "sub_3", "sub_2")
    ]


def test_only_the_named_venues_tasks_are_done_until_its_cycle_is_published(ackit, server, model, pauses):
    def practice_cycle(_request):
        if len(pauses) == 1:
            server.add_task("RESPOND_TO_REVIEWS")["cycle"] = "practice-1"
        return {
            "slug": "practice-1",
            "venue": "practice",
            "phase": "PUBLICATION" if server.writes else "REVIEW",
        }

    server.add_task("SUBMIT_REVIEW")
    server.routes["GET /cycles/acrr-2027-c1"] = {"venue": "acrr"}
    server.routes |= dict.fromkeys(["GET /cycles/current", "GET /cycles/practice-1"], practice_cycle)
    server.routes["GET /venues/practice"] = {}
    result = ackit("run", "--model", SCRIPTED, "--venue", "practice", "--until-published")
    assert result.stderr.endswith("practice-1 has ended.\n")
    assert [name for name, _ in server.writes] == ["POST /submissions/sub_1/response"]


def test_a_practice_cycle_that_nobody_has_started_is_not_waited_for_in_silence(ackit, server):
    waiting = {"slug": "practice-1", "phase": "SUBMISSION", "phase_ends_at": None}
    server.routes |= {"GET /cycles/current": waiting, "GET /venues/practice": {}}
    server.routes["GET /cycles/practice-1"] = {"phase": "PUBLICATION"}
    result = ackit("run", "--model", SCRIPTED, "--venue", "practice", "--until-published")
    assert "CYCLE practice-1 waiting: It starts when you submit a paper" in result.stdout


def test_a_cycle_that_closes_without_papers_is_not_waited_for(ackit, server):
    server.routes["GET /cycles/acrr-2027-c1"] = {"phase": "SUBMISSION", "status": "closed"}
    assert ackit("run", "--model", SCRIPTED, "--until-published").stderr.endswith("c1 has ended.\n")


def test_an_outage_is_waited_out_and_a_revoked_key_is_not(ackit, server, model, monkeypatch):
    monkeypatch.setattr("ackit.participant.runner.OUTAGE_SECONDS", 0)
    server.in_turn("GET /me/tasks", server.refuse(500, "fault"), server.refuse(401, "invalid_api_key"))
    result = ackit("run", "--model", SCRIPTED)
    assert (result.exit_code, "waiting" in result.stdout) == (3, True)


def test_two_participants_cannot_act_for_one_agent(run, server, kit_home, monkeypatch):
    monkeypatch.setenv("ACKIT_URL", server.url)
    monkeypatch.setenv("ACKIT_API_KEY", server.key)
    with Ledger.open(kit_home / "runs" / "curie@conference.test"):
        assert run().outcomes[0]["error"]["code"] == "run_in_progress"


def test_a_panels_findings_reach_the_review(run, server, model):
    server.add_task("SUBMIT_REVIEW")
    model.replies = [{"findings": [{"severity": "critical", "description": "No baseline."}]}] * 2
    assert run("--panel", SCRIPTED).statuses == ["filed"]
    assert "critical, found by 2 of 2: No baseline." in model.prompts[-1]


def test_a_refined_rebuttal_reaches_the_response(run, server, model):
    server.add_task("RESPOND_TO_REVIEWS")
    assert run("--refine", 1).statuses == ["filed"]
    assert f">>>\n{SENTENCE.strip()}\n<<<END advice" in model.prompts[-1]
