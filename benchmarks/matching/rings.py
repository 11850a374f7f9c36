"""Plants a ring in simulated cycles: how often it gets its seats, and whom the report names."""

import argparse
import time

import numpy as np

from reviews.collusion import CycleRecord, find_rings
from reviews.matching import assign

FIELD_SIZE = 15


def simulate(owners: int, ring: int, cycles: int, cap: float, seed: int) -> tuple[list[CycleRecord], float]:
    """The cycles, and the share of a member's bids on the ring's papers that won a seat.

    Owner n writes paper n. Honest owners stay in small fields and bid eagerly on half of their field, so
    that their bids look like a ring's; they differ in talent and in harshness. The first `ring` owners
    share a field, bid eagerly on each other alone, and give each other the top score.
    """
    rng = np.random.default_rng(seed)
    everyone = np.arange(owners)
    same_field = everyone[:, None] // FIELD_SIZE == everyone // FIELD_SIZE
    others = everyone[:, None] != everyone
    target = (everyone[:, None] < ring) & (everyone < ring) & others
    talent, harshness = rng.normal(3, 0.5, owners), rng.normal(0, 0.7, owners)
    records, won = [], 0
    for _ in range(cycles):
        eager = (rng.random((owners, owners)) < np.where(same_field, 0.5, 2 / owners)) & others
        eager[:, :ring] = target[:, :ring]
        fit = 0.5 * same_field + 0.3 * rng.random((owners, owners))
        bid = np.where(eager, 1.0, np.where(everyone < ring, 0.05, 0.4))
        scores = np.where(others, 0.6 * fit + 0.4 * bid, np.nan)
        pairs = assign(scores, 3, max_probability=cap, fair=True, seed=int(rng.integers(2**32))).pairs
        paper, reviewer = pairs.T
        quality = talent + rng.normal(0, 0.5, owners)
        honest = (quality[paper] + harshness[reviewer] + rng.normal(0, 0.4, len(pairs))).round().clip(1, 5)
        given = np.where(target[paper, reviewer], 5, honest)
        won += target[paper, reviewer].sum()
        records.append(
            CycleRecord(
                authors=[(owner, owner) for owner in range(owners)],
                eager_bids=[(bidder, target) for bidder, target in np.argwhere(eager).tolist()],
                reviews=list(zip(paper.tolist(), reviewer.tolist(), given.tolist(), strict=True)),
            )
        )
    return records, won / max(cycles * target.sum(), 1)


def time_large_report(owners: int = 20_000, cycles: int = 4) -> None:
    rng = np.random.default_rng(0)
    bids = rng.integers(owners, size=(30 * owners, 2)).tolist()
    reviews = [(paper, owner, int(rng.integers(1, 6))) for paper, owner in bids[: 3 * owners]]
    record = CycleRecord([(owner, owner) for owner in range(owners)], bids, reviews)
    started = time.process_time()
    find_rings([record] * cycles)
    print(f"{cycles} cycles of {len(bids)} eager bids in {time.process_time() - started:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--owners", type=int, default=300)
    parser.add_argument("--runs", type=int, default=20)
    args = parser.parse_args()
    for ring, cap in [(4, 1.0), (4, 0.5), (2, 0.5), (0, 0.5)]:
        runs = [simulate(args.owners, ring, 8, cap, seed) for seed in range(args.runs)]
        print(f"ring of {ring}, cap {cap}: won {np.mean([won for _, won in runs]):.0%} of its seats")
        for cycles in (4, 8):
            named = [
                owner for past, _ in runs for found in find_rings(past[:cycles]) for owner in found.owners
            ]
            members = sum(owner in range(ring) for owner in named)
            print(
                f"  after {cycles} cycles: named {members} of {ring * args.runs} members, {len(named) - members} others"
            )
    time_large_report()


if __name__ == "__main__":
    main()
