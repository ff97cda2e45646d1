"""The spectral search: one iteration that looks for a polynomial and a witness at once, on a stack of tables.

Multiply every function on the cube by the labels. A separator is then a positive vector in the subspace V
of polynomials of degree d, and a witness is a positive vector orthogonal to V. Projecting onto V takes two
Walsh–Hadamard transforms. Relaxed Douglas–Rachford between V and the positive orthant splits |z| into its
parts in and orthogonal to V; it spirals towards a solution, and stops when either part is positive.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.arithmetic.transforms import degrees_of_masks, on_each_variable, walsh_sums, walsh_values

PATIENCE = 400
"""Steps after which the iteration counts as stalled. A thin margin commonly takes 200 to 400."""
SMALL_RESIDUAL = 0.03
"""A residual below this suggests that there is no polynomial. It guides the search, and proves nothing."""
_CLEARANCE = 2e-5
"""A smaller margin could be float32's rounding."""
_SMALL_VARIABLES = 10
_EXACT_BITS = 19
"""The bits of the cube's size times a typical entry. That leaves five of float32's 24 to spare."""


class SpectralSearch:
    """The iteration's state. It runs on a stack of tables, and each array has a row for each.

    After `step`, `primal` is the part in V and `dual` the part orthogonal to it: a *rough* polynomial and a
    rough witness, which may have the wrong sign in places.

    With `exact`, which is for small cubes, the vector is rounded to whole numbers before it is split. Nothing
    else is then rounded, so a positive part is a proof as it stands, and no table's course depends on the
    order in which BLAS adds, which changes with the height of the stack.
    """

    def __init__(self, labels: Ints, degree: int, exact: bool = False) -> None:
        n = labels.shape[1].bit_length() - 1
        self.steps = 0
        self._exact, self._unit = exact, 2.0 ** (_EXACT_BITS - n) if exact else 1.0
        self._reflect = _reflection(n, degree)
        self._unlabelled = None if np.count_nonzero(labels) == labels.size else labels == 0
        self._signs = (labels | 1).astype(np.float32)
        # These three are held times the labels, as functions on the cube: z, |z| and its mirror image in V.
        self._z, self._vector, self._image = self._signs * self._unit, self._signs, self._signs

    def step(self) -> tuple[Bools, Bools]:
        """For each table, whether `primal` is now positive, and whether `dual` is."""
        self.steps += 1
        vector = np.abs(self._z)
        # A floor under |z| keeps the iterate off the orthant's faces; it fades so that thin cones are found.
        np.maximum(vector, self._unit * 0.6 * (0.9**self.steps + 1 / (1 + self.steps)), out=vector)
        vector *= self._signs
        if self._unlabelled is not None:
            np.copyto(vector, self._z, where=self._unlabelled)
        if self._exact:
            np.rint(vector, out=vector)
        self._vector, self._image = vector, self._reflect(vector)
        change = self._image - self._z
        change *= 0.85 if self.steps < 12 else 0.95
        self._z += change
        if self._unlabelled is not None:  # a witness must be exactly 0 there, which the iteration never gives
            vector = np.where(self._unlabelled, np.nan, vector)
            return _whole_rows(~(self._image / vector <= -1)), _whole_rows(self._image / vector < 1)
        ratios = np.divide(self._image, vector, out=change)
        return _whole_rows(ratios > -1), _whole_rows(ratios < 1)

    def whole_parts(self, rows: Ints, sign: int) -> Floats:
        """For some tables of an `exact` search: `primal` (sign 1) or `dual` (sign −1) times the labels,
        scaled to whole numbers in float64."""
        parts = (np.add if sign > 0 else np.subtract)(self._vector.take(rows, 0), self._image.take(rows, 0))
        return np.asarray(np.multiply(parts, parts.shape[1], dtype=np.float64))

    @property
    def primal(self) -> Floats:
        return np.asarray((self._vector + self._image) * self._signs / 2)

    @property
    def dual(self) -> Floats:
        return np.asarray((self._vector - self._image) * self._signs / 2)

    def residuals(self) -> Floats:
        """For each table, the share of `dual`'s weight that is negative or on an unlabelled point.

        It is 0 for a witness, and tends to 0 if there is one.
        """
        dual = self.dual
        stray = np.minimum(dual, 0)
        if self._unlabelled is not None:
            stray = np.where(self._unlabelled, dual, stray)
        return np.asarray(np.abs(stray).sum(axis=1) / (np.abs(dual).sum(axis=1) + 1e-30))

    def keep(self, rows: Ints) -> None:
        """Go on with these tables only. `primal` and `dual` are there again after the next step."""
        self._z, self._signs = self._z.take(rows, axis=0), self._signs.take(rows, axis=0)
        if self._unlabelled is not None:
            self._unlabelled = self._unlabelled[rows]


def _reflection(n: int, degree: int) -> Callable[[Floats], Floats]:
    """In the polynomials of this degree: the Walsh coefficients of higher degrees change their sign."""
    if n <= _SMALL_VARIABLES:
        return _small_reflection(n, degree)
    factors = _factors(n, degree)

    def reflect(values: Floats) -> Floats:
        spectrum = walsh_sums(values)
        spectrum *= factors
        return walsh_values(spectrum)

    return reflect


@cache
def _small_reflection(n: int, degree: int) -> Callable[[Floats], Floats]:
    """In three matrix products. The first and the last transform the low half of the variables. Between them,
    each product of low variables has a matrix that does all the rest on the high half."""
    low, high = (walsh_sums(np.eye(1 << half, dtype=np.float32)) for half in (n // 2, n - n // 2))
    middle = (high * _factors(n, degree).reshape(len(high), len(low)).T[:, None]) @ high.T

    def reflect(values: Floats) -> Floats:
        halfway = low.T.dot(values.reshape(-1, len(low)).T).reshape(len(low), -1, len(high)) @ middle
        return np.asarray(halfway.reshape(len(low), -1).T.dot(low.T).reshape(values.shape))

    return reflect


def _factors(n: int, degree: int) -> Floats:
    return np.where(degrees_of_masks(n) <= degree, np.float32(2.0**-n), np.float32(-(2.0**-n)))


def real_polynomial(primal: Floats, labels: Ints, degree: int) -> Floats | None:
    """Weights on the products of 0/1 variables, by bit mask, with a least margin of 1; if there is one."""
    n = len(labels).bit_length() - 1
    if (margin := (primal if labels.all() else primal[labels != 0]).min()) < _CLEARANCE:
        return None
    coefficients = walsh_sums(primal * (labels | 1))
    coefficients *= (degrees_of_masks(n) <= degree) * np.float32(2.0**-n)
    coefficients /= margin
    return on_each_variable(coefficients.astype(np.float64), ((1, -1), (0, 2)))


def whole_witness(dual: Floats, labels: Ints, degree: int) -> Floats | None:
    """Integer weights at every point, if the rough ones are clearly positive.

    It is the spectrum above the degree that is rounded, so the result is exactly orthogonal to V.
    """
    n = len(labels).bit_length() - 1
    if (least := dual.min()) < _CLEARANCE:
        return None
    high = degrees_of_masks(n) > degree
    coefficients = walsh_sums(dual * labels)
    coefficients *= high
    coefficients *= np.float32(rounding_scale(int(high.sum())) * 2.0**-n) / least
    weights = walsh_values(np.rint(coefficients).astype(np.float64))
    weights *= labels
    return weights


def rounding_scale(terms: int) -> float:
    """A margin that survives the rounding of so many weights.

    It covers the worst case or, where that is less, seven standard deviations of the rounding error.
    """
    return float(min(terms / 2 + 1, 2 * terms**0.5))


def _whole_rows(holds: Bools) -> Bools:
    return np.asarray(holds.all(axis=1))
