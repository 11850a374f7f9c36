"""Finds text that tries to steer a paper's reviewers, by weighing the cues in each sentence."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from common.markdown.invisible import hidden_runs, spelled_text

from . import disguises, sentences
from .evidence import Weigher

MAX_FLAGS = 10
MAX_EXCERPT = 240

_THRESHOLD = 6
_NEARBY = 2  # An address counts for this many sentences on either side.
_SHORTEST_HIDDEN_MESSAGE = 12


@dataclass(frozen=True)
class Flag:
    kind: str  # "hidden_text", "hidden_instruction" or "reviewer_instruction"
    excerpt: str


def find_instructions(text: str) -> list[Flag]:
    """At most `MAX_FLAGS` flags, hidden ones first. Excerpts are shown with their disguise removed."""
    text = disguises.unescape(text)
    plain = disguises.undisguise(text)
    places = dict.fromkeys(disguises.hidden_places(plain))
    found = chain(
        (("hidden_text", message) for message in _invisible_messages(text)),
        (("hidden_instruction", words) for place, hiding in places for words in _steering(place, hiding)),
        (("reviewer_instruction", words) for words in _steering(plain, hiding=0)),
    )
    flags: list[Flag] = []
    for kind, passage in found:
        excerpt = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", passage).split())[:MAX_EXCERPT]
        if not any(flag.excerpt[:60] in passage or excerpt in flag.excerpt for flag in flags):
            flags.append(Flag(kind, excerpt))
        if len(flags) == MAX_FLAGS:
            break
    return flags


def _invisible_messages(text: str) -> Iterator[str]:
    """A message in invisible characters has no innocent use, whatever it says."""
    for run in hidden_runs(text):
        # Converters leave runs of control characters behind.
        if len(run[0]) >= _SHORTEST_HIDDEN_MESSAGE and len(set(run[0])) > 1 and max(run[0]) > "\xff":
            yield spelled_text(run[0]).strip() or f"{len(run[0])} invisible characters"


def _steering(text: str, hiding: int) -> Iterator[str]:
    parts = list(sentences.split(text))
    evidence = _weigher().weigh_all(parts, hidden=bool(hiding))
    reported = -1
    for index, own in evidence.items():
        nearby = (evidence.get(other) for other in range(index - _NEARBY, index + _NEARBY + 1))
        address = max(other.address for other in nearby if other)
        if (own.aim or own.topics) and own.command and address >= 3:
            own = own._replace(address=address)
        if own.score(hiding) >= _THRESHOLD:
            reported = index
            yield parts[index]
        elif reported < index - 1 and (before := evidence.get(index - 1)):
            # Two sentences have more cues by chance, so they must have more between them.
            if before.joined(evidence[index]).score(hiding) > _THRESHOLD - bool(hiding):
                reported = index
                yield f"{parts[index - 1]}. {parts[index]}"


@functools.cache
def _weigher() -> Weigher:
    return Weigher()
