"""Log-linear classifiers for a stack of small truth tables at once.

On a small cube, P±(x) ∝ t^d(x, z) · exp(±p(x)/2) have equal normalisers where Σ t^d · sinh(p/2) = 0:
a polynomial in t that changes sign on (0, 1], so all the roots can be bisected together.

Every matrix product here is exact, so a table gets the same bits in any stack.
"""

from functools import cache, reduce
from typing import Any

import numpy as np

from oracle.answers.classifiers.numbers import LARGEST_LOG_ODDS
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.transforms import VALUES, degrees_of_masks, on_each_variable, walsh_sums
from oracle.check.stack import StackClassifiers

_SIGNS = np.array([-1.0, 1.0])
_FEW_ROWS = 24
"""For so few, Python's own floats are faster than arrays."""
_HALVINGS = [2.0**-bit for bit in range(1, 53)]


def construct_stack(polynomials: Floats) -> StackClassifiers:
    """From whole weights by bit mask. A row whose polynomial does not take both signs fails the check."""
    count, size = polynomials.shape
    n = size.bit_length() - 1
    values = on_each_variable(polynomials, VALUES)
    scales = LARGEST_LOG_ODDS / 2 / np.abs(values).max(axis=1, keepdims=True, initial=1)
    masses = np.exp(values * scales)
    pulls = masses - 1 / masses
    centres = (values * np.copysign(1, pulls.sum(axis=1, keepdims=True))).argmin(axis=1)
    distances, towards = _around(n)
    bins = (distances.take(centres, axis=0) + np.arange(0, count * (n + 1), n + 1)[:, None]).ravel()
    by_distance = [np.bincount(bins, each.ravel()).reshape(count, n + 1) for each in (pulls, masses)]
    log_roots, log_normalisers = np.log(_balanced(*by_distance))

    shared = towards.take(centres, axis=0) * log_roots[:, None]
    shared[:, 0] -= log_normalisers
    parameters = (walsh_sums(values) * (scales / size))[:, None] * _SIGNS[:, None] + shared[:, None]
    log_tables = parameters.take(1 << np.arange(n), axis=2).mT[..., None] * (-2 * _SIGNS)
    return StackClassifiers(parameters, -np.log1p(np.exp(log_tables)))


@cache
def _around(n: int) -> tuple[Ints, Floats]:
    """For each centre z, the distance d(x, z) at every point x, and the Walsh coefficients of that function."""
    points = np.arange(1 << n)
    distances = degrees_of_masks(n)[points[:, None] ^ points]
    return distances, walsh_sums(distances.astype(np.float32)) / (1 << n)


def _balanced(pulls: Floats, masses: Floats) -> Floats:
    """From each row's sums by distance, a row of roots t, and a row of the normalisers Σ masses[d] · t^d."""
    pulls, masses = pulls[:, ::-1] * np.sign(pulls[:, :1]), masses[:, ::-1]
    if len(pulls) <= _FEW_ROWS:
        return np.array(list(map(_bisected, pulls.tolist(), masses.tolist()))).T
    return np.array(_bisected(list(pulls.T.copy()), list(masses.T)))


def _bisected(pulls: list[Any], masses: list[Any]) -> tuple[Any, Any]:
    """The coefficients, highest power first, are floats or arrays of them. The pull is positive at 0."""
    root, (first, *others) = 1.0, pulls
    for step in _HALVINGS:
        lower, pull = root - step, first
        for coefficient in others:
            pull = pull * lower + coefficient
        root = root - step * (pull < 0)
    return root, reduce(lambda value, coefficient: value * root + coefficient, masses)
