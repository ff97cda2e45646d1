"""A new origin for numeric columns that lie far from 0, where a column's powers are all but parallel.

Moving a column's origin maps the polynomials of each degree onto themselves. So a witness holds as it is,
and a separator is carried back by the binomial theorem.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby, product

import numpy as np

from oracle.concept.integers import Ints, integers, primitive
from oracle.concept.space import Space
from oracle.concept.terms import Term, Terms
from oracle.proof.polynomial import Polynomial


def origins(space: Space, points: Ints, terms: Sequence[Term]) -> Ints:
    """What to subtract from each axis: nothing, unless the family holds every divisor of its terms."""
    found = integers(0 if size else _origin(points[:, axis]) for axis, size in enumerate(space.sizes))
    if found.any() and not {term[:i] + term[i + 1 :] for term in terms for i in range(len(term))} <= set(terms):
        return 0 * found
    return found


def _origin(values: Ints) -> int:
    """A round number amid the values; or 0, if that is near enough already."""
    low, high = int(values.min()), int(values.max())
    if min(abs(low), abs(high)) <= high - low:
        return 0
    return round((low + high) // 2, -int(math.log10(high - low or 1)))


def translated(polynomial: Polynomial, space: Space, origins: Ints) -> Polynomial:
    """A positive multiple of p(x − origins)."""
    shifts = [
        Fraction(int(origins[axis]), space.denominator((f,))) for f, (axis, _) in enumerate(space.factors)
    ]
    sums: defaultdict[Term, Ints] = defaultdict(lambda: np.zeros(polynomial.weights.shape[:-1], object))
    for term, weight in zip(polynomial.terms, polynomial.weights.astype(object).T, strict=True):
        expansions = [
            [((factor,) * j, math.comb(power, j) * (-shifts[factor]) ** (power - j)) for j in range(power + 1)]
            for factor, run in groupby(term)
            for power in [len(list(run))]
        ]
        for parts in product(*expansions):
            lower = tuple(factor for factors, _ in parts for factor in factors)
            sums[lower] = sums[lower] + weight * math.prod(share for _, share in parts)
    terms = sorted(sums, key=lambda term: (len(term), term))
    weights = np.array([sums[term] for term in terms], object).T
    scale = math.lcm(*(weight.denominator for weight in weights.flat))
    return Polynomial.sparse(Terms(terms), primitive(np.frompyfunc(int, 1, 1)(weights * scale)))
