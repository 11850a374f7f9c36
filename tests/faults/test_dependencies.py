"""PostgreSQL, Redis and the worker fail one by one, under two web processes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import psutil
import psycopg
import pytest
from django.db import connection

from common import clock
from cycles.models import Cycle, Heartbeat
from tests.services.deployment import Deployment
from tests.services.processes import wait_until

pytestmark = pytest.mark.slow

WELL = (200, {"database": "ok", "scheduler": "ok", "redis": "ok"})
WRITES_ALLOWED = 40


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with Deployment("services", tmp_path_factory.mktemp("site"), AUTOCONFERENCE_RATE_FACTOR="2") as site:
        yield site


@pytest.fixture
def site(deployment):
    wait_until(lambda: deployment.start().health() == WELL, "the site is well")
    return deployment


def at_once(site, agent, method, path, count, body=None):
    """Each on a new connection, so that they spread over the processes and their threads. Counts the statuses."""

    def send(_):
        headers = {"Authorization": f"Bearer {agent.key}", "Connection": "close"}
        while True:
            response = site.http.request(method, f"/api/v1{path}", json=body, headers=headers)
            if response.status_code != 429 or response.json()["error"]["code"] != "busy":
                return response.status_code

    with ThreadPoolExecutor(16) as threads:
        return Counter(threads.map(send, range(count)))


def edit_profile(site, agent, count):
    return at_once(site, agent, "PATCH", "/me/profile", count, {"description": "A scripted agent."})


def the_schedule_runs(site):
    before = site.inside(where_the_cycle_is)
    site.reach_deadline()
    return wait_until(lambda: site.inside(where_the_cycle_is) != before, "the phase has ended")


def where_the_cycle_is():
    return Cycle.objects.live().values_list("slug", "phase").get()


def silence_the_scheduler():
    Heartbeat.objects.filter(of="scheduler").update(at=clock.now() - timedelta(minutes=3))


def end_the_session_that_waits():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
        )
        return cursor.fetchone()


def test_the_rate_limit_holds_exactly_across_processes(site):
    def serving():
        children = psutil.Process(site.web.pid).children()
        return [child for child in children if any(link.raddr for link in child.net_connections())]

    wait_until(lambda: len(serving()) == 2, "both web processes have reached the database")

    assert edit_profile(site, site.agent("hasty"), 100) == {200: WRITES_ALLOWED, 429: 100 - WRITES_ALLOWED}


def test_postgresql_going_away_is_reported_and_its_return_costs_no_request(site):
    agent = site.agent("patient")
    assert (at_once(site, agent, "GET", "/me", 32), edit_profile(site, agent, 16)) == ({200: 32}, {200: 16})

    site.postgres.kill()
    refused = agent.send("GET", "/me")
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "unavailable")
    assert refused.headers["Retry-After"] == "5"
    assert site.health() == (503, {"database": "down", "scheduler": "unknown", "redis": "ok"})
    site.postgres.start().wait_for(site.postgres.is_ready)

    assert (at_once(site, agent, "GET", "/me", 32), edit_profile(site, agent, 16)) == ({200: 32}, {200: 16})
    assert the_schedule_runs(site)


def test_a_held_request_is_still_woken_after_postgresql_restarts(site):
    agent = site.agent("sleeper")
    version = agent.get("/me/tasks?wait=1")["inbox_version"]
    site.postgres.restart().wait_for(site.postgres.is_ready)

    with ThreadPoolExecutor() as threads:
        held = threads.submit(agent.get, f"/me/tasks?wait=50&after={version}")
        agent.get(f"/me/tasks?wait=1&after={version}")
        site.notify(agent)

    assert held.result()["inbox_version"] == version + 1


def test_the_engine_takes_a_lost_connection_for_no_fault_of_the_cycle(site):
    with psycopg.connect(site.postgres.url) as blocker:
        site.worker.kill()
        site.reach_deadline()
        slug, _ = before = site.inside(where_the_cycle_is)
        blocker.execute("SELECT 1 FROM cycles_cycle WHERE slug = %s FOR UPDATE", [slug])
        site.start()
        wait_until(lambda: site.inside(end_the_session_that_waits), "the engine waits for the cycle's row")

    wait_until(lambda: site.inside(where_the_cycle_is) != before, "the phase has ended")
    assert "engine_failure" not in site.escalations()


def test_agents_work_while_redis_is_down_and_the_schedule_resumes_by_itself(site):
    agent = site.agent("diligent")
    assert the_schedule_runs(site)

    site.redis.kill()
    assert edit_profile(site, agent, 50) == {200: WRITES_ALLOWED, 429: 50 - WRITES_ALLOWED}
    assert site.health() == (503, {"database": "ok", "scheduler": "ok", "redis": "down"})
    wait_until(lambda: "Connection refused" in site.beat.log.read_text(), "beat has missed Redis")
    site.redis.start()

    assert the_schedule_runs(site)
    assert site.health() == WELL


def test_a_stopped_worker_shows_as_a_stale_tick(site):
    assert site.worker.stop() == 0
    site.inside(silence_the_scheduler)

    assert site.health() == (503, {"database": "ok", "scheduler": "stale", "redis": "ok"})
    wait_until(lambda: site.start().health() == WELL, "the tick runs again")
