"""Scans of the whole score matrix: first for promising pairs, then for those that would improve a seating."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviews.matching.problem import Floats, Ints, Pairs, Problem, ranges
from reviews.matching.seating import Seating

SPARE_PICKS = 2
DEALS = 1
NEAR_MISS = 0.01
TIE_BREAK = 2.0**-32


class Scanner:
    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        self.problem, self.rng = problem, rng
        # Under a cap a seat is spread over several owners, so that it needs more pairs.
        self.spread = min(problem.unit / problem.cap, problem.reviewers)
        needed = problem.seats * self.spread
        self.paper_picks = np.ceil(2 * needed).astype(np.int64) + SPARE_PICKS
        self.reviewer_picks = int(min(needed.sum() / np.count_nonzero(problem.loads) + 2, 32))
        self.block_rows = -(-problem.papers // self.reviewer_picks)
        self.absent = np.flatnonzero(problem.loads == 0)
        self._noise = np.empty(0)

    def opening(self) -> Pairs:
        """Each side's favourites, and random deals of all seats so that few papers start short."""
        problem = self.problem
        dealt_paper, dealt_reviewer = self._deals()
        picks = _Picks(self)
        for papers, block in problem.blocks(self.block_rows):
            problem.widen_range(block)
            gain = problem.rescaled(block)
            gain[:, self.absent] = np.nan
            picks.take_best(papers, block, gain, floor=-1.0)
            dealt = slice(*np.searchsorted(dealt_paper, [papers[0], papers[-1] + 1]))
            picks.take(papers, block, np.searchsorted(papers, dealt_paper[dealt]), dealt_reviewer[dealt])
        return picks.pairs()

    def improving(self, seating: Seating) -> tuple[Pairs | None, bool]:
        """Pairs that the prices undervalue, and whether any might fill a seat or restore the cap.

        Finding none proves the seating optimal over the whole matrix.
        """
        problem, prices = self.problem, seating.prices()
        gates = _UsedGates(seating)
        value = prices.value[problem.papers :][: problem.reviewers]
        offered = np.where(problem.loads > 0, value, np.nan)
        gate_value = value[gates.reviewer] + gates.merit
        urgency = 2 * np.ptp(prices.value) + 4  # More than any gain in score.
        improvable = urgent = False
        picks = _Picks(self)
        for papers, block in problem.blocks(self.block_rows):
            gain = problem.rescaled(block)
            gain += offered
            gain -= prices.value[papers, None]
            gate, row, column = gates.cells(papers)
            gain[row, column] += prices.value[papers[row]] - gate_value[gate]
            if prices.rank is not None:
                rank = prices.rank[problem.papers :][: problem.reviewers]
                lead = rank - prices.rank[papers, None]
                lead[row, column] = rank[column] - rank[gates.reviewer[gate]]
                gain += np.sign(lead) * urgency
                urgent = urgent or bool((gain > urgency / 2).any())
            improvable = picks.take_improving(papers, block, gain, prices.tolerance) or improvable
        return picks.pairs() if improvable else None, urgent

    def break_ties(self, gain: Floats) -> None:
        """Without this, papers that rate many reviewers alike would all pick the same few."""
        if len(self._noise) < gain.size + self.problem.reviewers:
            self._noise = self.rng.random(gain.size + self.problem.reviewers) * TIE_BREAK
        gain += self._noise[self.rng.integers(self.problem.reviewers) :][: gain.size].reshape(gain.shape)

    def _deals(self) -> tuple[Ints, Ints]:
        problem = self.problem
        deals = min(int(np.ceil(DEALS * self.spread)), problem.reviewers)
        seats = np.repeat(np.arange(problem.papers), problem.seats)
        ends = np.cumsum(problem.loads)
        count = min(len(seats), ends[-1])
        paper = np.concatenate([self.rng.choice(seats, count, replace=False) for _ in range(deals)])
        place = np.concatenate([self.rng.choice(ends[-1], count, replace=False) for _ in range(deals)])
        order = np.argsort(paper, kind="stable")
        return paper[order], np.searchsorted(ends, place[order], side="right")


class _UsedGates:
    """Gates that carry flow have a price of their own, which every reviewer of that owner must beat."""

    def __init__(self, seating: Seating) -> None:
        problem = seating.problem
        used = np.flatnonzero(seating.flow)
        used = used[problem.gates(seating.pairs[used])[0]]
        self.paper, self.reviewer = seating.pairs.paper[used], seating.pairs.reviewer[used]
        self.merit = seating.merit[used]
        self._by_owner = np.argsort(problem.owner, kind="stable")
        sizes = np.bincount(problem.owner)
        owner = problem.owner[self.reviewer]
        self._first, self._size = (np.cumsum(sizes) - sizes)[owner], sizes[owner]

    def cells(self, papers: Ints) -> tuple[Ints, Ints, Ints]:
        """The gate, row and column of each cell of a block that lies behind a used gate."""
        gates = np.arange(*np.searchsorted(self.paper, [papers[0], papers[-1] + 1]))
        gate = np.repeat(gates, self._size[gates])
        column = self._by_owner[ranges(self._first[gates], self._size[gates])]
        return gate, np.searchsorted(papers, self.paper[gate]), column


class _Picks:
    """What one scan has chosen. A reviewer keeps its best paper from each of a few sets of blocks."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._taken: list[Pairs] = []
        self._blocks = 0
        shape = (scanner.reviewer_picks, scanner.problem.reviewers)
        self._gain, self._score = np.full(shape, -np.inf), np.full(shape, np.nan)
        self._paper = np.zeros(shape, dtype=np.int64)

    def take(self, papers: Ints, block: NDArray[Any], row: Ints, column: Ints) -> None:
        self._taken.append(Pairs(papers[row], column, block[row, column].astype(np.float64)))

    def take_improving(self, papers: Ints, block: NDArray[Any], gain: Floats, tolerance: float) -> bool:
        """Whether any gain exceeds the tolerance. Near misses are taken too, which tends to save a round."""
        room = self._scanner.paper_picks[papers].sum()
        for floor in (-NEAR_MISS, tolerance):
            above = gain > floor
            if np.count_nonzero(above) <= 2 * room:
                row, column = np.divmod(np.flatnonzero(above), gain.shape[1])
                self.take(papers, block, row, column)
                return bool((gain[row, column] > tolerance).any())
        self.take_best(papers, block, gain, floor=tolerance)
        return True

    def take_best(self, papers: Ints, block: NDArray[Any], gain: Floats, floor: float) -> None:
        """Take each paper's and each reviewer's highest gains above the floor. Overwrites `gain`."""
        self._scanner.break_ties(gain)
        np.fmax(gain, floor, out=gain)
        floor += TIE_BREAK
        bar = np.maximum(_bar(gain, self._scanner.paper_picks[papers]), floor)
        self.take(papers, block, *np.divmod(np.flatnonzero(gain >= bar[:, None]), gain.shape[1]))

        turn = self._blocks % len(self._gain)
        self._blocks += 1
        best = gain.max(axis=0)
        column = np.flatnonzero(best > np.maximum(self._gain[turn], floor))
        row = gain[:, column].argmax(axis=0)
        self._gain[turn, column] = best[column]
        self._paper[turn, column] = papers[row]
        self._score[turn, column] = block[row, column]

    def pairs(self) -> Pairs:
        reviewer = np.broadcast_to(np.arange(self._paper.shape[1]), self._paper.shape)
        pairs = Pairs.union([*self._taken, Pairs(self._paper.ravel(), reviewer.ravel(), self._score.ravel())])
        return pairs[~np.isnan(pairs.score)]


def _bar(gain: Floats, counts: Ints) -> Floats:
    """For each row, a value that about `count` of its cells reach.

    Ranking the maxima of interleaved groups of columns is several times faster than ranking the row.
    """
    rows, width = gain.shape
    groups = max(128, 4 * counts.max())
    if width >= 2 * groups:
        gain = gain[:, : width - width % groups].reshape(rows, -1, groups).max(axis=1)
    return np.sort(gain)[np.arange(rows), np.maximum(gain.shape[1] - counts, 0)]
