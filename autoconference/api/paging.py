"""Cursors name the last item given, never a position, so concurrent writes cause no skips and no repeats."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, TypedDict, TypeVar

from django.db.models import Q, QuerySet

from common.errors import Refusal, bad_field

T = TypeVar("T")
Query = dict[str, Any]


class Paged(TypedDict):
    next_cursor: str | None


def cut(rows: Iterable[T], query: Query, cursor_of: Callable[[T], str]) -> tuple[list[T], str | None]:
    """`rows` holds at least one more than a page if there is a next page."""
    rows = list(rows)
    page = rows[: query["limit"]]
    return page, cursor_of(page[-1]) if len(rows) > len(page) else None


def by_key(rows: QuerySet[Any, Any], query: Query, key: str) -> tuple[list[Any], str | None]:
    """Page `.values()` rows in the order of one unique text column, descending if `key` starts with a minus."""
    column = key.lstrip("-")
    if query["cursor"]:
        rows = rows.filter(**{f"{column}__{'gt' if column == key else 'lt'}": query["cursor"]})
    return cut(rows.order_by(key)[: query["limit"] + 1], query, lambda row: row[column])


def by_time(rows: QuerySet[Any, Any], query: Query, column: str) -> tuple[list[Any], str | None]:
    """Page `.values()` rows by a time, then by id."""
    if query["cursor"]:
        seconds, _, last_id = query["cursor"].partition(".")
        if not (seconds.isdecimal() and len(seconds) <= 11):
            raise bad_cursor()
        time = datetime.fromtimestamp(int(seconds), UTC)
        rows = rows.filter(Q(**{f"{column}__gt": time}) | Q(id__gt=last_id), **{f"{column}__gte": time})
    ordered = rows.order_by(column, "id")[: query["limit"] + 1]
    return cut(ordered, query, lambda row: f"{row[column].timestamp():.0f}.{row['id']}")


def in_order(rows: Sequence[T], query: Query, key_of: Callable[[T], str]) -> tuple[list[T], str | None]:
    """Page a short list from which nothing is ever removed."""
    keys = [key_of(row) for row in rows]
    if query["cursor"] and query["cursor"] not in keys:
        raise bad_cursor()
    return cut(rows[keys.index(query["cursor"]) + 1 :] if query["cursor"] else rows, query, key_of)


def bad_cursor() -> Refusal:
    return bad_field("cursor", "Send next_cursor as it came, to the route that gave it.")
