"""Turn rough multipliers into an exact dependency, for wide systems with small entries.

Choose a basis among the rows, round the other rows' weights, and solve exactly for the basis. The solve is
Wan's numeric lifting: one float LU factorisation yields some 30 more bits of the solution per step, the
residual staying a small exact integer, until continued fractions reveal the common denominator.
Long entries would make the residual inexact; `lifting` serves those.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints, largest, primitive, product
from oracle.base.limits import Budget
from oracle.search.linear.system import Dependency

VERTEX_WIDTH = 200
"""Up to this many unknowns it is cheap to go on to a vertex instead, which makes a smaller witness."""
_STEP_BITS = 34
_WEIGHT_BITS = (6, 14, 24)
"""How finely the free weights are rounded: coarse first, as that gives a smaller witness."""


def has_small_entries(matrix: Ints) -> bool:
    """Whether the residual of a step of lifting is exact in float64."""
    return largest(matrix) * len(matrix) < 1 << (52 - _STEP_BITS)


def repaired(matrix: Ints, rough: Floats, budget: Budget) -> Dependency | None:
    """Integer weights near the positive `rough` that sum the rows to zero, if floats can find them."""
    from scipy.linalg import lu, solve_triangular
    from scipy.linalg.lapack import dpstrf

    budget.reserve(40 * matrix.size, "recovering the witness")
    if not has_small_entries(matrix):
        return None
    rows = matrix.astype(float)
    gram = rows.T @ rows
    _, order, rank, _ = dpstrf(gram, tol=1e-10 * gram.diagonal().max(), lower=1, overwrite_a=1)
    if not 0 < rank < len(rows):
        return None
    budget.check()
    independent = rows[:, order[:rank] - 1]
    # With overwrite_a, SciPy 1.18 gives wrong factors for a tall matrix in column order.
    places, lower, upper = lu(independent * rough[:, None], p_indices=True, check_finite=False)
    if not upper.diagonal().all():
        return None
    basis, free = np.split(np.argsort(places), [rank])  # heavy rows first, so that they absorb the correction
    lower, upper, square = np.asfortranarray(lower[:rank]), np.asfortranarray(upper), independent[basis]

    def solve(target: Floats) -> Floats:
        inner = solve_triangular(upper, target, trans=1, check_finite=False)
        return np.asarray(
            rough[basis] * solve_triangular(lower, inner, trans=1, lower=True, check_finite=False)
        )

    for bits in _WEIGHT_BITS:
        weights = np.ceil(rough[free] / rough[free].max() * 2**bits) if len(free) > 1 else np.ones(1)
        target = -weights @ independent[free]
        if solve(target).min() > 0 and (exact := lifted_solution(square, target, solve, budget)) is not None:
            whole = np.zeros(len(rows), object)
            whole[basis], whole[free] = exact[0], weights.astype(np.int64).astype(object) * exact[1]
            used = np.flatnonzero(whole)
            if whole.min() >= 0 and not product(matrix[used].T, whole[used]).any():
                return Dependency(used.tolist(), primitive(whole[used]))
    return None


def lifted_solution(
    square: Floats, target: Floats, solve: Callable[[Floats], Floats], budget: Budget
) -> tuple[Ints, int] | None:
    """The x with x·square = target, as numerators and their denominator. `solve` gives x roughly."""
    hadamard = int(np.log2(np.linalg.norm(square, axis=1)).sum())
    digit_bits = min(_STEP_BITS, 52 - int(np.abs(square).sum(axis=0).max()).bit_length())
    scaled, bits, next_try = np.zeros(len(target), object), 0, 96
    while target.any() and bits < 4 * hadamard + 400:
        budget.check()
        solution = solve(target)
        shift = min(
            digit_bits - int(np.frexp(np.abs(solution).max())[1]), 52 - int(np.frexp(np.abs(target).max())[1])
        )
        if shift < 1:
            return None
        digits = np.rint(np.ldexp(solution, shift))
        target = np.ldexp(target, shift) - digits @ square
        scaled, bits = (scaled << shift) + digits.astype(np.int64).astype(object), bits + shift
        if bits >= next_try:
            if (found := _fractions(scaled, bits)) is not None:
                return found
            next_try = bits + bits // 4
    return None if target.any() else (scaled, 1 << bits)


def _fractions(scaled: Ints, bits: int) -> tuple[Ints, int] | None:
    """The fractions near `scaled` / 2^bits, if they share a denominator of well under half the bits."""
    denominator, most, slack = 1, 1 << (bits // 2 - 24), bits // 2
    for value in scaled.tolist():
        if (value * denominator + (1 << slack)) % (1 << bits) >> (slack + 1):
            denominator *= (
                Fraction(value * denominator, 1 << bits).limit_denominator(most // denominator).denominator
            )
            if (value * denominator + (1 << slack)) % (1 << bits) >> (slack + 1):
                return None
    return (scaled * denominator + (1 << (bits - 1))) >> bits, denominator
