"""Cross-validation: the penalty that suits an order, and the order that suits a sample."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array

from oracle.base.arithmetic.integers import Floats
from oracle.base.limits import Budget
from oracle.studies.fit.features import Features, Scorer
from oracle.studies.fit.logistic import Fits
from oracle.studies.fit.sample import Sample

PENALTIES = tuple(0.05 / 4**step for step in range(14))
"""Tried from the strongest, each fit starting from the last, until the held-out loss stops falling."""

_ROUGH, _FINE = 1e-3, 1e-7
"""The tolerances of the fits that are only compared, and of the one that is kept."""

_NEGLIGIBLE_LOSS = 0.005
_NEARLY_FITTED = 0.1
_CLEAR_CHANGE = 1.02
_LEAST_GAIN = 0.999
_PATIENCE = 2

_CROWDED = 0.01
"""From this chance on that a new row equals a known one, equal rows are taken for separate observations."""
_ROWS_FOR_CHANCE = 2000


def folds_of(sample: Sample, folds: int) -> tuple[Floats, int]:
    """The weight that each fold holds out, and the number of separate observations.

    Where the columns have few values, rows repeat by chance, and so will new ones: the copies of a row go to
    different folds. Elsewhere a repeat comes from weighting or resampling, and must not vouch for its twin.
    """
    copies = int(sample.copies.sum())
    if copies == len(sample.rows) or _chance_of_repeat(sample) < _CROWDED:
        return folds_of_points(sample.counts, folds), len(sample.rows)
    weight_of_copy = sample.counts / np.maximum(sample.copies, 1)
    return weight_of_copy * folds_of_copies(sample.copies, min(folds, copies)), copies


def _chance_of_repeat(sample: Sample) -> float:
    """How many of the distinct rows a new one would be expected to equal, if the columns were independent."""
    cells = coo_array(sample.rows[:_ROWS_FOR_CHANCE].matrix)
    height, width = cells.shape
    values, sizes = np.unique(np.column_stack([cells.col, cells.data]), axis=0, return_counts=True)
    zeros = height - np.bincount(cells.col, minlength=width)
    equal_pairs = zeros**2 + np.bincount(values[:, 0].astype(int), sizes**2, width)
    return len(sample.rows) * float(np.prod(equal_pairs / height**2))


def folds_of_points(counts: Floats, folds: int) -> Floats:
    """The weight that each fold holds out, for each class and row. A row's whole weight goes to one fold.

    The rows are dealt out in turn, sorted by their commonest class, so that each fold has its part of a class.
    """
    turns = np.argsort(np.argsort(counts.argmax(axis=0), kind="stable"))
    return np.asarray(counts * (turns % folds == np.arange(min(folds, len(turns)))[:, None, None]))


def folds_of_copies(counts: Floats, folds: int) -> Floats:
    """`folds_of_points` for whole counts that stand for separate observations, dealt out one by one."""
    ends = np.cumsum(counts).reshape(counts.shape)
    fold = np.arange(folds)[:, None, None]
    return np.asarray(np.ceil((ends - fold) / folds) - np.ceil((ends - counts - fold) / folds))


def errors_of(scores: Floats, counts: Floats) -> float:
    """The weight of the wrong predictions. The last two axes of both arrays are classes and rows."""
    right = np.take_along_axis(counts, scores.argmax(axis=-2, keepdims=True), axis=-2)
    return max(0.0, float(counts.sum() - right.sum()))


@dataclass(frozen=True, eq=False)
class Trial:
    """How one order did on held-out rows, at the penalty with the least log loss there.

    Attributes:
        errors: the weight of the held-out rows that were predicted wrongly.
        weights: the mean of the folds' weights, from which a fit to all rows is not far.
    """

    penalty: float
    errors: float
    weights: Floats


def cross_validate(
    features: Features, held_out: Floats, budget: Budget, penalties: Sequence[float] = PENALTIES
) -> Trial:
    budget.reserve(64 * held_out.size + 160 * held_out[:, :, 0].size * len(features.squares), "the folds")
    fits, total = Fits(features, features.sample.counts - held_out), held_out.sum()
    tried: list[tuple[float, Trial]] = []
    least, loss, stale = math.inf, math.inf, 0
    constant_loss = -float(np.vdot(held_out, fits.log_probabilities)) / total
    for penalty in penalties:
        fits.minimise(penalty, _ROUGH, budget)
        previous, loss = loss, -float(np.vdot(held_out, fits.log_probabilities)) / total
        errors = errors_of(fits.log_probabilities, held_out)
        tried.append((loss, Trial(penalty, errors, fits.weights.mean(axis=0))))
        stale = 0 if loss < _LEAST_GAIN * least else stale + 1
        least = min(least, loss)
        if least * _CLEAR_CHANGE < constant_loss:
            finished = stale > _PATIENCE or loss > _CLEAR_CHANGE * least or loss < _NEGLIGIBLE_LOSS
        else:  # Nothing is learned yet. A parity gets worse at first, and better only once it is nearly fitted.
            training_loss = -np.vdot(fits.shares, fits.log_probabilities) / len(held_out)
            finished = training_loss < _NEARLY_FITTED * constant_loss and loss >= previous
        if finished:
            break
    return min(tried, key=lambda each: each[0])[1]


def fit(features: Features, penalty: float, budget: Budget, start: Floats | None = None) -> Scorer:
    """The classifier for all the rows."""
    fits = Fits(features, features.sample.counts[None], start)
    fits.minimise(penalty, _FINE, budget)
    return fits.scorer()


def standard_error(rate: float, rows: float) -> float:
    """Of a share of errors among so many rows."""
    return math.sqrt(max(0.0, rate * (1 - rate)) / rows)


def first_good_enough(rates: Sequence[float], rows: float) -> int:
    """The index of the first error rate that is within one standard error of the least."""
    limit = min(rates) + standard_error(min(rates), rows)
    return next(index for index, rate in enumerate(rates) if rate <= limit)
