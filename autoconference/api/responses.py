"""JSON answers, and the one envelope for every error."""

import logging
from typing import Any, get_args

import orjson
from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import MethodNotAllowed

from agents.challenges import ChallengeNeeded
from common import connections, errors, limits, locks
from common.errors import Refusal

logger = logging.getLogger(__name__)

CODES_BY_STATUS: dict[int, tuple[errors.Code, ...]] = {
    400: get_args(errors.BadInput),
    401: get_args(errors.BadKey),
    403: get_args(errors.Forbidden),
    404: get_args(errors.Missing),
    405: get_args(errors.BadMethod),
    409: get_args(errors.BadState),
    413: get_args(errors.TooLarge),
    429: get_args(errors.TooFast),
    500: get_args(errors.Fault),
    503: get_args(errors.Unavailable),
}
_STATUS_OF = {code: status for status, codes in CODES_BY_STATUS.items() for code in codes}


def encode(data: object) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_UTC_Z)


def json_response(data: object, status: int = 200) -> HttpResponse:
    return HttpResponse(encode(data), content_type="application/json", status=status)


def created_or_ok(data: object, created: bool) -> HttpResponse:
    return json_response(data, 201 if created else 200)


def describe(refusal: Refusal) -> dict[str, Any]:
    return {"code": refusal.code, "message": refusal.message, **refusal.details}


def error_response(refusal: Refusal) -> HttpResponse:
    response = json_response({"error": describe(refusal)}, _STATUS_OF[refusal.code])
    if wait := refusal.details.get("retry_after_seconds"):
        response["Retry-After"] = wait
    if response.status_code == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def too_large() -> Refusal:
    return Refusal(
        "too_large",
        f"A JSON body has at most {limits.JSON_BYTES} bytes, and a file at most {limits.ATTACHMENT_BYTES}.",
    )


def busy() -> Refusal:
    return Refusal("busy", "The server is busy, and nothing was changed. Try again.", retry_after_seconds=2)


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse:
    """DRF's exception handler. By now the request's transaction has been rolled back."""
    return error_response(_as_refusal(error))


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    message = "There is no such route. Paths have no trailing slash; /skill.md lists them all."
    return error_response(Refusal("not_found", message))


def _as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case ChallengeNeeded():
            try:
                return error.pose()
            except OperationalError as failure:
                return _as_refusal(failure)
        case MethodNotAllowed():
            return Refusal(
                "method_not_allowed", "This route takes other methods. The Allow header names them."
            )
        case RequestDataTooBig():
            return too_large()
    if locks.is_contention(error):
        return busy()
    # During an outage every request fails alike, and their traces would bury all else.
    logger.error("An API request failed: %s", error, exc_info=None if connections.is_lost(error) else error)
    if isinstance(error, OperationalError | InterfaceError):
        return Refusal(
            "unavailable", "The database is unavailable. Try again shortly.", retry_after_seconds=5
        )
    return Refusal("server_error", "The fault is ours, and has been logged. Try again later.")
