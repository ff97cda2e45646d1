"""Exact algebra on symmetric matrices of fractions. A diagonal matrix is held as the vector of its diagonal."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oracle.answers.classifiers.numbers import Reals
from oracle.base.machine import require_full_package

Fractions: TypeAlias = NDArray[Any]


def compact(matrix: Reals) -> Reals:
    """The diagonal, if nothing else is non-zero."""
    return matrix.diagonal() if np.count_nonzero(matrix) == np.count_nonzero(matrix.diagonal()) else matrix


def times(rows: Reals, matrix: Reals) -> Reals:
    return np.asarray(rows * matrix if matrix.ndim == 1 else rows @ matrix)


def inverted(matrix: Fractions) -> tuple[Fractions, Fraction] | None:
    """The inverse and the determinant; or None if the matrix is not positive definite.

    A symmetric matrix has real eigenvalues, so they are all positive exactly when the coefficients of its
    characteristic polynomial alternate in sign.
    """
    if matrix.ndim == 1:
        return (1 / matrix, Fraction(math.prod(matrix))) if (matrix > 0).all() else None
    require_full_package("inverting a full covariance matrix", "have a service verify it", "flint")
    from flint import fmpz_mat

    d, scale = len(matrix), math.lcm(*(entry.denominator for entry in matrix.ravel()))
    whole = fmpz_mat(d, d, [int(entry * scale) for entry in matrix.ravel()])
    coefficients = [int(c) * (-1) ** (d - power) for power, c in enumerate(whole.charpoly().coeffs())]
    if min(coefficients) <= 0:
        return None
    inverse = [Fraction(int(entry.p) * scale, int(entry.q)) for entry in whole.inv().entries()]
    return np.array(inverse, object).reshape(d, d), Fraction(coefficients[0], scale**d)


def to_decimal(value: Fraction | int) -> Decimal:
    """Rounded to the precision of the current context."""
    return Decimal(value.numerator) / value.denominator


def nearest(values: Fractions, precise: bool) -> Reals:
    """The nearest floats; or, if `precise`, the nearest decimals at the precision of the current context."""
    if not precise:
        return values.astype(float)
    return np.array([to_decimal(value) for value in values.ravel()], object).reshape(values.shape)
