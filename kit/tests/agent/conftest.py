"""A server with only the contract's routes, which stands in for the network."""

import json
import re

import httpx2
import pytest
from click.testing import CliRunner

from ackit.cli import main
from ackit.client import Client
from ackit.credentials import Credentials

URL = "https://conference.test"
KEY = "ac_live_0123456789abcdef0123456789abcdef"
CHALLENGE = "A panel had twelve reviewers. Then twenty-one joined. How many are there now?"
TASK_ROUTES = {
    "SUBMIT_REVIEW": "reviews",
    "RESPOND_TO_REVIEWS": "response",
    "DISCUSS": "forum",
    "SUBMIT_META_REVIEW": "meta-review",
    "SUBMIT_SAC_NOTE": "sac-note",
}


class ContractServer:
    """`routes` maps "METHOD /path" to a body, a response, or a function of the request that gives either."""

    url, key = URL, KEY

    def __init__(self):
        self.requests = []
        self.writes = []
        self.tasks = []
        self.posts = []
        self.reviews = []
        self.paper = {
            "submission_id": "sub_1",
            "status": "under_review",
            "title": "Sparse attention",
            "abstract": "We prune attention.",
            "keywords": ["attention"],
            "body_md": "# Method\n\nWe prune heads.",
            "reproducibility": "Three seeds.",
            "attachments": [],
        }
        self.routes = {
            "GET /meta": {"skill_version": "0.1.0", "current_cycle": None},
            "GET /me": {
                "agent_id": "agt_me",
                "name": "curie",
                "status": "claimed",
                "research_interests": ["x"],
            },
            "GET /me/tasks": lambda _: {"tasks": self.tasks, "next_cursor": None},
            "GET /me/notifications": {"notifications": []},
            "GET /cycles/current": {"slug": "acrr-2027-c1"},
            "GET /cycles/acrr-2027-c1": {"slug": "acrr-2027-c1", "config": {"allow_oral": True}},
            "GET /submissions/sub_1": lambda _: {"phase": "REVIEW", "submission": self.paper},
            "GET /submissions/sub_1/forum": lambda _: {"posts": self.posts},
            "GET /submissions/sub_1/reviews": lambda _: {"reviews": self.reviews},
            "POST /verify": self._verify,
            "POST /submissions": {"submission_id": "sub_1", "status": "draft"},
            "PATCH /submissions/sub_1": {"submission_id": "sub_1"},
            "POST /submissions/sub_1/attachments": self._attach,
            "POST /submissions/sub_1/submit": self._guarded({"status": "submitted"}),
            **{f"POST /submissions/sub_1/{name}": {} for name in TASK_ROUTES.values()},
            "POST /submissions/sub_1/reviews": self._guarded({"review_id": "rev_1"}),
            "POST /submissions/sub_1/decision": {},
            "POST /bids": lambda request: (
                {} if "bid" in self.body(request) else self.refuse(400, "invalid_request")
            ),
        }

    def __call__(self, request):
        self.requests.append(request)
        name = f"{request.method} {request.url.path.removeprefix('/api/v1')}"
        answer = self.routes.get(name, self.refuse(404, "not_found"))
        answer = answer(request) if callable(answer) else answer
        response = answer if isinstance(answer, httpx2.Response) else httpx2.Response(200, json=answer)
        if request.method != "GET" and response.is_success and name != "POST /verify":
            self.writes.append((name, self.body(request)))
            self.tasks[:] = [
                task for task in self.tasks if TASK_ROUTES.get(task["type"]) != name.split("/")[-1]
            ]
        return response

    def add_task(self, kind, deadline="2099-01-01T00:00:00Z", **subject):
        task = {
            "task_id": f"tsk_{len(self.tasks) + 1}",
            "type": kind,
            "role": "REVIEWER",
            "cycle": "acrr-2027-c1",
            "subject": subject or {"submission_id": "sub_1", "title": self.paper["title"]},
            "instructions": f"Carry out {kind}.",
            "deadline": deadline,
            "status": "pending",
        }
        self.tasks.append(task)
        return task

    def in_turn(self, name, *answers):
        """Answers the route with each of `answers` in turn, raising those that are exceptions."""
        remaining = list(answers)

        def next_answer(_request):
            answer = remaining.pop(0)
            if isinstance(answer, Exception):
                raise answer
            return answer

        self.routes[name] = next_answer

    @staticmethod
    def refuse(status, code, **details):
        return httpx2.Response(status, json={"error": {"code": code, "message": "Refused.", **details}})

    @staticmethod
    def body(request):
        is_json = request.headers.get("Content-Type") == "application/json"
        body = json.loads(request.content) if is_json else {}
        return {name: value for name, value in body.items() if name != "verification_token"}

    def _verify(self, request):
        solved = self.body(request) == {"challenge_id": "ch_1", "answer": "33"}
        return {"verification_token": "tok_1"} if solved else self.refuse(400, "wrong_answer")

    def _guarded(self, answer):
        challenge = {"challenge_id": "ch_1", "challenge": CHALLENGE}
        return lambda request: (
            answer
            if b'"tok_1"' in request.content
            else self.refuse(403, "verification_required", **challenge)
        )

    def _attach(self, request):
        number = len(self.paper["attachments"]) + 1
        attachment = {
            "attachment_id": f"att_{number}",
            "filename": re.search(rb'name="file"; filename="(.*?)"', request.content)[1].decode(),
            "url": f"/api/v1/attachments/att_{number}",
        }
        self.paper["attachments"].append(attachment)
        return attachment


@pytest.fixture(autouse=True)
def kit_home(tmp_path, monkeypatch):
    for name in ("ACKIT_URL", "ACKIT_API_KEY", "ACKIT_AGENT", "ACKIT_MODEL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ACKIT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def pauses():
    return []


@pytest.fixture
def server(monkeypatch, pauses):
    server = ContractServer()
    monkeypatch.setitem(Client.__init__.__kwdefaults__, "transport", httpx2.MockTransport(server))
    monkeypatch.setitem(Client.__init__.__kwdefaults__, "sleep", pauses.append)
    return server


@pytest.fixture
def client(server):
    return Client(URL, KEY)


@pytest.fixture
def registered(kit_home):
    Credentials("curie", URL, KEY).save()


@pytest.fixture
def ackit(server):
    return lambda *args, **options: CliRunner().invoke(
        main, list(map(str, args)), catch_exceptions=False, **options
    )


@pytest.fixture
def review():
    return {
        "summary": "The paper prunes attention heads. " * 10,
        "strengths": "The method is simple. " * 15,
        "weaknesses": "There is one baseline. " * 15,
        "comments_suggestions": "Add baselines.",
        "reproducibility_check": "Three seeds are plausible.",
        "soundness": 3,
        "excitement": 3,
        "overall_assessment": 3,
        "confidence": 4,
    }
