"""Decide a system exactly: solve on some rows, add the violated ones, repeat.

Each working set goes to floating-point methods first. If none of their guesses survives the exact
check, rational arithmetic takes over, so the result is certain and the search is complete given time.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from oracle.concept.integers import Floats, Ints, largest, primitive, product
from oracle.limits import Budget
from oracle.separate.interior import Dense, by_interior_point
from oracle.separate.proposals import Proposal, by_nearest_point, by_simplex
from oracle.separate.repair import VERTEX_WIDTH, repaired
from oracle.separate.rounding import recognised, rounded, simplified
from oracle.separate.system import Dependency, Separator, System

_SIMPLEX_CELLS = 6_000
"""Up to this size GLOP is quick, and its vertices make the most readable weights."""
_NEAREST_POINT_CELLS = 40_000
"""Above this size the interior-point method, which runs on BLAS, goes first."""
_NULL_SPACE_ROWS = 80
"""Up to this many rows FLINT's null space is the quicker way to exact multipliers."""
_PRUNINGS = 60
"""Slack rows are dropped only so often, so that the working set ends up growing."""


def decide(system: System, budget: Budget, seeds: list[int] | None = None) -> Separator | Dependency:
    """A separator in small integers, or a dependency. `seeds` are rows that are thought to matter."""
    keys = seeds or system.seeds() or system.violated(np.zeros(system.width, np.int64), 1)
    if not keys:
        return Separator(np.zeros(system.width, np.int64))
    solver, prunings = _Solver(budget), 0
    matrix = _rows(system, keys, budget)
    while True:
        result = solver.solve(matrix)
        if isinstance(result, Dependency):
            return Dependency([keys[row] for row in result.keys], result.weights)
        added = system.violated(result.weights, max(system.width, 50))
        if not added:
            return Separator(_tidied(system, matrix, result.weights, budget))
        if len(keys) > 10 * system.width + 600 and prunings < _PRUNINGS and not solver.support:
            tight = np.argsort(product(matrix, result.weights))[: len(keys) // 2]
            keys, matrix, prunings = [keys[row] for row in tight], matrix[tight], prunings + 1
        keys, matrix = keys + added, np.vstack([matrix, _rows(system, added, budget, len(keys))])


def _rows(system: System, keys: list[int], budget: Budget, held: int = 0) -> Ints:
    budget.check()
    budget.reserve(40 * (held + len(keys)) * system.width, "the linear program")
    return system.rows(keys)


def _tidied(system: System, matrix: Ints, weights: Ints, budget: Budget) -> Ints:
    """Smaller weights: the LP's sparse vertex of least Σ|w| if that serves, else a coarse rounding."""
    if matrix.size <= _SIMPLEX_CELLS and largest(matrix) < 1e6:
        vertex = by_simplex(matrix.astype(float), budget).weights
        whole = None if vertex is None else recognised(vertex)
        if whole is not None and _satisfies(system, matrix, whole):
            return primitive(whole)
    return simplified(weights, partial(_satisfies, system, matrix), budget)


def _satisfies(system: System, matrix: Ints, weights: Ints) -> bool:
    return _separates(matrix, weights) and not system.violated(weights, 1)


def _separates(matrix: Ints, weights: Ints) -> bool:
    return bool((product(matrix, weights) > 0).all())


@dataclass
class _Solver:
    """Decides a growing working set. Once floats have failed, `support` carries the exact method's state."""

    budget: Budget
    support: list[int] = field(default_factory=list)

    def solve(self, matrix: Ints) -> Separator | Dependency:
        start = self.support
        if not start and largest(matrix) < 1e150:
            for proposal in _proposals(matrix, self.budget):
                self.budget.check()
                if result := _confirmed(matrix, proposal, self.budget):
                    return result
                if 0 < len(proposal.support) <= matrix.shape[1] + 1:
                    start = proposal.support.tolist()
        from oracle.separate.exact import nearest_point

        result, self.support = nearest_point(matrix, start, self.budget)
        return result


def _proposals(exact: Ints, budget: Budget) -> Iterator[Proposal]:
    """Guesses in order of cost."""
    matrix, peak = exact.astype(float), largest(exact)
    (rows, width), large = matrix.shape, matrix.size > _NEAREST_POINT_CELLS
    conditioned, restore = _whitened(matrix, budget) if peak > 1 or (large and width > rows) else (matrix, None)

    def restored(proposal: Proposal) -> Proposal:
        if proposal.weights is None or restore is None:
            return proposal
        return Proposal(restore(proposal.weights), proposal.multipliers)

    if large:
        inside = by_interior_point(Dense(conditioned), budget)
        if inside.multipliers is not None and (peak > 1 or min(rows, width) <= VERTEX_WIDTH):
            inside = _vertex(conditioned, inside.multipliers, budget)
        yield restored(inside)
    yield restored(by_nearest_point(conditioned, budget))
    if peak < 1e6:
        yield by_simplex(matrix, budget)


def _vertex(matrix: Floats, multipliers: Floats, budget: Budget) -> Proposal:
    rows = np.flatnonzero(multipliers)
    found = by_nearest_point(matrix[rows], budget)
    if found.weights is not None or found.multipliers is None:
        return Proposal()
    return Proposal(multipliers=np.bincount(rows, found.multipliers, len(matrix)))


def _whitened(matrix: Floats, budget: Budget) -> tuple[Floats, Callable[[Floats], Floats]]:
    """An equivalent system with unit rows and near-orthogonal columns, and the map from its weights to ours."""
    from scipy.linalg import qr, solve_triangular

    budget.expect(8 * matrix.size * min(matrix.shape))
    scales = np.maximum(np.abs(matrix).max(axis=0), 1)
    q, r, order = qr(matrix / scales, mode="economic", pivoting=True, check_finite=False)
    rank = max(1, int((np.abs(r.diagonal()) > 1e-14 * abs(r[0, 0])).sum()))

    def restore(weights: Floats) -> Floats:
        ours = np.zeros(len(scales))
        ours[order[:rank]] = solve_triangular(r[:rank, :rank], weights, check_finite=False)
        return np.asarray(ours / scales)

    return q[:, :rank] / np.maximum(np.linalg.norm(q[:, :rank], axis=1, keepdims=True), 1e-300), restore


def _confirmed(matrix: Ints, proposal: Proposal, budget: Budget) -> Separator | Dependency | None:
    if proposal.weights is not None and (weights := _integer_weights(matrix, proposal.weights)) is not None:
        return Separator(weights)
    support = proposal.support
    if proposal.multipliers is None or not len(support):
        return None
    multipliers = proposal.multipliers[support]
    guess = recognised(multipliers / multipliers.min())
    if guess is not None and not product(matrix[support].T, guess).any():
        return Dependency(support.tolist(), primitive(guess))
    found = repaired(matrix[support], multipliers, budget) if len(support) > _NULL_SPACE_ROWS else None
    if found is None and len(support) <= matrix.shape[1] + 1:
        from oracle.separate.exact import dependency_among

        found = dependency_among(matrix[support])
    return found and Dependency(support[found.keys].tolist(), found.weights)


def _integer_weights(matrix: Ints, weights: Floats) -> Ints | None:
    if not np.isfinite(weights).all():
        return None
    if (guess := recognised(weights)) is not None and _separates(matrix, guess):
        return guess
    approximate = matrix.astype(float)
    margin = (approximate @ weights).min()
    if not margin > 1e-100:
        return None
    guess = rounded(weights * (64 * np.abs(approximate).sum(axis=1).max() / margin))
    return guess if _separates(matrix, guess) else None
