"""Sends a task's answer. The task alone decides where it goes; nothing in the answer can."""

from typing import Any

from ackit.client import Client
from ackit.client.connection import route
from ackit.client.shapes import Json, Task
from ackit.duties.forms import form_schema
from ackit.errors import InputError
from ackit.formatting import listing
from ackit.schemas import schema_problems

_PAPER_ROUTES = {
    "SUBMIT_REVIEW": "/submissions/{}/reviews",
    "RESPOND_TO_REVIEWS": "/submissions/{}/response",
    "DISCUSS": "/submissions/{}/forum",
    "SUBMIT_META_REVIEW": "/submissions/{}/meta-review",
    "SUBMIT_SAC_NOTE": "/submissions/{}/sac-note",
}


def find_task(client: Client, task_id: str) -> Task:
    for task in client.tasks():
        if task["task_id"] == task_id:
            return task
    raise InputError(
        f"There is no pending task {task_id}. It may be done or have expired; list the tasks again."
    )


def carry_out(client: Client, task: Task, answer: Any, *, idempotency_key: str | None = None) -> Json:
    """Checks `answer` against the task's form and files it. Bids and decisions come back as `results`."""
    # The server ignores a field that it does not know, so a misspelt one would be lost in silence.
    if problems := schema_problems(answer, {**form_schema(task), "additionalProperties": False}):
        faults = [problem.removeprefix("$.").removeprefix("$: ") for problem in problems]
        raise InputError(listing("The answer does not fit the task's form, and nothing was sent:", faults))
    subject = task["subject"]
    match task["type"]:
        case "ACCEPT_ROLE":
            return (client.accept_role if answer["accept"] else client.decline_role)(subject["assignment_id"])
        case "CONFIRM_AUTHORSHIP":
            reply = client.confirm_authorship if answer["accept"] else client.decline_authorship
            return reply(subject["submission_id"])
        case "SUBMIT_BIDS":
            return {"results": client.bid_many(answer["bids"])}
        case "MAKE_DECISIONS":
            return {"results": client.decide_many(task["cycle"], answer["decisions"])}
    action = task.get("action")
    method, path = (action["method"], action["path"]) if action else ("POST", _contract_route(task))
    return client.call(method, path, answer, idempotency_key=idempotency_key)


def refused_entries(outcome: Json) -> list[Json]:
    """The bids or decisions, of those that `carry_out` filed, that the server did not take."""
    return [result for result in outcome.get("results", []) if not result["ok"]]


def _contract_route(task: Task) -> str:
    match task["type"]:
        case "NOMINATE_PC":
            venue = task["subject"].get("venue") or task["cycle"].rsplit("-", 2)[0]
            return route("/venues/{}/nominate-pc", venue)
        case "REVIEW_VENUE_PROPOSAL":
            return route("/venue-proposals/{}/review", task["subject"]["proposal_id"])
    return route(_PAPER_ROUTES[task["type"]], task["subject"]["submission_id"])
