"""The check of the classifiers of many small truth tables at once."""

from dataclasses import dataclass

import numpy as np

from oracle.answers.classifiers.numbers import UNIT_ROUNDOFF
from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.arithmetic.transforms import degrees_of_masks, walsh_values
from oracle.check.classifier.sums import TOLERANCE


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
