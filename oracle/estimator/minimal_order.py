"""A scikit-learn classifier that finds the polynomial of least degree with no training error."""

import warnings
from dataclasses import replace
from fractions import Fraction
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from oracle.answer.answer import Status
from oracle.answer.question import Options
from oracle.api import answer_one
from oracle.arithmetic.integers import Floats, Ints
from oracle.classifier.log_linear import LogLinearClassifier
from oracle.classifier.numbers import log_softmax, scaled
from oracle.concept.encoding import encode
from oracle.concept.kinds import without
from oracle.concept.table import Table
from oracle.construct.posterior import MEDIAN_LOG_ODDS
from oracle.errors import LimitError
from oracle.estimator.as_table import finite, table_of
from oracle.estimator.inputs import ANY_CELLS
from oracle.formats.wording import count
from oracle.limits import DEFAULT_TIME_LIMIT
from oracle.optimise.majority import in_majority

_LEAST_LEAD = 1e-12
_LEAST_LOG_ODDS = -700.0
"""Below this a probability would round to 0, and disagree with its logarithm."""


class MinimalOrderClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The classifier of least order that gets every training row right, proved so in exact arithmetic.

    It interpolates: noise raises the order, and the probabilities rank points but are not calibrated.
    Equal rows with different labels keep their commonest label, with a warning; no classifier errs less.
    X may be a SciPy sparse matrix, which is never made dense.

    Args:
        categorical: "auto" takes columns of text, truth values or pandas categories as categorical, and all
            columns if they hold only 0 and 1. "all", or a list of names or indices from 0, adds to those.
        time_limit: in seconds. Past it `fit` raises `LimitError`; or, if it has a polynomial but no proof
            that it is the least, keeps that and gives a `ConvergenceWarning`.
        memory_limit: in bytes; half of the machine's memory by default.

    Attributes:
        degree_: the polynomial's degree, which is the classifier's order.
        terms_: the name of each term; the constant is "1".
        weights_: `decision_function` is the sum of these times the terms. A row for each class; one if two.
        answer_: the checked answer, with the integer polynomial, the witness and the classifier.
        concept_: the table that was solved.
        n_overruled_: how many rows lost to a commoner label on equal rows.
    """

    def __init__(
        self,
        *,
        categorical: Any = "auto",
        time_limit: float = DEFAULT_TIME_LIMIT,
        memory_limit: int | None = None,
    ) -> None:
        self.categorical = categorical
        self.time_limit = time_limit
        self.memory_limit = memory_limit

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        cells, y = validate_data(self, _unmixed(X), y, **ANY_CELLS)
        check_classification_targets(y)
        declared = [str(kind) == "category" for kind in getattr(X, "dtypes", ())]
        classes, labels = np.unique(y, return_inverse=True)
        table = table_of(cells, getattr(self, "feature_names_in_", None), self.categorical, declared)
        table = replace(table, classes=tuple(map(str, classes)), labels=labels)
        kept = without(table, table.lines[~in_majority(table)].tolist())
        answer = answer_one(kept, Options(time_limit=self.time_limit, memory_limit=self.memory_limit))
        if answer.polynomial is None:
            raise LimitError(f"{answer.reason}; the degree is at least {answer.bounds[0]}")
        if answer.status is Status.UNDECIDED:
            message = f"{answer.reason}: degree {answer.polynomial.degree} makes no error, but may not be least"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.classes_, self.concept_, self.answer_ = classes, kept, answer
        self.n_overruled_ = len(table.labels) - len(kept.labels)
        if self.n_overruled_:
            overruled = count(self.n_overruled_, "row")
            message = f"equal rows have different labels, so the commonest overruled {overruled}"
            warnings.warn(message, UserWarning, stacklevel=2)
        self._polynomial, self.degree_ = answer.polynomial, answer.polynomial.degree
        self.terms_ = [table.space.describe(term) for term in answer.polynomial.terms]
        self._unit = self._unit_of_log_odds(kept)
        denominator = table.space.common_denominator(answer.polynomial.terms)
        self.weights_ = _floats(np.atleast_2d(answer.polynomial.weights), self._unit * denominator)
        return self

    def _unit_of_log_odds(self, table: Table) -> Fraction:
        """What a score of 1 is worth: as in the constructed classifier, or else by the median row's lead."""
        scores = self._polynomial.scores(table.space, table.values)
        if len(self.classes_) == 1:
            return Fraction(1)
        ranks = np.argsort(scores, axis=1)
        best, second = (np.take_along_axis(scores, ranks[:, [rank]], axis=1)[:, 0] for rank in (-1, -2))
        leads = (best - second).tolist()
        if not isinstance(self.answer_.classifier, LogLinearClassifier) or not table.space.finite:
            return Fraction(MEDIAN_LOG_ODDS, sorted(leads)[len(leads) // 2])
        row = leads.index(max(leads))
        cells = [column.levels[code] for column, code in zip(table.columns, table.values[row], strict=True)]
        logs = self.answer_.classifier.predict_log_proba([cells])[0]
        return Fraction(max(logs[ranks[row, -1]] - logs[ranks[row, -2]], _LEAST_LEAD)) / int(leads[row])

    def _scores(self, X: Any) -> Ints:
        """Exact, with a column for each class."""
        check_is_fitted(self)
        cells = validate_data(self, _unmixed(X), reset=False, **ANY_CELLS)
        space = self.concept_.space
        return self._polynomial.scores(
            space, encode(space, finite(cells, [column.numeric for column in self.concept_.columns]))
        )[:, : len(self.classes_)]

    def predict(self, X: Any) -> Any:
        """Decided exactly. A tie goes to the first class."""
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: Any) -> Floats:
        """The log-odds of the second of two classes; with more, each one's log-probability plus a constant."""
        scores = self._scores(X)
        values = _floats(scores, self._unit)
        if len(self.classes_) == 2:
            return np.where(scores[:, 1] > 0, np.maximum(values[:, 1], np.finfo(float).tiny), values[:, 1])
        return _with_leader(values, scores)

    def predict_log_proba(self, X: Any) -> Floats:
        scores = self._scores(X)
        odds = _with_leader(_floats(scores - scores.max(axis=1, keepdims=True), self._unit), scores)
        return log_softmax(np.maximum(odds, _LEAST_LOG_ODDS))

    def predict_proba(self, X: Any) -> Floats:
        return np.asarray(np.exp(self.predict_log_proba(X)))


def _unmixed(rows: Any) -> Any:
    """Each cell keeps its type, where NumPy would turn numbers beside text into text."""
    if hasattr(rows, "iloc") and len(set(map(str, getattr(rows, "dtypes", ()) if rows.ndim == 2 else ()))) > 1:
        return rows.astype(object)
    return np.array(rows, object) if isinstance(rows, list | tuple) else rows


def _floats(scores: Ints, unit: Fraction) -> Floats:
    """As Python's integers, the scores are multiplied exactly and rounded once."""
    return scaled(scores.astype(object), unit)


def _with_leader(values: Floats, scores: Ints) -> Floats:
    """A class that trails exactly still trails after rounding, so the largest value names the prediction."""
    top = values.max(axis=1, keepdims=True)
    trailing = scores < scores.max(axis=1, keepdims=True)
    return np.where(trailing, np.minimum(values, top - _LEAST_LEAD * (1 + np.abs(top))), values)
