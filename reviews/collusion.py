"""Finds owners who bid eagerly on, and then overrate, each other's papers. Free of Django.

Bids alone prove nothing, since honest owners in one small field also want each other's papers. They
only choose where to look. The test is whether the scores stand above other reviewers' on the same papers.
"""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from reviews.calibration import fit_harshness

Ints = NDArray[np.int64]

BID_CHANCE = 0.05
# Standard errors by which a link's scores must stand out. Each pass sets aside the reviews that are still
# suspect, and so judges against more honest ones than the pass before.
LINK_BARS = (1.0, 1.5)


@dataclass(frozen=True)
class CycleRecord:
    """One cycle's rows. Each iterable is read once; papers and owners are any hashable labels."""

    authors: Iterable[tuple[Hashable, Hashable]]
    """Paper and an author's owner."""
    eager_bids: Iterable[tuple[Hashable, Hashable]]
    """Paper and the bidder's owner."""
    reviews: Iterable[tuple[Hashable, Hashable, float]]
    """Paper, the reviewer's owner and the score."""


@dataclass(frozen=True)
class Ring:
    """What some owners did to each other's papers, beside what was to be expected."""

    owners: tuple[Hashable, ...]
    eager_bids: int
    expected_eager_bids: float
    reviews: int
    mean_score: float
    expected_score: float
    p_value: float
    """The approximate chance that honest scoring makes any group of this size stand out as far."""


def find_rings(cycles: Iterable[CycleRecord], *, significance: float = 0.05) -> list[Ring]:
    """Groups in which favours come back round, directly or through others. The most certain is first."""
    history = _History(cycles)
    giver, taker, review = history.favours()
    keys, link = np.unique(giver * history.size + taker, return_inverse=True)
    tail, head = np.divmod(keys, history.size)
    if not len(keys):
        return []
    # The upper tail of a Poisson count.
    bids = history.bids[tail, head]
    eager = (bids > 0) & (scipy.special.gammainc(bids, history.expected_bids(tail, head)) < BID_CHANCE)

    suspect = np.zeros(len(history.score), dtype=bool)
    suspect[review[eager[link]]] = True
    for bar in LINK_BARS:
        linked = eager & (_Lifts(history, suspect).by_group(review, link, len(keys)).z > bar)
        ring_of = _circles(tail[linked], head[linked], history.size)
        inside = ring_of[giver] == ring_of[taker]
        suspect[:] = False
        suspect[review[inside & linked[link]]] = True

    within = np.unique(review[inside])
    suspect[within] = True
    evidence = _Lifts(history, suspect).by_group(within, ring_of[history.reviewer[within]], history.size)
    # A group of k could have been any of about links * branching^(k - 2), and the search picks the oddest.
    branching = max(
        2.0,
        math.e * np.bincount(tail[eager], minlength=history.size)[tail[eager]].sum() / max(eager.sum(), 1),
    )
    rings = []
    for label in np.flatnonzero(evidence.reviews):
        members = np.flatnonzero(ring_of == label)
        log_groups = math.log(eager.sum()) + (len(members) - 2) * math.log(branching)
        p_value = math.exp(min(0.0, log_groups + scipy.special.log_ndtr(-evidence.z[label])))
        if p_value <= significance:
            rings.append(
                Ring(
                    tuple(history.labels[member] for member in members),
                    *history.bids_among(members),
                    reviews=int(evidence.reviews[label]),
                    mean_score=float(evidence.score[label] / evidence.reviews[label]),
                    expected_score=float(evidence.expected[label] / evidence.reviews[label]),
                    p_value=p_value,
                )
            )
    return sorted(rings, key=lambda ring: ring.p_value)


def _circles(tail: Ints, head: Ints, size: int) -> Ints:
    graph = scipy.sparse.csr_array((np.ones(len(tail)), (tail, head)), shape=(size, size))
    return scipy.sparse.csgraph.connected_components(graph, connection="strong")[1].astype(np.int64)


class _History:
    """All cycles, with owners and papers numbered from zero."""

    def __init__(self, cycles: Iterable[CycleRecord]) -> None:
        owners: dict[Hashable, int] = {}
        starts = [0]
        tables: list[list[NDArray[Any]]] = [[np.empty((0, width))] for width in (2, 2, 3)]
        for cycle in cycles:
            papers: dict[Hashable, int] = {}
            for table, rows in zip(tables, (cycle.authors, cycle.eager_bids, cycle.reviews), strict=True):
                numbered = (
                    (
                        starts[-1] + papers.setdefault(paper, len(papers)),
                        owners.setdefault(owner, len(owners)),
                        *rest,
                    )
                    for paper, owner, *rest in rows
                )
                table.append(np.fromiter(numbered, dtype=np.dtype((float, table[0].shape[1]))))
            starts.append(starts[-1] + len(papers))
        authors, bids, reviews = map(np.concatenate, tables)
        self.labels, self.size, self.papers = list(owners), len(owners), starts[-1]
        self.paper, self.reviewer = reviews[:, :2].T.astype(np.int64)
        self.score = reviews[:, 2]
        self._authors, wanted = self._incidence(authors), self._incidence(bids)
        self.bids = (wanted.T @ self._authors).tocsr()

        # By cycle: each owner's eager bids, and the share of all eager bids that its papers drew.
        self._made, self._drawn = np.zeros((2, self.size, len(starts) - 1))
        for number in range(len(starts) - 1):
            span = slice(starts[number], starts[number + 1])
            self._made[:, number] = wanted[span].sum(axis=0)
            self._drawn[:, number] = wanted[span].sum(axis=1) @ self._authors[span] / max(wanted[span].nnz, 1)

    def favours(self) -> tuple[Ints, Ints, Ints]:
        """The reviewing owner, the author's owner and the review, for each author of each reviewed paper."""
        review, author = (index.astype(np.int64) for index in self._authors[self.paper].nonzero())
        other = self.reviewer[review] != author
        return self.reviewer[review[other]], author[other], review[other]

    def expected_bids(self, bidder: Ints, author: Ints) -> NDArray[np.float64]:
        """If each owner spread its eager bids as everyone else does."""
        return (self._made[bidder] * self._drawn[author]).sum(axis=1)

    def bids_among(self, members: Ints) -> tuple[int, float]:
        """Observed and expected eager bids on each other's papers, counted once for each author."""
        among = self.bids[members][:, members]
        everyone = self._made[members].sum(axis=0) @ self._drawn[members].sum(axis=0)
        return int(among.sum() - among.trace()), float(everyone - self.expected_bids(members, members).sum())

    def _incidence(self, rows: NDArray[Any]) -> Any:
        """Papers by owners. An owner counts once, however many of its agents are in the rows."""
        cells = (np.ones(len(rows), dtype=np.float32), tuple(rows.T.astype(np.int32)))
        return scipy.sparse.csr_array(cells, shape=(self.papers, self.size)).sign()


@dataclass(frozen=True)
class _Evidence:
    """Sums by group of reviews, and the excess of score in standard errors."""

    reviews: NDArray[Any]
    score: NDArray[Any]
    expected: NDArray[Any]
    z: NDArray[Any]


class _Lifts:
    """What each review should have scored, going by its owner's harshness and the paper's other reviews."""

    def __init__(self, history: _History, suspect: NDArray[np.bool_]) -> None:
        self._history = history
        paper, reviewer, trusted = history.paper, history.reviewer, ~suspect
        fit = fit_harshness(paper[trusted], reviewer[trusted], history.score[trusted], history.size)
        # Reviewers who never disagree would make any difference at all look certain.
        self._noise = max(fit.noise_variance, 0.05 * history.score.var()) or 1.0
        # A review tells about half as much of an offset as it would if the paper's quality were known.
        seen = np.bincount(reviewer[trusted], minlength=history.size) / 2
        doubt = fit.offset_variance * self._noise / (self._noise + seen * fit.offset_variance)
        self._offset_doubt = doubt[reviewer]

        def sum_of_others(values: NDArray[Any] | float) -> NDArray[Any]:
            return np.bincount(paper, values * trusted)[paper] - values * trusted

        others = sum_of_others(1.0)
        adjusted = history.score - fit.offsets[reviewer]
        # A paper whose every seat went to suspects can be compared only with papers at large.
        captured, others = others == 0, np.maximum(others, 1)
        self._expected = (
            np.where(captured, adjusted.mean(), sum_of_others(adjusted) / others) + fit.offsets[reviewer]
        )
        self._quality_doubt = np.where(
            captured, adjusted.var(), sum_of_others(self._noise + self._offset_doubt) / others**2
        )

    def by_group(self, review: Ints, group: Ints, groups: int) -> _Evidence:
        history = self._history

        def total(values: NDArray[Any]) -> NDArray[Any]:
            return np.bincount(group, values[review], groups)

        count = np.bincount(group, minlength=groups)
        variance = count * self._noise
        # A group's reviews that share a paper, or a reviewer, share its error too.
        for shared, doubt in ((history.paper, self._quality_doubt), (history.reviewer, self._offset_doubt)):
            _, kin, size = np.unique(group << 32 | shared[review], return_inverse=True, return_counts=True)
            variance += np.bincount(group, doubt[review] * size[kin], groups)
        score, expected = total(history.score), total(self._expected)
        return _Evidence(count, score, expected, (score - expected) / np.sqrt(np.where(count, variance, 1)))
