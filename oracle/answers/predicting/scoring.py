"""Turns encoded rows into classes and probabilities, by the exact value of an answer's polynomial.

The value −1 in a categorical column stands for an unseen level, over which the polynomial is averaged. A
polynomial is linear in each column's indicators, so its mean over a column's L levels is its value with every
indicator set to 1/L.

The log-odds of every classifier that `construct` builds are a fixed multiple of its polynomial. So the
probabilities of a new row follow from the polynomial's exact value, and can never favour another class than the
polynomial does, however far the row lies from the data.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np

from oracle.answers.answer import Answer, Status
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.numbers import as_fractions, log_softmax, with_floor
from oracle.answers.classifiers.posterior import PosteriorClassifier, odds_against_best
from oracle.answers.predicting.predictions import Contribution, Why
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Floats, Ints, integers
from oracle.base.errors import InputError
from oracle.concepts.formats.encoding import UNSEEN
from oracle.concepts.space import Classes, Space
from oracle.concepts.terms import Terms
from oracle.concepts.truth_table import pack_points

_ROWS_WORTH_A_CUBE = 1000
"""The whole cube is evaluated once if that is no more work than evaluating every term at so many rows."""


class Scoring(Protocol):
    """Classifies encoded rows, as `Scorer` does. A row that it cannot classify gets probabilities of NaN."""

    @property
    def scale(self) -> object:
        """None if its probabilities are all 0 or 1."""

    def classify(self, space: Space, points: Ints) -> tuple[Ints, Floats]: ...

    def why(self, space: Space, point: Ints, line: int) -> Why: ...


@runtime_checkable
class Predictor(Protocol):
    """A result other than an answer that can classify new rows, such as that of `fit`."""

    @property
    def name(self) -> str: ...

    @property
    def space(self) -> Space: ...

    @property
    def classes(self) -> Classes: ...

    def scorer(self) -> Scoring: ...


class Scorer:
    """Rows come with a `Space` of their own, since their numbers may have more decimals than the answer's."""

    def __init__(self, answer: Answer) -> None:
        if answer.polynomial is None:
            raise InputError(f"the answer for {answer.name!r} cannot predict: {why_no_polynomial(answer)}")
        self._space, self._classes = answer.space, len(answer.classes)
        self._polynomial, self.scale = log_odds_of(answer, answer.polynomial)
        model = answer.classifier
        self.floor = model.floor if isinstance(model, PosteriorClassifier | GaussianClassifier) else 0.0

    def classify(self, space: Space, points: Ints) -> tuple[Ints, Floats]:
        """Each row's class, of which a tie goes to the first, and its probabilities."""
        choices, odds = np.zeros(len(points), np.int64), np.zeros((len(points), self._classes))
        for rows, axes in _by_unseen_axes(space, points):
            scores, divisor = self._scores(space, points[rows], axes)
            choices[rows] = scores.argmax(axis=1)
            if self.scale is None:
                odds[rows] = np.where(scores == scores.max(axis=1, keepdims=True), 0, -np.inf)
            else:
                odds[rows] = odds_against_best(scores, self.scale / divisor)
        return choices, np.exp(with_floor(log_softmax(odds), self.floor, self._classes))

    def why(self, space: Space, point: Ints, line: int) -> Why:
        """`point` is an array of one row."""
        [(_, axes)] = _by_unseen_axes(space, point)
        scores, divisor = self._scores(space, point, axes)
        choice, *others = sorted(range(self._classes), key=lambda label: -scores[0, label])
        rival, scale = (others or [choice])[0], self.scale or Fraction(1)
        weights = self._polynomial.class_weights.astype(object)
        terms, shares = _without(space, self._polynomial.terms, axes)
        values, leads = space.design(point, terms)[0], weights[choice] - weights[rival]
        found = []
        for j in np.flatnonzero((values != 0) & (leads != 0)).tolist():
            value = Fraction(int(values[j]), space.denominator(terms[j]) * shares[j])
            name = space.describe(self._polynomial.terms[j])
            found.append(Contribution(name, _real(value), _real(scale * value * leads[j])))
        found.sort(key=lambda part: -abs(part.lead))
        lead = scale * int(scores[0, choice] - scores[0, rival]) / divisor
        return Why(line, choice, rival, _real(lead), tuple(found), self.scale is not None)

    def _scores(self, space: Space, points: Ints, unseen: Sequence[int]) -> tuple[Ints, int]:
        """Each class's polynomial at each row, as integers over a common divisor."""
        polynomial, cells = self._polynomial, math.prod(space.sizes[axis] for axis in unseen)
        if self._cube is not None:
            values = self._cube[pack_points(points)]
            return np.stack([0 * values, values], axis=1), 1
        if unseen:
            terms, shares = _without(space, polynomial.terms, unseen)
            factors = np.array([cells // share for share in shares], object)
            polynomial = Polynomial(terms, integers(polynomial.weights * factors))
        scores = polynomial.scores(space, points)[:, : self._classes]
        return scores, cells * space.common_denominator(polynomial.terms)

    @cached_property
    def _cube(self) -> Ints | None:
        n = len(self._space.variables)
        cheap = self._space.listable and 1 << n <= _ROWS_WORTH_A_CUBE * len(self._polynomial.terms)
        return self._polynomial.on_cube(n) if cheap else None


def _by_unseen_axes(space: Space, points: Ints) -> list[tuple[Ints | slice, list[int]]]:
    """The rows, grouped by the axes on which they have an unseen level."""
    unseen = (points == UNSEEN) & np.array(space.sizes, bool)
    if not unseen.any():
        return [(slice(None), [])]
    patterns, groups = np.unique(unseen, axis=0, return_inverse=True)
    return [
        (np.flatnonzero(groups.ravel() == group), np.flatnonzero(pattern).tolist())
        for group, pattern in enumerate(patterns)
    ]


def _without(space: Space, terms: Terms, axes: Sequence[int]) -> tuple[Terms, list[int]]:
    """The terms less their indicators on these axes, and what averaging over those divides each term by."""
    sizes = {factor: space.sizes[axis] for axis in axes for factor in space.factors_by_axis[axis]}
    shorter = Terms(tuple(factor for factor in term if factor not in sizes) for term in terms)
    return shorter, [math.prod(sizes.get(factor, 1) for factor in term) for term in terms]


def _real(number: Fraction) -> float:
    largest = Fraction(10**300)
    return float(max(-largest, min(number, largest)))


def why_no_polynomial(answer: Answer) -> str:
    if answer.status is Status.ERROR:
        return f"it is an error ({answer.message})"
    if answer.bounds[1] is not None:
        return "it was saved without its polynomial; solve again without --detail degree"
    if answer.status is Status.UNDECIDED:
        return f"no polynomial was found before a limit was reached ({answer.reason})"
    if answer.conflicts:
        return "equal rows have different labels; solve with --conflicts majority or --minimise errors"
    return "it shows that what was asked about does not separate the concept, so it has no polynomial"


def log_odds_of(answer: Answer, polynomial: Polynomial) -> tuple[Polynomial, Fraction | None]:
    """A polynomial that gives every point the same class as this one, and the classifier's scale for it.

    A two-class model whose space was too large to sum over is built from 2p − 1, which is nowhere 0.
    """
    model, scale = answer.classifier, scale_of(answer, polynomial)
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


def scale_of(answer: Answer, polynomial: Polynomial) -> Fraction | None:
    """None if the answer has no classifier, or one that is not made from this polynomial."""
    model = answer.classifier
    if isinstance(model, PosteriorClassifier):
        return Fraction(model.scale)
    if model is None or model.space != answer.space or model.classes != answer.classes:
        return None
    if len(model.classes) == 1 or not polynomial.weights.any():
        return Fraction(1)
    if isinstance(model, GaussianClassifier):
        scale = _by_probing(model, polynomial) * Fraction(model.scale)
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
    leads, logs = scores - scores[:, :1], log_softmax(model.bayes_log_odds(points))
    row, label = divmod(int(np.abs(leads).argmax()), leads.shape[1])
    lead = Fraction(leads.tolist()[row][label]) / model.space.common_denominator(polynomial.terms)
    return Fraction(logs[row, label] - logs[row, 0]) / lead if lead else Fraction(0)
