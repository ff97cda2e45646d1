"""Guess at the solution of a written-out system in floating point. Callers check each guess exactly."""

from dataclasses import dataclass

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.limits import Budget
from oracle.search.linear.program import Domain, Program, by_ortools

SIMPLEX_CELLS = 6_000
"""Up to this size GLOP is quick, and its vertices make the most readable weights."""
_PIVOTS_PER_LINE = 30
"""GLOP can cycle on hopeless numbers, so it gets only this many pivots for each row and column."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A guess at a separator (`weights`), or else at a dependency (`multipliers`, one for each row)."""

    method: Finder
    weights: Floats | None = None
    multipliers: Floats | None = None

    @property
    def support(self) -> Ints:
        if self.multipliers is None:
            return np.zeros(0, np.int64)
        return np.flatnonzero(self.multipliers > 1e-11 * self.multipliers.max(initial=0))


def by_simplex(matrix: Floats, budget: Budget) -> Proposal:
    """OR-Tools' GLOP: the separator of least Σ|w| with A·w ≥ 1, or a vertex of {y ≥ 0: yA = 0, Σy = 1}.

    Both are vertices, so they tend to be sparse and to have small denominators.
    """
    rows, width = matrix.shape
    split = _least_sum(np.hstack([matrix, -matrix]), np.ones(rows), budget)
    if split is not None:
        return Proposal(Finder.LP, weights=split[:width] - split[width:])
    return _simplex_vertex(matrix, budget)


def _simplex_vertex(matrix: Floats, budget: Budget) -> Proposal:
    sums = np.append(np.zeros(matrix.shape[1]), 1)
    columns = np.vstack([matrix.T, np.ones(len(matrix))])
    return Proposal(Finder.LP, multipliers=_least_sum(columns, sums, budget, equations=True))


def balancing_vertex(matrix: Floats, budget: Budget) -> Proposal:
    """Multipliers on as few rows as can sum to zero, for a matrix that is thought to have some."""
    if matrix.size <= SIMPLEX_CELLS and (vertex := _simplex_vertex(matrix, budget)).multipliers is not None:
        return vertex
    nearest = by_nearest_point(matrix, budget)
    return nearest if nearest.weights is None else Proposal(nearest.method)


def _least_sum(matrix: Floats, lower: Floats, budget: Budget, equations: bool = False) -> Floats | None:
    """The v ≥ 0 of least sum with matrix·v ≥ lower, or with equality, if GLOP finds one."""
    width = matrix.shape[1]
    program = Program(Domain.REAL, np.ones(width), matrix, lower, np.full(width, np.inf))
    return by_ortools(program, budget.remaining, equations, _PIVOTS_PER_LINE * sum(matrix.shape)).values


def by_nearest_point(matrix: Floats, budget: Budget) -> Proposal:
    """The point of the rows' convex hull nearest the origin: the separator of widest margin, or else 0.

    Non-negative least squares finds it, with at most one row more than there are unknowns.
    """
    from scipy.optimize import nnls

    rows, width = matrix.shape
    budget.expect(100 * matrix.size * min(rows, width))  # it does not run on BLAS
    try:
        multipliers, distance = nnls(
            np.vstack([matrix.T, np.ones(rows)]), np.append(np.zeros(width), 1), maxiter=10 * (rows + width)
        )
    except RuntimeError:
        return Proposal(Finder.NEAREST_POINT)
    if distance < 1e-11:
        return Proposal(Finder.NEAREST_POINT, multipliers=multipliers)
    weights = multipliers @ matrix / distance**2
    if distance < 1e-5:  # the sum above cancels; solving a·w = 1 on the tight rows does not
        tight = matrix[multipliers > 0]
        weights = np.linalg.lstsq(tight, np.ones(len(tight)), rcond=None)[0]
    return Proposal(Finder.NEAREST_POINT, weights, multipliers)
