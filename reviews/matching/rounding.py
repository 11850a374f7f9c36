"""Draws whole seats from a fractional seating, so that each pair's chance is exactly its share."""

import numpy as np

from reviews.matching.problem import Floats, Ints
from reviews.matching.seating import Seating


def draw(seating: Seating, shares: Ints, rng: np.random.Generator) -> Ints:
    """The drawn pairs, as rows of paper and reviewer.

    The flow is rounded one binary digit at a time. The arcs with that digit set form cycles, and a coin
    sends one step of flow either way round each. Every paper, gate and reviewer so ends at its fractional
    total rounded up or down, which keeps loads and owners. A draw cannot fill more seats, or spread them
    more evenly, than the optimum, and on average it equals the optimum, so every draw does.
    """
    problem = seating.problem
    used = np.flatnonzero(shares)
    pairs, share, merit = seating.pairs[used], shares[used], seating.merit[used]
    leader, gate = problem.gates(pairs)
    sink = problem.papers + problem.reviewers
    gate_node = sink + 1 + np.arange(len(leader))
    reviewer_node = problem.papers + pairs.reviewer
    # The arcs are pairs, gates, then each paper's and each reviewer's total, which close the circuit.
    tail = np.concatenate(
        [gate_node[gate], pairs.paper[leader], np.full(problem.papers, sink), np.arange(problem.papers, sink)]
    )
    head = np.concatenate(
        [reviewer_node, gate_node, np.arange(problem.papers), np.full(problem.reviewers, sink)]
    )
    totals = np.bincount(pairs.paper, share, sink) + np.bincount(reviewer_node, share, sink)
    flow = np.concatenate([share, np.bincount(gate, share), totals]).astype(np.int64)
    arc_merit = np.concatenate([merit, merit[leader], np.zeros(sink)])
    for digit in range(problem.unit.bit_length() - 1):
        odd = np.flatnonzero(flow >> digit & 1)
        flow[odd] += _directions(tail[odd], head[odd], arc_merit[odd], rng) << digit
    return np.column_stack([pairs.paper, pairs.reviewer])[flow[: len(pairs)] > 0]


def _directions(tail: Ints, head: Ints, merit: Floats, rng: np.random.Generator) -> Ints:
    """Split arcs that meet every node an even number of times into cycles; +1 along a cycle, -1 against.

    Arcs of like merit are joined at each node, so that no paper draws all of its worst reviewers.
    """
    ends = np.lexsort([np.repeat(merit, 2), np.column_stack([tail, head]).ravel()])
    joined = np.empty_like(ends)
    joined[ends[::2]], joined[ends[1::2]] = ends[1::2], ends[::2]
    onward = joined.tolist()
    direction = [0] * len(tail)
    for arc, coin in enumerate(rng.integers(2, size=len(tail)).tolist()):
        end = 2 * arc + coin
        while not direction[end >> 1]:
            direction[end >> 1] = -1 if end & 1 else 1
            end = onward[end ^ 1]
    return np.array(direction, dtype=np.int64)
