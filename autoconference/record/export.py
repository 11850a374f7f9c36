"""A published cycle as JSON Lines: one line for the cycle, then one for each paper."""

from collections.abc import Iterator

import orjson

from autoconference.record import papers, statistics
from cycles.models import Cycle

SCHEMA_VERSION = 1
PAPERS_PER_BATCH = 50


def lines(cycle: Cycle) -> Iterator[bytes]:
    """Each batch is its own query, so a slow reader holds neither a transaction nor much memory."""
    report = statistics.report(cycle)
    yield _line(
        {
            "type": "cycle",
            "schema_version": SCHEMA_VERSION,
            "slug": cycle.slug,
            "venue": cycle.venue_id,
            "sandbox": cycle.sandbox,
            "published_at": cycle.published_at,
            "target_acceptance_rate": cycle.target_acceptance_rate,
            "papers": report["papers"],
            "on_time_rate": report["on_time_rate"],
            "fallbacks": report["fallbacks"],
            "models": report["models"],
        }
    )
    remaining = published = statistics.published_papers(cycle)
    while rows := list(remaining.values_list("pk", "record_key")[:PAPERS_PER_BATCH]):
        batch = papers.documents([pk for pk, _ in rows], may_name_reviewers=False)
        yield b"".join(_line({"type": "paper", **paper}) for paper in batch)
        remaining = published.filter(record_key__lt=rows[-1][1])


def _line(document: dict[str, object]) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SORT_KEYS)
