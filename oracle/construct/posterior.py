"""Choose the scale by which a polynomial becomes log-odds."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Ints, holding, total
from oracle.concepts.kinds import Concept
from oracle.concepts.space import Space
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable

_FEWEST_POINTS, _MOST_POINTS = 31, 201
_SAMPLE_PRODUCTS = 2_000_000
"""A long polynomial is evaluated at fewer points, to keep to about this many products of long integers."""


def scale_for(concept: Concept, space: Space, polynomial: Polynomial, log_odds: float) -> Decimal:
    """The scale, to two digits, at which a sample's median point leads the next class by these log-odds."""
    size = min(_MOST_POINTS, max(_FEWEST_POINTS, _SAMPLE_PRODUCTS // max(1, polynomial.weights.size)))
    lead = median_lead(_sample_scores(concept, space, polynomial, size))
    top, bottom = log_odds.as_integer_ratio()
    return Context(2, Emin=MIN_EMIN, Emax=MAX_EMAX).divide(
        top * space.common_denominator(polynomial.terms), bottom * lead
    )


def median_lead(scores: Ints) -> Any:
    """How far the best class typically scores above the next, given a row of scores for each point. Never 0."""
    ranked = np.sort(scores, axis=1)
    leads = sorted(filter(None, (ranked[:, -1] - ranked[:, -2]).tolist())) or [1]
    return leads[len(leads) // 2]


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
