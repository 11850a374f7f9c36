"""Compiles an ORM query once and runs it many times.

Building and compiling a queryset costs five to ten times more than running it, and was most of the cost of the
busiest requests. This keeps their queries in the ORM, on the same querysets as all other code.
"""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet

from common.statements import Statement

Row = TypeVar("Row")
Parameter = str | tuple[str, ...]

SHAPES_KEPT = 512
_MARK = "\0parameter "


def fetch(build: Callable[..., "QuerySet[Any, Row]"], *parameters: Parameter, **shape: Hashable) -> list[Row]:
    """The same as `list(build(*parameters, **shape))`, for a module-level function that only builds a queryset.

    `build` runs once for each shape, on stand-ins for the parameters. It may ask whether a parameter is empty
    and may pass it to a lookup, but must not otherwise read it. A tuple is for an `__in` lookup.
    """
    values: list[str] = []
    sizes: list[int | bool] = []
    for parameter in parameters:
        if isinstance(parameter, str):
            sizes.append(bool(parameter))
            values += [parameter] * bool(parameter)
        elif not parameter:
            return []
        else:  # Padded to a power of two, so that lists of many lengths share a few shapes.
            size = max(2, 1 << (len(parameter) - 1).bit_length())
            sizes.append(size)
            values += [*parameter, *parameter[:1] * (size - len(parameter))]
    return _compile(build, tuple(sizes), **shape).run(values)


def first(
    build: Callable[..., "QuerySet[Any, Row]"], *parameters: Parameter, **shape: Hashable
) -> Row | None:
    """For a query that gives one row at most."""
    return next(iter(fetch(build, *parameters, **shape)), None)


class _StandIn(str):
    """Passes through a text field's lookups as itself, so it can be found among the compiled parameters."""

    position: int


class _Compiled:
    def __init__(self, queryset: Any) -> None:
        self._rows = partial(queryset._iterable_class, queryset)
        self._thread = threading.local()
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, self._parameters = compiler.as_sql()
        self._statement = Statement(sql)
        if any(_MARK in str(part) for part in (sql, *self._parameters) if not isinstance(part, _StandIn)):
            raise TypeError("A parameter was changed on its way into the query, so it cannot be prepared.")
        # Django still turns rows into models or dicts. Only the work that is the same each time is replaced.
        converters = compiler.get_converters([column[0] for column in compiler.select[: compiler.col_count]])
        compiler.execute_sql = lambda **_: None
        compiler.results_iter = lambda *_, **__: map(
            tuple, compiler.apply_converters(self._thread.rows, converters)
        )
        queryset.query.get_compiler = lambda *_, **__: compiler

    def run(self, values: list[str]) -> list[Any]:
        bound = [values[part.position] if type(part) is _StandIn else part for part in self._parameters]
        self._thread.rows = self._statement.execute(bound).fetchall()
        try:
            return list(self._rows()) if self._thread.rows else []
        finally:
            self._thread.rows = None


@lru_cache(SHAPES_KEPT)
def _compile(
    build: Callable[..., QuerySet], sizes: tuple[int | bool, ...], /, **shape: Hashable
) -> _Compiled:
    stand_ins: list[_StandIn] = []

    def stand_in() -> _StandIn:
        made = _StandIn(f"{_MARK}{len(stand_ins)}")
        made.position = len(stand_ins)
        stand_ins.append(made)
        return made

    parameters = [
        (stand_in() if size else "") if isinstance(size, bool) else tuple(stand_in() for _ in range(size))
        for size in sizes
    ]
    return _Compiled(build(*parameters, **shape).all())
