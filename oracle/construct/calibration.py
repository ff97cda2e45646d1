"""Fit a separator's probabilities to held-out rows, as (1 − floor) · softmax(scale · p) + floor / classes.

Neither number changes the likeliest class. The floor keeps a row far outside the data from getting certainty.
"""

from dataclasses import dataclass

import numpy as np

from oracle.answers.classifiers.numbers import log_softmax, with_floor
from oracle.answers.classifiers.posterior import MOST_FLOOR
from oracle.base.arithmetic.integers import Floats

_LOG_ODDS = np.geomspace(0.01, 12, 60)
_FLOORS = 25
_MOST_LOG_ODDS = 25
"""Where there is no floor, no held-out row leads by more than this, which float64 can tell from certainty."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """The log-odds by which the median training row leads the next class, and the floor."""

    log_odds: float
    floor: float


def fit_calibration(scores: Floats, counts: Floats, finite: bool) -> Calibration:
    """Choose the two numbers of least log-loss on held-out rows.

    Args:
        scores: for each held-out point, a score for each class, in units of the median training row's lead.
        counts: how many rows of each class each point has.
        finite: whether the space is. Then no row is far away, and the scale is fitted to do without the floor,
            so that Bayes' rule on the class distributions gives the probabilities.
    """
    behind = np.maximum(scores - scores.max(axis=1, keepdims=True), -1e6)
    rows, classes = counts.sum(), counts.shape[1]
    # By Laplace's rule, n rows without an error still leave a chance of about 1 / n that the next has one.
    least_floor = classes / (rows + classes)
    scales, floors = _LOG_ODDS, np.geomspace(min(least_floor, MOST_FLOOR), MOST_FLOOR, _FLOORS)
    if finite:
        counts = counts + counts.sum(axis=1, keepdims=True) / (rows * classes)
        widest = -np.sort(behind)[:, -2].min()
        scales = scales[: max(1, np.count_nonzero(scales * widest <= _MOST_LOG_ODDS))]
    cells = np.nonzero(counts)
    losses = []
    for scale in scales:
        logs = log_softmax(scale * behind)[cells]
        losses.append(
            [-counts[cells] @ with_floor(logs, floor, classes) for floor in ([0] if finite else floors)]
        )
    best, floor = np.unravel_index(np.argmin(losses), np.shape(losses))
    return Calibration(float(scales[best]), float(f"{floors[floor]:.2g}"))
