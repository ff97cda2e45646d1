"""Independent columns and null spaces of integer matrices, by FLINT's exact Gaussian elimination."""

import numpy as np
from flint import fmpz_mat, nmod_mat

from oracle.base.arithmetic.integers import Ints, integers, primitive
from oracle.base.limits import Budget

_PRIME = (1 << 61) - 1


def independent_columns(matrix: Ints, budget: Budget) -> Ints:
    """The columns that are no combination of earlier ones, modulo a large prime.

    They are certainly independent. They span the others too, unless the prime happens to divide a minor.
    """
    budget.check()
    budget.expect(20 * matrix.size * min(matrix.shape))
    budget.reserve(64 * matrix.size, "the exact elimination")
    return pivot_columns(matrix, _PRIME)


def flint_matrix(matrix: Ints) -> fmpz_mat:
    return fmpz_mat(len(matrix), matrix.shape[1], matrix.ravel().tolist())


def modular_matrix(matrix: Ints, prime: int) -> nmod_mat:
    return nmod_mat(len(matrix), matrix.shape[1], (matrix % prime).ravel().tolist(), prime)


def pivot_columns(matrix: Ints, prime: int) -> Ints:
    """The columns that are no combination of earlier ones, modulo this prime."""
    return _pivots(*modular_matrix(matrix, prime).rref())


def null_space(matrix: Ints, budget: Budget) -> Ints:
    """A basis of the w with matrix·w = 0, as columns.

    Each belongs to a column of the matrix that is a combination of earlier ones. Its entry there is positive,
    and is its last that is not 0.
    """
    width, used = matrix.shape[1], np.flatnonzero((matrix != 0).any(axis=0))
    matrix, basis = matrix[:, used], np.eye(width, dtype=object)
    pivots = independent_columns(matrix, budget)
    if (rank := len(pivots)) < len(used):
        # FLINT cannot be interrupted, and the entries of the result are as long as the matrix's minors.
        bits = sum(peak.bit_length() for peak in np.abs(matrix[:, pivots]).max(axis=0).tolist())
        budget.expect(rank**2 * bits * (25 + len(used) - rank))
        budget.reserve(rank * (len(used) - rank) * (40 + bits // 4), "the exact elimination")
        echelon, denominator, rank = flint_matrix(matrix).rref()
        pivots, sign = _pivots(echelon, rank), 1 if denominator > 0 else -1
        for free in np.setdiff1d(np.arange(len(used)), pivots).tolist():
            vector = [-sign * int(echelon[row, free]) for row in range(rank)] + [sign * int(denominator)]
            basis[used[[*pivots, free]], used[free]] = primitive(integers(vector)).tolist()
    return integers(np.delete(basis, used[pivots], axis=1))


def _pivots(echelon: fmpz_mat | nmod_mat, rank: int) -> Ints:
    pivots, column = [], 0
    for row in range(rank):
        while not echelon[row, column]:
            column += 1
        pivots.append(column)
    return np.array(pivots, np.int64)
