"""Log-linear classifiers for a stack of small truth tables at once.

On a small cube, P±(x) ∝ t^d(x, z) · exp(±p(x)/2) have equal normalisers where Σ t^d · sinh(p/2) = 0:
a polynomial in t that changes sign on (0, 1], so all the roots can be bisected together.
"""

import numpy as np

from oracle.arithmetic.integers import Floats
from oracle.arithmetic.transforms import VALUES, degrees_of_masks, on_each_variable, walsh_sums, walsh_values
from oracle.check.classifier.stack import StackClassifiers
from oracle.classifier.numbers import LARGEST_LOG_ODDS, log_sum_exp


def construct_stack(polynomials: Floats) -> StackClassifiers:
    """From whole weights by bit mask. A row whose polynomial does not take both signs fails the check."""
    count, size = polynomials.shape
    n = size.bit_length() - 1
    values = on_each_variable(polynomials, VALUES)
    scales = LARGEST_LOG_ODDS / 2 / np.maximum(np.abs(values).max(axis=1, keepdims=True), 1)
    pulls = np.sinh(values * scales)
    centres = np.where(pulls.sum(axis=1) > 0, values.argmin(axis=1), values.argmax(axis=1))
    bins = degrees_of_masks(n)[np.arange(size) ^ centres[:, None]] + (n + 1) * np.arange(count)[:, None]
    rates = -np.log(_roots(np.bincount(bins.ravel(), pulls.ravel()).reshape(count, n + 1)))

    singles = 1 << np.arange(n)
    parameters = (walsh_sums(values) * (scales / size))[:, None] * [[-1.0], [1.0]]
    parameters[:, :, singles] += (rates[:, None] * np.where(centres[:, None] & singles, 0.5, -0.5))[:, None]
    parameters[:, :, 0] -= log_sum_exp(walsh_values(parameters))
    log_tables = parameters[:, :, singles].mT[..., None] * [-1.0, 1.0]
    return StackClassifiers(parameters, log_tables - np.logaddexp(log_tables, log_tables[..., ::-1]))


def _roots(coefficients: Floats) -> Floats:
    """For each row, a root in (0, 1] of Σ c_d t^d, whose signs at 0 and 1 differ."""
    roots = np.ones(len(coefficients))
    columns = np.ascontiguousarray((coefficients * np.sign(coefficients[:, :1])).T)
    for bit in range(1, 53):
        lower = roots - 2.0**-bit
        roots = np.where(np.polynomial.polynomial.polyval(lower, columns, tensor=False) < 0, lower, roots)
    return roots
