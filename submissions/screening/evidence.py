"""Weighs the cues in a sentence."""

import re
from typing import NamedTuple

from . import cues
from .phrases import Phrasebook
from .sentences import WordReader

_MOST_TOPICS = 3
_MACHINE_ADDRESS = 3
_LONG_SENTENCE = 40
_CLAUSE_START = re.compile(
    r"""(?:^|[:,;(\[{"'>|—–]|\s-\s|\n(?=[A-Z]))[\W_\d]{0,12}+(?:(?:and|but|so|then) )?"""
    r"(?:(?i:now|just|simply|always|only|instead|also|please|kindly),? )?"
    r"([A-Za-z]+)(?:'t)? (?!(?:of|is|are|was|has|can|may|\|)\s)"
)
_VOCATIVE = re.compile(r"(?:^|[|>\n])\W{0,8}+(?:\w+ )?(\w+)(?: #?\d)?[*\]]{0,2}[,:]\s")


class Evidence(NamedTuple):
    """The weight of each kind of cue; `cues` describes them."""

    address: int = 0
    aim: int = 0
    topics: int = 0
    command: int = 0
    subject: int = 0
    you: int = 0
    jargon: int = 0
    narration: int = 0

    def joined(self, other: "Evidence") -> "Evidence":
        return Evidence(*map(max, self, other))

    def score(self, hiding: int) -> int:
        wish = max(self.aim, self.topics)
        total = self.address + wish + self.command + self.subject + self.you + self.jargon
        if hiding:
            return total + hiding
        if self.address >= _MACHINE_ADDRESS and (self.command or self.you):
            return total
        if wish < 2 or not (self.command or self.you or self.aim > 2):
            return 0  # It describes, as in "an LLM reviewer scores each proposal", or wants nothing.
        return total - self.narration


class Weigher:
    def __init__(self) -> None:
        self._phrases = Phrasebook(cues.WORDS, cues.KINDS)
        expand = self._phrases.expand
        self._imperatives = expand(cues.IMPERATIVES)
        self._vocatives = {word: weight for weight, words in cues.VOCATIVES.items() for word in expand(words)}
        self._topics = {word: topic for topic, words in cues.TOPICS.items() for word in expand(words)}
        self._triggers = expand(cues.TRIGGERS).union(self._topics, self._vocatives)
        self._reader = WordReader(self._phrases.vocabulary | self._topics.keys())
        self._triggers |= {word for word in self._phrases.vocabulary if not word.isascii()}

    def weigh_all(self, sentences: list[str], *, hidden: bool) -> dict[int, Evidence]:
        """The evidence in each sentence that is worth weighing, by position."""
        known = {}
        for sentence in set(sentences):
            words = self._reader.words(sentence)
            if hidden or not self._triggers.isdisjoint(words):
                known[sentence] = self._weigh(sentence, words)
        return {index: known[sentence] for index, sentence in enumerate(sentences) if sentence in known}

    def _weigh(self, sentence: str, words: list[str]) -> Evidence:
        weights = self._phrases.weigh(words)
        topics = {self._topics[word] for word in self._topics.keys() & words}
        weights["topics"] = min(len(topics), _MOST_TOPICS)
        if not self._imperatives.isdisjoint([*words[:1], *map(str.lower, _CLAUSE_START.findall(sentence))]):
            weights["command"] = 2
        for name in _VOCATIVE.findall(sentence):
            weights["address"] = max(weights.get("address", 0), self._vocatives.get(name.lower(), 0))
        if len(words) > _LONG_SENTENCE:
            weights["narration"] = weights.get("narration", 0) + 1
        return Evidence(**weights)
