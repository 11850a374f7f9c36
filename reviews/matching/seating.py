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

    def __init__(self, problem: Problem, pairs: Pairs) -> None:
        self.problem, self.pairs = problem, pairs
        self.merit = problem.rescaled(pairs.score)
        self._ranks: list[Ints] = []
        self._arcs = _Arcs(problem, pairs, yield_steps=None)
        try:
            self.flow = self.best_flow(self.merit)
        except Infeasible:
            self._cover()
            self.flow = self.best_flow(self.merit)
        self._potential = self._arcs.network.potentials(self._cost(self.merit), self._arcs.loads)

    @property
    def strained(self) -> bool:
        """Whether a seat is empty or the cap has yielded."""
        return bool(self._ranks)

    def prices(self) -> Prices:
        rank = None
        if self.strained:
            rank = np.unique(np.column_stack(self._ranks), axis=0, return_inverse=True)[1]
        return Prices(rank, self._potential / self._arcs.resolution, 1.5 / self._arcs.resolution)

    def best_flow(self, worth: Floats) -> Ints:
        """The flow of most worth, given for each pair in [0, 1], among those that cover as well as any."""
        arcs = self._arcs
        arcs.network.minimize(self._cost(worth))
        scored = arcs.pair >= 0
        return np.bincount(arcs.pair[scored], arcs.network.flow[scored], len(self.pairs)).astype(np.int64)

    def _cost(self, worth: Floats) -> Ints:
        # The appended zero is the cost of the arcs whose pair is -1.
        return -np.rint(np.append(worth, 0) * self._arcs.resolution).astype(np.int64)[self._arcs.pair]

    def _cover(self) -> None:
        """Settle which seats stay empty and where the cap yields, before any score is considered."""
        steps = self.problem.yield_steps
        # Steps multiply the arcs and matter only if the cap yields, so first try with them joined.
        for yield_steps in ([int(steps.sum())] if len(steps) else [], steps.tolist()):
            arcs = self._arcs = _Arcs(self.problem, self.pairs, yield_steps)
            # One more empty seat, or a less even shortage, outweighs all the yielding that a path can save.
            shortage = arcs.emptiness * (self.problem.papers + 1) + (arcs.yielding > 0)
            arcs.network.minimize(shortage)
            if not (yielded := arcs.network.flow[arcs.yielding > 0].any()):
                break
        self._hold(shortage)
        if yielded:
            arcs.network.minimize(arcs.yielding)
            self._hold(arcs.yielding)

    def _hold(self, cost: Ints) -> None:
        self._ranks.append(self._arcs.network.potentials(cost, self._arcs.loads))
        self._arcs.network.hold(cost, self._ranks[-1])


class _Arcs:
    """The network, with each arc's `pair` (or -1), its step of `yielding` and its degree of `emptiness`.

    With `yield_steps` of None, every seat must be filled under the cap.
    """

    def __init__(self, problem: Problem, pairs: Pairs, yield_steps: list[int] | None) -> None:
        self._parts: list[tuple[Ints, ...]] = []
        unit, sink = problem.unit, problem.papers + problem.reviewers
        reviewer_node = problem.papers + pairs.reviewer
        self.loads = np.arange(problem.reviewers)
        self._add(problem.papers + self.loads, sink, problem.loads * unit)

        leader, gate = problem.gates(pairs)
        shared = np.bincount(gate) > 1
        gate_node = np.where(shared, sink + np.cumsum(shared), reviewer_node[leader])
        behind = np.flatnonzero(shared[gate])
        self._add(gate_node[gate[behind]], reviewer_node[behind], 2 * unit, pair=behind)
        for step, width in enumerate([problem.cap, *(yield_steps or ())]):
            self._add(pairs.paper[leader], gate_node, width, pair=np.where(shared, -1, leader), yielding=step)

        if yield_steps is not None:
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
        # The solver's prices can reach the largest cost times the square of the node count.
        self.resolution = min(FINEST_SCORE, 2**60 // len(supply) ** 2)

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
