"""Constructed classifiers as BernoulliNB, CategoricalNB and GaussianNB objects that are ready to predict.

scikit-learn computes in float64 and in its own order, so each export is checked again as scikit-learn holds it.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from oracle.answers.answer import Answer
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.numbers import UNIT_ROUNDOFF, log_softmax
from oracle.base.arithmetic.integers import Floats
from oracle.base.arithmetic.sparse import Points
from oracle.base.errors import InputError, ProofError
from oracle.base.limits import Budget
from oracle.check.linear import check_linear
from oracle.check.verify import kept_rows, verify
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.formats.encoding import encode
from oracle.concepts.kinds import Concept, list_if_narrow
from oracle.concepts.space import BINARY_LEVELS, Space, own_labels
from oracle.concepts.table import Table

_MOST_PRIOR_LOG_ODDS = 500
"""`GaussianNB` holds its priors as plain floats, which must not underflow."""
_TOO_FINE = (
    "float64 cannot hold this classifier: as a scikit-learn {} it {}. "
    "Use answer.classifier or answer.predict, which keep enough digits"
)


def to_sklearn(answer: Answer, concept: Concept | str, *, encoder: bool = False) -> Any:
    """The answer's naive Bayes classifier as a fitted scikit-learn model that makes no error on the concept.

    Boolean variables give a `BernoulliNB`, categorical columns a `CategoricalNB`, which takes each level's
    index in `answer.space.columns[i].levels`, and the Gaussian model a `GaussianNB`. That has the
    classifier's scale, as far as float64 can hold the priors, but no floor.

    Args:
        answer: a solved answer with a classifier of order 1, or a Gaussian one with diagonal covariances.
        concept: the concept that was solved. The export is checked against it.
        encoder: return a pipeline that first encodes raw values, and picks a data frame's columns by name.

    Raises:
        InputError: the classifier is not naive Bayes, or float64 cannot hold it.
        ProofError: the answer is not about this concept.
    """
    concept = list_if_narrow(as_concept(concept))
    model = _converted(answer)
    verify(answer, concept)
    with np.errstate(all="ignore"):
        _check(model, answer.space, kept_rows(answer, concept))
    if not encoder:
        return model
    space = Space(
        answer.variables, answer.space.columns, reading=answer.reading
    )  # a fresh one, so that no cache is pickled
    return Pipeline([("encoder", FunctionTransformer(encoded, kw_args={"space": space})), ("model", model)])


def encoded(rows: Any, space: Space) -> Floats:
    """Raw rows as the exported model takes them. Saved pipelines refer to this function by name."""
    return _features(space, encode(space, rows))


def _features(space: Space, points: Points) -> Floats:
    points = np.asarray(points)  # scikit-learn's CategoricalNB and GaussianNB take no sparse rows
    if space.finite:
        return points.astype(np.int64)
    units = np.array([10**column.places for column in space.columns or ()], object)
    return np.asarray(points / units, float)


def _converted(answer: Answer) -> Any:
    classifier = answer.classifier
    if not (answer.space.finite or answer.space.all_numeric):
        raise InputError(
            f"the answer for {answer.name!r} has both numeric and categorical columns, and scikit-learn has no "
            "naive Bayes model for that; use the answer's own classifier, or MinimalOrderClassifier"
        )
    if not isinstance(classifier, GaussianClassifier | LogLinearClassifier):
        raise InputError(
            f"the answer for {answer.name!r} has no classifier: it must be solved, at the full detail, "
            'and with model="gaussian" if its columns are numeric'
        )
    if not answer.variables:
        raise InputError("scikit-learn needs at least one feature, and this concept has none")
    model = _gaussian(classifier) if isinstance(classifier, GaussianClassifier) else _discrete(classifier)
    own = answer.reading and answer.reading.labels and own_labels(answer.space, answer.classes)
    model.classes_ = np.array(own) if own and len(set(map(type, own))) == 1 else _labels(classifier.classes)
    model.class_count_ = np.zeros(len(classifier.classes))  # it has seen no rows
    model.n_features_in_ = len(answer.variables)
    return model


def _labels(classes: Sequence[object]) -> Any:
    """Classes that are all whole numbers are numbers, as NumPy and pandas would have read them."""
    texts = list(map(str, classes))
    whole = all(len(t) < 19 and t.removeprefix("-").isdecimal() and str(int(t)) == t for t in texts)
    return np.array([int(text) for text in texts] if whole else texts)


def _discrete(classifier: LogLinearClassifier) -> Any:
    if classifier.order > 1:
        raise InputError(
            f"naive Bayes has order 1, and this concept needs a classifier of order {classifier.order}"
        )
    logs = [table.log_probabilities[:, 0].astype(float) for table in classifier.tables]
    if all(column.levels == BINARY_LEVELS for column in classifier.space.columns or ()):
        model = BernoulliNB()
        model.feature_log_prob_ = np.array([table[:, 1] for table in logs]).T
    else:
        model = CategoricalNB()
        model.feature_log_prob_, model.n_categories_ = logs, np.array(classifier.space.sizes)
    model.class_log_prior_ = classifier.log_priors.astype(float)
    return model


def _gaussian(classifier: GaussianClassifier) -> Any:
    if (classifier.covariances != 0)[:, ~np.eye(classifier.means.shape[1], dtype=bool)].any():
        raise InputError("GaussianNB has diagonal covariances, and these rows need full Gaussians")
    model = GaussianNB()
    model.theta_ = classifier.means.astype(float)
    variances = np.diagonal(classifier.covariances, axis1=1, axis2=2).astype(float)
    with np.errstate(all="ignore"):  # numbers that float64 cannot hold are refused by the check
        # Dividing the variances by the scale multiplies the log-odds by it, if the priors are adjusted too.
        widths = np.log(variances).sum(axis=1) / 2
        peaks = classifier.log_priors.astype(float) - widths
        scale = min(classifier.scale, _MOST_PRIOR_LOG_ODDS / np.ptp(peaks))
        model.var_, model.epsilon_ = variances / scale, 0.0
        model.class_prior_ = np.exp(log_softmax((scale * peaks + widths)[None]))[0]
    return model


def _check(model: Any, space: Space, concept: Concept) -> None:
    kind = type(model).__name__
    if not isinstance(concept, Table):
        if not _signs_hold(model, space, concept):
            raise InputError(_TOO_FINE.format(kind, "could get a point wrong"))
        return
    try:
        features = _features(space, concept.values)
    except OverflowError:
        raise InputError(_TOO_FINE.format(kind, "could not even read the rows")) from None
    joint = model.predict_joint_log_proba(features)
    wrong = (model.predict(features) != model.classes_[concept.labels]) | ~np.isfinite(joint).all(axis=1)
    if wrong.any():
        raise InputError(_TOO_FINE.format(kind, f"gets line {concept.lines[wrong][0]} wrong"))


def _signs_hold(model: Any, space: Space, concept: Concept) -> bool:
    """Whether a BernoulliNB's log-odds have every sign right, by more than their rounding can account for."""
    false = np.log(1 - np.exp(model.feature_log_prob_))  # as scikit-learn does, digits lost and all
    slopes = model.feature_log_prob_ - false
    constants = model.class_log_prior_ + false.sum(axis=1)
    if not np.isfinite(slopes).all():
        return False
    error = 2 * (slopes.shape[1] + 4) * UNIT_ROUNDOFF * float(np.abs(slopes).sum() + np.abs(constants).sum())
    scale = 2 ** (60 - math.ceil(math.log2(1 + np.abs(slopes).sum() + np.abs(constants).sum())))
    constant, *weights = (
        round((Fraction(positive) - Fraction(negative)) * scale)
        for negative, positive in [constants.tolist(), *slopes.T.tolist()]
    )
    try:
        check_linear(concept, space, constant, weights, math.ceil(error * scale) + len(weights), Budget())
    except ProofError:
        return False
    return True
