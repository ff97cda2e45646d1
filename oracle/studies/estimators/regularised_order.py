"""A scikit-learn classifier for noisy rows: penalised logistic regression on the terms up to some order."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import _safe_indexing
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, validate_data

from oracle.base.arithmetic.integers import Floats
from oracle.base.errors import InputError
from oracle.base.limits import Budget
from oracle.studies.estimators.columns import Columns
from oracle.studies.estimators.inputs import checked_rows, forget_fit
from oracle.studies.fit.features import OrderFeatures, Scorer
from oracle.studies.fit.layout import Layout
from oracle.studies.fit.model import FittedModel
from oracle.studies.fit.result import HIGHEST_ORDER, Gain
from oracle.studies.fit.selection import ALWAYS_TRIED, Selection, Training
from oracle.studies.fit.validation import (
    PENALTIES,
    Trial,
    fit_all_rows,
)


class RegularisedOrderClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier whose log-odds are a polynomial of one order, with a penalty that guards against noise.

    Unlike `MinimalOrderClassifier` it allows training errors, and proves nothing. It scales the columns itself,
    and takes text, missing values, unseen levels, and sparse matrices, which are never made dense.

    Args:
        order: the most factors in a term; or "auto" for the lowest order whose cross-validated log-loss is
            not clearly above the least, as `oracle.fit` chooses it. That is 0 if no column helps.
        max_order: the highest order that "auto" tries. By default it tries up to 3, and goes on up to 8 for as
            long as the last is the one to use.
        penalty: the fit minimises the mean log loss plus half of this times the sum of squared weights.
            "auto" takes the one with the least cross-validated log loss.
        folds: for that cross-validation, in which nothing is random.
        categorical: "auto" takes columns of text and pandas categories as categorical. "all", or a list of
            names or indices from 0, adds to those. Any other dense column of 3 to 12 distinct integers is
            used both as a number and as levels.
        keep_rows: keep up to 2,000 training rows in the classifier, in place of explicit terms. Products can
            then join all the columns, however many. Otherwise, past 60,000 terms, they join only those that
            interact.

    Attributes:
        order_, penalty_: those of the fitted classifier.
        held_out_errors_: for each order that was tried, the share of held-out weight that it got wrong.
        held_out_losses_: the same for the mean log-loss, from order 0.
        interactions_: the sets of columns that help, each with its fall in held-out log-loss, best first.
        terms_: each term's coefficient in the log-odds of each class but the first. None with `keep_rows`.
    """

    def __init__(
        self,
        *,
        order: int | str = "auto",
        max_order: int | None = None,
        penalty: float | str = "auto",
        folds: int = 5,
        categorical: Any = "auto",
        keep_rows: bool = False,
    ) -> None:
        self.order = order
        self.max_order = max_order
        self.penalty = penalty
        self.folds = folds
        self.categorical = categorical
        self.keep_rows = keep_rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "order_")

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the classifier. A row of weight 2 counts as two equal rows, and one of weight 0 as none."""
        forget_fit(self)
        order = None if self.order == "auto" else _whole("order", self.order, 1, '"auto" or ')
        most = HIGHEST_ORDER if self.max_order is None else _whole("max_order", self.max_order, 1)
        penalties, folds = self._penalties(), _whole("folds", self.folds, 2)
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
        training = Training.of(columns.space, columns.cells(cells), labels, len(classes), weights)
        self.held_out_errors_: dict[int, float] = {}
        self.held_out_losses_: dict[int, float] = {}
        self.interactions_: tuple[Gain, ...] = ()
        budget, writable = (
            Budget(),
            order is not None and (self.keep_rows or training.expansion.can_write(order)),
        )
        if len(training.sample.rows) == 1 or (writable and len(penalties) == 1):
            features, self.penalty_, start = (
                OrderFeatures.of(training.sample, order or 0, budget),
                penalties[0],
                None,
            )
        else:
            selection = replace(
                Selection.of(training, folds, budget), penalties=penalties, any_size=self.keep_rows
            )
            trial = self._selected(selection, order, most, budget)
            features, self.penalty_, start = trial.features, trial.penalty, trial.weights
        scorer = fit_all_rows(features, self.penalty_, budget, start)
        self._scorer: Scorer | FittedModel = scorer if self.keep_rows else training.expansion.model(scorer)
        self._columns = replace(columns, layout=training.layout if self.keep_rows else None)
        self.classes_, self.order_ = classes, scorer.order
        return self

    def _selected(self, selection: Selection, order: int | None, most: int, budget: Budget) -> Trial:
        """Cross-validate one order or choose among them, and record what was found."""
        if order is None:
            trial = selection.choose(budget, ALWAYS_TRIED if self.max_order is None else most, most)
        else:
            trial = selection.at_order(order, budget)
        for note in selection.notes:
            warnings.warn(note, UserWarning, stacklevel=3)
        tried = {k: each for k, each in selection.trials.items() if order in (None, k)}
        self.held_out_errors_ = {
            k: float(each.errors / selection.held_out.sum()) for k, each in tried.items() if k
        }
        self.held_out_losses_ = {k: each.loss for k, each in tried.items()}
        self.interactions_ = selection.named_gains(single=False)
        return trial

    @property
    def terms_(self) -> dict[str, tuple[float, ...]] | None:
        if not isinstance(model := self._scorer, FittedModel):
            return None
        return dict(
            zip(model.names(self._columns.space), (term.coefficients for term in model.terms), strict=True)
        )

    def _penalties(self) -> Sequence[float]:
        if self.penalty == "auto":
            return PENALTIES
        if not isinstance(self.penalty, Real) or not 0 < float(self.penalty) < math.inf:
            raise InputError(f'penalty must be "auto" or a positive number, not {self.penalty!r}')
        return [float(self.penalty)]

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        cells = self._columns.cells(checked_rows(self, X, reset=False))
        if isinstance(self._scorer, FittedModel):
            scores = self._scorer.log_odds(self._columns.space, cells)
        else:
            assert self._columns.layout is not None
            with np.errstate(over="ignore", invalid="ignore"):
                scores = self._scorer.scores(
                    self._scorer.scaling.apply(Layout(*self._columns.layout).matrix(cells))
                )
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
