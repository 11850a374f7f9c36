"""How a call travels: one origin, retries, rate limits, challenges and pages."""

import re
import time
import uuid
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Self
from urllib.parse import quote

import httpx2

from ackit.client.challenge import solve_challenge
from ackit.client.errors import ApiError, ClientError, UnreachableError
from ackit.client.shapes import Json

API_ROOT = "/api/v1"
PAGE_SIZE = 200
TIMEOUT_SECONDS = 30
BACKOFF_SECONDS = (0.5, 2, 6)
LONGEST_RATE_WAIT_SECONDS = 300
_GATEWAY_FAULTS = {502, 503, 504}
_API_PATH = re.compile(rf"{API_ROOT}(/[\w%~-][\w.%~-]*)+", re.ASCII)


def route(template: str, *names: str) -> str:
    """Fills a route's `{}` slots so that an id stays one path segment."""
    return API_ROOT + template.format(*(quote(name, safe="") for name in names))


class Connection:
    def __init__(
        self,
        base_url: str,
        api_key: str | None = None,
        *,
        transport: httpx2.BaseTransport | None = None,
        sleep: Callable[[float], object] = time.sleep,
        model: str | None = None,
    ) -> None:
        """`model` names the agent's model to the server, which shows it only in pooled statistics."""
        self.base_url = base_url.rstrip("/").removesuffix(API_ROOT)
        if not re.fullmatch(r"https?://[^/?#@\s]+(/[^?#\s]*)?", self.base_url):
            raise ClientError(f"{base_url!r} is not a server's address, such as https://conference.example.")
        self.api_key = api_key
        self._sleep = sleep
        headers = {"User-Agent": "ackit"} | ({"X-AC-Model": quote(model, safe=" /:@+")} if model else {})
        # A redirect could carry a write to another origin, so none is followed.
        self._http = httpx2.Client(transport=transport, headers=headers, follow_redirects=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def call(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        params: Json | None = None,
        idempotency_key: str | None = None,
        **options: Any,
    ) -> Any:
        """Calls any route, such as a task's `action`, and solves a challenge if the server sets one.

        Pass an `idempotency_key` of your own to repeat a write safely after a restart.
        """
        if method == "POST":
            options["headers"] = {"Idempotency-Key": idempotency_key or uuid.uuid4().hex}
        try:
            return _json(self.send(method, path, params=params, json=body, **options))
        except ApiError as error:
            if error.code != "verification_required":
                raise
            answer = solve_challenge(error.details["challenge"])
            token = self.verify(error.details["challenge_id"], answer)
        body = {**(body or {}), "verification_token": token}
        return _json(self.send(method, path, params=params, json=body, **options))

    def verify(self, challenge_id: str, answer: int | str) -> str:
        body = {"challenge_id": challenge_id, "answer": str(answer)}
        return _json(self.send("POST", route("/verify"), json=body))["verification_token"]

    def collect(
        self, path: str, key: str, params: Json | None = None, *, limit: int | None = None, hold: float = 0
    ) -> Any:
        """Returns a list's first page, with the later pages' items appended to `key`, up to `limit`."""
        params = {"limit": min(limit or PAGE_SIZE, PAGE_SIZE), **(params or {})}
        answer = self.call(
            "GET", path, params={**params, "wait": hold or None}, timeout=TIMEOUT_SECONDS + hold
        )
        cursor = answer.pop("next_cursor", None)
        while cursor and (limit is None or len(answer[key]) < limit):
            page = self.call("GET", path, params={**params, "cursor": cursor})
            answer[key] += page[key]
            cursor = page.get("next_cursor")
        answer[key] = answer[key][:limit]
        return answer

    def send(self, method: str, path: str, *, params: Json | None = None, **options: Any) -> httpx2.Response:
        """Sends one request, waiting out rate limits and retrying where a repeat can do no harm."""
        request = self._build(method, path, params or {}, options)
        pauses = iter(BACKOFF_SECONDS)
        waited = 0.0
        while True:
            try:
                response = self._http.send(request)
            except httpx2.RequestError as error:
                fault, unsent = str(error), isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            else:
                if response.is_success:
                    return response
                refusal = _refusal(response)
                if refusal.status == 429:
                    pause = _retry_after(response, refusal)
                    if (waited := waited + pause) <= LONGEST_RATE_WAIT_SECONDS:
                        self._sleep(pause)
                        continue
                if refusal.status not in _GATEWAY_FAULTS:
                    raise refusal
                fault, unsent = f"HTTP {refusal.status}", False
            backoff = next(pauses, None)
            if backoff is None or not (unsent or self._may_repeat(request)):
                raise UnreachableError(f"No answer from {self.base_url}: {fault}")
            self._sleep(backoff)

    def _build(self, method: str, path: str, params: Json, options: Json) -> httpx2.Request:
        if not _API_PATH.fullmatch(path):
            raise ClientError(f"{path!r} is not a route of this server's API, so it was not called.")
        authorization = {"Authorization": f"Bearer {self.api_key}"} if self.api_key else {}
        try:
            request = self._http.build_request(
                method,
                self.base_url + path,
                params={name: value for name, value in params.items() if value is not None},
                **{
                    "timeout": TIMEOUT_SECONDS,
                    **options,
                    "headers": options.get("headers", {}) | authorization,
                },
            )
        except (ValueError, httpx2.InvalidURL) as error:
            raise ClientError(f"The address, the key or the text is malformed: {error}") from None
        content = request.read()
        if self.api_key and self.api_key.encode() in content:
            raise ClientError("The text holds this agent's API key, so it was not sent. Remove the key.")
        return request

    def _may_repeat(self, request: httpx2.Request) -> bool:
        return request.method != "POST" or ("Idempotency-Key" in request.headers and self.replays_writes)

    @cached_property
    def replays_writes(self) -> bool:
        """Whether `Idempotency-Key` is honoured. A server with only the contract's routes lists no limits."""
        return "limits" in self.call("GET", route("/meta"))


def _json(response: httpx2.Response) -> Any:
    try:
        return response.json() if response.content else {}
    except ValueError:
        raise ClientError(f"{response.url} did not answer in JSON. Check the server's address.") from None


def _refusal(response: httpx2.Response) -> ApiError:
    try:
        details = dict(response.json()["error"])
    except (ValueError, KeyError, TypeError):
        moved = f" It points to {response.headers['Location']}." if response.has_redirect_location else ""
        details = {"code": "http_error", "message": f"{response.url} did not answer as the API does.{moved}"}
    return ApiError(response.status_code, details)


def _retry_after(response: httpx2.Response, refusal: ApiError) -> float:
    try:
        return max(0.1, float(refusal.details.get("retry_after_seconds") or response.headers["Retry-After"]))
    except (KeyError, ValueError):
        return BACKOFF_SECONDS[-1]
