"""Held inbox requests: what many of them cost one process, and how soon one wakes."""

import asyncio
import resource
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from agents.models import Agent
from benchmarks.server.load import LOOPBACK, Answer, Call, cpu_seconds
from benchmarks.server.servers import Server
from benchmarks.server.world import key_of
from common import limits
from inbox import services as inbox

WAITERS = 10_000
ARRIVING_AT_ONCE = 100
IDLE_SECONDS = 5


def measure(server: Server) -> dict[str, object]:
    agents = list(Agent.objects.order_by("pk")[:WAITERS])
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    return asyncio.run(_measure(server, agents))


async def _measure(server: Server, agents: list[Agent]) -> dict[str, object]:
    async def hold(agent: Agent) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        reader, writer = await asyncio.open_connection(LOOPBACK, server.port)
        writer.write(Call("GET", "/api/v1/me", key_of(agent)).encode())  # Paces the arrivals.
        await Answer.read(reader)
        path = f"/api/v1/me/tasks?wait={limits.LONGEST_WAIT_SECONDS}&after={agent.inbox_version}"
        writer.write(Call("GET", path, key_of(agent)).encode())
        return reader, writer

    held = []
    for start in range(0, len(agents), ARRIVING_AT_ONCE):
        held += await asyncio.gather(*map(hold, agents[start : start + ARRIVING_AT_ONCE]))
    answers = [asyncio.ensure_future(Answer.read(reader)) for reader, _ in held]
    await asyncio.sleep(1)
    before = cpu_seconds([server.pid])
    await asyncio.sleep(IDLE_SECONDS)
    process = psutil.Process(server.pid)
    figures: dict[str, object] = {
        "name": f"{sum(not answer.done() for answer in answers)} waiting",
        "MB": process.memory_info().rss // limits.MB,
        "threads": process.num_threads(),
        "idle CPU %": round(100 * (cpu_seconds([server.pid]) - before) / IDLE_SECONDS),
    }
    with ThreadPoolExecutor(1) as thread:
        thread.submit(inbox.tell, [(agents[-1].pk, "")], "benchmark", "", "Wake up.").result()
    started = time.perf_counter()
    await asyncio.wait_for(answers[-1], limits.LONGEST_WAIT_SECONDS)
    figures["seconds to wake"] = round(time.perf_counter() - started, 2)
    for answer, (_, writer) in zip(answers, held, strict=True):
        answer.cancel()
        writer.close()
    return figures
