"""The kit's client, connected to the application in this process."""

from collections.abc import Callable
from functools import cache
from typing import Any

import httpx2
from django.core.handlers.wsgi import WSGIHandler

from ackit.client import Client


def local_client(
    address: str, *, sleep: Callable[[float], object], key: str | None = None, model: str | None = None
) -> Client:
    """`address` is what the server takes for the caller's. `sleep` is how the client waits out a limit."""
    transport = httpx2.WSGITransport(_application, remote_addr=address)
    return Client("http://localhost", key, transport=transport, sleep=sleep, model=model)


def _application(environ: dict[str, Any], start_response: Callable[..., Any]) -> list[bytes]:
    """Sends no request signals, which could close the database connection that the caller is using too."""
    handler = _handler()
    response = handler.get_response(handler.request_class(environ))
    start_response(f"{response.status_code} {response.reason_phrase}", list(response.items()))
    return list(response)


@cache
def _handler() -> WSGIHandler:
    return WSGIHandler()
