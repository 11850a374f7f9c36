"""Texts as TF-IDF vectors over the words of a cycle's papers.

Web processes query this, so a query needs numpy alone; scipy loads `sparse` when it is first used.
"""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from reviews.matching.problem import ranges

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, whose words are found as overlapping pairs of characters.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Accents and vowel signs, which belong to a word although \w leaves them out.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# A word's first six letters are its stem. That serves as well as a stemmer, and in any language.
_STEM = re.compile(rf"([\w{_MARKS}]{{2,6}})[\w{_MARKS}]*")


@dataclass(frozen=True, eq=False)
class WordSpace:
    """Term i is `terms[i]`; its papers and its weight in each lie at `starts[i]:starts[i + 1]`."""

    terms: NDArray[np.str_]
    rarity: NDArray[np.float32]
    starts: NDArray[np.int32]
    papers: NDArray[np.int32]
    weights: NDArray[np.float32]
    size: int

    @classmethod
    def of(cls, papers: Sequence[str]) -> Self:
        terms, text, term, count = _count_terms(papers)
        rarity = (1 + np.log((1 + len(papers)) / (1 + np.bincount(term)))).astype(np.float32)
        weights = _unit_weights(text, count, rarity[term])
        by_term = scipy.sparse.csc_array((weights, (text, term)), shape=(len(papers), len(terms)))
        return cls(terms, rarity, by_term.indptr, by_term.indices, by_term.data, len(papers))

    def cosines(self, text: str) -> NDArray[Any]:
        """The text's similarity to every paper."""
        weights, (_, term) = self._entries([text])
        lengths = self.starts[term + 1] - self.starts[term]
        found = ranges(self.starts[term], lengths)
        return np.bincount(self.papers[found], self.weights[found] * np.repeat(weights, lengths), self.size)

    def vectors(self, texts: Sequence[str]) -> Any:
        return scipy.sparse.csr_array(self._entries(texts), shape=(len(texts), len(self.terms)))

    def paper_vectors(self, papers: NDArray[np.int64]) -> NDArray[np.float32]:
        """One column for each of these papers."""
        return self._by_paper[papers].toarray(order="F").T

    @cached_property
    def _by_paper(self) -> Any:
        shape = (self.size, len(self.terms))
        return scipy.sparse.csc_array((self.weights, self.papers, self.starts), shape=shape).tocsr()

    def _entries(self, texts: Sequence[str]) -> tuple[NDArray[np.float32], tuple[NDArray[Any], NDArray[Any]]]:
        """The weight, text and term of each word that some paper uses too."""
        terms, text, term, count = _count_terms(texts)
        place = np.searchsorted(self.terms, terms).astype(np.int32)
        known = (np.searchsorted(self.terms, terms, side="right") > place)[term]
        text, term = text[known], place[term[known]]
        return _unit_weights(text, count[known], self.rarity[term]), (text, term)


def _terms(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold()
    pairs = [run[at : at + 2] for run in _UNSPACED_RUN.findall(text) for at in range(max(1, len(run) - 1))]
    return pairs + _STEM.findall(_UNSPACED_RUN.sub(" ", text) if pairs else text)


def _count_terms(texts: Sequence[str]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The sorted terms, then the text, term and count of each occurrence."""
    numbers: dict[str, int] = {}
    term, count, lengths = array("i"), array("i"), array("i")
    for text in texts:
        counts = Counter(_terms(text))
        term.extend([numbers.setdefault(word, len(numbers)) for word in counts])
        count.extend(counts.values())
        lengths.append(len(counts))
    terms, place = np.unique(np.array(list(numbers), dtype="U6"), return_inverse=True)
    text_of = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
    return terms, text_of, place.astype(np.int32)[np.asarray(term)], np.asarray(count)


def _unit_weights(text: NDArray[Any], count: NDArray[Any], rarity: NDArray[Any]) -> NDArray[np.float32]:
    weights = (1 + np.log(count, dtype=np.float32)) * rarity
    return weights / np.sqrt(np.bincount(text, weights**2)).astype(np.float32)[text]
