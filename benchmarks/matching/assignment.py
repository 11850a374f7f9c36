"""Times `assign` on generated cycles and on the AAMAS bids. Each row runs in a process of its own."""

import argparse
import csv
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviews.matching import assign
from reviews.matching.problem import Scores

BIDS = {"eager": 1.0, "willing": 0.75, "neutral": 0.4, "reluctant": 0.05, "coi": np.nan}
SETTINGS: dict[str, dict[str, Any]] = {
    "plain": {},
    "fair": {"fair": True},
    "venue": {"max_probability": 0.5, "fair": True},
}
TOPICS, DIMENSIONS, BIDS_EACH, CONFLICT_SHARE = 50, 64, 30, 0.01


class GeneratedScores:
    """0.6 cosine + 0.4 bid, made a block at a time. Topics have Zipf popularity and uneven supply."""

    def __init__(self, papers: int, reviewers: int, rng: np.random.Generator) -> None:
        self.shape = (papers, reviewers)
        centres = rng.normal(size=(TOPICS, DIMENSIONS))
        demand = 1 / np.arange(1, TOPICS + 1)
        supply = demand * rng.lognormal(0, 0.7, TOPICS)

        def vectors(count: int, popularity: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
            topic = np.sort(rng.choice(TOPICS, count, p=popularity / popularity.sum()))
            points = centres[topic] + rng.normal(size=(count, DIMENSIONS))
            return topic, (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)

        paper_topic, self.papers = vectors(papers, demand)
        reviewer_topic, self.reviewers = vectors(reviewers, supply)
        # Two bids in three go to the bidder's own topic.
        bidder = np.repeat(np.arange(reviewers), BIDS_EACH)
        first, last = np.searchsorted(paper_topic, [reviewer_topic[bidder], reviewer_topic[bidder] + 1])
        near = np.minimum(rng.integers(first, np.maximum(last, first + 1)), papers - 1)
        paper = np.where(rng.random(len(bidder)) < 2 / 3, near, rng.integers(papers, size=len(bidder)))
        bid = rng.choice([BIDS["eager"], BIDS["willing"], BIDS["reluctant"]], len(bidder))
        order = np.argsort(paper)
        self.bid_paper, self.bidder, self.bid = paper[order], bidder[order], bid[order]
        self.conflicts = rng.choice(reviewers, int(reviewers * CONFLICT_SHARE), replace=False)
        self.conflict_shift = rng.integers(reviewers, size=papers)

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        block = 0.6 * self.papers[rows] @ self.reviewers.T
        block += 0.4 * BIDS["neutral"]
        bids = slice(*np.searchsorted(self.bid_paper, [rows.start, rows.stop]))
        block[self.bid_paper[bids] - rows.start, self.bidder[bids]] += 0.4 * (
            self.bid[bids] - BIDS["neutral"]
        )
        conflicts = (self.conflicts + self.conflict_shift[rows, None]) % self.shape[1]
        np.put_along_axis(block, conflicts, np.nan, axis=1)
        return block


class ContestedScores(GeneratedScores):
    """Every paper wants the same reviewers: a reviewer's standing outweighs its fit."""

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        return 0.2 * super().__getitem__(rows) + np.linspace(0, 0.8, self.shape[1], dtype=np.float32)


def read_bids(path: Path) -> NDArray[Any]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        bids = [(int(row["paper"]), int(row["reviewer"]), BIDS[row["bid"]]) for row in csv.DictReader(file)]
    paper, reviewer, value = zip(*bids, strict=True)
    scores = np.full((max(paper) + 1, max(reviewer) + 1), BIDS["neutral"])
    scores[paper, reviewer] = value
    return scores


def build(case: str, data: Path) -> tuple[Scores, Any, dict[str, Any]]:
    rng = np.random.default_rng(1)
    kind, size, *rest = case.split(":")
    if kind == "aamas":
        return read_bids(data / f"aamas-{size}.csv"), int(rest[0]), {}
    papers = int(size)
    if kind == "chairs":
        chairs = int(rest[0])
        return GeneratedScores(papers, chairs, rng), -(-papers // chairs), {"per_paper": 1}
    scores = (ContestedScores if kind == "contested" else GeneratedScores)(papers, papers, rng)
    loads = rng.integers(1, 5 if kind == "short" else 7, papers)
    return scores, loads, {"owners": rng.integers(papers // 3, size=papers)} if kind == "owners" else {}


def measure(case: str, setting: str, data: Path) -> str:
    scores, loads, options = build(case, data)
    started = time.process_time()
    result = assign(scores, loads, **options, **SETTINGS[setting])
    seconds = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    paper, reviewer = result.pairs.T
    totals = np.zeros(scores.shape[0])
    for start in range(0, len(totals), 100):
        here = slice(*np.searchsorted(paper, [start, start + 100]))
        np.add.at(totals, paper[here], scores[start : start + 100][paper[here] - start, reviewer[here]])
    seats = np.bincount(np.bincount(paper, minlength=len(totals)))
    return (
        f"{case:20}{setting:7}{seconds:8.3f} s{megabytes:6.0f} MB  total {totals.sum():9.2f}"
        f"  worst {totals.min():5.2f}  rounds {result.rounds:2}  optimal {result.optimal}"
        f"  papers by seats {seats.tolist()}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases",
        nargs="+",
        help="square:N, owners:N, short:N, contested:N, chairs:PAPERS:CHAIRS or aamas:YEAR:LOAD",
    )
    parser.add_argument("--data", type=Path, default=Path(), help="the folder that holds aamas-YEAR.csv")
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=["plain", "venue"])
    args = parser.parse_args()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for case in args.cases:
            for setting in args.settings:
                print(pool.submit(measure, case, setting, args.data).result(), flush=True)


if __name__ == "__main__":
    main()
