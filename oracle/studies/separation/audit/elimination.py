"""Independent columns and null spaces of integer matrices, with NumPy alone. The search has FLINT's instead.

Columns that are independent modulo a prime are independent. Each other column gets a null vector by p-adic
lifting (Dixon's method), which is then multiplied out in integers. So the two together prove the rank.
"""

import math
from collections.abc import Iterator

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints, integers, primitive, product
from oracle.base.limits import Budget

_PRIME_BITS = 19
"""Sums of up to 2^15 products of residues are then exact in float64."""
_MOST_RANK = 1 << 15
_BLOCK_ROWS = 32


def independent_columns(matrix: Ints, budget: Budget) -> Ints:
    """The columns that are no combination of earlier ones, modulo a prime. They may span too little."""
    return _echelon(matrix, next(_primes()), budget)[1]


def null_space(matrix: Ints, budget: Budget) -> Ints:
    """A basis of the w with matrix·w = 0, as columns.

    Each belongs to a column of the matrix that is a combination of earlier ones. Its entry there is positive,
    and is its last that is not 0.
    """
    width = matrix.shape[1]
    for prime in _primes():  # the first will do, unless it happens to divide a minor
        rows, pivots, _ = _echelon(matrix, prime, budget)
        free = np.setdiff1d(np.arange(width), pivots)
        basis = np.zeros((width, len(free)), object)
        basis[free, np.arange(len(free))] = 1
        if len(used := np.flatnonzero((matrix[rows][:, free] != 0).any(axis=0))):
            square, right = matrix[rows][:, pivots], matrix[rows][:, free[used]]
            numerators, denominator = _solved(square, right, prime, budget)
            basis[np.ix_(pivots, used)], basis[free[used], used] = -numerators, denominator
            for column in used.tolist():
                basis[:, column] = primitive(basis[:, column])
        basis = integers(basis)
        if not basis[np.arange(width)[:, None] > free].any() and not product(matrix, basis).any():
            return basis
    raise AssertionError("every prime divides a minor")


def _primes() -> Iterator[int]:
    odd = range((1 << _PRIME_BITS) - 1, 2, -2)
    return (number for number in odd if all(number % d for d in range(3, math.isqrt(number) + 1, 2)))


def _echelon(matrix: Ints, prime: int, budget: Budget) -> tuple[Ints, Ints, Floats]:
    """Modulo the prime: independent rows, the pivot columns in order, and the reduced row echelon form."""
    width = matrix.shape[1]
    budget.reserve(math.inf if min(matrix.shape) > _MOST_RANK else 32 * matrix.size, "the exact elimination")
    echelon, rows, pivots = np.zeros((0, width)), list[int](), list[int]()
    for start in range(0, len(matrix), _BLOCK_ROWS):
        if len(pivots) == width:
            break
        budget.check()
        block = (matrix[start : start + _BLOCK_ROWS] % prime).astype(float)
        block, found = (block - block[:, pivots] @ echelon).astype(np.int64) % prime, {}
        for place, row in enumerate(block):
            row %= prime  # the other rows are left unreduced until they are needed, which int64 has room for
            if len(nonzero := np.flatnonzero(row)):
                found[place] = column = int(nonzero[0])
                unit = row * pow(int(row[column]), -1, prime) % prime
                block -= np.outer(block[:, column] % prime, unit)
                block[place] = unit
        added = (block[list(found)] % prime).astype(float)
        reduced = (echelon - echelon[:, list(found.values())] @ added).astype(np.int64) % prime
        echelon = np.vstack([reduced, added])
        rows += [start + place for place in found]
        pivots += found.values()
    order = np.argsort(pivots)
    return np.array(rows, np.int64), np.array(pivots, np.int64)[order], echelon[order]


def _solved(square: Ints, right: Ints, prime: int, budget: Budget) -> tuple[Ints, int]:
    """Integers X and d > 0 with square·X = d·right. The square must be invertible modulo the prime."""
    size = len(square)
    inverse = _echelon(np.hstack([square, np.eye(size, dtype=np.int64)]), prime, budget)[2][:, size:]
    residue, solution, modulus = right, np.zeros(right.shape, object), 1
    while True:
        for _ in range(1 + modulus.bit_length() // (2 * _PRIME_BITS)):  # half as many digits again
            budget.check()
            digits = (inverse @ (residue % prime).astype(float)).astype(np.int64) % prime
            residue = integers((residue.astype(object) - product(square, digits)) // prime)
            solution, modulus = solution + digits.astype(object) * modulus, modulus * prime
        budget.reserve(solution.size * (40 + modulus.bit_length() // 2), "the exact elimination")
        if (denominator := _common_denominator(solution, modulus)) is not None:
            numerators = (solution * denominator + modulus // 2) % modulus - modulus // 2
            if np.array_equal(product(square, integers(numerators)), right.astype(object) * denominator):
                return numerators, denominator


def _common_denominator(residues: Ints, modulus: int) -> int | None:
    """A small number that turns all the residues into small ones, by the extended Euclidean algorithm."""
    small, denominator = math.isqrt(modulus // 2), 1
    for residue in residues.flat:
        above, below, earlier, factor = modulus, residue * denominator % modulus, 0, 1
        while below > small:
            quotient = above // below
            above, below, earlier, factor = below, above - quotient * below, factor, earlier - quotient * factor
        if (denominator := denominator * abs(factor)) > small:
            return None
    return denominator
