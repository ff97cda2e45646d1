"""A scikit-learn classifier that finds the polynomial of least degree with no training error."""

import warnings
from dataclasses import replace
from fractions import Fraction
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from oracle.answers.answer import Status
from oracle.answers.classifiers.numbers import log_softmax, scaled, with_floor
from oracle.answers.predicting.scoring import Scorer, scale_of
from oracle.answers.question import Options
from oracle.api import answer_one
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.errors import InputError, LimitError
from oracle.base.limits import DEFAULT_TIME_LIMIT
from oracle.base.wording import count, listed, quote
from oracle.concepts.formats.cells.levels import is_missing_number
from oracle.concepts.formats.cells.sheet import ColumnKind, Sheet
from oracle.concepts.formats.columns.features import FeaturePlan, read_features
from oracle.concepts.formats.encoding import encode
from oracle.concepts.kinds import without
from oracle.concepts.space import BINARY_LEVELS, Column
from oracle.concepts.table import Table
from oracle.construct.posterior import scale_for
from oracle.search.optimise.majority import in_majority
from oracle.studies.estimators.inputs import checked_rows, forget_fit, is_declared, planned

_LEAST_LEAD = 1e-12
_LEAST_LOG_ODDS = -700.0
"""Below this a probability would round to 0, and disagree with its logarithm."""


class MinimalOrderClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The classifier of least order that gets every training row right, proved so in exact arithmetic.

    It interpolates, so noise raises the order. Of the separators of that order it takes one that predicts
    well, and fits the probabilities on held-out rows; `answer_.held_out` has its accuracy there.
    Equal rows with different labels keep their commonest label, with a warning; no classifier errs less.
    X may be a SciPy sparse matrix, which is never made dense.

    Args:
        categorical: "auto" takes columns of text, truth values or pandas categories as categorical, as
            `from_rows` does. "all", or a list of names or indices from 0, adds to those.
        time_limit: in seconds. Past it `fit` raises `LimitError`; or, if it has a polynomial but no proof
            that it is the least, keeps that and gives a `ConvergenceWarning`.
        memory_limit: in bytes; half of the machine's memory by default.
        keep_rows: whether a pickle or a copy keeps `concept_`, which holds the training rows.

    Attributes:
        degree_: the polynomial's degree, which is the classifier's order.
        terms_: the name of each term; the constant is "1".
        weights_: `decision_function` is the sum of these times the terms. A row for each class; one if two.
        answer_: the checked answer, with the integer polynomial, the witness and the classifier.
        concept_: the table that was solved. A pickle leaves it out, unless `keep_rows` is set.
        n_overruled_: how many rows lost to a commoner label on equal rows.
    """

    def __init__(
        self,
        *,
        categorical: Any = "auto",
        time_limit: float = DEFAULT_TIME_LIMIT,
        memory_limit: int | None = None,
        keep_rows: bool = False,
    ) -> None:
        self.categorical = categorical
        self.time_limit = time_limit
        self.memory_limit = memory_limit
        self.keep_rows = keep_rows

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if not self.keep_rows:
            state.pop("concept_", None)
        return state

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "weights_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        forget_fit(self)
        y = validate_data(self, y=y)
        rows = checked_rows(self, X, reset=True)
        check_consistent_length(rows, y)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        table = _table(rows, getattr(self, "feature_names_in_", None), self.categorical, classes, labels)
        kept = without(table, table.lines[~in_majority(table)].tolist())
        options = Options(time_limit=self.time_limit, memory_limit=self.memory_limit)
        answer = answer_one(kept, options, sample=table)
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
        scale = scale_of(answer, answer.polynomial) or Fraction(
            scale_for(kept, kept.space, answer.polynomial, 1.0)
        )
        self._unit = scale / table.space.common_denominator(answer.polynomial.terms)
        self._floor = Scorer(answer).floor
        self.weights_ = _floats(np.atleast_2d(answer.polynomial.weights), scale)
        return self

    def _scores(self, X: Any) -> Ints:
        """Exact, with a column for each class."""
        check_is_fitted(self)
        space = self.answer_.space
        points = encode(space, checked_rows(self, X, reset=False))
        return self._polynomial.scores(space, points)[:, : len(self.classes_)]

    def predict(self, X: Any) -> Any:
        """Decided exactly. A tie goes to the first class."""
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: Any) -> Floats:
        """The polynomial as log-odds: of the second of two classes, or with more, of each up to a constant.

        With numeric columns, `predict_proba` then spreads a small share evenly over the classes.
        """
        scores = self._scores(X)
        values = _floats(scores, self._unit)
        if len(self.classes_) == 2:
            return np.where(scores[:, 1] > 0, np.maximum(values[:, 1], np.finfo(float).tiny), values[:, 1])
        return _with_leader(values, scores)

    def predict_log_proba(self, X: Any) -> Floats:
        scores = self._scores(X)
        odds = _with_leader(_floats(scores - scores.max(axis=1, keepdims=True), self._unit), scores)
        return with_floor(log_softmax(np.maximum(odds, _LEAST_LOG_ODDS)), self._floor, len(self.classes_))

    def predict_proba(self, X: Any) -> Floats:
        return np.asarray(np.exp(self.predict_log_proba(X)))


def _table(rows: Any, names: Any, categorical: Any, classes: Any, labels: Ints) -> Table:
    """Beside other numbers, a column of 0 and 1 stays numeric.

    The degree is the same, and a later 2 is no error.
    """
    sheet, plan = planned(rows, names, categorical)
    _refuse_gaps(sheet, plan)
    columns, values = read_features(sheet, plan, indicate=False)
    if any(column.numeric for column in columns):
        columns = tuple(
            Column(column.name)
            if column.levels == BINARY_LEVELS and not is_declared(sheet, plan, i)
            else column
            for i, column in zip(plan.kinds, columns, strict=True)
        )
    names = tuple(map(str, classes))
    reading = replace(sheet.reading, labels=tuple(zip(names, classes.tolist(), strict=True)))
    return Table(columns, values, names, labels, sheet.lines, reading=reading)


def _refuse_gaps(sheet: Sheet, plan: FeaturePlan) -> None:
    """Columns and rows count from 0, as scikit-learn's do."""
    places = []
    for i in sheet.maybe_missing([i for i, kind in plan.kinds.items() if kind is not ColumnKind.CATEGORICAL]):
        cells = sheet.columns[i].uncached()
        if not cells.are_numbers and (
            bad := {c for c in cells.distinct if is_missing_number(c) or c.lstrip("-") == "inf"}
        ):
            row = next(row for row, cell in enumerate(cells.split()) if cell in bad)
            places.append(f"{quote(sheet.names[i]) if sheet.has_names else i} (row {row})")
    if places:
        subject = (
            "column {} of X is numeric but contains"
            if len(places) == 1
            else "columns {} of X are numeric but contain"
        )
        raise InputError(
            f"{subject.format(listed(places, 100))} NaN or infinity;"
            " fill the gaps first, as SimpleImputer(add_indicator=True) does"
        )


def _floats(scores: Ints, unit: Fraction) -> Floats:
    """As Python's integers, the scores are multiplied exactly and rounded once."""
    return scaled(scores.astype(object), unit)


def _with_leader(values: Floats, scores: Ints) -> Floats:
    """A class that trails exactly still trails after rounding, so the largest value names the prediction."""
    top = values.max(axis=1, keepdims=True)
    trailing = scores < scores.max(axis=1, keepdims=True)
    return np.where(trailing, np.minimum(values, top - _LEAST_LEAD * (1 + np.abs(top))), values)
