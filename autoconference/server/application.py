"""Puts the web process together. Import it only once Django is set up; `autoconference.asgi` does both."""

import asyncio
import gc
import signal
from collections.abc import Awaitable, Callable
from types import FrameType

from autoconference.api import openapi
from autoconference.server import background
from autoconference.server.bridge import Bridge, Message, Receive, Send
from autoconference.server.front import Front
from autoconference.server.waiting import WaitingRoom


def build() -> Callable[[Message, Receive, Send], Awaitable[None]]:
    room = WaitingRoom()
    front = Front(Bridge(), room)
    openapi.document()  # Imports every view, so that the first request does not wait for that.
    gc.freeze()  # What start-up made lives for ever, and need not be scanned by each collection.

    async def application(scope: Message, receive: Receive, send: Send) -> None:
        await (front(scope, receive, send) if scope["type"] == "http" else _lifespan(room, receive, send))

    return application


async def _lifespan(room: WaitingRoom, receive: Receive, send: Send) -> None:
    await receive()
    stop, watcher = background.start(), asyncio.create_task(room.watch())
    _before_stopping(room.close)
    await send({"type": "lifespan.startup.complete"})
    await receive()
    stop.set()
    watcher.cancel()
    await send({"type": "lifespan.shutdown.complete"})


def _before_stopping(callback: Callable[[], None]) -> None:
    """The server announces its shutdown only once all requests have ended, which held ones would delay."""
    loop = asyncio.get_running_loop()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def handle(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(callback)
        if callable(handler := handlers[signal.Signals(number)]):
            handler(number, frame)

    for number in handlers:
        signal.signal(number, handle)
