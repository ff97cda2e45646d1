"""The spectral search: one iteration that looks for a polynomial and a witness at once, on a stack of tables.

Multiply every function on the cube by the labels. A separator is then a positive vector in the subspace V
of polynomials of degree d, and a witness is a positive vector orthogonal to V. Projecting onto V takes two
Walsh–Hadamard transforms. Relaxed Douglas–Rachford between V and the positive orthant splits |z| into its
parts in and orthogonal to V; it spirals towards a solution, and stops when either part is positive.
"""

from functools import cache

import numpy as np

from oracle.concept.integers import Bools, Floats, Ints
from oracle.concept.transforms import along_axes, degrees_of_masks, merge_axes, walsh_sums, walsh_values

_RELAXATION = np.float32(0.8)
_CLEARANCE = 2e-5
"""A margin below this share of the largest value could be float32's rounding."""


class Reflections:
    """The iteration's state. After `step`, `primal` and `dual` hold the two parts, a row for each table."""

    def __init__(self, labels: Ints, degree: int) -> None:
        self.n = labels.shape[1].bit_length() - 1
        self.steps = 0
        self._low = degrees_of_masks(self.n) <= degree
        self._filter = self._low * np.float32(2.0**-self.n)
        self._unlabelled = None if labels.all() else labels == 0
        self._signs = (labels | 1).astype(np.float32)
        self._z = np.ones(labels.shape, np.float32)
        self.primal = self.dual = self._spectrum = self._z

    def step(self) -> tuple[Bools, Bools]:
        """For each table, whether there is now a polynomial, and whether a witness."""
        self.steps += 1
        # A floor under |z| keeps the iterate off the orthant's faces; it fades so that thin cones are found.
        reflected = np.maximum(np.abs(self._z), np.float32(0.3 * self.steps**-0.5))
        if self._unlabelled is not None:
            np.copyto(reflected, self._z, where=self._unlabelled)
        self._spectrum = walsh_sums(reflected * self._signs)
        self.primal = walsh_values(self._spectrum * self._filter)
        self.primal *= self._signs
        clearance = _CLEARANCE * (reflected.max() if len(reflected) == 1 else 4.0)
        self.dual = np.subtract(reflected, self.primal, out=reflected)
        change = self.primal - self.dual
        change -= self._z
        change *= _RELAXATION
        self._z += change
        separated, refuted = self.primal > clearance, self.dual > clearance
        if self._unlabelled is not None:  # a witness must be exactly 0 there, which rounding cannot give
            separated |= self._unlabelled
            refuted &= ~self._unlabelled
        return separated.all(axis=1), refuted.all(axis=1)

    def keep(self, rows: Ints) -> None:
        """Go on with these tables only."""
        self._z, self._signs = self._z[rows], self._signs[rows]
        if self._unlabelled is not None:
            self._unlabelled = self._unlabelled[rows]

    def polynomials(self, rows: Ints) -> Floats:
        """Real weights on the products of 0/1 variables, by bit mask, scaled to a least margin of 1."""
        margins = self.primal[rows]
        if self._unlabelled is not None:
            margins = np.where(self._unlabelled[rows], np.inf, margins)
        scaled = (self._spectrum[rows] * self._filter).astype(np.float64)
        scaled /= margins.min(axis=1, keepdims=True)
        return along_axes(scaled, _sign_to_binary(self.n))

    def witnesses(self, rows: Ints) -> Floats:
        """Whole weights at every point: rounding the high part of the spectrum keeps it exactly orthogonal to V."""
        scales = rounding_scale(len(self._low) - np.count_nonzero(self._low)) / self.dual[rows].min(axis=1)
        high = (self._spectrum[rows] * ~self._low).astype(np.float64)
        high *= scales[:, None] * 2.0**-self.n
        return np.asarray(walsh_values(np.rint(high, out=high)) * self._signs[rows])


def rounding_scale(terms: int) -> float:
    """A margin that rounding this many weights will not eat: the worst case, or else seven standard deviations."""
    return float(min(terms / 2 + 1, 2 * terms**0.5))


@cache
def _sign_to_binary(n: int) -> list[Floats]:
    return merge_axes([np.array([[1.0, -1.0], [0.0, 2.0]])] * n)
