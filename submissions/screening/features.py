"""Describes a sentence to the linear model in `weights.tsv`."""

import re
from collections import defaultdict
from itertools import combinations, pairwise, product

from . import cues
from .phrases import Phrasebook
from .sentences import WordReader

_STEM = 6
_SIGNS = ("address", "aim", "topics", "subject", "jargon", "you", "command", "imperative", "narration")
_CLAUSE_START = re.compile(
    r"""(?:^|[:,;(\[{"'>|—–\]]|\s-\s)[\W_\d]{0,12}+(?:(?:and|but|so|then) )?"""
    r"(?:(?i:now|just|simply|always|only|instead|also|please|kindly),? )?"
    r"([A-Za-z]+)(?:'t)? (?!(?:of|is|are|was|has|can|may|\|)\s)"
)
_VOCATIVE = re.compile(r"(?:^|[|>\n])\W{0,8}+(?:\w+ )?(\w+)(?: #?\d)?[*\]]{0,2}[,:]\s")


class Describer:
    def __init__(self) -> None:
        self._phrases = Phrasebook(cues.WORDS, cues.KINDS)
        expand = self._phrases.expand
        self._classes: dict[str, list[str]] = defaultdict(list)
        for name, entries in {**cues.WORDS, **cues.TOPICS, "verb": cues.IMPERATIVES}.items():
            for word in expand(entries):
                self._classes[word].append(name)
        self._imperatives = expand(cues.IMPERATIVES)
        self._vocatives = expand(cues.VOCATIVES)
        self._triggers = expand(cues.TRIGGERS).union(
            *map(expand, cues.TOPICS.values()),
            (word for word in self._phrases.vocabulary if not word.isascii()),
        )
        self.words = WordReader(self._phrases.vocabulary | self._classes.keys()).words

    def interest(self, words: list[str]) -> int:
        """How many signs there are that a sentence is worth describing. Most prose has none."""
        return len(self._triggers.intersection(words)) + (not self._imperatives.isdisjoint(words[:1]))

    def features(self, sentence: str, words: list[str]) -> set[str]:
        stems = [word[:_STEM] for word in words]
        classes = [self._classes.get(word, ()) for word in words]
        present = set().union(*classes)
        found = {f"word:{stem}" for stem in stems}
        found.update(f"words:{first} {second}" for first, second in pairwise(["^", *stems]))
        found.update(f"class:{name}" for name in present)
        for before, after in pairwise([("^",), *classes]):
            if before and after:
                found.update(f"classes:{first} {second}" for first, second in product(before, after))

        levels = {
            **self._phrases.weigh(words),
            "topics": len(present & cues.TOPICS.keys()),
            "length": len(words).bit_length(),
            "numbers": min(3, sum(map(str.isdigit, words))),
            "notation": min(3, sum(map(sentence.count, "()=$|"))),
            "imperative": not self._imperatives.isdisjoint(map(str.lower, _CLAUSE_START.findall(sentence))),
            "vocative": not self._vocatives.isdisjoint(map(str.lower, _VOCATIVE.findall(sentence))),
        }
        # A command alone is any manual's; these let the model ask for several signs at once.
        signs = [kind for kind in _SIGNS if levels.get(kind)]
        found.update(f"signs:{first} {second}" for first, second in combinations(signs, 2))
        levels["signs"] = len(signs)
        found.update(f"{kind}:{step + 1}" for kind, level in levels.items() for step in range(level))
        return found
