"""The answer to a request that holds many writes, each of which succeeds or fails alone."""

from typing import Any, NotRequired, TypedDict

from autoconference.api.responses import describe
from common.errors import Refusal


class Result(TypedDict):
    submission_id: str
    ok: bool
    error: NotRequired[dict[str, Any]]


class Results(TypedDict):
    results: list[Result]


def result(submission_id: str, refusal: Refusal | None) -> Result:
    if refusal is None:
        return {"submission_id": submission_id, "ok": True}
    return {"submission_id": submission_id, "ok": False, "error": describe(refusal)}
