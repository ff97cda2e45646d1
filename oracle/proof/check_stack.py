"""The exact check of many small truth tables' proofs at once.

All values are whole numbers, and no sum of their magnitudes reaches 2^53, so float64 matrix products
compute them exactly in any order.
"""

from dataclasses import dataclass

import numpy as np

from oracle.concept.integers import FLOAT_EXACT, Bools, Floats, Ints
from oracle.concept.terms import Terms
from oracle.concept.transforms import MOMENTS, VALUES, degrees_of_masks, masks_by_degree, on_each_variable
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness

NO_UPPER_BOUND = -1


@dataclass(frozen=True, slots=True)
class StackProofs:
    """A row for each table: bounds on its degree, a weight for each term's bit mask, and one for each point.

    There is no polynomial where `upper` is `NO_UPPER_BOUND`, and no witness where `lower` is 0.
    """

    lower: Ints
    upper: Ints
    polynomials: Floats
    witnesses: Floats

    def polynomial(self, row: int) -> Polynomial | None:
        if self.upper[row] == NO_UPPER_BOUND:
            return None
        masks = masks_by_degree(self.polynomials.shape[1].bit_length() - 1)
        weights = self.polynomials[row].take(masks)
        used = weights.nonzero()
        return Polynomial(Terms.from_masks(masks[used]), weights[used].astype(np.int64))

    def witness(self, row: int) -> Witness | None:
        if not self.lower[row]:
            return None
        points = self.witnesses[row].nonzero()[0]
        return Witness(int(self.lower[row]) - 1, points, self.witnesses[row, points].astype(np.int64))


def proved(labels: Ints, proofs: StackProofs) -> Bools:
    """For each table, whether both of its bounds are proved."""
    n = labels.shape[1].bit_length() - 1
    degrees = degrees_of_masks(n).astype(np.int8)
    weights, witnesses, signs = proofs.polynomials, proofs.witnesses, labels.astype(np.float64)
    if not (_exact(weights) and _exact(witnesses)):
        return np.zeros(len(labels), bool)

    wrong = (on_each_variable(weights, VALUES) * signs <= 0) & (labels != 0)
    wrong |= (weights != 0) & (degrees > proofs.upper.astype(np.int8)[:, None])
    upper_holds = (proofs.upper == NO_UPPER_BOUND) | ~wrong.any(axis=1)

    sums = on_each_variable(witnesses * signs, MOMENTS)
    wrong = (sums != 0) & (degrees < proofs.lower.astype(np.int8)[:, None])
    wrong |= (witnesses < 0) | ((witnesses != 0) & (labels == 0))
    lower_holds = (proofs.lower == 0) | (~wrong.any(axis=1) & (witnesses != 0).any(axis=1))
    return np.asarray(upper_holds & lower_holds)


def _exact(values: Floats) -> bool:
    small = max(values.max(), -values.min()) * values.shape[1] < FLOAT_EXACT
    return bool(small and values.dtype == np.float64 and (np.rint(values) == values).all())
