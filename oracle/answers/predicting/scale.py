"""The number s for which a classifier's log-odds are s times its answer's polynomial.

Every classifier that `construct` builds has one. With it, the probabilities of a new row follow from the exact
value of the polynomial, so they can never favour another class than the polynomial does, however far the row
lies from the data.
"""

from fractions import Fraction

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.numbers import as_fractions
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.proof.polynomial import Polynomial


def log_odds_of(answer: Answer, polynomial: Polynomial) -> tuple[Polynomial, Fraction | None]:
    """A polynomial that gives every point the same class as this one, and the classifier's scale for it.

    A two-class model whose space was too large to sum over is built from 2p − 1, which is nowhere 0.
    """
    model, scale = answer.classifier, _scale_of(answer, polynomial)
    if scale is None or not isinstance(model, LogLinearClassifier):
        return polynomial, scale
    if len(model.classes) != 2 or model.space.listable:
        return polynomial, scale
    weights = dict(polynomial.items())
    if round(2 * (_odds_at_origin(model) / scale - weights.get((), 0))) != -1:
        return polynomial, scale
    doubled = {term: 2 * weight for term, weight in weights.items()}
    return Polynomial.of(doubled | {(): doubled.get((), 0) - 1}), scale / 2


def _odds_at_origin(model: LogLinearClassifier) -> Fraction:
    """Where every axis is 0, a Boolean variable enters as −1, and any other factor as 0."""
    values = (-int(model.space.boolean)) ** model.terms.degrees()
    logs = as_fractions(model.parameters) @ values.astype(object) + as_fractions(model.log_priors)
    return Fraction(logs[1] - logs[0])


def _scale_of(answer: Answer, polynomial: Polynomial) -> Fraction | None:
    """None if the answer has no classifier, or one that is not made from this polynomial."""
    model = answer.classifier
    if isinstance(model, PosteriorClassifier):
        return Fraction(model.scale)
    if model is None or model.space != answer.space or model.classes != answer.classes:
        return None
    if len(model.classes) == 1 or not polynomial.weights.any():
        return Fraction(1)
    if isinstance(model, GaussianClassifier):
        scale = _by_probing(model, polynomial)
    else:
        scale = _by_coefficients(model, polynomial)
    return scale if scale > 0 else None


def _by_coefficients(model: LogLinearClassifier, polynomial: Polynomial) -> Fraction:
    """Compares the two at the term of top degree whose weights differ most, where rounding matters least.

    On ±1 variables such a term keeps its weight, but for a factor of 2 for each variable.
    """
    leads = polynomial.class_weights - polynomial.class_weights[0]
    degrees = np.where((leads != 0).any(axis=0), polynomial.terms.degrees(), -1)
    top = np.flatnonzero(degrees == degrees.max())
    label, at = divmod(int(np.abs(leads[:, top]).argmax()), len(top))
    term, weight = polynomial.terms[int(top[at])], int(leads[label, top[at]])
    if model.space.listable:  # there may be millions of terms, which are kept as bit masks
        places = np.flatnonzero(model.terms.masks() == sum(1 << i for i in term)).tolist()
    else:
        places = [j for j, other in enumerate(model.terms) if other == term]
    if not places or not weight:
        return Fraction(0)
    odds = Fraction(model.parameters[label, places[0]]) - Fraction(model.parameters[0, places[0]])
    if not term:
        odds += Fraction(model.log_priors[label]) - Fraction(model.log_priors[0])
    return odds * (2 ** len(term) if model.space.boolean else 1) / weight


def _by_probing(model: GaussianClassifier, polynomial: Polynomial) -> Fraction:
    """Compares the two at a few points within three standard deviations of the first class's mean."""
    steps = np.random.default_rng(0).integers(-3, 4, (16, model.means.shape[1])).tolist()
    spreads = [Fraction(variance ** type(variance)(0.5)) for variance in model.covariances[0].diagonal()]
    means = list(map(Fraction, model.means[0]))
    probes = [[mean + n * spread for mean, spread, n in zip(means, spreads, row, strict=True)] for row in steps]
    points = np.array(probes, object) * [10**column.places for column in model.space.all_columns]
    scores = polynomial.scores(model.space, points)
    leads, logs = scores - scores[:, :1], model.log_posteriors(points)
    row, label = divmod(int(np.abs(leads).argmax()), leads.shape[1])
    lead = Fraction(leads.tolist()[row][label]) / model.space.common_denominator(polynomial.terms)
    return Fraction(logs[row, label] - logs[row, 0]) / lead if lead else Fraction(0)
