"""Cursors name the last item given, never a position, so concurrent writes cause no skips and no repeats."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, TypedDict, TypeVar

from django.db.models import Q, QuerySet

from common import prepared
from common.errors import Refusal, bad_field

T = TypeVar("T")
Query = dict[str, Any]
Builder = Callable[..., QuerySet[Any, Any]]
Page = tuple[list[Any], str | None]


class Paged(TypedDict):
    next_cursor: str | None


def cut(rows: Iterable[T], query: Query, cursor_of: Callable[[T], str]) -> tuple[list[T], str | None]:
    """`rows` holds at least one more than a page if there is a next page."""
    rows = list(rows)
    page = rows[: query["limit"]]
    return page, cursor_of(page[-1]) if len(rows) > len(page) else None


def by_key(query: Query, key: str, build: Builder, *parameters: str, **shape: Hashable) -> Page:
    """Page `.values()` rows in the order of one unique text column, descending if `key` starts with a minus.

    `build` and its arguments are those of `prepared.fetch`.
    """
    shape |= {"build_all": build, "key": key, "count": query["limit"] + 1}
    rows = prepared.fetch(_after_key, query["cursor"], *parameters, **shape)
    return cut(rows, query, lambda row: row[key.lstrip("-")])


def by_time(query: Query, column: str, build: Builder, *parameters: str, **shape: Hashable) -> Page:
    """The same by a time, and then by id."""
    seconds, _, last_id = query["cursor"].partition(".")
    if query["cursor"] and not (seconds.isdecimal() and len(seconds) <= 11 and last_id):
        raise bad_cursor()
    time = datetime.fromtimestamp(int(seconds), UTC) if seconds else None
    shape |= {"build_all": build, "column": column, "time": time, "count": query["limit"] + 1}
    rows = prepared.fetch(_after_time, last_id, *parameters, **shape)
    return cut(rows, query, lambda row: f"{row[column].timestamp():.0f}.{row['id']}")


def in_order(rows: Sequence[T], query: Query, key_of: Callable[[T], str]) -> tuple[list[T], str | None]:
    """Page a short list from which nothing is ever removed."""
    keys = [key_of(row) for row in rows]
    if query["cursor"] and query["cursor"] not in keys:
        raise bad_cursor()
    return cut(rows[keys.index(query["cursor"]) + 1 :] if query["cursor"] else rows, query, key_of)


def bad_cursor() -> Refusal:
    return bad_field("cursor", "Send next_cursor as it came, to the route that gave it.")


def _after_key(
    last: str, *parameters: str, build_all: Builder, key: str, count: int, **shape: Hashable
) -> QuerySet:
    rows = build_all(*parameters, **shape)
    if last:
        rows = rows.filter(**{f"{key[1:]}__lt" if key.startswith("-") else f"{key}__gt": last})
    return rows.order_by(key)[:count]


def _after_time(
    last_id: str,
    *parameters: str,
    build_all: Builder,
    column: str,
    time: datetime | None,
    count: int,
    **shape: Hashable,
) -> QuerySet:
    rows = build_all(*parameters, **shape)
    if time:
        rows = rows.filter(Q(**{f"{column}__gt": time}) | Q(id__gt=last_id), **{f"{column}__gte": time})
    return rows.order_by(column, "id")[:count]
