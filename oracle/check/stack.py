"""Checks the proofs and the classifiers of many small truth tables at once.

In a proof all values are whole numbers, and no sum of their magnitudes reaches 2^53, so float64 matrix products
compute them exactly in any order.
"""

from dataclasses import dataclass

import numpy as np

from oracle.answers.classifiers.numbers import UNIT_ROUNDOFF
from oracle.answers.stack import StackCertificates
from oracle.base.arithmetic.integers import FLOAT_EXACT, Bools, Floats, Ints
from oracle.base.arithmetic.transforms import MOMENTS, VALUES, degrees_of_masks, on_each_variable, walsh_values
from oracle.check.classifier.sums import TOLERANCE
from oracle.concepts.truth_table import unpack_points

NO_UPPER_BOUND = -1
_LARGEST_MULTIPLIER = 1 << 26
"""Below this, a certificate's sums and products are exact."""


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


def least_sums(labels: Ints, polynomials: Floats, certificates: StackCertificates) -> Ints:
    """For each table, the Σ|weight| of its polynomial if the certificate shows that to be least; otherwise 0.

    The polynomials must be proved to separate at degree 1. This is the test of `check.optimum.objective`, for a
    tree of one leaf. The multipliers add the rows up to Σ pull·weight ≥ total, with the quota cancelled.
    No pull is above the scale, so any weights with these signs and this order have scale·Σ|weight| ≥ total.
    """
    orders, multipliers, scales = certificates
    count, n = orders.shape
    whole = polynomials[:, np.append(1 << np.arange(n), 0)].astype(np.int64)
    holds = (whole % 2 == (np.arange(n + 1) == n)).all(axis=1) & labels.all(axis=1)
    holds &= (np.sort(orders, axis=1) == np.arange(n)).all(axis=1)
    holds &= (multipliers.min(axis=1) >= 0) & (multipliers.max(axis=1) < _LARGEST_MULTIPLIER)
    holds &= (scales >= 0) & (scales < _LARGEST_MULTIPLIER) & (np.abs(whole).max(axis=1) < _LARGEST_MULTIPLIER)
    in_order = np.arange(count)[:, None], orders % n
    weights = whole[in_order] // 2
    holds &= (np.diff(np.abs(weights), axis=1) <= 0).all(axis=1)

    on_steps, on_points = multipliers[:, : n - 1], multipliers[:, n - 1 :]
    signed = (on_points * labels).astype(np.float64)
    pulls = (signed @ unpack_points(np.arange(1 << n), n))[in_order] * np.sign(weights)
    pulls[:, :-1] += on_steps
    pulls[:, 1:] -= on_steps
    holds &= (signed.sum(axis=1) == 0) & ((pulls <= scales[:, None]) | (weights == 0)).all(axis=1)
    sums, totals = np.abs(weights).sum(axis=1), on_points.sum(axis=1) // 2  # half is on the negative points
    return np.where(holds & (totals > scales * (sums - 1)), sums, 0)


def _exact(values: Floats) -> bool:
    """Whether they are whole, and so small that the root of their sum of squares bounds every sum in a row."""
    flat = values.ravel()
    small = values.dtype == np.float64 and flat.dot(flat) * values.shape[1] < (FLOAT_EXACT / 2) ** 2
    return bool(small) and not np.count_nonzero(np.rint(flat) != flat)
