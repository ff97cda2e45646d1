"""From encoded rows to classes and probabilities, by the exact value of an answer's polynomial.

The value −1 in a categorical column stands for an unseen level, over which the polynomial is averaged. A
polynomial is linear in each column's indicators, so its mean over a column's L levels is its value with every
indicator set to 1/L.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from oracle.answers.answer import Answer, Status
from oracle.answers.classifiers.numbers import log_softmax
from oracle.answers.classifiers.posterior import odds_against_best
from oracle.answers.predicting.predictions import Contribution, Why
from oracle.answers.predicting.scale import log_odds_of
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Floats, Ints, integers
from oracle.base.errors import InputError
from oracle.concepts.formats.encoding import UNSEEN
from oracle.concepts.space import Space
from oracle.concepts.terms import Terms
from oracle.concepts.truth_table import pack_points

_ROWS_WORTH_A_CUBE = 1000
"""The whole cube is evaluated once if that is no more work than evaluating every term at so many rows."""


class Scorer:
    """Rows come with a `Space` of their own, since their numbers may have more decimals than the answer's."""

    def __init__(self, answer: Answer) -> None:
        if answer.polynomial is None:
            raise InputError(f"the answer for {answer.name!r} cannot predict: {why_no_polynomial(answer)}")
        self._space, self._classes = answer.space, len(answer.classes)
        self._polynomial, self.scale = log_odds_of(answer, answer.polynomial)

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
        return choices, np.exp(log_softmax(odds))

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
