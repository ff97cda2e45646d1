"""Decide a system in rational arithmetic alone, with FLINT. It is slow, and takes over where floats fail."""

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from oracle.answers.proof.finder import Finder
from oracle.base.arithmetic.elimination import flint_matrix, null_space
from oracle.base.arithmetic.integers import Ints, integers, primitive
from oracle.base.limits import Budget
from oracle.search.linear.system import Dependency, Separator


def _numerators(column: fmpq_mat) -> Ints:
    return primitive(integers(map(int, column.numer_denom()[0].entries())))


def _expect_elimination(rows: Ints, budget: Budget) -> None:
    """FLINT cannot be interrupted, and its cost grows at least as the rank cubed times the entries' length."""
    bits = sum(peak.bit_length() for peak in np.abs(rows).max(axis=0).tolist()) / max(1, rows.shape[1])
    budget.expect(25 * min(rows.shape) ** 3 * bits)


def dependency_among(matrix: Ints, budget: Budget) -> Dependency | None:
    """A positive combination of these rows that is zero, if a basis vector of their null space is one."""
    for vector in null_space(matrix.T, budget).T:
        if vector.min() >= 0:
            used = np.flatnonzero(vector)
            return Dependency(used.tolist(), integers(vector[used]))
    return None


def nearest_point(matrix: Ints, start: list[int], budget: Budget) -> tuple[Separator | Dependency, list[int]]:
    """Decide by Lawson and Hanson's method on min |yA|² + (Σy − 1)², y ≥ 0. Also give the rows in use.

    The objective falls at every step and no set of rows comes twice, so this ends on every input,
    degenerate or not. `start` is a guess at the rows in use.
    """
    whole = flint_matrix(matrix)
    support, multipliers = _warm_start(matrix, start, budget)
    while True:
        budget.check()
        scaled = _numerators(fmpq_mat(len(support), 1, multipliers))
        weights = flint_matrix(scaled[None]) * flint_matrix(matrix[support])
        if weights.is_zero():
            return Dependency(support, scaled, Finder.RATIONAL), support
        margins = (whole * weights.transpose()).entries()
        entering = min(range(len(margins)), key=margins.__getitem__)
        if margins[entering] > 0:
            return Separator(primitive(integers(map(int, weights.entries()))), Finder.RATIONAL), support
        support, multipliers = _descend(matrix, [*support, entering], [*multipliers, fmpq(0)], budget)


def _least_squares(matrix: Ints, support: list[int]) -> list[fmpq]:
    """The best multipliers on these rows, of either sign. Raises `ZeroDivisionError` if they are not unique."""
    rows = flint_matrix(np.hstack([matrix[support], np.ones((len(support), 1), np.int64)]))
    return list((rows * rows.transpose()).solve(fmpz_mat(len(support), 1, [1] * len(support))).entries())


def _warm_start(matrix: Ints, support: list[int], budget: Budget) -> tuple[list[int], list[fmpq]]:
    try:
        return _descend(matrix, support or [0], [fmpq(1)] * max(1, len(support)), budget)
    except ZeroDivisionError:
        return [0], _least_squares(matrix, [0])


def _descend(
    matrix: Ints, support: list[int], current: list[fmpq], budget: Budget
) -> tuple[list[int], list[fmpq]]:
    """Move towards the least-squares solution, dropping each row whose multiplier reaches 0 on the way."""
    while True:
        budget.check()
        _expect_elimination(matrix[support], budget)
        target = _least_squares(matrix, support)
        pairs = list(zip(current, target, strict=True))
        blocked = [now / (now - then) for now, then in pairs if then <= 0]
        if not blocked:
            return support, target
        share = min(blocked)
        moved = [now + share * (then - now) for now, then in pairs]
        support = [row for row, value in zip(support, moved, strict=True) if value > 0]
        current = [value for value in moved if value > 0]
