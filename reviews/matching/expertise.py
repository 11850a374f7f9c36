"""How well a reviewer knows a paper: the mean cosine of the three closest texts in the profile."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reviews.matching.embeddings import ModelSpace
from reviews.matching.words import WordSpace

CLOSEST_TEXTS = 3
PAPERS_AT_ONCE = 64


class PaperIndex:
    """A cycle's papers, ready to be compared with any profile. It knows their texts and nothing else.

    `model` is None for TF-IDF, or the hub name or folder of an ONNX sentence model.
    """

    def __init__(self, papers: Sequence[str], *, model: str | None = None) -> None:
        papers = _texts("papers", papers)
        self.space = ModelSpace.of(papers, str(model)) if model else WordSpace.of(papers)

    def __len__(self) -> int:
        return self.space.size

    def closest(self, profile_texts: Sequence[str], count: int) -> list[int]:
        """The positions of the `count` papers nearest to a profile, best first. Ties keep their order."""
        if count < 0:
            raise ValueError(f"count must be zero or more, not {count}")
        cosines = (self.space.cosines(text) for text in _profile(profile_texts))
        return np.argsort(-_sum_of_closest(cosines, (len(self),)), kind="stable")[:count].tolist()

    def dumps(self) -> bytes:
        """Plain arrays, so that loading them runs no code."""
        stored = io.BytesIO()
        np.savez(stored, **{field.name: getattr(self.space, field.name) for field in fields(self.space)})
        return stored.getvalue()

    @classmethod
    def loads(cls, stored: bytes | memoryview) -> Self:
        with np.load(io.BytesIO(stored)) as arrays:
            parts = {name: part if part.ndim else part.item() for name, part in arrays.items()}
        index = cls.__new__(cls)
        index.space = ModelSpace(**parts) if "model" in parts else WordSpace(**parts)
        return index


class Affinity:
    """A papers-by-reviewers matrix of values in [0, 1], whose rows are computed when they are asked for."""

    def __init__(self, index: PaperIndex, profiles: Sequence[Sequence[str]]) -> None:
        self._space = index.space
        self.shape = (len(index), len(profiles))
        profiles = [_profile(texts) for texts in profiles]
        lengths = np.array([len(texts) for texts in profiles], dtype=np.int64)
        self._divisor = np.clip(lengths, 1, CLOSEST_TEXTS).astype(np.float32)
        # Layer n holds everyone's nth text. With the longest profiles first, each layer is a leading slice.
        order = np.argsort(-lengths, kind="stable")
        self._place = np.argsort(order)
        rows: dict[str, int] = {}  # Co-authors share texts, which are encoded once.
        layers = [
            [rows.setdefault(profiles[reviewer][n], len(rows)) for reviewer in order[: (lengths > n).sum()]]
            for n in range(lengths.max(initial=0))
        ]
        vectors = self._space.vectors(list(rows))
        self._layers = [vectors[layer] for layer in layers]

    def __getitem__(self, rows: slice) -> NDArray[np.float32]:
        papers = np.arange(*rows.indices(self.shape[0]))
        block = np.empty((len(papers), self.shape[1]), dtype=np.float32)
        for start in range(0, len(papers), PAPERS_AT_ONCE):
            vectors = self._space.paper_vectors(papers[start : start + PAPERS_AT_ONCE])
            sums = _sum_of_closest(
                (layer @ vectors for layer in self._layers), (self.shape[1], vectors.shape[1])
            )
            block[start : start + PAPERS_AT_ONCE] = sums[self._place].T
        block /= self._divisor
        return np.minimum(block, 1, out=block)


def affinity(
    papers: Sequence[str], profiles: Sequence[Sequence[str]], *, model: str | None = None
) -> Affinity:
    """Each paper's fit to each profile, which is a reviewer's list of texts. An empty profile scores 0."""
    return Affinity(PaperIndex(papers, model=model), profiles)


def _sum_of_closest(layers: Iterable[NDArray[Any]], shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Cell by cell, the sum of the highest few cosines above zero. A layer may lack the last rows."""
    highest = np.zeros((CLOSEST_TEXTS, *shape), dtype=np.float32)
    for seen, cosines in enumerate(layers, start=1):
        for rank in highest[:seen, : len(cosines)]:
            displaced = np.minimum(rank, cosines)
            np.maximum(rank, cosines, out=rank)
            cosines = displaced
    return highest.sum(axis=0)


def _profile(texts: Sequence[str]) -> list[str]:
    """Blank texts would lower the mean, and a repeated one would count twice."""
    return [text for text in dict.fromkeys(_texts("a profile", texts)) if text.strip()]


def _texts(name: str, given: Sequence[str]) -> Sequence[str]:
    if isinstance(given, str) or not all(isinstance(text, str) for text in given):
        raise ValueError(f"{name} must be a list of strings")
    return given
