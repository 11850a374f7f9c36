"""Loads the stock subjects and lines."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import Any


@dataclass(frozen=True)
class Topic:
    name: str
    title: str
    keywords: list[str]
    problem: str
    item: str
    baseline: str
    metric: str
    tasks: list[str]


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


_subjects = _load("subjects.toml")
TOPICS = [Topic(**topic) for topic in _subjects["topics"]]
TECHNIQUES: list[dict[str, str]] = _subjects["techniques"]
LINES = _load("lines.toml")
MERITS: dict[str, dict[str, Any]] = LINES["merits"]


class Voice:
    """Draws one of a line's alternatives, and fills in the facts."""

    def __init__(self, random: Random, **facts: object) -> None:
        self.random = random
        self.facts = facts

    def __call__(self, alternatives: list[str], **facts: object) -> str:
        return self.random.choice(alternatives).format_map(self.facts | facts)
