from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Lists short enough for one `IN (...)` on any database."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
