"""The blind panel. Every judge sees the candidates twice, each under a different label the second time.

Shuffling alone would turn a judge who favours a position into a random voter. A second viewing shows it.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from ackit.journal import Journal, Payload
from ackit.models import Model, ModelError, fence
from ackit.process import in_parallel

LABELS = ("X", "Y", "Z")
PERSONAS = {
    "general": ("a specialist in the subject", "a sceptical editor", "the person who must act on this"),
    "software": ("a software architect", "an engineer on call", "the code's next maintainer"),
    "product": ("a product manager", "a user researcher", "an engineering lead"),
    "business": ("an investor", "a head of operations", "a prospective customer"),
    "security": ("a security architect", "an incident responder", "an auditor"),
    "research": ("a methodologist", "a specialist in the field", "a statistician"),
    "content": ("an editor", "a reader new to the subject", "a fact checker"),
}


@dataclass(frozen=True)
class Judge:
    number: int
    model: Model
    persona: str


@dataclass(frozen=True)
class Sitting:
    """A judge's two viewings, or why there are none. A viewing is a `reply` and its `label_map`."""

    judge: Judge
    viewings: Sequence[Payload] = ()
    failure: str | None = None


Question = Callable[[Judge, str, Sequence[str]], dict[str, Any]]
"""Asks a judge about the fenced candidates, which carry the given labels."""


def seat_judges(
    models: Sequence[Model], count: int = 3, personas: Sequence[str] = PERSONAS["general"]
) -> list[Judge]:
    """Deals the models and the personas out in turn."""
    return [Judge(*seat) for seat in zip(range(1, count + 1), cycle(models), cycle(personas))]


def convene(
    judges: Sequence[Judge], candidates: Mapping[str, str], question: Question, journal: Journal, number: int
) -> list[Sitting]:
    """Hears all judges at once in round `number`. Raises `ModelError` only if every one fails."""
    labels = LABELS[: len(candidates)]

    def view(judge: Judge, viewing: int, order: Sequence[str]) -> Payload:
        def ask() -> Payload:
            label_map = dict(zip(labels, order, strict=True))
            shown = "\n\n".join(fence(label, candidates[name]) for label, name in label_map.items())
            return {"label_map": label_map, "reply": question(judge, shown, labels)}

        return journal.step("round.viewing", ask, round=number, judge=judge.number, viewing=viewing)

    def sit(judge: Judge) -> Sitting:
        try:
            first = view(judge, 1, random.sample(list(candidates), len(candidates)))
            leader, *others = first["label_map"].values()
            return Sitting(judge, [first, view(judge, 2, [*others, leader])])
        except ModelError as error:
            journal.progress(f"Round {number}: judge {judge.number} failed: {error}")
            return Sitting(judge, failure=str(error))

    sittings = in_parallel(sit, judges)
    if all(sitting.failure for sitting in sittings):
        raise ModelError(f"Every judge failed in round {number}. {sittings[0].failure}")
    return sittings
