"""Quantities that both the construction and the check of a mixed naive Bayes model need."""

from fractions import Fraction

import numpy as np

from oracle.answers.classifiers.mixed import Layout
from oracle.answers.classifiers.numbers import scaled
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.base.arithmetic.integers import Floats, Ints, integers
from oracle.base.arithmetic.sparse import SparseValues
from oracle.concepts.table import Table


def linear_parts(posterior: PosteriorClassifier, layout: Layout) -> tuple[Floats, Floats]:
    """What a unit of each numeric column, and what each level, adds to the log-odds against the first class.

    Both have a row for each class. A column's first level adds nothing.
    """
    polynomial, space, classes = posterior.polynomial, posterior.space, len(posterior.classes)
    weights = polynomial.class_weights[:classes] - polynomial.class_weights[0]
    linear = np.flatnonzero(polynomial.terms.degrees() == 1)
    factors = np.array([term[0] for term in polynomial.terms if term], np.int64)
    by_factor = np.zeros((classes, len(space.factors)))
    by_factor[:, factors] = scaled(weights[:, linear], Fraction(posterior.scale))
    numeric = np.array([level is None for _, level in space.factors], bool)
    levels, later = np.zeros((classes, layout.sizes.sum())), np.ones(layout.sizes.sum(), bool)
    later[layout.starts] = False
    levels[:, later] = by_factor[:, ~numeric]
    return by_factor[:, numeric], levels


def log_odds_at(posterior: PosteriorClassifier, layout: Layout, values: Ints) -> tuple[Ints, Floats]:
    """The encoded point with these numeric values and every first level, and the log-odds there."""
    point = np.zeros((1, len(posterior.space.variables)), object)
    point[0, layout.numeric] = values.tolist()
    # As a sparse row, its linear terms are summed in one pass.
    odds = posterior.log_odds(SparseValues.of(integers(point)))[0]
    return point, odds - odds[0]


def column_ranges(table: Table, axes: Ints) -> tuple[Ints, Ints]:
    """Encoded values between which each of these columns stays. A sparse column's range includes 0."""
    values = table.values
    if not isinstance(values, SparseValues):
        return values.min(axis=0)[axes].astype(object), values.max(axis=0)[axes].astype(object)
    lowest, highest = np.zeros((2, values.shape[1]), values.dtype)
    np.minimum.at(lowest, values.columns, values.entries)
    np.maximum.at(highest, values.columns, values.entries)
    return lowest[axes].astype(object), highest[axes].astype(object)
