"""Counts the wrong papers in the top quarter, by raw mean and by calibrated score, in simulated cycles."""

import argparse
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviews.calibration import calibrate


def simulate(papers: int, cycles: int, offset_spread: float, seed: int) -> tuple[NDArray[Any], ...]:
    """True quality, then each review's paper, reviewer and score. Everyone reviews three papers a cycle."""
    rng = np.random.default_rng(seed)
    quality = rng.normal(3, 0.7, papers * cycles)
    offsets = rng.normal(0, offset_spread, papers)
    paper = np.repeat(np.arange(papers * cycles), 3)
    reviewer = np.concatenate([_deal(papers, rng) for _ in range(cycles)])
    scores = quality[paper] + offsets[reviewer] + rng.normal(0, 0.4, len(paper))
    return quality, paper, reviewer, scores.round().clip(1, 5)


def _deal(papers: int, rng: np.random.Generator) -> NDArray[Any]:
    while True:
        seats = np.column_stack([rng.permutation(papers) for _ in range(3)])
        if np.diff(np.sort(seats)).all():
            return seats.ravel()


def error_rates(cycles: int, offset_spread: float, runs: int, papers: int = 1000) -> NDArray[Any]:
    """The share of the last cycle's top quarter that does not belong there: raw, then calibrated."""
    wrong = np.zeros(2)
    for seed in range(runs):
        quality, paper, reviewer, scores = simulate(papers, cycles, offset_spread, seed)
        calibrated = list(calibrate(paper.tolist(), reviewer.tolist(), scores).values())
        true, *estimates = (
            np.argsort(values[-papers:], kind="stable")[-(papers // 4) :]
            for values in (quality, scores.reshape(-1, 3).mean(axis=1), calibrated)
        )
        wrong += [len(np.setdiff1d(top, true)) / len(true) for top in estimates]
    return wrong / runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    for spread in (0.7, 0.0):
        for cycles in (1, 4):
            raw, calibrated = error_rates(cycles, spread, runs)
            print(
                f"offsets {spread}, {cycles} cycles: raw {raw:.1%} wrong, calibrated {calibrated:.1%},"
                f" change {calibrated / raw - 1:+.1%}"
            )
    _, paper, reviewer, scores = simulate(20_000, 5, 0.7, seed=0)
    started = time.process_time()
    calibrate(paper.tolist(), reviewer.tolist(), scores)
    print(f"{len(scores)} reviews in {time.process_time() - started:.2f} s")


if __name__ == "__main__":
    main()
