"""Move numeric columns to a new origin, since the powers of a column far from 0 are nearly parallel.

Moving a column's origin maps the polynomials of each degree onto themselves. So a witness holds as it is,
and a separator is carried back by the binomial theorem.
"""

import math
from dataclasses import replace

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Ints, holding, integers, largest, primitive
from oracle.base.arithmetic.sparse import SparseValues
from oracle.concepts.space import Space
from oracle.concepts.terms import Terms
from oracle.search.rows.data import Family, Rows

_SAMPLE_ROWS = 200


def centred(rows: Rows, family: Family) -> tuple[Rows, dict[int, int]]:
    """The rows with their numeric columns moved, and what was subtracted, by factor. Sparse rows stay put."""
    if not (origins := origins_of(rows, family)):
        return rows, {}
    points = np.asarray(rows.points)
    shifts = integers(origins.get(own[0], 0) if own else 0 for own in rows.space.factors_by_axis)
    moved = holding(points, largest(points) + largest(shifts)) - shifts
    return replace(rows, points=integers(moved)), origins


def origins_of(rows: Rows, family: Family) -> dict[int, int]:
    """The new origin of each numeric column that needs one, by factor."""
    space, points = rows.space, rows.points
    if isinstance(points, SparseValues) or space.finite or not family.allows_new_origin:
        return {}
    sample = points[:: 1 + len(points) // _SAMPLE_ROWS].T
    origins = {space.factors_by_axis[axis][0]: _origin(sample[axis]) for axis in space.numeric_axes}
    return {factor: origin for factor, origin in origins.items() if origin}


def _origin(values: Ints) -> int:
    """A round number near the median; or 0, if that is near enough already or is a common value."""
    ordered = sorted(values.tolist())
    low, middle, high = (ordered[len(ordered) * tenths // 10] for tenths in (1, 5, 9))
    spread = high - low or ordered[-1] - ordered[0]
    if 4 * abs(middle) <= spread or 4 * ordered.count(0) > len(ordered):
        return 0
    return int(round(middle, -int(math.log10(max(1, spread // 2)))))


def translated(polynomial: Polynomial, space: Space, origins: dict[int, int]) -> Polynomial:
    """A positive multiple of p(x − origins). The sums are taken in the points' integer units."""
    if not origins:
        return polynomial
    common = space.common_denominator(polynomial.terms)
    weights = {
        term: weight * (common // space.denominator(term))
        for term, weight in zip(
            polynomial.terms, np.atleast_2d(polynomial.weights).astype(object).T, strict=True
        )
    }
    for factor, origin in origins.items():
        for term, weight in [(term, weight) for term, weight in weights.items() if factor in term]:
            at, power = term.index(factor), term.count(factor)
            for lost in range(1, power + 1):
                lower = term[:at] + term[at + lost :]
                weights[lower] = weights.get(lower, 0) + weight * (math.comb(power, lost) * (-origin) ** lost)
    terms = sorted(weights, key=lambda term: (len(term), term))
    moved = np.array([weights[term] * space.denominator(term) for term in terms], object).T
    moved = primitive(moved if polynomial.weights.ndim == 2 else moved[0])
    return Polynomial.sparse(Terms(terms), moved, polynomial.method)
