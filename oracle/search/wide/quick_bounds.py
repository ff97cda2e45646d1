"""Bounds on a wide concept's degree that take little time.

Lower bounds come from small subcubes, since a witness for a part of a concept is one for the whole. An upper
bound comes from a decision list, with its sets of points held as decision diagrams.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from oxidd.bdd import BDDFunction
from oxidd.util import DDMemoryError

from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.concepts.space import Group, Space
from oracle.concepts.truth_table import default_variables, pack_points, unpack_points
from oracle.concepts.wide.diagram import Diagram, within_capacity
from oracle.concepts.wide.listing import on_grid
from oracle.concepts.wide.network import Network
from oracle.search.bounds import Bounds
from oracle.search.cube.truth_table import search_cube
from oracle.search.decision_list import Sets, search_decision_list
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.system import written_out

_WINDOW = 8
_TRIES = 4
_WALK_STEPS = 128
_PARITY_VARIABLES = 8
_PARITY_STEPS = 400
_PARITY_NODES = 10_000_000
_THINNED_TERMS = 100

_SECONDS = 2.0
_MOST_TERMS = 500
_GARBAGE_NODES = 100_000


def search_windows(network: Network, ends: Ints, bounds: Bounds, budget: Budget) -> None:
    """Solve *windows*: small subcubes that hold both labels. `ends` are a negative and a positive point."""
    generator = np.random.default_rng(0)
    used = np.array(sorted(node for node in network.readers if node < network.n))
    for _ in range(_TRIES):
        if bounds.settled:
            return
        point, variable = _border(network, ends, generator, budget)
        nearest = used[np.argsort(np.abs(used - variable), kind="stable")]
        for window in (nearest[:_WINDOW], [variable, *generator.permutation(nearest[1:])[: _WINDOW - 1]]):
            negative, positive = on_grid(network, [Group((int(v),)) for v in window], budget, point)
            inner = Bounds(floor=bounds.lower)
            search_cube(positive.astype(np.int8) - negative, inner, budget)
            if inner.witness is not None:
                witness = _thinned(inner.witness, positive, budget)
                rows = _spread(point, list(window), witness.points)
                bounds.record(replace(witness, points=pack_points(rows)))


def _thinned(witness: Witness, positive: Bools, budget: Budget) -> Witness:
    """A witness on as few of these points as a linear program needs, where that is cheap: it is shorter."""
    n, degree = len(positive).bit_length() - 1, witness.degree or 0
    space, points = Space(default_variables(n)), witness.points
    if space.count_terms(degree) > _THINNED_TERMS:
        return witness
    rows = Rows(space, unpack_points(points, n), positive[points].astype(np.int64), 2, points)
    vertex = written_out(rows, Family(degree), budget)
    return vertex if isinstance(vertex, Witness) else witness


def _border(network: Network, ends: Ints, generator: np.random.Generator, budget: Budget) -> tuple[Ints, int]:
    """A negative point on a random walk between the ends, and the variable whose flip leaves that class."""
    point, path = ends[0].astype(np.int8), generator.permutation(np.flatnonzero(ends[0] != ends[1]))
    while len(path) > 1:
        strides = np.array_split(path, min(len(path), _WALK_STEPS))
        rows = np.tile(point, (len(strides) + 1, 1))
        for step, stride in enumerate(strides, 1):
            rows[step:, stride] ^= 1
        last = int((network.labels(rows, budget) >= 0).argmax()) - 1
        point, path = rows[last], strides[last]
    return point, int(path[0])


def _spread(point: Ints, variables: list[int], indices: Ints) -> Ints:
    """A copy of the point for each index, in which the index's bits are the values of these variables."""
    rows = np.tile(point, (len(indices), 1))
    rows[:, variables] = unpack_points(indices, len(variables))
    return rows


def search_parities(diagram: Diagram, bounds: Bounds, budget: Budget) -> None:
    """Look for d variables on which the concept is a parity, once the others are set: a witness against d − 1.

    If another setting gives the opposite parity, the two subcubes together are a witness against degree d.
    """
    steps = min(_PARITY_STEPS, _PARITY_NODES // sum(function.node_count() for function in diagram.classes))
    with suppress(LimitError), within_capacity():
        for _, (chosen, settings) in zip(range(steps), _parities(diagram, [], 0), strict=False):
            budget.check()
            bases = [point for point in map(settings.point, settings.classes) if point is not None]
            if bases and (degree := len(chosen) + len(bases) - 2) >= bounds.lower:
                rows = np.concatenate([_spread(base, chosen, np.arange(1 << len(chosen))) for base in bases])
                bounds.record(Witness(degree, pack_points(rows), np.ones(len(rows), np.int64)))
            if bounds.settled:
                return


def _parities(settings: Diagram, chosen: list[int], level: int) -> Iterator[tuple[list[int], Diagram]]:
    """Sets of variables, depth first, each with the settings of the others that give either parity."""
    yield chosen, settings
    if len(chosen) < _PARITY_VARIABLES and any(function.satisfiable() for function in settings.classes):
        for following, variable in enumerate(settings.order[level : level + _PARITY_STEPS // 10], level + 1):
            low, high = (settings.restricted({variable: value}) for value in (0, 1))
            flipping = settings.with_classes(low.negative & high.positive, low.positive & high.negative)
            yield from _parities(flipping, [*chosen, variable], following)


def search_list(diagram: Diagram, variables: list[int], bounds: Bounds, budget: Budget) -> None:
    """Record a decision list on the `variables` that matter, if one is found that is quick to check."""
    manager = diagram.manager
    literals: dict[int, BDDFunction] = {}
    for variable in sorted(variables, key=diagram.levels.__getitem__):
        test = manager.var(diagram.levels[variable])
        literals |= {2 * variable: ~test, 2 * variable + 1: test}
    collect_at = manager.approx_num_inner_nodes() + _GARBAGE_NODES

    def example(points: BDDFunction) -> dict[int, bool | None] | None:
        nonlocal collect_at
        if manager.approx_num_inner_nodes() > collect_at:
            manager.gc()
            collect_at = manager.num_inner_nodes() + _GARBAGE_NODES
        values = points.pick_cube()
        return None if values is None else dict(zip(diagram.order, values, strict=True))

    cost = 2e-6 + 1e-9 * sum(points.node_count() for points in diagram.classes)
    trial = replace(bounds, improved=None)
    with suppress(DDMemoryError):
        search_decision_list(Sets(diagram.classes, literals, example, cost), trial, _SECONDS, budget)
    manager.gc()
    # A list that is too slow to check must not displace a polynomial that can be checked.
    found = trial.polynomial
    if found and found is not bounds.polynomial and len(found.terms) <= _MOST_TERMS:
        bounds.record(found)
