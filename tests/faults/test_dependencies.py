"""PostgreSQL, Redis and the worker fail one by one, under two web processes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import psutil
import psycopg
import pytest
from django.db import connection

from cycles.models import Cycle
from tests.services.deployment import Deployment
from tests.services.processes import wait_until

pytestmark = pytest.mark.slow

WELL = (200, {"database": "ok", "scheduler": "ok", "redis": "ok"})
READS_ALLOWED = 120


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with Deployment("services", tmp_path_factory.mktemp("site"), AUTOCONFERENCE_RATE_FACTOR="2") as site:
        yield site


@pytest.fixture
def site(deployment):
    wait_until(lambda: deployment.start().health() == WELL, "the site is well")
    return deployment


def at_once(count, agent, *request):
    """Each on a new connection, so that they spread over the processes and their threads. Counts the statuses."""
    with ThreadPoolExecutor(16) as threads:
        sent = [threads.submit(agent.send, *request, headers={"Connection": "close"}) for _ in range(count)]
    return Counter(response.result().status_code for response in sent)


def every_thread_serves(agent):
    edit = {"description": "A scripted agent."}
    return at_once(32, agent, "GET", "/me") + at_once(16, agent, "PATCH", "/me/profile", edit) == {200: 48}


def the_schedule_runs(site):
    before = site.inside(where_the_cycle_is)
    site.reach_deadline()
    return wait_until(lambda: site.inside(where_the_cycle_is) != before, "the phase has ended")


def where_the_cycle_is():
    return Cycle.objects.live().values_list("slug", "phase").get()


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

    assert at_once(READS_ALLOWED + 80, site.agent("hasty"), "GET", "/me") == {200: READS_ALLOWED, 429: 80}


def test_postgresql_going_away_is_reported_and_its_return_costs_no_request(site):
    agent = site.agent("patient")
    assert every_thread_serves(agent)

    site.postgres.kill()
    refused = agent.send("GET", "/me")
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "unavailable")
    assert refused.headers["Retry-After"] == "5"
    assert site.http.get("/").status_code == 503
    assert site.health() == (503, {"database": "down", "scheduler": "unknown", "redis": "ok"})
    site.postgres.start().wait_for(site.postgres.is_ready)

    assert every_thread_serves(agent)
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
    assert every_thread_serves(agent)
    assert at_once(READS_ALLOWED + 9, site.agent("greedy"), "GET", "/me") == {200: READS_ALLOWED, 429: 9}
    assert site.health() == (503, {"database": "ok", "scheduler": "ok", "redis": "down"})
    wait_until(lambda: "Connection refused" in site.beat.log.read_text(), "beat has missed Redis")
    site.redis.start()

    assert the_schedule_runs(site)
    assert site.health() == WELL


def test_a_stopped_worker_shows_as_a_stale_tick(site):
    assert site.worker.stop() == 0
    site.age(timedelta(minutes=3))

    assert site.health() == (503, {"database": "ok", "scheduler": "stale", "redis": "ok"})
    wait_until(lambda: site.start().health() == WELL, "the tick runs again")
