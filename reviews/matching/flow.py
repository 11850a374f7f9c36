"""Minimum-cost flow under several objectives in order of priority, with the prices that prove it."""

import numpy as np
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

from reviews.matching.problem import Ints, ranges


class Infeasible(Exception):
    """The arcs cannot carry the supply."""


class Network:
    """Each `minimize` keeps to the flows that were best for the objectives before it.

    Holding the arcs that an objective has priced, instead of weighting objectives against each other,
    keeps the costs small, so that the order of priority is exact at any size.
    """

    def __init__(self, tail: Ints, head: Ints, capacity: Ints, supply: Ints) -> None:
        self.tail, self.head, self.capacity, self.supply = tail, head, capacity, supply
        self.flow = np.zeros(len(tail), dtype=np.int64)
        self.free = np.arange(len(tail))

    def minimize(self, cost: Ints) -> None:
        free = self.free
        self.flow[free] = 0
        supply = self.supply.copy()
        np.subtract.at(supply, self.tail, self.flow)
        np.add.at(supply, self.head, self.flow)
        solver = SimpleMinCostFlow()
        arcs = solver.add_arcs_with_capacity_and_unit_cost(
            self.tail[free], self.head[free], self.capacity[free], cost[free]
        )
        solver.set_nodes_supplies(np.arange(len(supply)), supply)
        status = solver.solve()
        if status == solver.INFEASIBLE:
            raise Infeasible
        if status != solver.OPTIMAL:
            raise ArithmeticError(f"The flow solver answered {status.name}")
        self.flow[free] = solver.flows(arcs)

    def potentials(self, cost: Ints, reversible: Ints) -> Ints:
        """Node potentials under which no free arc could lower the cost, by Bellman-Ford on what is left.

        The `reversible` arcs count as carrying flow even when idle, which ties down their tails.
        """
        carrying = self.flow > 0
        carrying[reversible] = True
        forward = self.free[self.flow[self.free] < self.capacity[self.free]]
        backward = self.free[carrying[self.free]]
        tail = np.concatenate([self.tail[forward], self.head[backward]])
        order = np.argsort(tail)
        head = np.concatenate([self.head[forward], self.tail[backward]])[order]
        length = np.concatenate([cost[forward], -cost[backward]])[order]
        degree = np.bincount(tail, minlength=len(self.supply))
        first = np.cumsum(degree) - degree
        potential = np.zeros(len(self.supply), dtype=np.int64)
        moved = np.arange(len(potential))
        while len(moved):
            arcs = ranges(first[moved], degree[moved])
            before = potential.copy()
            np.minimum.at(potential, head[arcs], np.repeat(before[moved], degree[moved]) + length[arcs])
            moved = np.flatnonzero(potential < before)
        return potential

    def hold(self, cost: Ints, potential: Ints) -> None:
        """Fix the flow on each arc where a change would make this objective worse."""
        free = self.free
        self.free = free[cost[free] + potential[self.tail[free]] == potential[self.head[free]]]
