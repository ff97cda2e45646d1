"""The exact check of many small truth tables' proofs at once.

All values are whole numbers, and no sum of their magnitudes reaches 2^53, so float64 matrix products
compute them exactly in any order.
"""

from dataclasses import dataclass

import numpy as np

from oracle.base.arithmetic.integers import FLOAT_EXACT, Bools, Floats, Ints
from oracle.base.arithmetic.transforms import MOMENTS, VALUES, degrees_of_masks, on_each_variable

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


def proved(labels: Ints, proofs: StackProofs) -> Bools:
    """For each table, whether both of its bounds are proved."""
    degrees = degrees_of_masks(labels.shape[1].bit_length() - 1).view(np.int8)
    weights, witnesses, signs = proofs.polynomials, proofs.witnesses, labels.astype(np.float64)
    if not (_exact(weights) and _exact(witnesses)):
        return np.zeros(len(labels), bool)

    # Between whole numbers, "above 0 wherever there is a label" is "at least the label's square".
    wrong = on_each_variable(weights, VALUES) * signs < labels * labels
    wrong |= (weights != 0) & (degrees > proofs.upper.astype(np.int8)[:, None])
    upper_holds = (proofs.upper == NO_UPPER_BOUND) | ~wrong.any(axis=1)

    signed = witnesses * signs
    wrong = (on_each_variable(signed, MOMENTS) != 0) & (degrees < proofs.lower.astype(np.int8)[:, None])
    wrong |= np.abs(signed) != witnesses  # a weight is negative, or on an unlabelled point
    lower_holds = (proofs.lower == 0) | (~wrong.any(axis=1) & (witnesses != 0).any(axis=1))
    return np.asarray(upper_holds & lower_holds)


def _exact(values: Floats) -> bool:
    """Whether they are whole, and so small that the root of their sum of squares bounds every sum in a row."""
    flat = values.ravel()
    small = values.dtype == np.float64 and flat.dot(flat) * values.shape[1] < (FLOAT_EXACT / 2) ** 2
    return bool(small) and not np.count_nonzero(np.rint(flat) != flat)
