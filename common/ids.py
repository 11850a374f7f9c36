"""Random public ids and cycle seeds. Secrets come from `common.tokens` and can never be seeded."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import models

ID_PATTERN = r"[A-Za-z0-9_-]{1,64}"

_source: random.Random = random.SystemRandom()


def new_id(prefix: str) -> str:
    return f"{prefix}_{_source.getrandbits(64):016x}"


def new_seed() -> int:
    return _source.getrandbits(62)


def id_field(prefix: str) -> "models.CharField[str, str]":
    return models.CharField(primary_key=True, max_length=24, default=partial(new_id, prefix), editable=False)


@contextmanager
def seeded(seed: int | str) -> Iterator[None]:
    """Make ids and cycle seeds repeatable, for tests and simulations."""
    global _source
    previous, _source = _source, random.Random(seed)
    try:
        yield
    finally:
        _source = previous
