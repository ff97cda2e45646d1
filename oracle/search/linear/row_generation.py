"""Decide a system exactly by row generation: solve on some rows, add the violated ones, repeat."""

from dataclasses import replace
from functools import partial

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.answers.question import Method
from oracle.base.arithmetic.integers import Ints, largest, primitive, product
from oracle.base.limits import Budget
from oracle.search.linear.dense import GrowingSolver
from oracle.search.linear.proposals import SIMPLEX_CELLS, by_simplex
from oracle.search.linear.rounding import recognised, simplified
from oracle.search.linear.system import Dependency, Separator, System, separates

_PRUNINGS = 60
"""Rows with large margins are dropped at most so often. After that the set only grows, so the loop ends."""


def decide(
    system: System,
    budget: Budget,
    seeds: list[int] | None = None,
    once: bool = False,
    method: Method = Method.AUTO,
) -> Separator | Dependency:
    """A separator in small integers, or a dependency. `seeds` are rows that are thought to matter.

    `once` says that the call is not in an inner loop, so OR-Tools can go first: it is slow to set up, but its
    weights are the most readable. Under `Method.LP` it alone proposes.
    """
    keys = seeds or system.seeds() or system.violated(np.zeros(system.width, np.int64), 1)
    if not keys:
        return Separator(np.zeros(system.width, np.int64), Finder.STRUCTURE)
    solver, prunings = GrowingSolver(budget, once, method), 0
    matrix = _rows(system, keys, budget)
    while True:
        result = solver.solve(matrix)
        if isinstance(result, Dependency):
            return replace(result, keys=[keys[row] for row in result.keys])
        added = system.violated(result.weights, max(system.width, 50))
        if not added:
            return _tidied(system, matrix, result, budget)
        if len(keys) > 10 * system.width + 600 and prunings < _PRUNINGS and not solver.support:
            tight = np.argsort(product(matrix, result.weights))[: len(keys) // 2]
            keys, matrix, prunings = [keys[row] for row in tight], matrix[tight], prunings + 1
        keys, matrix = keys + added, np.vstack([matrix, _rows(system, added, budget, len(keys))])


def _rows(system: System, keys: list[int], budget: Budget, held: int = 0) -> Ints:
    budget.check()
    budget.reserve(40 * (held + len(keys)) * system.width, "the linear program")
    return system.rows(keys)


def _tidied(system: System, matrix: Ints, found: Separator, budget: Budget) -> Separator:
    """Smaller weights: the LP's sparse vertex of least Σ|w| if that serves, else a coarse rounding."""
    if found.method != Finder.LP and matrix.size <= SIMPLEX_CELLS and largest(matrix) < 1e6:
        vertex = by_simplex(matrix.astype(float), budget).weights
        whole = None if vertex is None else recognised(vertex)
        if whole is not None and _satisfies(system, matrix, whole):
            return Separator(primitive(whole), Finder.LP)
    return replace(found, weights=simplified(found.weights, partial(_satisfies, system, matrix), budget))


def _satisfies(system: System, matrix: Ints, weights: Ints) -> bool:
    """The `matrix` is a quick first test, unless its entries are long: the system can then use floats."""
    return (matrix.dtype == object or separates(matrix, weights)) and not system.violated(weights, 1)
