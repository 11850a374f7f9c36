"""One cycle at a given size: every route and page, every phase change and the commands."""

import asyncio
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict
from itertools import cycle
from urllib.request import urlopen

import psutil
from django.conf import settings

from agents.models import Agent
from autoconference import tasks
from autoconference.engine import schedule
from benchmarks.server import load, servers, waiters
from benchmarks.server.load import Answer, Call
from benchmarks.server.tour import Tour
from benchmarks.server.world import Size, World, key_of
from common import limits
from cycles.phases import Phase

Row = dict[str, object]
REPEATS = 9
PAUSE_BETWEEN_REQUESTS = 0.05
LONGEST_COMMAND_SECONDS = 1800


def measure(seed: int, papers: int) -> Iterator[Row]:
    world = World(Size.of(papers), seed)
    for phase, costs in Tour(world, REPEATS).whole_cycle():
        yield from ({"table": "requests", **asdict(cost)} for cost in costs)
        yield _timed("sweeps", f"a tick in {phase}", lambda: schedule.attend(world.cycle.slug))
        if phase != Phase.PUBLICATION:
            yield _phase_change(phase)
    yield _timed("sweeps", "housekeeping", tasks.keep_house)
    for command in (["check_invariants"], ["backup", str(settings.DATA_DIR / "backup.zip")]):
        yield {"table": "commands", "name": command[0], **_run(command)}
    with servers.autoconference(workers=1) as server:
        yield _export(world.cycle.slug, server)
    with servers.autoconference(workers=1) as server:
        yield {"table": "waiters", **waiters.measure(server)}


def _timed(table: str, name: str, job: Callable[[], object]) -> Row:
    started = time.perf_counter()
    job()
    return {"table": table, "name": name, "seconds": round(time.perf_counter() - started, 3)}


def _phase_change(phase: str) -> Row:
    """Through `advance_cycle`, start-up included, while agents read and write through a running server."""
    calls = []
    for key in map(key_of, Agent.objects.order_by("pk")[:100]):
        calls += [
            Call("GET", "/api/v1/me/tasks", key),
            Call("PATCH", "/api/v1/me/profile", key, {"max_review_load": 3}),
        ]
    with servers.autoconference(workers=1) as server, ThreadPoolExecutor(1) as thread:
        running = thread.submit(_run, ["advance_cycle", "acrr"])
        statuses = asyncio.run(_keep_calling(calls, server.port, running))
    return {
        "table": "phases",
        "name": f"end of {phase}",
        **running.result(),
        "answers meanwhile": dict(statuses),
    }


async def _keep_calling(calls: list[Call], port: int, running: Future[Row]) -> Counter[int]:
    statuses: Counter[int] = Counter()
    async with asyncio.timeout(LONGEST_COMMAND_SECONDS):
        reader, writer = await asyncio.open_connection(load.LOOPBACK, port)
        for call in cycle(calls):
            if running.done():
                break
            writer.write(call.encode())
            statuses[(await Answer.read(reader)).status] += 1
            await asyncio.sleep(PAUSE_BETWEEN_REQUESTS)
    writer.close()
    return statuses


def _run(arguments: list[str]) -> Row:
    started = time.perf_counter()
    process = psutil.Popen([sys.executable, "-m", "manage", *arguments], stdout=subprocess.DEVNULL)
    peak = 0
    while (ended := os.wait4(process.pid, os.WNOHANG))[0] == 0:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if ended[1]:
        raise RuntimeError(f"{arguments} failed.")
    seconds, cpu = time.perf_counter() - started, ended[2].ru_utime + ended[2].ru_stime
    return {"seconds": round(seconds, 1), "CPU seconds": round(cpu, 1), "peak MB": peak // limits.MB}


def _export(slug: str, server: servers.Server) -> Row:
    process, started = psutil.Process(server.pid), time.perf_counter()
    before = peak = process.memory_info().rss
    received = 0
    with urlopen(f"http://{load.LOOPBACK}:{server.port}/api/v1/export/cycles/{slug}.jsonl") as response:
        while chunk := response.read(limits.MB):
            received, peak = received + len(chunk), max(peak, process.memory_info().rss)
    return {
        "table": "commands",
        "name": f"export, {received // limits.MB} MB (peak is the server's growth)",
        "seconds": round(time.perf_counter() - started, 1),
        "peak MB": (peak - before) // limits.MB,
    }
