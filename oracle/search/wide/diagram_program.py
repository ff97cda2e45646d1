"""Solve a wide concept's linear program by row generation. A sweep of its diagram finds the violated rows."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Method
from oracle.base.arithmetic.integers import Ints, product
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.check.wide.diagrams import plain_nodes
from oracle.check.wide.sweep import Layer, Sweep
from oracle.concepts.space import Group, Space, counts_of
from oracle.concepts.terms import Term, Terms
from oracle.concepts.truth_table import unpack_points
from oracle.concepts.wide.diagram import Diagram
from oracle.search.bounds import Bounds, Proof
from oracle.search.linear.row_generation import decide
from oracle.search.linear.system import Separator, spread, worst

_BEAMS = (8, 256, None)
"""How many partial points a sweep keeps at each level. Only the last, which keeps all, can accept."""
_SAMPLES = 1000
_BAND = 3
_CUBED_PER_SECOND = 2e8
"""A program's steps cannot be interrupted and cost its width cubed, so one that cannot finish is not begun."""


class PointPool:
    """The labelled rows of counts found so far, which every family of terms shares. A key is a row's number."""

    def __init__(
        self, diagram: Diagram, groups: Sequence[Group], budget: Budget, method: Method = Method.AUTO
    ) -> None:
        self.method = method
        self.diagram, self.groups, self.budget = diagram, tuple(groups), budget
        self.space = Space((), groups=self.groups)
        self.graphs = dict(
            zip((-1, 1), (plain_nodes(diagram, f, budget) for f in diagram.classes), strict=True)
        )
        self.counts, self.labels = np.zeros((0, len(groups)), np.int64), np.zeros(0, np.int64)
        self._keys: dict[bytes, int] = {}
        for label in self.graphs:
            self.add(self._random_paths(label), label)

    def add(self, rows: Ints, label: int) -> list[int]:
        """The keys of these rows of 0/1 values, without repeats."""
        keys, fresh = [], []
        for counts in np.unique(counts_of(self.groups, rows), axis=0):
            if counts.tobytes() not in self._keys:
                fresh.append(counts)
            keys.append(self._keys.setdefault(counts.tobytes(), len(self._keys)))
        self.counts = np.vstack([self.counts, *fresh])
        self.labels = np.append(self.labels, np.full(len(fresh), label))
        return keys

    def _random_paths(self, label: int) -> Ints:
        """Rows of 0/1 values with this label, from random walks down the diagram."""
        nodes, root = self.graphs[label]
        table, generator = np.array(nodes), np.random.default_rng(0)
        count = _SAMPLES if root else 0
        rows, at, bias = (
            np.zeros((count, len(self.diagram.order)), np.int8),
            np.full(count, root),
            generator.random(count),
        )
        for level, variable in enumerate(self.diagram.order):
            tested, low, high = table[at].T
            low, high = np.where(tested == level, [low, high], at)
            rows[:, variable] = (low == 0) | ((high != 0) & (generator.random(count) < bias))
            at = np.where(rows[:, variable], high, low)
        return rows

    def separate(self, terms: Iterable[Term], degree: int | None = None) -> Proof:
        """A polynomial on these terms, or a witness against them whose points are rows of counts."""
        most = min(math.sqrt(self.budget.memory / 300), (_CUBED_PER_SECOND * self.budget.seconds) ** (1 / 3))
        system = _DiagramSystem(self, Terms(islice(terms, int(most) + 1)))
        if system.width > most:
            raise LimitError(
                f"a linear program of over {int(most):,} terms would pass the time or the memory limit"
            )
        result = decide(system, self.budget, method=self.method)
        if isinstance(result, Separator):
            polynomial = Polynomial.of(dict(zip(system.terms, result.weights.tolist(), strict=True)))
            return replace(polynomial, method=result.method)
        return Witness(degree, self.counts[result.keys], result.weights, method=result.method)

    def search(self, bounds: Bounds) -> None:
        """Go up the degrees, until the bounds are settled."""
        while not bounds.settled:
            degree = bounds.lower
            if degree > 1 and isinstance(found := self.separate(self._banded(degree)), Polynomial):
                bounds.record(found)
            else:
                bounds.record(self.separate(self.space.terms_up_to(degree), degree))

    def _banded(self, degree: int) -> Iterator[Term]:
        """The terms whose groups are near each other in the diagram's order.

        They are tried before all terms, because a sweep is fast on them: it merges most partial points.
        """
        first = [min(self.diagram.levels[member] for member in group.members) for group in self.groups]
        axes = np.argsort(first).tolist()
        yield ()
        for at, axis in enumerate(axes):
            for rest in self.space.terms_up_to(degree - 1, axes[at : at + degree + _BAND]):
                if self.space.holds(term := tuple(sorted((axis, *rest)))):
                    yield term


class _DiagramSystem:
    """A `System` whose keys are those of a pool. The rows that a sweep finds to be violated join the pool."""

    def __init__(self, points: PointPool, terms: Terms) -> None:
        self.points, self.terms, self.width = points, terms, len(terms)

    def seeds(self) -> list[int]:
        return spread(np.arange(len(self.points.labels)), self.width)

    def rows(self, keys: list[int]) -> Ints:
        points = self.points
        points.budget.reserve(24 * len(keys) * self.width, "the values of the terms")
        return np.asarray(points.space.design(points.counts[keys], self.terms) * points.labels[keys, None])

    def violated(self, weights: Ints, most: int) -> list[int]:
        points = self.points
        items = list(zip(self.terms, weights.tolist(), strict=True))
        sweeps = {
            label: Sweep(
                points.diagram, graph, points.groups, [(t, label * w) for t, w in items], points.budget
            )
            for label, graph in points.graphs.items()
        }
        for beam in _BEAMS:
            keys = [key for label, sweep in sweeps.items() for key in points.add(_suspects(sweep, beam), label)]
            if keys and (found := worst(product(self.rows(keys), weights), most)):
                return [keys[row] for row in found]
        return []


def _suspects(sweep: Sweep, beam: int | None) -> Ints:
    """Points that the polynomial may get wrong, as rows of 0/1 values.

    At each level, the partial point of lowest bound with each value of the variable is completed. With no beam,
    the result includes a point at or below 0 if there is one.
    """
    layer: Layer = sweep.start()
    found = set()
    for level, variable in enumerate(sweep.order):
        layer = layer and sweep.step(layer, level)
        best = heapq.nsmallest(beam or 1, layer.items(), key=lambda item: item[1].bound)
        leaders = {
            partial.point >> variable & 1: (node, partial.point) for (node, _), partial in reversed(best)
        }
        if level in sweep.members or level + 1 == len(sweep.order):
            found |= {_completed(sweep, node, level + 1, point) for node, point in leaders.values()}
        layer = layer if beam is None else dict(best)
    return unpack_points(np.array(sorted(found), object), len(sweep.order))


def _completed(sweep: Sweep, node: int, start: int, point: int) -> int:
    """The partial point, continued along a shortest path."""
    sweep.budget.check()
    for level in range(start, len(sweep.order)):
        costs = sweep.costs[level]
        _, bit, node = min(
            (costs[bit] + sweep.distances[to], bit, to) for bit, to in sweep.children(node, level)
        )
        point |= bit << sweep.order[level]
    return point
