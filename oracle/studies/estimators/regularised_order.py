"""A scikit-learn classifier for noisy rows: penalised logistic regression on the terms up to some order."""

import math
import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import _safe_indexing
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, validate_data

from oracle.base.arithmetic.integers import Floats
from oracle.base.errors import InputError, LimitError
from oracle.base.limits import Budget
from oracle.studies.estimators.columns import Columns
from oracle.studies.estimators.inputs import checked_rows
from oracle.studies.fit.features import Features, Scorer
from oracle.studies.fit.sample import Sample
from oracle.studies.fit.validation import PENALTIES, cross_validate, first_good_enough, fit, folds_of


class RegularisedOrderClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier whose log-odds are a polynomial of one order, with a penalty that guards against noise.

    Unlike `MinimalOrderClassifier` it allows training errors, and proves nothing. It scales the columns itself,
    and takes text, missing values, unseen levels, and sparse matrices, which are never made dense.

    Args:
        order: the most columns that a term joins; or "auto" for the lowest order whose cross-validated
            errors are within one standard error of the fewest.
        max_order: the highest order that "auto" tries.
        penalty: the fit minimises the mean log loss plus half of this times the sum of squared weights.
            "auto" takes the one with the least cross-validated log loss.
        folds: for that cross-validation, in which nothing is random.
        categorical: "auto" takes columns of text and pandas categories as categorical. "all", or a list of
            names or indices from 0, adds to those. Any other dense column of 3 to 12 distinct integers is
            used both as a number and as levels.

    Attributes:
        order_, penalty_: those of the fitted classifier.
        held_out_errors_: for each order that was tried, the share of held-out weight that it got wrong.
    """

    def __init__(
        self,
        *,
        order: int | str = "auto",
        max_order: int = 3,
        penalty: float | str = "auto",
        folds: int = 5,
        categorical: Any = "auto",
    ) -> None:
        self.order = order
        self.max_order = max_order
        self.penalty = penalty
        self.folds = folds
        self.categorical = categorical

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A row of weight 2 counts as two equal rows, and one of weight 0 as none."""
        orders, penalties, folds = self._orders(), self._penalties(), _whole("folds", self.folds, 2)
        y = validate_data(self, y=y)
        cells = checked_rows(self, X, reset=True)
        check_consistent_length(cells, y)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise InputError(f"y has only one class, {classes.tolist()[0]!r}; a classifier needs two or more")
        weights = _weights(sample_weight, len(labels))
        if not (kept := weights > 0).all():
            cells, labels, weights = _safe_indexing(cells, np.flatnonzero(kept)), labels[kept], weights[kept]
        columns = Columns.of(cells, getattr(self, "feature_names_in_", None), self.categorical)
        sample = Sample.of(columns.matrix(cells), labels, len(classes), weights)
        self._scorer, self.penalty_, self.held_out_errors_ = _selected(sample, orders, penalties, folds)
        self._columns, self.classes_, self.order_ = columns, classes, self._scorer.order
        return self

    def _orders(self) -> Sequence[int]:
        if self.order == "auto":
            return range(1, _whole("max_order", self.max_order, 1) + 1)
        return [_whole("order", self.order, 1, '"auto" or ')]

    def _penalties(self) -> Sequence[float]:
        if self.penalty == "auto":
            return PENALTIES
        if not isinstance(self.penalty, Real) or not 0 < float(self.penalty) < math.inf:
            raise InputError(f'penalty must be "auto" or a positive number, not {self.penalty!r}')
        return [float(self.penalty)]

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        rows = self._columns.matrix(checked_rows(self, X, reset=False))
        with np.errstate(over="ignore", invalid="ignore"):
            scores = self._scorer.scores(self._scorer.scaling.apply(rows))
        if len(faulty := np.flatnonzero(~np.isfinite(scores).all(axis=1))):
            raise InputError(f"row {faulty[0]} of X is too far from the training rows for floating point")
        return scores

    def predict(self, X: Any) -> Any:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: Any) -> Floats:
        """The log-odds of the second of two classes; with more, each one's log-probability plus a constant."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_log_proba(self, X: Any) -> Floats:
        return np.asarray(log_softmax(self._scores(X), axis=1))

    def predict_proba(self, X: Any) -> Floats:
        return np.asarray(np.exp(self.predict_log_proba(X)))


def _selected(
    sample: Sample, orders: Sequence[int], penalties: Sequence[float], folds: int
) -> tuple[Scorer, float, dict[int, float]]:
    """The classifier of the best order and penalty, that penalty, and each order's rate of held-out errors."""
    budget = Budget()
    if len(orders) == len(penalties) == 1 or len(sample.rows) == 1:
        return fit(Features.of(sample, orders[0], budget), penalties[0], budget), penalties[0], {}
    held_out, observations = folds_of(sample, folds)
    tried, rates = [], []
    for order in orders:
        try:
            features = Features.of(sample, order, budget)
            tried.append((features, trial := cross_validate(features, held_out, budget, penalties)))
        except LimitError as limit:
            if not tried:
                raise
            warnings.warn(f"{limit}, so only orders below {order} were tried", UserWarning, stacklevel=3)
            break
        rates.append(float(trial.errors / sample.counts.sum()))
        if not trial.errors:
            break
    features, trial = tried[first_good_enough(rates, observations)]
    scorer = fit(features, trial.penalty, budget, trial.weights)
    return scorer, trial.penalty, dict(zip(orders, rates, strict=False))


def _whole(name: str, given: object, least: int, other: str = "") -> int:
    if not isinstance(given, Integral) or int(given) < least:
        raise InputError(f"{name} must be {other}a whole number from {least}, not {given!r}")
    return int(given)


def _weights(given: Any, rows: int) -> Floats:
    if given is None:
        return np.ones(rows)
    given = np.full(rows, given) if isinstance(given, Real) else given
    weights = check_array(given, dtype=float, ensure_2d=False, input_name="sample_weight")
    if weights.shape != (rows,):
        raise InputError(f"sample_weight has the shape {weights.shape}, but X has {rows:,} rows")
    if weights.min() < 0 or not weights.any():
        raise InputError("sample_weight must not be negative, or zero for every row")
    return np.asarray(weights)
