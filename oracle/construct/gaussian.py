"""Build Gaussians whose log-odds are a small multiple s of given polynomials of degree 2 or less.

In standard scores z, let class c's polynomial, less the mean of them all, be z·A·z + b·z + e. Adding the common
part −z·z / 2 gives the density with the inverse covariance P = I − 2sA and the mean μ = P⁻¹sb, under the
log-prior se + μ·sb / 2 − log det(P) / 2. The scale keeps P near I, μ among the data and the priors moderate.
"""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from oracle.answers.classifiers.gaussian import FLOAT_RANGE, GaussianClassifier
from oracle.answers.classifiers.matrices import Fractions, inverted, nearest, times, to_decimal
from oracle.answers.classifiers.numbers import as_fractions, with_digits
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.errors import InputError, ProofError
from oracle.base.limits import Budget
from oracle.check.classifier.gaussian import check_rows
from oracle.concepts.table import Table, dense_twin
from oracle.construct.calibration import Calibration
from oracle.construct.posterior import evenly_spread, median_lead

_SAMPLE_ROWS, _LEAD_ROWS = 2000, 201
_LARGEST_SHIFT = 2
"""The most that the scale allows for the length of sb, in standard deviations, and for se, in nats."""
_FIRST_DIGITS = 25


@dataclass(frozen=True, slots=True)
class _Gaussian:
    """One class, exactly. Its log-prior is `level` − log(`determinant`) / 2, up to a common constant."""

    mean: Fractions
    covariance: Fractions
    level: Fraction
    determinant: Fraction


def construct_gaussian(
    table: Table, polynomial: Polynomial, calibration: Calibration, budget: Budget
) -> GaussianClassifier:
    """Gaussians that get every row right, with a scale and a floor that follow the calibration."""
    table = dense_twin(table, "the gaussian model")
    model = _separating(table, polynomial, budget)
    if len(table.classes) < 2:
        return model
    lead = median_lead(model.bayes_log_odds(table.values[evenly_spread(len(table.labels), _LEAD_ROWS)]))
    scale = min(calibration.log_odds / lead, FLOAT_RANGE)
    return replace(model, scale=float(f"{scale:.2g}"), floor=calibration.floor)


def _separating(table: Table, polynomial: Polynomial, budget: Budget) -> GaussianClassifier:
    """In float64 if that provably gets every row right, else in decimals that are long enough.

    The covariances are diagonal unless the polynomial multiplies two different columns.
    """
    budget.reserve(24 * len(table.classes) * len(table.columns) ** 2, "the covariance matrices")
    gaussians = _exact_gaussians(table, polynomial, budget)
    if all(np.abs(part).max(initial=0) <= FLOAT_RANGE for g in gaussians for part in (g.mean, g.covariance)):
        with suppress(ProofError, InputError):
            check_rows(table, model := _rounded(table, gaussians, None), budget)
            return model
    digits = _FIRST_DIGITS
    while True:
        with suppress(ProofError):
            check_rows(table, model := _rounded(table, gaussians, digits), budget)
            return model
        digits *= 2


def _exact_gaussians(table: Table, polynomial: Polynomial, budget: Budget) -> list[_Gaussian]:
    centre, spread = _standard_units(table)
    squares, slopes, constants = _quadratics(table, polynomial)
    constants = constants + np.array([(times(centre, a) * centre).sum() for a in squares]) + slopes @ centre
    slopes = (slopes + np.array([2 * times(centre, a) for a in squares])) * spread
    diagonal = squares.ndim == 2
    units = spread * spread if diagonal else np.outer(spread, spread)
    squares = squares * units
    squares, slopes, constants = (part - part.sum(axis=0) / len(part) for part in (squares, slopes, constants))
    # A row's sum of magnitudes bounds the eigenvalues, so those of P lie between 1/2 and 3/2.
    curvature = (np.abs(squares) if diagonal else np.abs(squares).sum(axis=2)).max(initial=0)
    length = _short_root((slopes * slopes).sum(axis=1).max())
    size = max(4 * curvature, max(length, np.abs(constants).max()) / _LARGEST_SHIFT)
    scale = _short_root(1 / size**2) if size else Fraction(1)
    identity = Fraction(1) if diagonal else np.eye(len(spread), dtype=object)
    gaussians = []
    for a, b, e in zip(scale * squares, scale * slopes, scale * constants, strict=True):
        budget.check()
        exact = inverted(identity - 2 * a)
        assert exact is not None
        covariance, determinant = exact
        mean = times(b, covariance)
        gaussians.append(
            _Gaussian(centre + spread * mean, covariance * units, e + Fraction(mean @ b, 2), determinant)
        )
    return gaussians


def _standard_units(table: Table) -> tuple[Fractions, Fractions]:
    """Each column's mean and standard deviation, roughly, as short decimals."""
    centres, spreads = [], []
    for column, values in zip(table.columns, table.values.T, strict=True):
        sample = [*values[:: 1 + len(values) // _SAMPLE_ROWS].tolist()]
        if len(sample) < len(values):
            sample += [int(values.min()), int(values.max())]
        mean = Fraction(sum(sample), len(sample))
        deviation = _short_root(Fraction(sum(x * x for x in sample), len(sample)) - mean**2) or Fraction(1)
        centres.append(round(100 * mean / deviation) * deviation / 100 / 10**column.places)
        spreads.append(deviation / 10**column.places)
    return np.array(centres, object), np.array(spreads, object)


def _short_root(value: Fraction | int) -> Fraction:
    with with_digits(3):
        return Fraction(to_decimal(value).sqrt())


def _quadratics(table: Table, polynomial: Polynomial) -> tuple[Fractions, Fractions, Fractions]:
    """A, b and e of each class's x·A·x + b·x + e. Each A is a diagonal unless some term needs more."""
    classes, d = len(table.classes), len(table.columns)
    by_class = as_fractions(polynomial.class_weights[:classes])
    crossed = any(len(set(term)) == 2 for term in polynomial.terms)
    squares, slopes, constants = (
        np.full((classes, *shape), Fraction(0)) for shape in ((d, d) if crossed else (d,), (d,), ())
    )
    for term, column in zip(polynomial.terms, by_class.T, strict=True):
        if not term:
            constants += column
        elif len(term) == 1:
            slopes[:, term[0]] += column
        elif crossed:
            squares[:, term[0], term[1]] += column / 2
            squares[:, term[1], term[0]] += column / 2
        else:
            squares[:, term[0]] += column
    return squares, slopes, constants


def _rounded(table: Table, gaussians: list[_Gaussian], digits: int | None) -> GaussianClassifier:
    """In decimals of this many digits, or in float64."""
    precise, d = digits is not None, len(table.columns)
    with with_digits(digits or _FIRST_DIGITS):
        logs = [to_decimal(g.level) - to_decimal(g.determinant).ln() / 2 for g in gaussians]
        whole = Decimal(math.log(sum(map(math.exp, logs))))
        log_priors = np.array([log - whole for log in logs], object if precise else float)
        means = np.array([nearest(g.mean, precise) for g in gaussians])
        covariances = np.full((len(gaussians), d, d), Decimal(0) if precise else 0.0)
        for matrix, g in zip(covariances, gaussians, strict=True):
            matrix[np.diag_indices(d) if g.covariance.ndim == 1 else ...] = nearest(g.covariance, precise)
    return GaussianClassifier(table.space, table.classes, log_priors, means, covariances)
