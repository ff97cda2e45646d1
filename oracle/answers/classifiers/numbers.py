"""The two kinds of number in a classifier: float64, and decimals of any length."""

import decimal
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oracle.base.arithmetic.integers import Floats, Ints

Reals: TypeAlias = NDArray[Any]
"""An array of float64, or of `Decimal` objects."""

UNIT_ROUNDOFF = 2.0**-53
PLAIN_TOLERANCE = 1e-14
"""A saved probability p may differ from its saved logarithm's by this share of p, times 1 + |log p|."""
LARGEST_LOG_ODDS = 8.0
"""A polynomial is scaled to about this, so that no probability comes near float64's limits."""


def with_digits(digits: int) -> AbstractContextManager[decimal.Context]:
    """A context in which decimals are rounded to so many digits, and never overflow or underflow."""
    return decimal.localcontext(prec=digits, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)


def exact_decimals() -> AbstractContextManager[decimal.Context]:
    """A context in which decimals add and multiply without rounding. Division must not be used in it."""
    return with_digits(decimal.MAX_PREC)


def as_decimals(values: Floats) -> Reals:
    """Each float as the shortest decimal that reads back as it."""
    return np.array([decimal.Decimal(repr(x)) for x in values.ravel().tolist()], object).reshape(values.shape)


def as_fractions(values: Reals) -> NDArray[Any]:
    return np.array([Fraction(x) for x in values.ravel().tolist()], object).reshape(values.shape)


def scaled(values: Ints, factor: Fraction) -> Floats:
    """Exact values of any length times a positive factor, as floats. Magnitudes stop at 1e300."""
    if values.dtype != object and Fraction(1, 10**280) < factor < 10**280:
        return values * float(factor)
    top, bottom = factor.as_integer_ratio()
    most = 10**300 * bottom
    floats = [float(max(-most, min(value * top, most)) / bottom) for value in values.ravel().tolist()]
    return np.array(floats).reshape(values.shape)


def log_sum_exp(logs: Floats, axis: int = -1) -> Floats:
    peak = logs.max(axis=axis, keepdims=True)
    return np.asarray(np.log(np.exp(logs - peak).sum(axis=axis)) + peak.squeeze(axis))


def log_softmax(logs: Floats) -> Floats:
    """Each row shifted so that it holds the logarithms of probabilities that sum to 1."""
    return np.asarray(logs - log_sum_exp(logs)[..., None])


def with_floor(logs: Floats, floor: float, classes: int) -> Floats:
    """Log-probabilities after a share `floor` of the probability is spread evenly over so many classes."""
    return np.logaddexp(logs + np.log1p(-floor), np.log(floor / classes)) if floor else logs
