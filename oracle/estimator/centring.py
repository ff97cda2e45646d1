"""Solving a table whose numeric columns lie far from 0, where the powers of a column are all but parallel.

Moving a column's origin maps the polynomials of each degree onto themselves. So a witness holds as it is,
and a separator is carried back by the binomial theorem.
"""

import math
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, product

import numpy as np

from oracle.answer.answer import Answer
from oracle.answer.question import Options
from oracle.answer.verify import verify
from oracle.api import answer_one
from oracle.concept.integers import Ints, integers, primitive
from oracle.concept.table import Table
from oracle.concept.terms import Term, Terms
from oracle.proof.polynomial import Polynomial


def solve_centred(table: Table, options: Options) -> Answer:
    """The checked answer for the table as it is."""
    origins = [
        _origin(values) if column.numeric else 0
        for column, values in zip(table.columns, table.values.T, strict=True)
    ]
    if not any(origins):
        return answer_one(table, options)
    answer = answer_one(replace(table, values=integers(table.values - integers(origins))), options)
    if answer.polynomial is not None:
        shifts = [Fraction(origins[axis], 10 ** table.columns[axis].places) for axis, _ in table.space.factors]
        answer = replace(answer, polynomial=_translated(answer.polynomial, shifts))
    verify(answer, table)
    return answer


def _origin(values: Ints) -> int:
    """A round number amid the values; or 0, if that is near enough already."""
    low, high = int(values.min()), int(values.max())
    if min(abs(low), abs(high)) <= high - low:
        return 0
    return round((low + high) // 2, -int(math.log10(high - low or 1)))


def _translated(polynomial: Polynomial, shifts: list[Fraction]) -> Polynomial:
    """A positive multiple of p(x − shifts), where there is a shift for each factor."""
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
