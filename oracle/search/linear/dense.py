"""Decide a written-out system exactly.

Floating-point methods go first. If none of their guesses survives the exact check, rational arithmetic
takes over, so the result is certain and the search is complete given time.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from oracle.answers.question import Method
from oracle.base.arithmetic.integers import Floats, Ints, largest, primitive, product
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.search.linear.interior import Dense, by_interior_point
from oracle.search.linear.proposals import (
    SIMPLEX_CELLS,
    Proposal,
    balancing_vertex,
    by_nearest_point,
    by_simplex,
)
from oracle.search.linear.repair import VERTEX_WIDTH, repaired
from oracle.search.linear.rounding import recognised, rounded
from oracle.search.linear.system import Dependency, Separator, separates

_NEAREST_POINT_CELLS = 40_000
"""Above this size the interior-point method, which runs on BLAS, goes first."""
_NULL_SPACE_ROWS = 80
"""Up to this many rows FLINT's null space is the quicker way to exact multipliers."""
_SIMPLEX_PEAK = 1e6
"""GLOP copes with entries up to this size as they stand."""
_FLOAT_BITS = 200
"""Longer entries are scaled down before they become floats."""


@dataclass
class GrowingSolver:
    """Decides a matrix that gains rows from one call to the next.

    Once floats have failed they are not tried again: `support` then holds the rows that the rational method had
    in use, from which it goes on. `once` and `method` are as for `decide`.
    """

    budget: Budget
    once: bool = False
    method: Method = Method.AUTO
    support: list[int] = field(default_factory=list)

    def solve(self, matrix: Ints) -> Separator | Dependency:
        start = self.support
        if not start:
            floats, shifts = _as_floats(matrix)
            lp = self.method is Method.LP
            for proposal in _by_lp(floats, self.budget) if lp else _proposals(floats, self.once, self.budget):
                self.budget.check()
                separator = _separator(matrix, floats, shifts, proposal)
                if found := separator or _dependency(matrix, proposal, self.budget):
                    return replace(found, method=proposal.method)
                if 0 < len(proposal.support) <= matrix.shape[1] + 1:
                    start = proposal.support.tolist()
            if lp:
                self.budget.check()
                raise LimitError(
                    "OR-Tools proposed nothing that passes the exact check; method auto goes further"
                )
        from oracle.search.linear.exact import nearest_point

        result, self.support = nearest_point(matrix, start, self.budget)
        return result


def _as_floats(matrix: Ints) -> tuple[Floats, Ints | None]:
    """The matrix in floats, and by how many bits each column was shifted down to fit, if any was."""
    if matrix.dtype != object or largest(matrix).bit_length() <= _FLOAT_BITS:
        return matrix.astype(float), None
    shifts = np.array([max(0, largest(column).bit_length() - _FLOAT_BITS) for column in matrix.T], object)
    return (matrix / (1 << shifts)).astype(float), shifts


def _proposals(matrix: Floats, once: bool, budget: Budget) -> Iterator[Proposal]:
    """Guesses in order of cost, except that OR-Tools goes first wherever that costs little."""
    peak = np.abs(matrix).max(initial=0)
    if simplex_first := once and matrix.size <= SIMPLEX_CELLS and peak < _SIMPLEX_PEAK:
        yield by_simplex(matrix, budget)
    (rows, width), large = matrix.shape, matrix.size > _NEAREST_POINT_CELLS
    conditioned, restored = (
        _whitened(matrix, budget) if peak > 1 or (large and width > rows) else (matrix, replace)
    )
    if once and matrix.size <= SIMPLEX_CELLS and not simplex_first:
        yield restored(by_simplex(conditioned, budget))
    if large:
        inside = by_interior_point(Dense(conditioned), budget)
        if inside.multipliers is not None and (peak > 1 or min(rows, width) <= VERTEX_WIDTH):
            inside = _vertex(conditioned, inside.multipliers, budget)
        yield restored(inside)
    yield restored(by_nearest_point(conditioned, budget))
    if peak < _SIMPLEX_PEAK and not simplex_first:
        yield by_simplex(matrix, budget)


def _by_lp(matrix: Floats, budget: Budget) -> Iterator[Proposal]:
    """OR-Tools' guesses alone: on the system as it is if its numbers allow, then on a whitened one."""
    if np.abs(matrix).max(initial=0) < _SIMPLEX_PEAK:
        yield by_simplex(matrix, budget)
    conditioned, restored = _whitened(matrix, budget)
    yield restored(by_simplex(conditioned, budget))


def _vertex(matrix: Floats, multipliers: Floats, budget: Budget) -> Proposal:
    """Multipliers on fewer of the same rows, which are easier to make exact."""
    rows = np.flatnonzero(multipliers)
    found = balancing_vertex(matrix[rows], budget)
    if found.multipliers is None:
        return found
    return replace(found, multipliers=np.bincount(rows, found.multipliers, len(matrix)))


def _whitened(matrix: Floats, budget: Budget) -> tuple[Floats, Callable[[Proposal], Proposal]]:
    """An equivalent system with unit rows and near-orthogonal columns, and the map from its guesses to ours."""
    from scipy.linalg import qr, solve_triangular

    budget.expect(8 * matrix.size * min(matrix.shape))
    scales = np.maximum(np.abs(matrix).max(axis=0), 1)
    q, r, order = qr(matrix / scales, mode="economic", pivoting=True, check_finite=False)
    rank = max(1, int((np.abs(r.diagonal()) > 1e-14 * abs(r[0, 0])).sum()))

    def restore(proposal: Proposal) -> Proposal:
        if proposal.weights is None:
            return proposal
        ours = np.zeros(len(scales))
        ours[order[:rank]] = solve_triangular(r[:rank, :rank], proposal.weights, check_finite=False)
        return replace(proposal, weights=ours / scales)

    return q[:, :rank] / np.maximum(np.linalg.norm(q[:, :rank], axis=1, keepdims=True), 1e-300), restore


def _separator(matrix: Ints, floats: Floats, shifts: Ints | None, proposal: Proposal) -> Separator | None:
    """The proposed weights in integers, if they pass the exact check: as simple fractions, or else rounded."""
    weights = proposal.weights
    if weights is None or not np.isfinite(weights).all():
        return None
    if (guess := recognised(weights)) is not None and separates(matrix, guess):
        return Separator(guess)
    margin = (floats @ weights).min()
    if not margin > 1e-100:
        return None
    guess = rounded(weights * (64 * np.abs(floats).sum(axis=1).max() / margin))
    if shifts is not None:
        guess = guess.astype(object) << (shifts.max() - shifts)
    return Separator(guess) if separates(matrix, guess) else None


def _dependency(matrix: Ints, proposal: Proposal, budget: Budget) -> Dependency | None:
    """The proposed multipliers made exact: as simple fractions, by repair, or from the rows' null space."""
    support = proposal.support
    if proposal.multipliers is None or not len(support):
        return None
    multipliers = proposal.multipliers[support]
    guess = recognised(multipliers / multipliers.min())
    if guess is not None and not product(matrix[support].T, guess).any():
        return Dependency(support.tolist(), primitive(guess))
    found = repaired(matrix[support], multipliers, budget) if len(support) > _NULL_SPACE_ROWS else None
    if found is None and len(support) <= matrix.shape[1] + 1:
        from oracle.search.linear.exact import dependency_among

        found = dependency_among(matrix[support], budget)
    return found and Dependency(support[found.keys].tolist(), found.weights)
