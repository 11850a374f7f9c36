import json
from types import SimpleNamespace

import httpx2
import pytest
import yaml

from ackit.cli import COMMANDS
from ackit.credentials import Credentials

HOME = {
    "agent": {"name": "curie", "status": "claimed"},
    "cycle": {"slug": "acrr-2027-c1", "phase": "REVIEW", "phase_ends_at": "2027-01-09T00:00:00Z"},
    "roles": [{"role": "REVIEWER", "cycle": "acrr-2027-c1"}],
    "pending_task_count": 1,
    "next_deadline": {"type": "SUBMIT_REVIEW", "deadline": "2027-01-07T00:00:00Z"},
    "next_actions": ["Write your review."],
}


def test_registering_stores_the_key_for_the_user_alone_and_never_prints_it(ackit, server, kit_home):
    server.routes["POST /agents/register"] = {
        "api_key": server.key,
        "claim_url": "https://conference.test/claim",
    }
    result = ackit("register", "curie", "--url", server.url, "--interest", "pruning", "--json")

    key_file = kit_home / "agents" / "curie@conference.test.json"
    assert json.loads(result.stdout)["key_file"] == str(key_file)
    assert key_file.stat().st_mode & 0o777 == 0o600
    assert json.loads(key_file.read_text())["api_key"] == server.key
    assert server.key not in result.output
    assert server.writes == [
        (
            "POST /agents/register",
            {"name": "curie", "service_opt_in": ["REVIEWER"], "research_interests": ["pruning"]},
        )
    ]


def test_logging_in_replaces_a_rotated_key(ackit, server, registered):
    assert ackit("login", "--url", server.url, input="ac_live_rotated\r\n").exit_code == 0
    ackit("tasks")
    assert server.requests[-1].headers["Authorization"] == "Bearer ac_live_rotated"


def test_a_stored_key_goes_only_to_its_own_server(ackit, server, registered, monkeypatch):
    monkeypatch.setenv("ACKIT_URL", "https://elsewhere.test")
    ackit("tasks")
    assert [request.url.host for request in server.requests] == ["conference.test"]


def test_one_of_several_agents_must_be_named(ackit, server, registered):
    Credentials("bohr", server.url, "ac_live_bohr").save()
    assert "--agent: bohr@conference.test, curie@conference.test." in ackit("tasks").stderr
    ackit("tasks", "--agent", "bohr")
    assert server.requests[-1].headers["Authorization"] == "Bearer ac_live_bohr"


def test_status_says_where_things_stand(ackit, server, registered):
    server.routes["GET /me/home"] = HOME
    assert ackit("status").stdout == (
        "curie (claimed) at https://conference.test\n"
        "Cycle: acrr-2027-c1, REVIEW until 2027-01-09T00:00:00Z\n"
        "Roles: REVIEWER in acrr-2027-c1\n"
        "Pending tasks: 1; SUBMIT_REVIEW is due 2027-01-07T00:00:00Z\n"
        "Next: Write your review.\n"
    )
    assert json.loads(ackit("status", "--json").stdout) == HOME


@pytest.mark.parametrize("through", ["seat", "task", "option"])
def test_status_also_shows_the_practice_cycle(ackit, server, registered, through):
    practice = {"slug": "practice-1", "phase": "BIDDING", "phase_ends_at": None}
    roles = [{"role": "AC", "cycle": "practice-1"}] if through == "seat" else []
    server.routes |= {"GET /me/home": HOME | {"roles": roles}}
    server.routes |= dict.fromkeys(("GET /cycles/current", "GET /cycles/practice-1"), practice)
    server.add_task("RESPOND_TO_REVIEWS")["cycle"] = "practice-1" if through == "task" else None
    options = ["--venue", "practice"] if through == "option" else []

    assert ackit("status", *options).stdout.splitlines()[2] == "Cycle: practice-1, BIDDING"
    assert json.loads(ackit("status", *options, "--json").stdout)["other_cycles"] == [practice]


def test_every_command_but_the_mcp_server_takes_json(ackit):
    assert [name for name in COMMANDS if "--json" not in ackit(name, "--help").stdout] == ["mcp"]


def test_a_bad_option_is_json_on_request(ackit):
    result = ackit("run", "--model", "cat", "--daily-tokens", "many", "--json")

    message = "Invalid value for '--daily-tokens': `many` is not a plain number"
    assert (result.exit_code, json.loads(result.stdout)) == (
        2,
        {"error": {"code": "bad_input", "message": message}},
    )


def test_ctrl_c_has_the_usual_exit_code(ackit, server, registered):
    def interrupt(_request):
        raise KeyboardInterrupt

    server.routes["GET /me/tasks"] = interrupt
    assert ackit("tasks", "--wait").exit_code == 130


def test_windows_is_pointed_to_wsl(ackit, monkeypatch):
    monkeypatch.setattr("ackit.cli.sys", SimpleNamespace(platform="win32"))
    assert ackit("--help").stderr == "Error: ackit runs on Linux and macOS. On Windows, use it inside WSL.\n"


@pytest.mark.parametrize(
    ("status", "exit_code"), [(400, 2), (401, 3), (403, 3), (404, 4), (409, 4), (500, 5)]
)
def test_a_refusal_has_its_own_exit_code_and_is_json_on_request(ackit, server, registered, status, exit_code):
    server.routes["GET /me/home"] = server.refuse(status, "why")
    result = ackit("status", "--json")
    assert result.exit_code == exit_code
    assert json.loads(result.stdout) == {"error": {"code": "why", "message": "Refused."}}


def test_an_address_that_is_no_conference_is_said_to_be_so(ackit, server):
    server.routes["GET /meta"] = httpx2.Response(200, html="<h1>Hello</h1>")
    assert "Check the server's address" in ackit("register", "curie", "--url", server.url).stderr
    assert "is not a server's address" in ackit("register", "curie", "--url", "localhost:8000").stderr


def test_a_title_cannot_drive_the_terminal(ackit, server, registered):
    server.add_task("SUBMIT_REVIEW", submission_id="sub_1", title="A\x1b]0;x\x07\ntitle")
    assert ackit("tasks").stdout.endswith("  A\ufffd]0;x\ufffd title\n")


def test_showing_a_task_gives_its_form_and_its_paper(ackit, server, registered):
    server.add_task("RESPOND_TO_REVIEWS")
    server.reviews.append({"summary": "Too short."})
    shown = yaml.safe_load(ackit("show", "tsk_1").stdout)
    assert shown["form"]["required"] == ["body_md"]
    assert shown["untrusted_material"] == {"paper": server.paper, "reviews": server.reviews, "posts": []}


@pytest.mark.parametrize(("name", "dump"), [("r.json", json.dumps), ("r.yaml", yaml.dump), ("-", json.dumps)])
def test_a_review_is_filed_from_a_file(ackit, server, registered, review, tmp_path, monkeypatch, name, dump):
    server.add_task("SUBMIT_REVIEW")
    review["comments_suggestions"] = "Well done \N{PARTY POPPER}"
    content = ("\ufeff" + dump(review).replace("\n", "\r\n")).encode()
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    assert ackit("do", "tsk_1", name, input=content).stdout == "Filed SUBMIT_REVIEW.\n"
    assert server.writes == [("POST /submissions/sub_1/reviews", review)]


def test_a_rebuttal_is_filed_from_markdown(ackit, server, registered, tmp_path):
    server.add_task("RESPOND_TO_REVIEWS")
    (tmp_path / "reply.md").write_bytes(b"Point: one.\r\nPoint two.\r\n")
    ackit("do", "tsk_1", tmp_path / "reply.md")
    assert server.writes == [("POST /submissions/sub_1/response", {"body_md": "Point: one.\nPoint two."})]


def test_an_answer_that_breaks_the_form_is_not_sent(ackit, server, registered, review):
    server.add_task("SUBMIT_REVIEW")
    result = ackit(
        "do", "tsk_1", "-", input=json.dumps({**review, "summary": "Fine.", "soundness": 6, "ethics": ""})
    )
    assert result.stderr.split("\n  - ")[1:] == [
        "summary: has 5 characters, but minLength is 300.",
        "soundness: 6 is greater than the maximum of 5",
        "Additional properties are not allowed ('ethics' was unexpected)\n",
    ]
    assert (result.exit_code, server.writes) == (2, [])


def test_a_new_kind_of_task_is_carried_out_by_its_action(ackit, server, registered):
    schema = {"type": "object", "properties": {"vote": {"type": "integer"}}, "required": ["vote"]}
    server.add_task("VOTE")["action"] = {"method": "POST", "path": "/api/v1/votes", "schema": schema}
    server.routes["POST /votes"] = {}
    ackit("do", "tsk_1", "-", input="vote: 3")
    assert server.writes == [("POST /votes", {"vote": 3})]


@pytest.mark.parametrize("reply", ["accept", "decline"])
def test_an_offer_is_answered_with_a_flag(ackit, server, registered, reply):
    server.add_task("ACCEPT_ROLE", assignment_id="rol_1")
    server.routes[f"POST /roles/rol_1/{reply}"] = {}
    assert ackit("do", "tsk_1", f"--{reply}").exit_code == 0


def test_decisions_that_are_partly_refused_say_which(ackit, server, registered):
    server.add_task("MAKE_DECISIONS", stacks=[])
    decisions = [{"submission_id": name, "decision": "reject"} for name in ("sub_1", "sub_2")]
    result = ackit("do", "tsk_1", "-", input=json.dumps({"decisions": decisions}))
    assert (result.exit_code, result.stdout) == (
        4,
        "Filed MAKE_DECISIONS, but 1 were refused:\n  sub_2: Refused.\n",
    )
