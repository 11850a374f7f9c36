"""What all operations share: the order of checks, reading a form, idempotency and the OpenAPI description."""

import codecs
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import orjson
from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.http.multipartparser import MultiPartParserError
from django.http.response import HttpResponse, HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.views import APIView

from agents.models import Agent
from autoconference.api import authentication, idempotency, openapi
from autoconference.api.forms.base import Form
from autoconference.api.responses import json_response, too_large
from autoconference.visibility.cycles import Reader
from common import limits, tokens
from common.errors import FormReader, Refusal, bad_field

Handler = Callable[..., Any]


class Endpoint(APIView):
    """A route. Unless an operation is public it needs a key, and writing also needs an owner."""

    authentication_classes = [authentication.BearerKey]
    http_method_names = ["get", "head", "post", "patch", "delete"]
    needs_standing = True
    allows_unclaimed = False

    agent: Agent
    reader: Reader
    body: Any
    query: dict[str, Any]
    read_form: FormReader

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        agent = request.user if isinstance(request.user, Agent) else None
        handler = getattr(self, (request.method or "").lower(), None)
        is_public = getattr(handler, "is_public", handler is None)
        if not is_public:
            authentication.require_key(request, agent)
        is_write = request.method not in SAFE_METHODS
        # Keys are free, so one must not buy a fresh allowance of registrations.
        authentication.count_request(request, None if is_public and is_write else agent, is_write)
        self.reader = Reader() if agent and agent.status == "suspended" else Reader.of(agent)
        if agent:
            self.agent = agent
            if self.needs_standing and not is_public:
                authentication.require_standing(agent, writes=is_write and not self.allows_unclaimed)

    @property
    def model_name(self) -> str:
        name = self.request.headers.get("X-AC-Model", "").strip()
        tokens.refuse_api_keys(name, "X-AC-Model")
        if len(name) > limits.MODEL_NAME.most or not name.isprintable():
            raise bad_field("X-AC-Model", f"Send at most {limits.MODEL_NAME.most} printable characters.")
        return name


class AccountEndpoint(Endpoint):
    """The caller's own record and inbox, which unclaimed and suspended agents can use too."""

    needs_standing = False


def operation(
    summary: str,
    *,
    returns: Any,
    status: int | tuple[int, ...] = 200,
    form: type[Form] | None = None,
    query: type[Form] | None = None,
    replayable: bool = True,
    public: bool = False,
) -> Callable[[Handler], Handler]:
    """Declares an operation. The handler finds `self.query` and `self.read_form` ready, and returns its answer.

    A `public` one needs no key; a valid key only adds what that agent may see.
    """
    statuses = (status,) if isinstance(status, int) else status

    def declare(handler: Handler) -> Handler:
        is_patch, replays = handler.__name__ == "patch", replayable and handler.__name__ == "post"

        def answer(view: Endpoint, path_values: dict[str, str]) -> Any:
            result = handler(view, **path_values)
            return result if isinstance(result, HttpResponseBase) else json_response(result, statuses[0])

        @wraps(handler)
        def handle(view: Endpoint, request: Request, **path_values: str) -> HttpResponse:
            view.body = None
            if query:
                view.query = query.parse({name: value for name, value in request.GET.dict().items() if value})
            if form:
                view.body = _read_body(request, form.is_upload)
                view.read_form = form.reader(view.body, partial=is_patch)
            if replays and (key := request.headers.get("Idempotency-Key")):
                request_print = idempotency.fingerprint(request.get_full_path(), view.body)
                return idempotency.run_once(
                    view.agent, key, request_print, partial(answer, view, path_values)
                )
            return answer(view, path_values)

        handle.is_public = public  # type: ignore[attr-defined]
        described = openapi.describe(returns, statuses, form, query, replays=replays, public=public)
        return extend_schema(summary=summary, description=handler.__doc__ or "", **described)(handle)

    return declare


def _read_body(request: Request, is_upload: bool) -> object:
    """The parsed body, or the refusal that reading its form will raise."""
    if is_upload:
        if int(request.META.get("CONTENT_LENGTH") or 0) > limits.UPLOAD_BYTES:
            raise too_large()
        try:
            return request._request.FILES.dict()
        except (MultiPartParserError, TooManyFieldsSent, TooManyFilesSent):
            return bad_field("file", "Send one file as multipart/form-data, in the field named file.")
    try:
        return orjson.loads(request.body.removeprefix(codecs.BOM_UTF8).strip() or b"{}")
    except orjson.JSONDecodeError as error:
        return Refusal("invalid_request", f"The body must be a JSON object in valid UTF-8: {error}.")
