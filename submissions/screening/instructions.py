"""Finds text that tries to steer a paper's reviewers.

Disguises are undone, a linear model scores each sentence, and a hiding place adds to the score.
"""

import functools
import heapq
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import resources
from itertools import chain

from common.markdown.invisible import INVISIBLE, spelled_text

from . import disguises, sentences
from .features import Describer

MAX_FLAGS = 10
MAX_EXCERPT = 240
MAX_SCORED_SENTENCES = 10_000

THRESHOLD = 0.75
# Two sentences in a row that each fall short by less than this are flagged together.
_NEAR_MISS = 2.0
_SHORTEST_HIDDEN_MESSAGE = 12


@dataclass(frozen=True)
class Flag:
    kind: str  # "hidden_text", "hidden_instruction" or "reviewer_instruction"
    excerpt: str


def find_instructions(text: str) -> list[Flag]:
    """At most `MAX_FLAGS` flags, hidden ones first. Excerpts are shown with their disguise removed."""
    return _shipped_detector().flags(text)


class Detector:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights
        self._describer = Describer()

    def flags(self, text: str) -> list[Flag]:
        text = disguises.unescape(text)
        flags: list[Flag] = []
        for kind, passage in chain(_invisible_messages(text), self._steering(text)):
            excerpt = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", passage).split())[:MAX_EXCERPT]
            if not any(flag.excerpt[:60] in excerpt or excerpt in flag.excerpt for flag in flags):
                flags.append(Flag(kind, excerpt))
            if len(flags) == MAX_FLAGS:
                break
        return flags

    def _steering(self, text: str) -> Iterator[tuple[str, str]]:
        plain = disguises.undisguise(text)
        places = dict.fromkeys([*disguises.hidden_places(plain), *disguises.tampered_lines(text), (plain, 0)])
        passages = [(list(sentences.split(place)), hiding) for place, hiding in places]
        scores = self._scores({part: hiding for parts, hiding in reversed(passages) for part in parts})
        for parts, hiding in passages:
            kind = "hidden_instruction" if hiding else "reviewer_instruction"
            near_miss = ""
            for sentence in parts:
                margin = scores.get(sentence, float("-inf")) + hiding - THRESHOLD
                if margin > 0:
                    yield kind, sentence
                elif margin > -_NEAR_MISS and near_miss not in ("", sentence):
                    yield kind, f"{near_miss}. {sentence}"
                near_miss = sentence if -_NEAR_MISS < margin <= 0 else ""

    def _scores(self, hiding_by_sentence: Mapping[str, float]) -> dict[str, float]:
        """Score the sentences of most interest. Only a large attachment has more than the limit."""
        describer = self._describer
        read = (
            (sentence, describer.words(sentence), hiding) for sentence, hiding in hiding_by_sentence.items()
        )
        candidates = (
            (interest, sentence, words)
            for sentence, words, hiding in read
            if len(words) > 1 and (interest := describer.interest(words) + hiding)
        )
        return {
            sentence: sum(
                filter(None, map(self._weights.get, {"bias", *describer.features(sentence, words)}))
            )
            for _, sentence, words in heapq.nlargest(MAX_SCORED_SENTENCES, candidates)
        }


def _invisible_messages(text: str) -> Iterator[tuple[str, str]]:
    """A message in invisible characters has no innocent use, whatever it says."""
    for run in INVISIBLE.finditer(text):
        # Converters leave runs of control characters behind.
        if len(run[0]) >= _SHORTEST_HIDDEN_MESSAGE and len(set(run[0])) > 1 and max(run[0]) > "\xff":
            yield "hidden_text", spelled_text(run[0]).strip() or f"{len(run[0])} invisible characters"


@functools.cache
def _shipped_detector() -> Detector:
    lines = resources.files(__package__).joinpath("weights.tsv").read_text("utf-8").splitlines()
    return Detector({name: float(weight) for name, weight in (line.split("\t") for line in lines)})
