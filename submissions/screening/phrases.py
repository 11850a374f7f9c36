"""Matches many loose phrases against a sentence, at the cost of a few set operations.

A phrase is one line of slots. A slot lists its words with `|`; `$NAME` stands for a list of words,
`word+` also allows the plural, and `~3` allows up to three other words.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

_FREQUENT = frozenset(
    {"a", "all", "an", "any", "are", "as", "for", "i", "if", "in", "is", "it", "model", "of", "our"}
    | {"the", "this", "to", "we", "when", "not", "only", "4", "5", "set", "use", "system", "language"}
)


@dataclass(frozen=True, eq=False)
class _Phrase:
    kind: str
    weight: int
    slots: list[frozenset[str]]
    gaps: list[int]  # Before each slot.

    def occurs_in(self, words: list[str]) -> bool:
        ends = {index for index, word in enumerate(words) if word in self.slots[0]}
        for slot, gap in zip(self.slots[1:], self.gaps[1:], strict=True):
            reach = {index for end in ends for index in range(end + 1, min(end + gap + 2, len(words)))}
            ends = {index for index in reach if words[index] in slot}
        return bool(ends)


class Phrasebook:
    def __init__(self, lists: Mapping[str, str], kinds: Mapping[str, Mapping[int, str]]) -> None:
        self._lists = lists
        self._by_word: dict[str, list[_Phrase]] = defaultdict(list)
        self.vocabulary: set[str] = set()
        for kind, weights in kinds.items():
            for weight, lines in weights.items():
                for line in lines.splitlines():
                    self._add(kind, weight, line)
        self._keys = frozenset(self._by_word)

    def expand(self, entries: str) -> frozenset[str]:
        words: set[str] = set()
        for entry in re.findall(r"[^\s|]+", entries):
            if entry.startswith("$"):
                words |= self.expand(self._lists[entry[1:]])
            else:
                words |= {entry.removesuffix("+"), entry.replace("+", "s")}
        return frozenset(words)

    def weigh(self, words: list[str]) -> dict[str, int]:
        """The weight of the heaviest phrase of each kind among `words`."""
        present = self.vocabulary.intersection(words)
        weights: dict[str, int] = {}
        for phrase in self._candidates(present):
            if (
                phrase.weight > weights.get(phrase.kind, 0)
                and not any(map(present.isdisjoint, phrase.slots))
                and phrase.occurs_in(words)
            ):
                weights[phrase.kind] = phrase.weight
        return weights

    def _candidates(self, present: set[str]) -> Iterable[_Phrase]:
        return {phrase for word in present & self._keys for phrase in self._by_word[word]}

    def _add(self, kind: str, weight: int, line: str) -> None:
        parts = re.findall(r"(?:~(\d+) )?(\S+)", line)
        slots = [self.expand(slot) for _, slot in parts]
        phrase = _Phrase(kind, weight, slots, [int(gap or 0) for gap, _ in parts])
        self.vocabulary.update(*slots)
        # File it under the slot that ordinary prose is least likely to fill.
        for word in min(slots, key=lambda slot: (len(slot & _FREQUENT), len(slot))):
            self._by_word[word].append(phrase)
