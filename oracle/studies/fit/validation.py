"""Cross-validation: the folds, and the penalty that suits some features."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import coo_array

from oracle.base.arithmetic.integers import Floats
from oracle.base.errors import TimeLimitError
from oracle.base.limits import Budget
from oracle.studies.fit.features import OrderFeatures, Scorer
from oracle.studies.fit.logistic import Fits
from oracle.studies.fit.sample import Sample

PENALTIES = tuple(0.05 / 4**step for step in range(14))
"""Tried from the strongest, each fit starting from the last, until the held-out loss stops falling."""

_ROUGH, _FINE = 1e-3, 1e-7
"""The tolerances of the fits that are only compared, and of the one that is kept."""

NEGLIGIBLE_LOSS = 0.005
_NEARLY_FITTED = 0.1
_CLEAR_CHANGE = 1.02
_LEAST_GAIN = 0.999
_PATIENCE = 2

_CROWDED = 0.01
"""From this chance on that a new row equals a known one, equal rows are taken for separate observations."""
_ROWS_FOR_CHANCE = 2000
_MOST_DEALT = 2_000_000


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
    """`folds_of_points` for whole counts that stand for separate observations, shuffled within each class.

    Splitting each row's copies evenly would make every fold a copy of the others, and hide all overfitting.
    """
    rng, whole = np.random.default_rng(0), counts.astype(np.int64)
    if whole.sum() > _MOST_DEALT:
        return np.moveaxis(rng.multinomial(whole, [1 / folds] * folds), -1, 0).astype(float)
    cells = np.arange(whole.size).reshape(whole.shape)
    dealt = np.concatenate([rng.permutation(np.repeat(own, n)) for own, n in zip(cells, whole, strict=True)])
    held = [np.bincount(dealt[fold::folds], minlength=whole.size) for fold in range(folds)]
    return np.reshape(held, (folds, *whole.shape)).astype(float)


def errors_of(scores: Floats, counts: Floats) -> float:
    """The weight of the wrong predictions. The last two axes of both arrays are classes and rows."""
    right = np.take_along_axis(counts, scores.argmax(axis=-2, keepdims=True), axis=-2)
    return max(0.0, float(counts.sum() - right.sum()))


def standard_error(rate: float, rows: float) -> float:
    """Of a share of errors among so many rows."""
    return math.sqrt(max(0.0, rate * (1 - rate)) / rows)


def log_loss(log_probabilities: Floats, counts: Floats) -> float:
    """Return the mean log-loss of some weighted rows."""
    return -float(np.vdot(counts, log_probabilities) / counts.sum())


@dataclass(frozen=True, eq=False)
class Trial:
    """How some features did on held-out rows, at the penalty with the least log-loss there.

    Attributes:
        errors: the weight of the held-out rows that were predicted wrongly.
        weights: the mean of the folds' weights, from which a fit to all rows is not far.
        log_probabilities: each fold's, for each class and row.
        cut_short: time ran out before the best penalty was known.
    """

    features: OrderFeatures
    penalty: float
    loss: float
    errors: float
    weights: Floats
    log_probabilities: Floats
    cut_short: bool = False


def cross_validate(
    features: OrderFeatures, held_out: Floats, budget: Budget, penalties: Sequence[float] = PENALTIES
) -> Trial:
    """Try the penalties in turn.

    If time runs out, return the best so far, counting the fit that was under way.
    """
    budget.reserve(80 * held_out.size + 160 * held_out[:, :, 0].size * len(features.values.offset), "the folds")
    budget.check()
    fits, best = Fits(features.values, features.sample.counts - held_out), None
    least, loss, stale, cut_short = math.inf, math.inf, 0, False
    constant_loss = log_loss(fits.log_probabilities, held_out)
    for penalty in penalties if features.order else penalties[:1]:
        try:
            fits.minimise(penalty, _ROUGH, budget)
        except TimeLimitError:
            cut_short = True
        logs = fits.log_probabilities
        previous, loss = loss, log_loss(logs, held_out)
        if best is None or loss < least:
            best = Trial(features, penalty, loss, errors_of(logs, held_out), fits.weights.mean(axis=0), logs)
        stale = 0 if loss < _LEAST_GAIN * least else stale + 1
        least = min(least, loss)
        if least * _CLEAR_CHANGE < constant_loss:
            finished = stale > _PATIENCE or loss > _CLEAR_CHANGE * least or loss < NEGLIGIBLE_LOSS
        else:  # Nothing is learned yet. A parity gets worse at first, and better only once it is nearly fitted.
            finished = log_loss(logs, fits.shares) < _NEARLY_FITTED * constant_loss and loss >= previous
        if finished or cut_short:
            break
    assert best is not None
    return replace(best, cut_short=cut_short)


def fit_all_rows(
    features: OrderFeatures, penalty: float, budget: Budget, start: Floats | None = None
) -> Scorer:
    """Fit the classifier to all the rows. If time runs out, return it as far as it has come."""
    fits = Fits(features.values, features.sample.counts[None], start)
    with suppress(TimeLimitError):
        fits.minimise(penalty, _FINE, budget)
    return features.scorer(*fits.class_weights())
