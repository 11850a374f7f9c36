"""The best fractional seating that a given set of pairs allows.

Flow runs from a paper, through a gate for each owner, to a reviewer and on to the sink. A gate with
one pair behind it needs no node of its own. Nodes are numbered papers, reviewers, sink, shared gates.
"""

from dataclasses import dataclass

import numpy as np

from reviews.matching.flow import Infeasible, Network
from reviews.matching.problem import Floats, Ints, Pairs, Problem, ranges

FINEST_SCORE = 2**30


@dataclass(frozen=True)
class Prices:
    """The duals of a seating. An unused pair would improve it if its reviewer outranks its gate, or ranks
    the same and its rescaled score exceeds the gate's value less the reviewer's by over `tolerance`."""

    rank: Ints | None  # By node. None when every seat is filled under the cap, so that all rank alike.
    value: Floats
    tolerance: float


class Seating:
    """`flow` holds each pair's share of a seat, in the problem's units."""

    def __init__(self, problem: Problem, pairs: Pairs, weights: Floats | None = None) -> None:
        self.problem, self.pairs = problem, pairs
        self.merit = problem.rescaled(pairs.score)
        worth = self.merit if weights is None else self.merit * (weights / weights.max())[pairs.paper]
        self._ranks: list[Ints] = []
        try:
            self._solve(worth, strained=False)
        except Infeasible:
            self._solve(worth, strained=True)

    @property
    def strained(self) -> bool:
        """Whether a seat is empty or the cap has yielded."""
        return bool(self._ranks)

    def prices(self) -> Prices:
        potential = self._network.potentials(self._cost, self._load_arcs)
        rank = None
        if self.strained:
            rank = np.unique(np.column_stack(self._ranks), axis=0, return_inverse=True)[1]
        return Prices(rank, potential / self._resolution, 1.5 / self._resolution)

    def _solve(self, worth: Floats, *, strained: bool) -> None:
        arcs = _Arcs(self.problem, self.pairs, strained=strained)
        network = self._network = arcs.network
        self._load_arcs = np.arange(self.problem.reviewers)
        if strained:
            # One more empty seat, or a less even shortage, outweighs all the yielding that a path can save.
            self._settle(arcs.emptiness * (self.problem.papers + 1) + (arcs.yielding > 0))
            if network.flow[arcs.yielding > 0].any():
                self._settle(arcs.yielding)
        # The solver's prices can reach the largest cost times the square of the node count.
        self._resolution = min(FINEST_SCORE, 2**60 // len(network.supply) ** 2)
        scored = arcs.pair >= 0
        self._cost = np.zeros(len(scored), dtype=np.int64)
        self._cost[scored] = -np.rint(worth * self._resolution)[arcs.pair[scored]]
        network.minimize(self._cost)
        self.flow = np.zeros(len(self.pairs), dtype=np.int64)
        np.add.at(self.flow, arcs.pair[scored], network.flow[scored])

    def _settle(self, cost: Ints) -> None:
        self._network.minimize(cost)
        self._ranks.append(self._network.potentials(cost, self._load_arcs))
        self._network.hold(cost, self._ranks[-1])


class _Arcs:
    """The network, with each arc's `pair` (or -1), its step of `yielding` and its degree of `emptiness`."""

    def __init__(self, problem: Problem, pairs: Pairs, *, strained: bool) -> None:
        self._parts: list[tuple[Ints, ...]] = []
        unit, sink = problem.unit, problem.papers + problem.reviewers
        reviewer_node = problem.papers + pairs.reviewer
        self._add(np.arange(problem.papers, sink), sink, problem.loads * unit)

        leader, gate = problem.gates(pairs)
        shared = np.bincount(gate) > 1
        gate_node = np.where(shared, sink + np.cumsum(shared), reviewer_node[leader])
        behind = np.flatnonzero(shared[gate])
        self._add(gate_node[gate[behind]], reviewer_node[behind], 2 * unit, pair=behind)
        for step, width in enumerate([problem.cap, *(problem.yield_steps if strained else ())]):
            self._add(pairs.paper[leader], gate_node, width, pair=np.where(shared, -1, leader), yielding=step)

        if strained:
            # Each further seat that a paper lacks costs more, which spreads a shortage evenly.
            lacking = ranges(problem.wanted - problem.seats, problem.seats)
            emptiness = 1 + np.unique(lacking, return_inverse=True)[1]
            self._add(np.repeat(np.arange(problem.papers), problem.seats), sink, unit, emptiness=emptiness)

        supply = np.zeros(sink + 1 + shared.sum(), dtype=np.int64)
        supply[: problem.papers] = problem.seats * unit
        supply[sink] = -supply.sum()
        tail, head, capacity, self.pair, self.yielding, self.emptiness = map(
            np.concatenate, zip(*self._parts, strict=True)
        )
        self.network = Network(tail, head, capacity, supply)

    def _add(
        self,
        tail: Ints,
        head: Ints | int,
        capacity: Ints | int,
        *,
        pair: Ints | int = -1,
        yielding: int = 0,
        emptiness: Ints | int = 0,
    ) -> None:
        self._parts.append(np.broadcast_arrays(tail, head, capacity, pair, yielding, emptiness))
