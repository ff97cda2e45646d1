"""Solve a square linear system with long entries exactly, by Dixon's p-adic lifting.

With the inverse modulo a prime p, each step finds one more base-p digit of the solution and divides the
residual by p. When there are enough digits, rational reconstruction turns them into fractions. The matrix is
held as base-p digits too, so that every product is exact in float64, and the steps can be interrupted.

Where the entries are small, `repair.lifted_solution` is several times faster, as it needs no modular inverse.
"""

import numpy as np
from flint import fmpz, fmpz_poly

from oracle.base.arithmetic.elimination import modular_matrix, pivot_columns
from oracle.base.arithmetic.integers import Floats, Ints, largest
from oracle.search.steps import Steps, cost

PRIME = 2_097_143
"""Just below 2^21. Digits lie within ±p/2, so 8,000 products of two sum to less than 2^53."""
_MOST_UNKNOWNS = 8000
_SPARE_BITS = 40
"""A fraction is believed if it is this much shorter than the digits could make one by chance."""


def combination(rows: Ints, target: Ints) -> Steps[tuple[Ints, int] | None]:
    """The x with x · rows = target, as numerators and a denominator.

    None unless, modulo p, the rows are independent and span the target. Only as many columns as there are rows
    are solved for, so the caller checks the result.
    """
    if len(rows) > _MOST_UNKNOWNS:
        return None
    yield 3e-7 * rows.size + 3e-10 * rows.size * len(rows)
    pivots = pivot_columns(np.vstack([rows, target]), PRIME)
    square = rows[:, pivots].T
    if not len(pivots) == len(rows) == modular_matrix(square, PRIME).rank():
        return None
    return (yield from _solved(square, target[pivots]))


def _solved(square: Ints, target: Ints) -> Steps[tuple[Ints, int]]:
    """The x with square · x = target, for a matrix that is invertible modulo p."""
    size = len(target)
    yield 5e-10 * size**3 + 1e-7 * square.size * (5 + largest(square).bit_length() / 20)
    inverse = _balanced(
        np.array(list(map(int, modular_matrix(square, PRIME).inv().entries()))).reshape(size, size)
    )
    inverse, limbs = inverse.astype(float), np.concatenate(_digits(square))
    residual = np.array(_digits(target), np.int64)
    residual = np.pad(residual, ((0, max(0, len(limbs) // size + 1 - len(residual))), (0, 0)))
    digits: list[Ints] = []
    while True:
        for _ in range(8 + len(digits) // 6):
            yield 2 * cost(cells=(limbs.size + inverse.size) / 4)
            digits.append(_balanced((inverse @ _balanced(residual[0])).astype(np.int64)))
            residual[: len(limbs) // size] -= (limbs @ digits[-1]).astype(np.int64).reshape(-1, size)
            residual[1] += residual[0] // PRIME
            residual[:-1], residual[-1] = residual[1:], 0
        table = np.array(digits).T
        if _fraction(_number(table.sum(axis=0)), modulus := fmpz(PRIME) ** len(digits)):
            yield 1e-6 * table.size
            if (found := _fractions(list(map(_number, table)), modulus)) is not None:
                return found


def _balanced(values: Ints) -> Ints:
    return np.asarray((values + PRIME // 2) % PRIME - PRIME // 2)


def _digits(values: Ints) -> list[Floats]:
    """In base p, lowest first. Long integers are first cut into pieces of two digits, which int64 holds."""
    digits: list[Floats] = []
    while not digits or values.any():
        piece = ((values + PRIME**2 // 2) % PRIME**2).astype(np.int64) - PRIME**2 // 2
        low, values = _balanced(piece), (values + PRIME**2 // 2) // PRIME**2
        digits += [low.astype(float), ((piece - low) // PRIME).astype(float)]
    return digits if digits[-1].any() else digits[:-1]


def _number(digits: Ints) -> fmpz:
    return fmpz_poly(digits.tolist())(fmpz(PRIME))


def _fractions(residues: list[fmpz], modulus: fmpz) -> tuple[Ints, int] | None:
    """Fractions with these residues and a common denominator, if they are short enough to believe."""
    denominator = fmpz(1)
    numerators: list[fmpz] = []
    for residue in residues:
        if (found := _fraction(residue * denominator, modulus)) is None:
            return None
        if found[1] != 1:
            denominator, numerators = denominator * found[1], [earlier * found[1] for earlier in numerators]
        numerators.append(found[0])
    return np.array(list(map(int, numerators)), object), int(denominator)


def _fraction(residue: fmpz, modulus: fmpz) -> tuple[fmpz, fmpz] | None:
    """The short a and b > 0 with a ≡ b · residue, by Euclid's algorithm, if there are any.

    As Lehmer suggested, the quotients are found from the leading bits, many at a time.
    """
    half = (modulus.bit_length() - _SPARE_BITS) // 2
    upper, lower, before, multiplier = modulus, residue % modulus, fmpz(0), fmpz(1)
    while lower.bit_length() > half:
        shift = max(0, upper.bit_length() - 1200)
        x, y, (a, b, c, d) = int(upper >> shift), int(lower >> shift), (1, 0, 0, 1)
        while y.bit_length() > max(640 if shift else 0, half - shift + 20):
            quotient, x, y = x // y, y, x % y
            a, b, c, d = c, d, a - quotient * c, b - quotient * d
        if not b:
            a, b, c, d = 0, 1, 1, -int(upper // lower)
        rows = [
            (a * upper + b * lower, a * before + b * multiplier),
            (c * upper + d * lower, c * before + d * multiplier),
        ]
        (lower, multiplier), (upper, before) = sorted((-r, -m) if r < 0 else (r, m) for r, m in rows)
    if not 0 < abs(multiplier).bit_length() <= half:
        return None
    return (lower, multiplier) if multiplier > 0 else (-lower, -multiplier)
