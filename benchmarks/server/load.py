"""A load client for loopback. It is bounded in time, and checks every response."""

import asyncio
import json
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle

import httptools
import psutil

CONNECTIONS = 8
LONGEST_WARM_UP = 60
LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    key: str = ""
    body: object = None
    expect: bytes = b""
    """Must appear in the answer."""

    def encode(self) -> bytes:
        body = b"" if self.body is None else json.dumps(self.body).encode()
        lines = [
            f"{self.method} {self.path} HTTP/1.1",
            f"Host: {LOOPBACK}",
            f"Authorization: Bearer {self.key}",
        ]
        if body:
            lines += ["Content-Type: application/json", f"Content-Length: {len(body)}"]
        return "\r\n".join([*lines, "", ""]).encode() + body


class Answer:
    """Collects one response from httptools' callbacks."""

    def __init__(self) -> None:
        self.parser = httptools.HttpResponseParser(self)
        self.body = b""
        self.is_complete = self.keeps_alive = False

    def on_body(self, chunk: bytes) -> None:
        self.body += chunk

    def on_message_complete(self) -> None:
        self.is_complete, self.keeps_alive = True, self.parser.should_keep_alive()

    @property
    def status(self) -> int:
        return self.parser.get_status_code()

    @classmethod
    async def read(cls, reader: asyncio.StreamReader) -> "Answer":
        answer = cls()
        while not answer.is_complete:
            if not (data := await reader.read(1 << 16)):
                raise ConnectionError("The server closed the connection before it had answered.")
            answer.parser.feed_data(data)
        return answer


def cpu_seconds(roots: Iterable[int]) -> float:
    """Of these processes and all their descendants, living or ended."""
    total = 0.0
    for root in map(psutil.Process, roots):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


def warm_up(calls: list[Call], port: int) -> None:
    """Each call once: connections, caches and each agent's first look."""
    asyncio.run(_run(((call, call.encode()) for call in calls), port, LONGEST_WARM_UP))


def endless(calls: list[Call]) -> Iterator[tuple[Call, bytes]]:
    """Share one among runs, so that a write never repeats the one before it and changes nothing."""
    return cycle([(call, call.encode()) for call in calls])


def cost_of(calls: Iterator[tuple[Call, bytes]], port: int, roots: list[int], seconds: float) -> float:
    """Server CPU milliseconds for each request, over one run."""
    before = cpu_seconds(roots)
    answered = asyncio.run(_run(calls, port, seconds))
    return 1000 * (cpu_seconds(roots) - before) / answered


async def _run(calls: Iterator[tuple[Call, bytes]], port: int, seconds: float) -> int:
    until = time.monotonic() + seconds
    async with asyncio.timeout(seconds + 60):
        return sum(await asyncio.gather(*(_connection(calls, port, until) for _ in range(CONNECTIONS))))


async def _connection(calls: Iterator[tuple[Call, bytes]], port: int, until: float) -> int:
    answered, writer = 0, None
    for call, request in calls:
        if writer is None:
            reader, writer = await asyncio.open_connection(LOOPBACK, port)
        writer.write(request)
        answer = await Answer.read(reader)
        if answer.status not in (200, 201) or call.expect not in answer.body:
            raise AssertionError(f"{call.method} {call.path} gave {answer.status}: {answer.body[:300]!r}")
        answered += 1
        if not answer.keeps_alive:
            writer.close()
            writer = None
        if time.monotonic() > until:
            break
    if writer:
        writer.close()
    return answered
