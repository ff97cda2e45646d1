"""The check of the classifiers of many small truth tables at once."""

from dataclasses import dataclass

import numpy as np

from oracle.arithmetic.integers import Bools, Floats, Ints
from oracle.arithmetic.transforms import degrees_of_masks, walsh_values
from oracle.check.classifier.log_linear import TOLERANCE
from oracle.classifier.numbers import UNIT_ROUNDOFF, log_sum_exp


@dataclass(frozen=True, slots=True)
class StackClassifiers:
    """Classifiers with equal priors, as `parameters[table, class, mask]`.

    `log_tables[table, variable, class, value]` are the probability tables, which apply at order 1 only.
    """

    parameters: Floats
    log_tables: Floats


def recognising(labels: Ints, models: StackClassifiers, orders: Ints) -> Bools:
    """For each table, whether its classifier passes the tests of `check_classifier` at that order."""
    size, parameters = labels.shape[1], models.parameters
    n = size.bit_length() - 1
    logs = walsh_values(parameters)
    errors = 4 * (size + 256) * UNIT_ROUNDOFF * np.abs(parameters).sum(axis=2).max(axis=1, keepdims=True)
    normalised = (np.abs(log_sum_exp(logs)) <= TOLERANCE).all(axis=1)
    in_order = ~((parameters != 0).any(axis=1) & (degrees_of_masks(n) > orders[:, None])).any(axis=1)
    slopes = np.diff(models.log_tables)[..., 0] - 2 * parameters[:, :, 1 << np.arange(n)].mT
    tabled = (np.abs(slopes) + np.abs(log_sum_exp(models.log_tables)) <= TOLERANCE).all(axis=(1, 2))
    # In tables that pass, each entry is within twice the tolerance of what the parameters give.
    decided = (((logs[:, 1] - logs[:, 0]) * labels > errors + 8 * (n + 1) * TOLERANCE) | (labels == 0)).all(
        axis=1
    )
    return np.asarray(decided & normalised & in_order & tabled)
