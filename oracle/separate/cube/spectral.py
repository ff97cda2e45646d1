"""The spectral search: one iteration that looks for a polynomial and a witness at once, on a stack of tables.

Multiply every function on the cube by the labels. A separator is then a positive vector in the subspace V
of polynomials of degree d, and a witness is a positive vector orthogonal to V. Projecting onto V takes two
Walsh–Hadamard transforms. Relaxed Douglas–Rachford between V and the positive orthant splits |z| into its
parts in and orthogonal to V; it spirals towards a solution, and stops when either part is positive.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from oracle.arithmetic.integers import Bools, Floats, Ints
from oracle.arithmetic.transforms import degrees_of_masks, on_each_variable, walsh_sums, walsh_values

PATIENCE = 400
"""Steps after which the iteration counts as stalled. A thin margin commonly takes 200 to 400."""
SMALL_RESIDUAL = 0.03
"""A residual below this suggests that there is no polynomial. It guides the search, and proves nothing."""
_CLEARANCE = np.float32(2e-5)
"""A smaller margin could be float32's rounding."""
_BASIS_CELLS = 1 << 13


class SpectralSearch:
    """The iteration's state. It runs on a stack of tables, and each array has a row for each.

    After `step`, `primal` is the part in V and `dual` the part orthogonal to it: a *rough* polynomial and a
    rough witness, which are in floating point and may have the wrong sign in places.
    """

    def __init__(self, labels: Ints, degree: int) -> None:
        n = labels.shape[1].bit_length() - 1
        self.steps = 0
        self._project = _projection(n, degree)
        self._unlabelled = None if labels.all() else labels == 0
        self._signs = (labels | 1).astype(np.float32)
        self.primal = self.dual = self._z = np.ones(labels.shape, np.float32)

    def step(self) -> tuple[Bools, Bools]:
        """For each table, whether there is now a polynomial, and whether a witness."""
        self.steps += 1
        # A floor under |z| keeps the iterate off the orthant's faces; it fades so that thin cones are found.
        reflected = np.abs(self._z)
        reflected.clip(np.float32(0.6 / (1 + self.steps)), np.float32(np.inf), out=reflected)
        if self._unlabelled is not None:
            np.copyto(reflected, self._z, where=self._unlabelled)
        signed = reflected * self._signs
        self.primal = self._project(signed)
        self.primal *= self._signs
        self.dual = np.subtract(reflected, self.primal, out=reflected)
        change = np.subtract(self.primal, self.dual, out=signed)
        change -= self._z
        change *= np.float32(0.8 if self.steps < 12 else 0.95)
        self._z += change
        separated, refuted = self.primal > _CLEARANCE, self.dual > _CLEARANCE
        if self._unlabelled is not None:  # a witness must be exactly 0 there, which rounding cannot give
            separated |= self._unlabelled
            refuted &= ~self._unlabelled
        return np.asarray(separated.all(axis=1)), np.asarray(refuted.all(axis=1))

    def residuals(self) -> Floats:
        """For each table, the share of `dual`'s weight that is negative or on an unlabelled point.

        It is 0 for a witness, and tends to 0 if there is one.
        """
        stray = np.minimum(self.dual, 0)
        if self._unlabelled is not None:
            stray = np.where(self._unlabelled, self.dual, stray)
        return np.asarray(np.abs(stray).sum(axis=1) / (np.abs(self.dual).sum(axis=1) + 1e-30))

    def keep(self, rows: Ints) -> None:
        """Go on with these tables only."""
        self._z, self._signs = self._z[rows], self._signs[rows]
        if self._unlabelled is not None:
            self._unlabelled = self._unlabelled[rows]


def _projection(n: int, degree: int) -> Callable[[Floats], Floats]:
    """Onto the polynomials of this degree. Where they have a small basis, that is faster than transforms."""
    low = degrees_of_masks(n) <= degree
    if int(low.sum()) << n <= _BASIS_CELLS:
        basis = _basis(n, degree)
        inverse = basis.T * np.float32(2.0**-n)
        return lambda values: values @ inverse @ basis
    scales = low * np.float32(2.0**-n)

    def project(values: Floats) -> Floats:
        spectrum = walsh_sums(values)
        spectrum *= scales
        return walsh_values(spectrum)

    return project


@cache
def _basis(n: int, degree: int) -> Floats:
    masks = np.flatnonzero(degrees_of_masks(n) <= degree)
    return walsh_values((masks[:, None] == np.arange(1 << n)).astype(np.float32))


def real_polynomials(primal: Floats, labels: Ints, degree: int) -> Floats:
    """Weights on the products of 0/1 variables, by bit mask, scaled to a least margin of 1."""
    n = labels.shape[1].bit_length() - 1
    margins = (primal if labels.all() else np.where(labels == 0, np.inf, primal)).min(axis=1, keepdims=True)
    coefficients = walsh_sums(primal * (labels | 1))
    coefficients *= (degrees_of_masks(n) <= degree) * np.float32(2.0**-n)
    coefficients /= margins
    return on_each_variable(coefficients.astype(np.float64), ((1, -1), (0, 2)))


def whole_witnesses(dual: Floats, labels: Ints, degree: int) -> Floats:
    """Integer weights at every point, from positive rough ones.

    It is the spectrum above the degree that is rounded, so the result is exactly orthogonal to V.
    """
    n = labels.shape[1].bit_length() - 1
    high = degrees_of_masks(n) > degree
    coefficients = walsh_sums(dual * labels)
    coefficients *= high
    coefficients *= np.float32(rounding_scale(int(high.sum())) * 2.0**-n) / dual.min(axis=1, keepdims=True)
    weights = walsh_values(np.rint(coefficients).astype(np.float64))
    weights *= labels
    return weights


def rounding_scale(terms: int) -> float:
    """A margin that survives the rounding of so many weights.

    It covers the worst case or, where that is less, seven standard deviations of the rounding error.
    """
    return float(min(terms / 2 + 1, 2 * terms**0.5))
