"""The matcher's input: how well each agent suits each paper, computed a block of papers at a time."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from reviews.matching.problem import Scores
from reviews.models import Bid

AFFINITY_WEIGHT = 0.6
BID_WEIGHT = 0.4
BID_SCORES: dict[str, float] = {
    Bid.Value.EAGER: 1.0,
    Bid.Value.WILLING: 0.75,
    Bid.Value.NEUTRAL: 0.4,
    Bid.Value.RELUCTANT: 0.05,
    Bid.Value.COI: np.nan,
}
CLEAR_FIT = 0.2
"""Cosines of texts are small, and bids would drown them. A paper's best fit counts as 1 if it reaches this."""
NO_BID = BID_SCORES[Bid.Value.NEUTRAL]


class SeatScores:
    """Affinity and bids together, with NaN where an agent is barred. Both lists have one item a paper."""

    def __init__(
        self,
        affinity: Scores,
        agent_ids: Sequence[str],
        bids: Iterable[Mapping[str, str]],
        barred: Iterable[Iterable[str]],
    ) -> None:
        self.shape = affinity.shape
        self._affinity = affinity
        column_of = {agent_id: column for column, agent_id in enumerate(agent_ids)}
        self._exceptions = []
        for paper_bids, paper_barred in zip(bids, barred, strict=True):
            shifts = {agent: BID_WEIGHT * (BID_SCORES[bid] - NO_BID) for agent, bid in paper_bids.items()}
            shifts |= dict.fromkeys(paper_barred, np.nan)
            present = [agent for agent in shifts if agent in column_of]
            columns = np.array([column_of[agent] for agent in present], dtype=np.int32)
            self._exceptions.append(
                (columns, np.array([shifts[agent] for agent in present], dtype=np.float32))
            )

    def __getitem__(self, rows: slice) -> NDArray[np.floating]:
        fits = np.asarray(self._affinity[rows])
        block = fits * (AFFINITY_WEIGHT / fits.max(axis=1, keepdims=True, initial=CLEAR_FIT))
        block += BID_WEIGHT * NO_BID
        for row, (columns, shifts) in zip(block, self._exceptions[rows], strict=True):
            row[columns] += shifts
        return block
