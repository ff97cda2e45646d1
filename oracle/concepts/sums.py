"""Weighted sums of terms at many points, in exact arithmetic and bounded memory."""

from typing import Any

import numpy as np

from oracle.base.arithmetic.integers import INT64_SAFE, Ints, holding, largest, product
from oracle.base.arithmetic.sparse import Points, SparseValues
from oracle.concepts.modular import modular_sums
from oracle.concepts.space import Space
from oracle.concepts.terms import Term, Terms

_BLOCK_CELLS = 1 << 22
_FEW_CELLS = 20_000
_TERMS_PER_COLUMN = 50


def weighted_sums(space: Space, points: Points, terms: Terms, weights: Ints) -> Ints:
    """Σ_j weights[c, j] · terms[j](x), with a row for each point x and a column for each c."""
    if isinstance(points, SparseValues):
        return _sparse_sums(space.factor_values(points), terms, weights)
    if has_many_levels(space, terms) and points.dtype != object:
        return _sparse_sums(space.factor_values(SparseValues.of(points)), terms, weights)
    if len(points) * len(terms) > _FEW_CELLS and _has_long_terms(space, points, terms):
        return modular_sums(space, points, terms, weights)
    step = max(1, _BLOCK_CELLS // max(1, len(terms)))
    designs = (space.design(points[at : at + step], terms) for at in range(0, len(points) or 1, step))
    if points.dtype == object:
        return np.concatenate([design @ weights.T.astype(object) for design in designs])
    return np.concatenate([product(design, weights.T) for design in designs])


def has_many_levels(space: Space, terms: Terms) -> bool:
    """Whether the terms are linear and far outnumber the columns, so that nearly all are 0 in any row."""
    return space.tabular and len(terms) > _TERMS_PER_COLUMN * len(space.sizes) and terms.degree == 1


def _has_long_terms(space: Space, points: Ints, terms: Terms) -> bool:
    """Whether terms may pass int64. Points that hold fractions, as new rows can, are left to Python."""
    if space.finite or (points.dtype == object and set(map(type, points.flat)) != {int}):
        return False
    return points.dtype == object or largest(points) ** terms.degree >= INT64_SAFE


def _sparse_sums(factors: SparseValues, terms: Terms, weights: Ints) -> Ints:
    """The linear terms take one pass over the entries. Any other visits only the rows in which it is not 0."""
    degrees = terms.degrees()
    linear = np.flatnonzero(degrees == 1)
    by_factor = np.zeros((factors.shape[1], len(weights)), weights.dtype)
    np.add.at(by_factor, np.array([terms[j][0] for j in linear.tolist()], np.int64), weights.T[linear])
    sums = factors.times(by_factor)
    if factors.dtype != object:
        bound = max(1, largest(factors.entries)) ** terms.degree * max(1, largest(weights)) * len(terms)
        sums = holding(sums, bound)
    weights = weights.astype(sums.dtype)
    for j in np.flatnonzero(degrees != 1).tolist():
        rows, values = _sparse_term(factors, terms[j], sums.dtype)
        sums[rows] += values[:, None] * weights[:, j]
    return sums


def _sparse_term(factors: SparseValues, term: Term, kind: np.dtype[Any]) -> tuple[Ints, Ints]:
    """The rows in which the term is not 0, and its values there."""
    if not term:
        return np.arange(len(factors)), np.ones(len(factors), kind)
    (rows, values), *longer = sorted(map(factors.column, term), key=lambda column: len(column[0]))
    values = values.astype(kind)
    for others, entries in longer:
        places = others.searchsorted(rows)
        shared = others.take(places, mode="clip") == rows
        rows, values = rows[shared], values[shared] * entries[places[shared]]
    return rows, values
