"""The choice of a posterior's scale: the median point leads the next class by log-odds of about 4."""

from decimal import MAX_EMAX, MIN_EMIN, Context

import numpy as np

from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Ints, holding, total
from oracle.concepts.kinds import Concept
from oracle.concepts.space import Classes, Space
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable

MEDIAN_LOG_ODDS = 4
_FEWEST_POINTS, _MOST_POINTS = 11, 201
_SAMPLE_PRODUCTS = 500_000
"""A long polynomial is evaluated at fewer points, to keep to about this many products of long integers."""


def construct_posterior(
    concept: Concept, space: Space, classes: Classes, polynomial: Polynomial
) -> PosteriorClassifier:
    """The scale has two digits. It is taken from a small sample, as any positive scale decides alike."""
    size = min(_MOST_POINTS, max(_FEWEST_POINTS, _SAMPLE_PRODUCTS // max(1, polynomial.weights.size)))
    ranked = np.sort(_sample_scores(concept, space, polynomial, size), axis=1)
    leads = sorted(filter(None, (ranked[:, -1] - ranked[:, -2]).tolist())) or [1]
    scale = Context(2, Emin=MIN_EMIN, Emax=MAX_EMAX).divide(
        MEDIAN_LOG_ODDS * space.common_denominator(polynomial.terms), leads[len(leads) // 2]
    )
    return PosteriorClassifier(space, classes, polynomial, scale)


def evenly_spread(length: int, most: int) -> Ints:
    """At most so many indices below `length`, from the first to the last."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(np.int64)


def _sample_scores(concept: Concept, space: Space, polynomial: Polynomial, size: int) -> Ints:
    if isinstance(concept, Table):
        return polynomial.scores(space, concept.values[evenly_spread(len(concept.labels), size)])
    if isinstance(concept, TruthTable):  # there may be millions of terms, so they are kept as bit masks
        labelled, masks = np.flatnonzero(concept.labels), polynomial.terms.masks()
        weights = holding(polynomial.weights, total(polynomial.weights))
        points = labelled[evenly_spread(len(labelled), size)]
        return np.array([[0, int(weights[masks & point == masks].sum())] for point in points], object).reshape(
            -1, 2
        )
    rows = np.random.default_rng(0).integers(2, size=(size, len(space.variables)))
    return polynomial.scores(space, space.points_of(rows))
