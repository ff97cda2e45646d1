"""The rank of an integer matrix modulo a prime, with the arithmetic done exactly in float64 by BLAS."""

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints

PRIME = 1_048_573
MOST_PRODUCTS = 4096
"""A sum of so many products of residues stays below 2^52."""

_BLOCK = 48


def residues(values: Ints) -> Floats:
    return np.asarray(values % PRIME if values.dtype == object else values.astype(np.int64) % PRIME, float)


def reduced(values: Floats) -> Floats:
    """Congruent whole numbers of about half the prime at most. A multiple of the prime gives 0."""
    return np.asarray(values - np.rint(values / PRIME) * PRIME)


def modular_rank(matrix: Floats) -> int:
    """Of a matrix of residues with at most `MOST_PRODUCTS` rows.

    Gaussian elimination, a block of rows at a time. Later rows lose their multiples of a block's pivot rows
    in one product, and are not reduced until their own turn.
    """
    rank = 0
    while matrix.size:
        pivots: list[int] = []
        pivot_rows, multiples = np.empty((_BLOCK, matrix.shape[1])), np.empty((_BLOCK, len(matrix)))
        for index, given in enumerate(matrix[:_BLOCK]):
            found = len(pivots)
            row = reduced(given - multiples[:found, index] @ pivot_rows[:found])
            if row[pivot := int(np.abs(row).argmax())]:
                multiples[found] = reduced(matrix[:, pivot] - pivot_rows[:found, pivot] @ multiples[:found])
                pivot_rows[found] = reduced(row * pow(int(row[pivot]), -1, PRIME))
                pivots.append(pivot)
        found, others = len(pivots), np.delete(np.arange(matrix.shape[1]), pivots)
        matrix = matrix[_BLOCK:].take(others, axis=1)
        matrix -= multiples[:found, _BLOCK:].T @ pivot_rows[:found, others]
        rank += found
    return rank
