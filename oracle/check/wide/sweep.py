"""Finds the least value of a polynomial over the points of a decision diagram, by branch and bound.

The variables are set one at a time, in the diagram's order. Two partial points that reach the same node and
leave the same polynomial in the other variables have the same future, so only the lower is kept. A linear
polynomial needs no branching: its least value is a shortest path.

Everything is in counts; a plain variable is a group of one. A true member turns C(c, j) into
C(c′, j) + C(c′, j − 1), where c′ counts the members that are still to come.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import NamedTuple, TypeAlias

from oracle.base.limits import Budget
from oracle.check.wide.diagrams import FALSE, TRUE
from oracle.concepts.space import Group
from oracle.concepts.terms import Term
from oracle.concepts.wide.diagram import Diagram

Residue: TypeAlias = frozenset[tuple[Term, int]]
"""What is left of the terms of degree 2 or more that have been touched."""


class Partial(NamedTuple):
    """A partial point: a `bound` on every completion, the `value` gathered, and the true ones' bits."""

    bound: int
    value: int
    point: int


Layer: TypeAlias = dict[tuple[int, Residue], Partial]


class Sweep:
    """Looks for a point of the function at which the polynomial is at most 0."""

    def __init__(
        self,
        diagram: Diagram,
        graph: tuple[list[tuple[int, int, int]], int],
        groups: Sequence[Group],
        weights: Iterable[tuple[Term, int]],
        budget: Budget,
    ) -> None:
        self.order, (self.nodes, self.root), self.budget = diagram.order, graph, budget
        self.peak = cache(
            lambda term: math.prod(math.comb(len(groups[g].members), len(list(j))) for g, j in groupby(term))
        )
        self.members: dict[int, tuple[int, int, int]] = {}
        """For a level: its group, the value that counts, and how many members come later."""
        first = {}
        for axis, group in enumerate(groups):
            levels, negated = sorted(diagram.levels[member] for member in group.members), set(group.negated)
            first[axis] = levels[0]
            for later, level in enumerate(reversed(levels)):
                self.members[level] = axis, int(self.order[level] not in negated), later
        short: dict[Term, int] = defaultdict(int)
        self.opening: list[list[tuple[Term, int]]] = [[] for _ in self.order]
        for term, weight in weights:
            if len(term) < 2:
                short[term] += weight
            elif weight:
                self.opening[min(first[axis] for axis in term)].append((term, weight))
        self.unopened = [*accumulate(map(self._floor, reversed(self.opening)), initial=0)][::-1]

        # The linear part is shifted to costs of at least 0, so that a level that a path skips is free.
        self.constant, self.costs = short[()], [[0, 0] for _ in self.order]
        for level, (axis, counted, _) in self.members.items():
            weight = short[(axis,)]
            self.costs[level][counted if weight > 0 else 1 - counted] = abs(weight)
            self.constant += min(weight, 0)
        self.distances = [0, 0]
        for level, *children in self.nodes[2:]:
            pairs = zip(self.costs[level], children, strict=True)
            self.distances.append(min(cost + self.distances[child] for cost, child in pairs if child != FALSE))

    def children(self, node: int, level: int) -> list[tuple[int, int]]:
        """Each value of the level's variable that does not lead to `FALSE`, with the node that it leads to."""
        tested, low, high = self.nodes[node]
        return [
            (bit, child) for bit, child in enumerate((low, high) if tested == level else (node, node)) if child
        ]

    def start(self) -> Layer:
        bound = self.constant + self.distances[self.root] + self.unopened[0]
        return (
            {}
            if self.root == FALSE or bound > 0
            else {(self.root, frozenset()): Partial(bound, self.constant, 0)}
        )

    def step(self, layer: Layer, level: int) -> Layer:
        """Set one more variable both ways, and keep what might still end at or below 0."""
        following: Layer = {}
        substituted = cache(lambda residue, bit: self._substituted(residue, level, bit))
        held = 0
        for (node, residue), partial in layer.items():
            self.budget.check()
            self.budget.reserve(held := held + 1500 + 400 * len(residue), "checking the polynomial everywhere")
            for bit, child in self.children(node, level):
                gained, rest, floor = substituted(residue, bit)
                value = partial.value + gained + self.costs[level][bit]
                bound = value + floor + self.distances[child] + self.unopened[level + 1]
                if bound <= 0 and ((child, rest) not in following or value < following[child, rest].value):
                    following[child, rest] = Partial(bound, value, partial.point | bit << self.order[level])
        return following

    def _substituted(self, residue: Residue, level: int, bit: int) -> tuple[int, Residue, int]:
        """The constant that comes out, the terms that are left, and a bound on them."""
        axis, counted, later = self.members.get(level, (-1, 0, 0))
        weights: dict[Term, int] = defaultdict(int)
        for term, weight in (*residue, *self.opening[level]):
            repeats = term.count(axis)
            if repeats <= later:
                weights[term] += weight
            if repeats and bit == counted:
                at = term.index(axis)
                weights[term[:at] + term[at + 1 :]] += weight
        gained = weights.pop((), 0)
        rest = frozenset(item for item in weights.items() if item[1])
        return gained, rest, self._floor(rest)

    def _floor(self, weights: Iterable[tuple[Term, int]]) -> int:
        return sum(weight * self.peak(term) for term, weight in weights if weight < 0)

    def open_values(self) -> set[tuple[int, int]]:
        """Each (variable, value) that a point at or below 0 may have, going by shortest paths alone."""
        found = set()
        layer = {node: partial.value + self.unopened[0] for (node, _), partial in self.start().items()}
        for level, variable in enumerate(self.order):
            self.budget.check()
            following: dict[int, int] = {}
            for node, before in layer.items():
                for bit, child in self.children(node, level):
                    if (value := before + self.costs[level][bit]) + self.distances[child] <= 0:
                        following[child] = min(value, following.get(child, value))
                        found.add((variable, bit))
            layer = following
        return found

    def failure(self) -> int | None:
        """The bits of such a point; None only if there is none."""
        layer = self.start()
        for level in range(len(self.order)):
            layer = layer and self.step(layer, level)
        return layer[TRUE, frozenset()].point if layer else None
