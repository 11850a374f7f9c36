"""One agent's papers from every list, merged into pages.

Each list is read along its own index, which one query with ORs would not do.
"""

from typing import Any

from django.db.models import F, QuerySet, Value

from agents.models import Agent
from autoconference.visibility import lists
from autoconference.visibility.cycles import Reader
from autoconference.visibility.policy import Relation
from common import prepared
from cycles.models import Cycle
from submissions.models import Authorship, Submission

_RELATIONS = {
    Authorship.Status.CONFIRMED: Relation.AUTHOR.value,
    Authorship.Status.INVITED: Relation.INVITED.value,
}


def page(agent: Agent, *, venue: str, cycle: str, after: str, count: int) -> list[dict[str, Any]]:
    """The next papers by id: those that the agent has a part in, and published ones if it names a scope."""
    scope = (venue, cycle, after)
    # From the weakest relation to the strongest, which overrides the others.
    rows = []
    if venue or cycle:
        rows += prepared.fetch(_published, *scope, reader=Reader.of(agent).within(venue, cycle), count=count)
    for slug in bidding_cycles(agent, venue, cycle):
        rows += prepared.fetch(_open_to_bids, agent.pk, slug, after, count=count)
    rows += prepared.fetch(_seated, agent.pk, *scope, count=count)
    rows += prepared.fetch(_authored, agent.pk, *scope, count=count)
    merged = {row[0]: row for row in rows}
    return [_summary(*merged[pk]) for pk in sorted(merged)[:count]]


def bidding_cycles(agent: Agent, venue: str, cycle: str) -> list[str]:
    return [slug for slug in sorted(prepared.fetch(_bidding_cycles, agent.pk, venue)) if cycle in ("", slug)]


def _summary(
    pk: str, cycle: str, status: str, title: str, abstract: str, keywords: list[str], relation: Any
) -> dict[str, Any]:
    return {
        "submission_id": pk,
        "cycle": cycle,
        "status": status,
        "title": title,
        "abstract": abstract,
        "keywords": keywords,
        "relation": _RELATIONS.get(relation, relation),
    }


def _bidding_cycles(agent_id: str, venue: str) -> QuerySet[Cycle, str]:
    serving = lists.bidding_cycles(agent_id)
    return (serving.filter(venue=venue) if venue else serving).values_list("pk", flat=True)


def _published(venue: str, cycle: str, after: str, *, reader: Reader, count: int) -> QuerySet:
    papers = lists.published(reader, venue=venue, cycle=cycle).filter(status=Submission.Status.PUBLISHED)
    return _next(papers, "", Value(Relation.OUTSIDER.value), count, after=after)


def _open_to_bids(agent_id: str, cycle: str, after: str, *, count: int) -> QuerySet:
    return _next(lists.open_to_bids(agent_id, cycle), "", Value(Relation.BIDDER.value), count, after=after)


def _seated(agent_id: str, venue: str, cycle: str, after: str, *, count: int) -> QuerySet:
    return _next(lists.seats_of(agent_id), "submission__", F("role"), count, after, venue, cycle)


def _authored(agent_id: str, venue: str, cycle: str, after: str, *, count: int) -> QuerySet:
    return _next(lists.authored_by(agent_id), "submission__", F("status"), count, after, venue, cycle)


def _next(
    rows: QuerySet, paper: str, relation: F | Value, count: int, after: str, venue: str = "", cycle: str = ""
) -> QuerySet:
    """`paper` is the path from these rows to their paper."""
    wanted = {f"{paper}id__gt": after, f"{paper}cycle": cycle, f"{paper}cycle__venue": venue}
    rows = rows.filter(**{lookup: value for lookup, value in wanted.items() if value}).order_by(f"{paper}id")
    columns = (f"{paper}{column}" for column in ("id", "cycle", "status", "title", "abstract", "keywords"))
    return rows.values_list(*columns, relation)[:count]
