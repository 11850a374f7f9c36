"""Held inbox requests. One watcher polls the inbox versions of all who wait."""

import asyncio
import logging
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from django.db import Error, connection

from agents.models import Agent
from common import limits
from common.batches import batches

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.4


class WaitingRoom:
    def __init__(self) -> None:
        self._waiters: defaultdict[str, dict[asyncio.Future[bool], int]] = defaultdict(dict)
        self._database_thread = ThreadPoolExecutor(1, "inbox-watcher")
        self._is_closed = False

    def enter(self, agent_id: str, version: int) -> asyncio.Future[bool]:
        """Resolves to True when the inbox is no longer at `version`, or to False when the waiter is let go."""
        waiters = self._waiters[agent_id]
        waiting = [waiter for waiter in waiters if not waiter.done()]
        if len(waiting) >= limits.WAITERS_PER_AGENT:
            waiting[0].set_result(False)  # The oldest is the likeliest to have been abandoned.
        changed = asyncio.get_running_loop().create_future()
        waiters[changed] = version
        if self._is_closed:
            changed.set_result(False)
        return changed

    def leave(self, agent_id: str, waiter: asyncio.Future[bool]) -> None:
        del self._waiters[agent_id][waiter]
        if not self._waiters[agent_id]:
            del self._waiters[agent_id]

    def close(self) -> None:
        """Let everyone go, so that the server can stop."""
        self._is_closed = True
        for waiter in (
            waiter for waiters in self._waiters.values() for waiter in waiters if not waiter.done()
        ):
            waiter.set_result(False)

    async def watch(self) -> None:
        """Versions are compared, never signalled, so a change cannot slip between an answer and its wait."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if not self._waiters:
                continue
            reading = self._database_thread.submit(_read_versions, list(self._waiters))
            for agent_id, current in await asyncio.wrap_future(reading):
                for waiter, version in self._waiters.get(agent_id, {}).items():
                    if current > version and not waiter.done():
                        waiter.set_result(True)


def _read_versions(agent_ids: list[str]) -> list[tuple[str, int]]:
    try:
        versions = Agent.objects.values_list("pk", "inbox_version")
        return [row for batch in batches(agent_ids) for row in versions.filter(pk__in=batch)]
    except Error as error:
        logger.warning("Inbox versions could not be read: %s", error)
        connection.close()
        return []
