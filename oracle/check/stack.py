"""Checks the proofs and the classifiers of many small truth tables at once.

In a proof all values are whole numbers, and no sum of their magnitudes reaches 2^53, so float64 matrix products
compute them exactly in any order.
"""

from dataclasses import dataclass

import numpy as np

from oracle.answers.classifiers.numbers import UNIT_ROUNDOFF
from oracle.base.arithmetic.integers import FLOAT_EXACT, Bools, Floats, Ints
from oracle.base.arithmetic.transforms import MOMENTS, VALUES, degrees_of_masks, on_each_variable, walsh_values
from oracle.check.classifier.sums import TOLERANCE

NO_UPPER_BOUND = -1


@dataclass(frozen=True, slots=True)
class StackClassifiers:
    """Classifiers with equal priors, as `parameters[table, class, mask]`.

    `log_tables[table, variable, class, value]` are the probability tables, which apply at order 1 only.
    """

    parameters: Floats
    log_tables: Floats


def recognising(labels: Ints, models: StackClassifiers, orders: Ints) -> Bools:
    """For each table, whether its classifier passes the tests of `check_classifier` at that order."""
    count, size = labels.shape
    n, parameters = size.bit_length() - 1, models.parameters
    logs = walsh_values(parameters)
    errors = np.abs(parameters).reshape(count, -1).sum(axis=1) * (4 * (size + 256) * UNIT_ROUNDOFF)
    # In tables that pass, each entry is within twice the tolerance of what the parameters give.
    margins = (errors + 8 * (n + 1) * TOLERANCE)[:, None]
    passing = (((logs[:, 1] - logs[:, 0]) * labels > margins) | (labels == 0)).all(axis=1)
    passing &= (np.abs(np.exp(logs).sum(axis=2) - 1) <= TOLERANCE / 2).all(axis=1)
    own_orders = ((parameters != 0) * degrees_of_masks(n)).reshape(count, -1).max(axis=1)
    passing &= own_orders <= orders
    if len(naive := (own_orders <= 1).nonzero()[0]):
        passing[naive] &= _tables_agree(models.log_tables[naive], parameters[naive])
    return np.asarray(passing)


def _tables_agree(log_tables: Floats, parameters: Floats) -> Bools:
    """Whether each table sums to 1, and has the log-odds that the variable's parameter gives."""
    false, true = log_tables[..., 0], log_tables[..., 1]
    slopes = 2 * parameters.take(1 << np.arange(log_tables.shape[1]), axis=2).mT
    errors = np.abs(true - false - slopes) + np.abs(np.exp(false) + np.exp(true) - 1)
    return np.asarray((errors <= TOLERANCE / 2).all(axis=(1, 2)))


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
