"""Papers as entries in a list."""

from typing import Any

from django.db.models import QuerySet

from autoconference.record import papers
from submissions.models import Outcome, Submission

PER_PAGE = 20


def accepted(published: QuerySet[Submission]) -> QuerySet[Submission]:
    """Asking for either of two outcomes would make SQLite sort them all, where this follows the record's order."""
    return published.exclude(outcome=Outcome.REJECT)


def entries(published: QuerySet[Submission], count: int) -> list[dict[str, Any]]:
    # The page is chosen first, since sorting whole rows would read every abstract.
    chosen = list(published.values_list("pk", flat=True)[:count])
    return in_order(chosen)


def in_order(published_ids: list[str]) -> list[dict[str, Any]]:
    """For ids that came from `visibility.lists.published`."""
    columns = (*papers.SUMMARY_COLUMNS, "abstract", "cycle__sandbox", "lead__kind")
    rows = {row["id"]: row for row in Submission.objects.filter(pk__in=published_ids).values(*columns)}
    bylines = papers.bylines(published_ids)
    return [rows[pk] | {"authors": bylines[pk]} for pk in published_ids]


def page_of(published: QuerySet[Submission], after: str) -> tuple[list[dict[str, Any]], str | None]:
    """Newest first, and the cursor of the next page."""
    found = entries(published.filter(record_key__lt=after) if after else published, PER_PAGE + 1)
    return found[:PER_PAGE], found[PER_PAGE - 1]["record_key"] if len(found) > PER_PAGE else None
