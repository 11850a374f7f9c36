"""Runs Django's WSGI handler on threads.

a2wsgi's own middleware changes threads four times for each answer, and keeps a thread for as long as a reader
takes over a download, so that a few slow readers would stop the site. This keeps only its WSGI environment.
"""

import asyncio
import io
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from autoconference.api.responses import busy
from common import connections

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

READ_THREADS = 4
WRITE_THREADS = 4
CHUNK_BYTES = 1 << 17


@dataclass
class Answer:
    status: int
    headers: list[tuple[str, str]]
    body: bytes = b""
    stream: Any = None

    def take_header(self, name: str) -> str:
        values = [value for key, value in self.headers if key == name]
        if values:
            self.headers.remove((name, values[0]))
        return "".join(values)


class Bridge:
    def __init__(self) -> None:
        self._handler = WSGIHandler()
        # Apart, so that reads go on while every writer waits for a phase change to end.
        self._readers = ThreadPoolExecutor(READ_THREADS, "read")
        self._writers = ThreadPoolExecutor(WRITE_THREADS, "write")

    async def ask(self, scope: Message, body: bytes) -> Answer:
        is_read = scope["method"] in ("GET", "HEAD")
        gives_up = not is_read and scope["path"].startswith("/api/")
        expires = time.monotonic() + settings.LOCK_WAIT_SECONDS if gives_up else None
        pool = self._readers if is_read else self._writers
        return await asyncio.get_running_loop().run_in_executor(pool, self._run, scope, body, expires)

    async def deliver(self, answer: Answer, receive: Receive, send: Send) -> None:
        headers = [
            (name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in answer.headers
        ]
        await send({"type": "http.response.start", "status": answer.status, "headers": headers})
        if answer.stream is not None:
            await self._stream(answer.stream, receive, send)
        await send({"type": "http.response.body", "body": answer.body})

    def _run(self, scope: Any, body: bytes, expires: float | None) -> Answer:
        if expires and time.monotonic() > expires:
            raise busy()
        connections.drop_if_ended()
        started: list[Any] = []
        environ: Any = build_environ(scope, io.BytesIO(body))  # type: ignore[arg-type]
        response: Any = self._handler(environ, lambda *status_and_headers: started.extend(status_and_headers))  # type: ignore[arg-type]
        if response.streaming:
            response.block_size = CHUNK_BYTES
            return Answer(response.status_code, started[1], stream=response)
        response.close()
        return Answer(response.status_code, started[1], response.content)

    async def _stream(self, response: Any, receive: Receive, send: Send) -> None:
        """A thread is borrowed to make each chunk, and none is held while the reader takes it."""
        borrow, chunks = asyncio.get_running_loop().run_in_executor, iter(response)
        gone = asyncio.ensure_future(until_disconnect(receive))
        try:
            while not gone.done() and (chunk := await borrow(self._readers, next, chunks, None)) is not None:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
        finally:
            gone.cancel()
            await borrow(self._readers, response.close)


async def until_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
