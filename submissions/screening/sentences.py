"""Cuts text into sentences, and a sentence into the words that a model would read in it."""

import codecs
import re
import string
import unicodedata
from collections.abc import Iterator, Set
from itertools import combinations

_LONGEST, _OVERLAP = 400, 120
# A full stop, a line break that is not mere wrapping, or the end of a JSON string.
_BOUNDARY = re.compile(
    r"""[.!?。\n"](?:(?<=[.!?])\s+|(?<=。)|(?<=\n)(?![a-z])|(?<=")(?::|[,}\]]++\s*+(?=["{])))"""
)
_SEPARATORS = bytes.maketrans(
    (marks := (string.punctuation.replace("@", "") + "\0").encode()), b" " * len(marks)
)
_UNICODE_SEPARATORS = re.compile(r"[^\w\u3099\u309a\x00-\x7f]")
_LATEX_COMMAND = re.compile(r"\\[A-Za-z]+")
_DIGITS_FOR_LETTERS = ("a4", "a@", "e3", "i1", "l1", "o0", "s5", "t7")
_RUN_TOGETHER = 18


def split(text: str) -> Iterator[str]:
    for sentence in _BOUNDARY.split(text):
        if len(sentence) > _LONGEST:
            yield from (
                sentence[start : start + _LONGEST] for start in range(0, len(sentence), _LONGEST - _OVERLAP)
            )
        elif len(sentence) > 3:
            yield sentence


class WordReader:
    """Restores the words of `vocabulary` from l33t, ROT13, mirror writing and missing spaces."""

    def __init__(self, vocabulary: Set[str]) -> None:
        latin = {word for word in vocabulary if word.isascii() and word.isalpha()}
        self._leet = {
            spelling: word for word in sorted(latin) if len(word) > 2 for spelling in _leet_spellings(word)
        }
        self._rot13 = {codecs.encode(word, "rot13") for word in latin if len(word) > 5} - latin
        self._mirrored = {word[::-1] for word in latin if len(word) > 5} - latin
        self._disguised = self._leet.keys() | self._rot13 | self._mirrored
        self._latin = _any_of({word for word in latin if len(word) > 1})
        self._unspaced = _any_of({word for word in vocabulary if word >= "\u1100"})

    def words(self, sentence: str) -> list[str]:
        text = _LATEX_COMMAND.sub(" ", sentence).lower().replace("n't", " not")
        if not text.isascii():
            text = unicodedata.normalize("NFC", _UNICODE_SEPARATORS.sub(" ", text))
            text = self._unspaced.sub(r" \g<0> ", text)
        words = text.encode().translate(_SEPARATORS).decode().split()
        if not self._disguised.isdisjoint(words):
            words = self._restore(words)
        if words and len(max(words, key=len)) >= _RUN_TOGETHER:
            words = [part for word in words for part in self._separate(word)]
        return words

    def _restore(self, words: list[str]) -> list[str]:
        if not self._rot13.isdisjoint(words):
            return codecs.encode(" ".join(words), "rot13").split()
        if not self._mirrored.isdisjoint(words):
            return " ".join(words)[::-1].split()
        return [self._leet.get(word, word) for word in words]

    def _separate(self, word: str) -> list[str]:
        if len(word) < _RUN_TOGETHER or not word.isalpha():
            return [word]
        return self._latin.findall(word)


def _any_of(words: Set[str]) -> re.Pattern[str]:
    """Longest first, and grouped by initial so that a position costs one short list."""
    by_initial: dict[str, list[str]] = {}
    for word in sorted(words, key=len, reverse=True):
        by_initial.setdefault(word[0], []).append(word[1:])
    return re.compile("|".join(f"{initial}(?:{'|'.join(rests)})" for initial, rests in by_initial.items()))


def _leet_spellings(word: str) -> Iterator[str]:
    swaps = [swap for swap in _DIGITS_FOR_LETTERS if swap[0] in word]
    for count in range(1, len(swaps) + 1):
        for chosen in combinations(swaps, count):
            spelling = word.translate({ord(swap[0]): swap[1] for swap in chosen})
            if not spelling.isdigit():
                yield spelling
