"""Binary decision diagrams of a concept's two classes, built with OxiDD.

A diagram is canonical for its order of variables, so two functions are equal exactly when their diagrams are.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import BooleanOperator, DDMemoryError

from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.base.machine import unmapped_space
from oracle.concepts.wide.network import Network, Sum, remembering_last

_CAPACITIES = (1 << 15, 1 << 18, 1 << 22)
"""Every order is tried with few nodes before any gets more. The cap also bounds each uninterruptible step."""
_NODE_BYTES = 256
_MANAGER_BYTES, _MAPPED_BYTES = 160 << 20, 32
"""The address space that a manager maps for its threads, and for each node or entry of its cache."""


@dataclass(frozen=True, eq=False)
class Diagram:
    """`order[level]` is the variable tested at each level, and `levels` is the inverse."""

    manager: BDDManager
    order: list[int]
    levels: dict[int, int]
    negative: BDDFunction
    positive: BDDFunction

    @property
    def classes(self) -> tuple[BDDFunction, BDDFunction]:
        return self.negative, self.positive

    def restricted(self, values: Mapping[int, int]) -> Diagram:
        """The concept with these variables held at these values."""
        cube = chosen = self.manager.true()
        for variable in sorted(values, key=self.levels.__getitem__, reverse=True):
            test = self.manager.var(self.levels[variable])
            cube, chosen = cube & (test if values[variable] else ~test), chosen & test
        return self.with_classes(*(f.apply_exists(BooleanOperator.AND, cube, chosen) for f in self.classes))

    def with_classes(self, negative: BDDFunction, positive: BDDFunction) -> Diagram:
        return Diagram(self.manager, self.order, self.levels, negative, positive)

    def point(self, function: BDDFunction) -> Ints | None:
        """A row of 0/1 values on which the function is true, if there is one."""
        if (cube := function.pick_cube()) is None:
            return None
        row = np.zeros(len(self.order), np.int64)
        row[self.order] = [bool(value) for value in cube]
        return row


@contextmanager
def within_capacity() -> Iterator[None]:
    """Every use of a diagram goes inside this, so that running out of nodes is a limit like any other."""
    try:
        yield
    except DDMemoryError:
        raise LimitError("the concept's decision diagram is too large") from None


@remembering_last
def diagram_of(network: Network, budget: Budget) -> Diagram:
    """Raises `LimitError` if no order that is tried gives a diagram of a workable size."""
    first = _depth_first(network, 1)
    shared_first = sorted(first, key=lambda variable: -len(network.readers.get(variable, ())))
    orders = dict.fromkeys(map(tuple, [first, shared_first, _depth_first(network, -1), sorted(first)]))
    most = min(_CAPACITIES[-1], budget.memory // _NODE_BYTES)
    for capacity in sorted({min(capacity, most) for capacity in _CAPACITIES}):
        for order in orders:
            try:
                return _Builder(list(order), capacity, 4 * most, budget).build(network)
            except DDMemoryError:
                continue
    raise LimitError(f"the concept's decision diagram would pass the limit of {most:,} nodes")


def _depth_first(network: Network, direction: int) -> list[int]:
    """The variables depth first, which keeps together those that meet early. Heavy inputs lead.

    Among equals, the shallow inputs lead if `direction` is 1, and the deep ones if it is −1.
    """
    depths: dict[int, int] = {}
    for node, gate in network.gates.items():
        depths[node] = 1 + max((depths.get(source, 0) for source in gate.weights), default=0)
    seen: dict[int, None] = {}
    pending = [*reversed(range(network.n)), *(max(x, ~x) for x in (network.negative, network.positive))]
    while pending:
        if (node := pending.pop()) not in seen:
            seen[node] = None
            weights = network.gates[node].weights if node in network.gates else {}
            ranks = {x: (-abs(weight), direction * depths.get(x, 0)) for x, weight in weights.items()}
            pending += sorted(ranks, key=ranks.__getitem__)[::-1]
    return [node for node in seen if node < network.n]


def _manager(nodes: int, cache_entries: int) -> BDDManager:
    """OxiDD aborts the process if it cannot map memory, as under `ulimit -v`, so the room is checked first."""
    if (room := unmapped_space()) < math.inf:
        # Its own thread would map a stack of a gigabyte, though all the work is done on the caller's.
        os.environ.setdefault("OXIDD_STACK_SIZE", str(16 << 20))
        if _MANAGER_BYTES + _MAPPED_BYTES * (nodes + cache_entries) > room:
            raise LimitError("the concept's decision diagram would pass the process's limit on address space")
    return BDDManager(nodes, cache_entries, 1)


class _Builder:
    """Raises `DDMemoryError` once more than `capacity` nodes are alive. Later steps may use `room`."""

    def __init__(self, order: list[int], capacity: int, room: int, budget: Budget) -> None:
        self.order, self.capacity, self.budget = order, capacity, budget
        self.manager = _manager(min(room, 16 * capacity) + 2 * len(order), min(4 * capacity, 1 << 22))
        self.manager.add_vars(len(order))
        self.functions = {variable: self.manager.var(level) for level, variable in enumerate(order)}
        self._next_collection = capacity

    def build(self, network: Network) -> Diagram:
        for node, gate in network.gates.items():
            self.functions[node] = self._gate(gate)
            for source in gate.weights:
                if source >= network.n and network.readers[source][-1][0] == node:
                    del self.functions[source]
        levels = {variable: level for level, variable in enumerate(self.order)}
        classes = self._literal(network.negative), self._literal(network.positive)
        return Diagram(self.manager, self.order, levels, *classes)

    def _literal(self, literal: int) -> BDDFunction:
        return self.functions[literal] if literal >= 0 else ~self.functions[~literal]

    def _gate(self, gate: Sum) -> BDDFunction:
        literals = sorted(gate.literals, key=lambda x: self.functions[max(x, ~x)].node_level() or 0)
        if gate.quota is None:
            return self._folded(BDDFunction.__xor__, self.manager.false(), literals)
        if gate.unanimous:
            return self._folded(BDDFunction.__and__, self.manager.true(), literals)
        weights = [abs(gate.weights[max(x, ~x)]) for x in literals]
        return self._vote(literals, weights, gate.quota - sum(w for w in gate.weights.values() if w < 0))

    def _folded(
        self,
        combine: Callable[[BDDFunction, BDDFunction], BDDFunction],
        result: BDDFunction,
        literals: list[int],
    ) -> BDDFunction:
        """From the bottom of the order up, so that each step touches only the top of the result."""
        for literal in reversed(literals):
            result = combine(self._literal(literal), result)
            self._check()
        return result

    def _vote(self, literals: list[int], weights: list[int], quota: int) -> BDDFunction:
        """A threshold gate: list the quotas that can remain after each input, then build each, bottom up."""
        layers, left, states = [{quota}], sum(weights), 0
        for weight in weights:
            self.budget.check()
            layers[-1] = {need for need in layers[-1] if 0 < need <= left}
            if (states := states + len(layers[-1])) > self.capacity:
                raise DDMemoryError
            layers.append(layers[-1] | {need - weight for need in layers[-1]})
            left -= weight
        decided = self.manager.false(), self.manager.true()
        below: dict[int, BDDFunction] = {}
        for literal, weight, layer in reversed(list(zip(literals, weights, layers, strict=False))):
            test = self._literal(literal)
            below = {
                need: test.ite(below.get(need - weight, decided[need <= weight]), below.get(need, decided[0]))
                for need in layer
            }
            self._check()
        return below.get(quota, decided[quota <= 0])

    def _check(self) -> None:
        self.budget.check()
        if self.manager.approx_num_inner_nodes() > self._next_collection:
            self.manager.gc()
            if (alive := self.manager.num_inner_nodes()) > self.capacity + len(self.order):
                raise DDMemoryError
            self._next_collection = alive + self.capacity
