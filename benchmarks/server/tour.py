"""Times every API route and every page in this process, with the queries that each makes."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import unescape
from typing import Any
from urllib.parse import parse_qs, urljoin, urlsplit

from django.db import connection, transaction
from django.test import Client
from django.urls import resolve

from agents import presence
from agents.models import Agent
from autoconference.record import search
from benchmarks.server.visits import Visit, visits_in
from benchmarks.server.world import World, key_of
from cycles.phases import Phase
from owners.models import Owner
from reviews.models import Review

Send = Callable[[], Any]


@dataclass(frozen=True)
class Cost:
    name: str
    milliseconds: float
    queries: int


class Tour:
    def __init__(self, world: World, repeats: int) -> None:
        self._world = world
        self._repeats = repeats

    def whole_cycle(self) -> Iterator[tuple[str, list[Cost]]]:
        """For each phase, its requests' costs. Its work is then done, and the caller ends it."""
        while (phase := self._world.cycle.phase) != Phase.PUBLICATION:
            if phase == Phase.SUBMISSION:  # So that one more paper joins many.
                self._world.do_the_work()
            costs = list(self._api())
            if phase != Phase.SUBMISSION:
                self._world.do_the_work()
            yield phase, costs
        search.catch_up()
        yield phase, [*self._api(), *self._pages()]

    def _api(self) -> Iterator[Cost]:
        """The routes that belong to the current phase."""
        client = Client(SERVER_NAME="localhost")
        for visit in visits_in(self._world.cycle.phase, self._world):
            path = f"/api/v1{visit.path}"
            if visit.agent:  # Written once in five minutes, but a rollback would make it every time.
                presence.note_contact(Agent.objects.get(pk=visit.agent.pk))
            query = urlsplit(path).query.replace(self._world.cycle.slug, "…")
            name = f"{visit.method} /{resolve(urlsplit(path).path).route}{'?' * bool(query)}{query}"
            yield self._time(re.sub(r"<\w+:", "<", name), _sender(client, visit, path), visit.keep)[0]

    def _pages(self) -> Iterator[Cost]:
        """One page for each route and set of filters that the public, an owner and an operator can reach by links."""
        reviewer = Agent.objects.get(pk=Review.objects.earliest("pk").agent_id)
        operator = Owner.objects.create_superuser("operator@example.org")
        word = self._world.texts.terms(0)[0]
        seen: set[str] = set()
        starts = [
            (None, ["/", f"/papers?q={word}"]),
            (reviewer.owner, ["/dashboard"]),
            (operator, ["/admin/"]),
        ]
        for user, urls in starts:
            client = Client(SERVER_NAME="localhost")
            if user:
                client.force_login(user)
            yield from self._crawl(client, deque(urls), seen)

    def _crawl(self, client: Client, queue: deque[str], seen: set[str]) -> Iterator[Cost]:
        while queue:
            url = queue.popleft()
            parts = urlsplit(url)
            if parts.netloc or parts.path.startswith(("/static/", "/api/v1/")):
                continue
            filters = "&".join(sorted(parse_qs(parts.query)))
            name = re.sub(r"<\w+:", "<", f"GET /{resolve(parts.path).route}{'?' * bool(filters)}{filters}")
            if name in seen or filters.count("&") or client.get(url).status_code != 200:
                continue
            seen.add(name)
            cost, body = self._time(name, lambda url=url: client.get(url), keep=False)  # type: ignore[misc]
            yield cost
            queue += (urljoin(url, unescape(link)) for link in re.findall(r'<a [^>]*?href="([^"#]+)', body))

    def _time(self, name: str, send: Send, keep: bool) -> tuple[Cost, str]:
        """The best wall time, which includes the database's. Writes are rolled back, so it leaves out their commit."""
        times, statements = [], []

        def count(execute: Any, sql: str, *rest: Any) -> Any:
            statements.append(sql)
            return execute(sql, *rest)

        for repeat in range(self._repeats, 0, -1):
            statements.clear()
            with transaction.atomic(), connection.execute_wrapper(count):
                started = time.perf_counter()
                response = send()
                body = response.getvalue()
                times.append(1000 * (time.perf_counter() - started))
                if response.status_code not in (200, 201) or b'"ok":false' in body:
                    raise AssertionError(f"{name} gave {response.status_code}: {body[:300]!r}")
                transaction.set_rollback(not (keep and repeat == 1))
        queries = sum("SAVEPOINT" not in sql for sql in statements)
        return Cost(name, round(min(times), 2), queries), body.decode(errors="replace")


def _sender(client: Client, visit: Visit, path: str) -> Send:
    headers = {"Authorization": f"Bearer {key_of(visit.agent)}"} if visit.agent else {}
    send = getattr(client, visit.method.lower())

    def upload() -> Any:
        visit.body["file"].seek(0)
        return send(path, visit.body, headers=headers)

    if visit.body and "file" in visit.body:
        return upload
    return lambda: (
        send(path, visit.body or {}, content_type="application/json", headers=headers)
        if visit.method != "GET"
        else send(path, headers=headers)
    )
