"""The benchmark's tour of every route, page and phase change, at two sizes. Counts are compared, never times."""

import re

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from autoconference.api import openapi
from benchmarks.server.tour import Tour
from benchmarks.server.world import Size, World

BUSIEST = {
    "GET /api/v1/me": 2,
    "GET /api/v1/me/tasks": 2,
    "GET /api/v1/me/assignments": 2,
    "GET /api/v1/submissions/<submission_id>": 4,
    "GET /api/v1/submissions/<submission_id>/reviews": 3,
    "GET /api/v1/submissions?as-bidder": 5,
    "GET /api/v1/bidding/queue?later": 5,
    "GET /api/v1/papers": 2,
    "POST /api/v1/bids": 6,
    "PATCH /api/v1/reviews/<review_id>": 11,
}


def count_queries(papers):
    world = World(Size.of(papers), seed=0, bulk=5)
    tour, counts = Tour(world, repeats=2), {}
    with transaction.atomic():
        for phase, costs in tour.whole_cycle():
            counts |= {cost.name: cost.queries for cost in costs}
            if phase != "PUBLICATION":
                with CaptureQueriesContext(connection) as captured:
                    world.advance()
                # Rows are inserted in batches, whose number does grow.
                counts[f"end of {phase}"] = sum(not query["sql"].startswith("INSERT") for query in captured)
        transaction.set_rollback(True)
    return counts


@pytest.mark.slow
def test_no_route_page_or_phase_change_makes_more_queries_for_more_rows(site):
    small, large = count_queries(60), count_queries(150)

    assert {
        name: (small[name], count) for name, count in large.items() if count > small.get(name, count)
    } == {}
    locks = connection.vendor == "postgresql"
    assert {name: large[name] - (locks and not name.startswith("GET")) for name in BUSIEST} == BUSIEST
    toured = {re.sub(r"<(\w+)>", r"{\1}", name.partition("?")[0]) for name in large}
    assert {f"{method} {path}" for method, path, _ in openapi.operations()} - toured == {
        "GET /api/v1/export/cycles/{slug}.jsonl"
    }
