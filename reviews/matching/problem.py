"""A checked assignment problem, and the sparse set of pairs that the solver has looked at."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

BLOCK_CELLS = 2**19
FINEST_UNIT = 2**16
YIELD_STEPS = 4


class Scores(Protocol):
    """A papers-by-reviewers matrix that need only exist a few rows at a time."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: slice, /) -> Any: ...


@dataclass(frozen=True)
class Pairs:
    """Paper-and-reviewer pairs with their scores as given."""

    paper: Ints
    reviewer: Ints
    score: Floats

    def __len__(self) -> int:
        return len(self.paper)

    def __getitem__(self, which: NDArray[Any]) -> Self:
        return type(self)(self.paper[which], self.reviewer[which], self.score[which])

    @classmethod
    def union(cls, parts: Sequence[Self]) -> Self:
        """Every pair once, ordered by paper and then reviewer."""
        joined = cls(
            np.concatenate([part.paper for part in parts]),
            np.concatenate([part.reviewer for part in parts]),
            np.concatenate([part.score for part in parts]),
        )
        return joined[np.unique(joined.paper << 32 | joined.reviewer, return_index=True)[1]]


class Problem:
    """The arguments of `assign`. A seat is `unit` parts of flow, so that a flow is also a probability."""

    def __init__(
        self,
        scores: Scores,
        loads: ArrayLike,
        per_paper: ArrayLike,
        owners: Sequence[Hashable] | NDArray[Any] | None,
        max_probability: float,
    ) -> None:
        if len(getattr(scores, "shape", ())) != 2:
            raise ValueError("scores must have a shape of papers by reviewers")
        if not 0 < max_probability <= 1:
            raise ValueError(f"max_probability must be above 0 and at most 1, not {max_probability}")
        self.scores = scores
        self.papers, self.reviewers = (int(size) for size in scores.shape)
        self.owner = _owner_numbers(owners, self.reviewers)
        self.loads = np.minimum(_counts("loads", loads, self.reviewers, "reviewer"), self.papers)
        self.wanted = _counts("per_paper", per_paper, self.papers, "paper")
        self.seats = np.minimum(self.wanted, np.count_nonzero(np.bincount(self.owner, self.loads)))
        self.unit, self.cap, self.yield_steps = _seat_parts(max_probability)
        self.lowest, self.highest = math.inf, -math.inf

    def blocks(self, most_rows: int) -> Iterator[tuple[Ints, NDArray[Any]]]:
        """The papers that want seats, a block at a time, with their rows of scores."""
        height = max(1, min(most_rows, BLOCK_CELLS // self.reviewers))
        wanting = np.flatnonzero(self.seats)
        done = 0
        while done < len(wanting):
            papers = wanting[done : np.searchsorted(wanting, wanting[done] + height)]
            start, stop = int(papers[0]), int(papers[-1]) + 1
            block = np.asarray(self.scores[start:stop])
            if block.shape != (stop - start, self.reviewers) or block.dtype.kind not in "biuf":
                raise ValueError(f"scores[{start}:{stop}] must be numbers, one for each paper and reviewer")
            yield papers, block if len(papers) == len(block) else block[papers - start]
            done += len(papers)

    def widen_range(self, block: NDArray[Any]) -> None:
        low, high = float(np.fmin.reduce(block, axis=None)), float(np.fmax.reduce(block, axis=None))
        if math.isinf(low) or math.isinf(high):
            raise ValueError("scores must be finite, or NaN for a conflict")
        if not math.isnan(low):
            self.lowest, self.highest = min(self.lowest, low), max(self.highest, high)

    def rescaled(self, scores: NDArray[Any]) -> Floats:
        """Scores mapped onto [0, 1], without overflow at either end of the floats' range."""
        lowest, span = self.lowest, self.highest - self.lowest
        if span == math.inf:
            scores, lowest, span = scores / 2, lowest / 2, self.highest / 2 - lowest / 2
        scaled = scores.astype(np.float64)
        scaled -= lowest
        scaled /= span or 1.0
        return scaled

    def gates(self, pairs: Pairs) -> tuple[Ints, Ints]:
        """A gate is one owner's way to one paper. Returns a pair of each gate, and each pair's gate."""
        key = pairs.paper << 32 | self.owner[pairs.reviewer]
        return np.unique(key, return_index=True, return_inverse=True)[1:]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges with these starts and lengths, end to end."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def _counts(name: str, given: ArrayLike, size: int, each: str) -> Ints:
    values = np.asarray(given)
    if values.shape not in ((), (size,)):
        raise ValueError(f"{name} must be one number, or one for each {each} ({size}), not {values.shape}")
    if values.dtype.kind not in "biuf" or not np.all((values >= 0) & (values == np.floor(values))):
        raise ValueError(f"{name} must be whole numbers, zero or more")
    return np.broadcast_to(np.minimum(values, 2.0**31).astype(np.int64), (size,))


def _owner_numbers(owners: Sequence[Hashable] | NDArray[Any] | None, reviewers: int) -> Ints:
    if owners is None:
        return np.arange(reviewers)
    if len(owners) != reviewers:
        raise ValueError(f"owners must have one label for each reviewer ({reviewers}), not {len(owners)}")
    numbers: dict[Hashable, int] = {}
    try:
        return np.array([numbers.setdefault(label, len(numbers)) for label in owners], dtype=np.int64)
    except TypeError as error:
        raise ValueError("owners must be hashable labels") from error


def _seat_parts(max_probability: float) -> tuple[int, int, Ints]:
    """The parts in a seat (a power of two), those under the cap, and the steps by which it may yield."""
    cap = max(1, math.floor(max_probability * FINEST_UNIT))
    steps = np.diff(np.linspace(cap, FINEST_UNIT, YIELD_STEPS + 1).round()).astype(np.int64)
    common = math.gcd(cap, *steps.tolist())
    return FINEST_UNIT // common, cap // common, steps[steps > 0] // common
