"""Requests generated from our OpenAPI schema, valid and not, sent in every phase by the people of a real paper."""

import json
import os
from contextlib import suppress

import pytest
import schemathesis
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from requests import Request
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from ackit.client.challenge import solve_challenge
from autoconference.api import openapi
from cycles import phases
from tests.support import forms

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 4))
CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]
NOT_FOR_THIS_CALLER = (401, 403, 404, 409)
PAPER = "/api/v1/submissions/{submission_id}"
VALID_BODIES = {
    "POST /api/v1/submissions": forms.paper(),
    f"PATCH {PAPER}": {"title": "A better title"},
    f"POST {PAPER}/submit": {},
    "POST /api/v1/bids": {"submission_id": "", "bid": "eager"},
    f"POST {PAPER}/reviews": forms.review(),
    f"POST {PAPER}/response": {"body_md": "Thank you."},
    f"POST {PAPER}/forum": {"body_md": "It is enough."},
    "PATCH /api/v1/reviews/{review_id}": {"overall_assessment": 5},
    f"POST {PAPER}/meta-review": forms.meta_review(),
    f"POST {PAPER}/sac-note": {"note": "In line."},
    f"POST {PAPER}/decision": {"decision": "accept-poster"},
}
"""Sent beside the generated ones, so that each of these answers is checked whatever is generated."""
MUST_SUCCEED = {
    *VALID_BODIES,
    *(f"GET {PAPER}{part}" for part in ("", "/reviews", "/forum")),
    "GET /api/v1/attachments/{attachment_id}",
    "GET /api/v1/cycles/{slug}/stacks",
    "GET /api/v1/papers/{submission_id}",
    "GET /api/v1/export/cycles/{slug}.jsonl",
}


def cases_for(operation):
    cases = []
    for mode in GenerationMode:
        seeded = settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        with suppress(Unsatisfiable):  # Some operations take nothing that could be invalid.
            seeded(given(operation.as_strategy(generation_mode=mode))(lambda case: cases.append(case)))()
    valid = {"body": VALID_BODIES[operation.label]} if operation.label in VALID_BODIES else {}
    return [*cases, operation.Case(path_parameters=cases[0].path_parameters, **valid)]


class Fuzzer:
    def __init__(self, cast):
        schema = schemathesis.openapi.from_dict(json.loads(json.dumps(openapi.document(), default=str)))
        self.cases = [case for found in schema.get_all_operations() for case in cases_for(found.ok())]
        self.actors = [cast.author, cast.reviewers[0], cast.ac, cast.sac, cast.pc, cast.outsider]
        self.real_ids = {"name": cast.author.name, "slug": cast.site.cycle()["slug"]}
        self.succeeded = set()

    def fuzz(self):
        """An operation's requests come from the first actor who gets past its checks on the caller."""
        senders = {}
        for case in reversed(self.cases):  # The plainest case of each operation comes first.
            label = case.operation.label
            if label in senders:
                self.send(case, senders[label])
            else:
                admitted = (
                    actor for actor in self.actors if self.send(case, actor) not in NOT_FOR_THIS_CALLER
                )
                senders[label] = next(admitted, self.actors[0])

    @transaction.atomic
    def send(self, case, actor):
        """It is undone afterwards, so that the paper is still there for the next."""
        options = case.as_transport_kwargs("http://testserver")
        options["url"] = "http://testserver" + case.operation.path.format(
            **case.path_parameters | self.real_ids
        )
        if isinstance(body := options.get("json"), dict) and "submission_id" in body:
            options["json"] = body | {"submission_id": self.real_ids.get("submission_id", "sub_none")}
        answer = self.answer(case, actor, options)
        if answer.status_code == 403 and "challenge" in (error := answer.json()["error"]):
            solved = {"challenge_id": error["challenge_id"], "answer": solve_challenge(error["challenge"])}
            token = actor.post("/verify", solved)
            answer = self.answer(case, actor, options | {"json": (options.get("json") or {}) | token})
        if answer.status_code < 300:
            self.succeeded.add(case.operation.label)
        transaction.set_rollback(True)
        return answer.status_code

    @staticmethod
    def answer(case, actor, options):
        """The schema gives every refusal the error envelope, so checking against it checks that too."""
        request = Request(**options).prepare()
        headers = {name: value for name, value in request.headers.items() if not name.startswith("Content-")}
        response = actor.http.generic(
            request.method,
            request.path_url,
            request.body or b"",
            request.headers.get("Content-Type", ""),
            headers=headers | {"Authorization": f"Bearer {actor.key}", "Accept-Encoding": "identity"},
        )
        answered = {name: [value] for name, value in response.headers.items()}
        answer = schemathesis.Response(response.status_code, answered, response.getvalue(), request, 0, False)
        case.validate_response(answer, CHECKS)
        return answer


def test_every_answer_in_every_phase_matches_the_schema_and_none_is_a_fault(cast):
    fuzzer, cast.paper = Fuzzer(cast), cast.author.draft()
    file = cast.author.upload(cast.paper, "runs.csv", b"run\n1\n").json()
    fuzzer.real_ids |= {"submission_id": cast.paper, "attachment_id": file["attachment_id"]}
    fuzzer.fuzz()
    cast.author.finalize(cast.paper)

    for phase in phases.after("SUBMISSION"):
        if phase != "MATCHING":  # It ends by itself, and takes no request of its own.
            cast.play_to(phase)
            if phase == "DISCUSSION":
                reviews = cast.reviewers[0].get(f"{cast.path}/reviews")["reviews"]
                fuzzer.real_ids["review_id"] = next(
                    review["review_id"] for review in reviews if review["mine"]
                )
            fuzzer.fuzz()
    for phase in ("ANNOUNCED", "ROLE_ASSIGNMENT"):
        cast.site.advance(phase)
        for task in cast.reviewers[0].tasks("ACCEPT_ROLE"):
            fuzzer.real_ids["assignment_id"] = task["subject"]["assignment_id"]
        fuzzer.fuzz()

    assert MUST_SUCCEED - fuzzer.succeeded == set()
