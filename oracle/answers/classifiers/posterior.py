"""Class probabilities straight from a polynomial p: P(class | x) ∝ exp(s · p_class(x)), for a scale s > 0.

This needs no sum over the space, so it serves numeric columns and spaces of any size. It is the posterior of
the model base(x) · exp(s · p_class(x)), whose order is the polynomial's degree.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from oracle.answers.classifiers.mixed import MixedNaiveBayes
from oracle.answers.classifiers.numbers import log_softmax, scaled, with_floor
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.sparse import Points
from oracle.base.errors import InputError
from oracle.concepts.formats.encoding import encode
from oracle.concepts.space import Classes, Space, own_labels

MOST_FLOOR = 0.9
"""A floor nearer to 1 could round the least lead away."""
LEAST_LOG_ODDS = 1e-12
"""A smaller lead is raised to this, so that it survives rounding and the likeliest class is the exact one."""


@dataclass(frozen=True, eq=False)
class PosteriorClassifier:
    """P(class | x) ∝ exp(scale · p_class(x)). Of two classes, the first has p = 0 and the second `polynomial`.

    A share `floor` of the probability is then spread evenly over the classes, so that no row gets certainty.
    The polynomial is evaluated exactly, so the likeliest class is always the one that it gives. At order 1,
    `naive_bayes` is a model of the columns within each class that has this posterior, before the floor.
    Points may be sequences, mappings by name, strings such as "011", a 2-D array or a data frame.
    """

    space: Space
    classes: Classes
    polynomial: Polynomial
    scale: Decimal
    naive_bayes: MixedNaiveBayes | None = None
    floor: float = 0.0

    @property
    def order(self) -> int:
        return self.polynomial.degree

    @property
    def parameter_count(self) -> int:
        """Those of `naive_bayes`; or else a weight for each term in each class but one."""
        if self.naive_bayes is not None:
            return self.naive_bayes.parameter_count
        return (len(self.classes) - 1) * len(self.polynomial.terms)

    @property
    def priors(self) -> Floats | None:
        """Those of `naive_bayes`, if there is one."""
        return None if self.naive_bayes is None else self.naive_bayes.priors

    @property
    def log_priors(self) -> Floats | None:
        return None if self.naive_bayes is None else self.naive_bayes.log_priors

    def log_likelihood(self, points: Iterable[Any]) -> Floats:
        """log P(x | class) under `naive_bayes`: a row per point, a column per class."""
        if self.naive_bayes is None:
            raise InputError("this classifier gives P(class | x) alone; it has no model of x within a class")
        return self.naive_bayes.log_likelihood(points)

    def predict(self, points: Iterable[Any]) -> list[Any]:
        """The likeliest class of each point, in exact arithmetic. A tie goes to the first."""
        labels = own_labels(self.space, self.classes)
        return [labels[best] for best in self._scores(encode(self.space, points)).argmax(axis=1)]

    def predict_log_proba(self, points: Iterable[Any]) -> Floats:
        """log P(class | x): a row per point, a column per class."""
        return with_floor(log_softmax(self.log_odds(encode(self.space, points))), self.floor, len(self.classes))

    def predict_proba(self, points: Iterable[Any]) -> Floats:
        """P(class | x): a row per point, a column per class."""
        return np.asarray(np.exp(self.predict_log_proba(points)))

    def log_odds(self, points: Points) -> Floats:
        """Each class's log-odds against the likeliest one, at encoded points (rows), before the floor."""
        unit = Fraction(self.scale) / self.space.common_denominator(self.polynomial.terms)
        return odds_against_best(self._scores(points), unit)

    def _scores(self, points: Any) -> Ints:
        return self.polynomial.scores(self.space, points)[:, : len(self.classes)]


def odds_against_best(scores: Ints, unit: Fraction) -> Floats:
    """Exact scores as log-odds against each row's highest. A difference of 1 is worth `unit`."""
    behind = scores - scores.max(axis=1, keepdims=True)
    return np.where(behind == 0, 0.0, np.minimum(scaled(behind, unit), -LEAST_LOG_ODDS))
