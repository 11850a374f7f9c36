"""Reads each request whole before a thread is spent on it, and holds inbox answers without one."""

import asyncio
from typing import Any

from autoconference.api.authentication import RESUMED
from autoconference.api.responses import describe, encode, too_large
from autoconference.api.views.inbox import HOLD_HEADER
from autoconference.server.bridge import Bridge, Message, Receive, Send, until_disconnect
from autoconference.server.waiting import WaitingRoom
from common import limits
from common.errors import Refusal

BODY_SECONDS = 120
BUFFERED_BYTES = 256 * limits.MB
"""For all the bodies that are arriving at once."""

_FRAMING = (b"content-length", b"transfer-encoding")


class Front:
    def __init__(self, django: Bridge, room: WaitingRoom) -> None:
        self._django = django
        self._room = room
        self._buffered = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        body = bytearray()
        try:
            if any(name in _FRAMING for name, _ in scope["headers"]):
                async with asyncio.timeout(BODY_SECONDS):
                    await self._read_into(body, scope, receive)
                # WSGI needs the length up front, which a chunked body does not give.
                kept = [header for header in scope["headers"] if header[0] not in _FRAMING]
                scope = {**scope, "headers": [*kept, (b"content-length", b"%d" % len(body))]}
            await self._answer(scope, bytes(body), receive, send)
        except TimeoutError:
            await _refuse(
                send, 408, Refusal("invalid_request", f"Send the whole body within {BODY_SECONDS} seconds.")
            )
        except Refusal as refusal:
            await _refuse(send, 413 if refusal.code == "too_large" else 429, refusal)
        except ConnectionAbortedError:
            pass
        finally:
            self._buffered -= len(body)

    async def _read_into(self, body: bytearray, scope: Message, receive: Receive) -> None:
        most = limits.UPLOAD_BYTES if scope["path"].endswith("/attachments") else limits.JSON_BYTES
        if int(dict(scope["headers"]).get(b"content-length", 0)) > most:
            raise too_large()
        while True:
            message = await receive()
            if message["type"] == "http.disconnect":
                raise ConnectionAbortedError
            body += message["body"]
            self._buffered += len(message["body"])
            if len(body) > most:
                raise too_large()
            if not message["more_body"]:
                return
            if self._buffered > BUFFERED_BYTES:
                raise Refusal("busy", "Too many uploads are under way. Try again.", retry_after_seconds=5)

    async def _answer(self, scope: Message, body: bytes, receive: Receive, send: Send) -> None:
        answer = await self._django.ask(scope, body)
        hold = answer.take_header(HOLD_HEADER)
        if hold and await self._inbox_changed(*hold.split(), receive=receive):
            answer = await self._django.ask({**scope, RESUMED: True}, body)
            answer.take_header(HOLD_HEADER)
        await self._django.deliver(answer, receive, send)

    async def _inbox_changed(self, *terms: str, receive: Receive) -> bool:
        agent_id, version, seconds = terms
        changed = self._room.enter(agent_id, int(version))
        gone: asyncio.Future[Any] = asyncio.ensure_future(until_disconnect(receive))
        try:
            await asyncio.wait([changed, gone], timeout=int(seconds), return_when=asyncio.FIRST_COMPLETED)
            return changed.done() and changed.result()
        finally:
            gone.cancel()
            self._room.leave(agent_id, changed)


async def _refuse(send: Send, status: int, refusal: Refusal) -> None:
    headers = [(b"content-type", b"application/json")]
    if wait := refusal.details.get("retry_after_seconds"):
        headers.append((b"retry-after", b"%d" % wait))
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": encode({"error": describe(refusal)})})
