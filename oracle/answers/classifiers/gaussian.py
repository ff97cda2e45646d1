"""Classifiers with one Gaussian distribution per class."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

import numpy as np

from oracle.answers.classifiers.base import Classifier, free_parameters
from oracle.answers.classifiers.matrices import compact, inverted, nearest, times, to_decimal
from oracle.answers.classifiers.numbers import (
    UNIT_ROUNDOFF,
    Reals,
    as_fractions,
    log_softmax,
    with_digits,
    with_floor,
)
from oracle.answers.classifiers.posterior import LEAST_LOG_ODDS
from oracle.base.arithmetic.integers import FLOAT_EXACT, Floats, Ints, largest
from oracle.base.errors import InputError

FLOAT_RANGE = 10**100
"""Within this, no step of the evaluation in float64 overflows, and what underflows is negligible."""
_GUARD_DIGITS = 20


@dataclass(frozen=True, eq=False)
class GaussianClassifier(Classifier):
    """Class c has the mean `means[c]` and the covariance matrix `covariances[c]`.

    To give probabilities, the log-odds of Bayes' rule are multiplied by `scale`, and a share `floor` of the
    probability is then spread evenly over the classes. Neither changes the likeliest class.
    """

    means: Reals
    covariances: Reals
    scale: float = 1.0
    floor: float = 0.0

    def log_posteriors(self, points: Ints) -> Floats:
        odds = self.bayes_log_odds(points)
        with np.errstate(over="ignore"):
            odds = np.where(odds == 0, 0.0, np.minimum(self.scale * odds, -LEAST_LOG_ODDS))
        return with_floor(log_softmax(odds), self.floor, len(self.classes))

    @property
    def parameter_count(self) -> int:
        classes, d = self.means.shape
        if (self.covariances == self.covariances[0]).all():
            return free_parameters(classes, d, shared=d * (d + 1) // 2)
        diagonal = all(compact(covariance).ndim == 1 for covariance in self.covariances)
        return free_parameters(classes, 2 * d if diagonal else d + d * (d + 1) // 2)

    @cached_property
    def _digits(self) -> int:
        """The precision at which decimals are evaluated: some digits more than any parameter has."""
        if not self.high_precision:
            return 2 * _GUARD_DIGITS
        numbers = [
            *self.log_priors,
            *self.means.ravel(),
            *(x for c in self.covariances for x in compact(c).ravel()),
        ]
        return _GUARD_DIGITS + max(len(Decimal(number).as_tuple().digits) for number in numbers)

    @cached_property
    def _densities(self) -> list[tuple[Reals, Reals]]:
        """Each class's inverse covariance and log det(2π · covariance), as `predict` uses them."""
        if self.high_precision:
            return self._exact_densities
        return [
            (1 / matrix, np.log(math.tau * matrix).sum())
            if matrix.ndim == 1
            else (np.linalg.inv(matrix), np.linalg.slogdet(math.tau * matrix)[1])
            for matrix in map(compact, self.covariances)
        ]

    @cached_property
    def _exact_densities(self) -> list[tuple[Reals, Reals]]:
        """The same, worked out exactly and rounded once."""
        densities = []
        for label, covariance in zip(self.classes, self.covariances, strict=True):
            if (covariance != covariance.T).any() or not (exact := inverted(as_fractions(compact(covariance)))):
                raise InputError(f"the covariance of class {label!r} is not symmetric and positive definite")
            if not self.high_precision and np.abs(exact[0]).max(initial=0) > FLOAT_RANGE:
                raise InputError(f"the covariance of class {label!r} is too small for float64")
            with with_digits(self._digits):
                volume = to_decimal(exact[1]).ln() + Decimal(len(covariance) * math.log(math.tau))
                densities.append((nearest(exact[0], self.high_precision), np.array(volume, self.means.dtype)))
        return densities

    def _coordinates(self, points: Ints) -> Reals:
        """The points in the user's units, each value rounded once."""
        units = np.array([self.space.denominator(factors) for factors in self.space.factors_by_axis], object)
        if self.high_precision:
            return nearest(points * (Fraction(1) / units), True)
        if points.dtype != object and max(largest(points), largest(units)) < FLOAT_EXACT:
            return np.asarray(points / units.astype(float))
        if (np.abs(points) > units * FLOAT_RANGE).any():
            raise InputError("a value is too large for a classifier in float64")
        return np.asarray((points / units).astype(float))

    def _log_likelihoods(self, points: Ints) -> Reals:
        with with_digits(self._digits):
            coordinates, columns = self._coordinates(points), []
            for mean, (inverse, volume) in zip(self.means, self._densities, strict=True):
                offsets = coordinates - mean
                columns.append(((times(offsets, inverse) * offsets).sum(axis=1) + volume) / -2)
        return np.stack(columns, axis=1)

    def scores_with_errors(self, points: Ints) -> tuple[Reals, Reals]:
        """log P(x, class) as `predict` computes it at encoded points, and a bound on the error of each.

        With unit roundoff u, an offset x − μ is out by at most e = 2u(|x| + |x − μ|). For r = |x − μ| + e and
        the inverse covariance P, that moves the quadratic form by at most 2 · e|P|r, and its own sums add at
        most (2d + 16) · u · r|P|r. The inverse and the determinant are compared with the exact ones.
        """
        d, columns = self.means.shape[1], []
        classes = zip(self.means, self.log_priors, self._exact_densities, strict=True)
        with with_digits(self._digits):
            unit = Decimal(10) ** (1 - self._digits) if self.high_precision else UNIT_ROUNDOFF
            coordinates, growth = self._coordinates(points), (2 * d + 16) * unit
            for (mean, prior, (exact, exact_volume)), (inverse, volume) in zip(
                classes, self._densities, strict=True
            ):
                offsets = np.abs(coordinates - mean)
                slips = 2 * unit * (np.abs(coordinates) + offsets)
                reach = offsets + slips
                rounding = times(reach, np.abs(inverse)) * (2 * slips + growth * reach)
                inversion = times(reach, np.abs(inverse - exact)) * reach
                constants = growth * (abs(volume) + abs(prior) + 2 * d + 1) + abs(volume - exact_volume)
                columns.append((rounding + inversion).sum(axis=1) + constants)
            return self._log_likelihoods(points) + self.log_priors, np.stack(columns, axis=1)
