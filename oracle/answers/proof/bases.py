"""Exact changes between products of 0/1 variables x and of ±1 variables σ = 2x − 1."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import holding, total
from oracle.base.arithmetic.transforms import superset_sums
from oracle.base.limits import TRUTH_TABLE_VARIABLES, Budget
from oracle.concepts.terms import Term, Terms


def reserve_change(terms: Terms, n: int, budget: Budget) -> None:
    """Raise `LimitError` if a change of basis is out of reach: off the cube, it visits each term's subsets."""
    if n > TRUTH_TABLE_VARIABLES:
        subsets = sum(1 << min(len(term), 64) for term in terms)
        budget.reserve(200 * subsets, "the change between 0/1 and ±1 variables")
        budget.expect(2e4 * subsets)


def to_sign_basis(polynomial: Polynomial, n: int) -> Polynomial:
    """2^degree times the polynomial, on products of σ: each Π x_i is 2^−|H| Π (σ_i + 1)."""
    degree, sizes = polynomial.degree, polynomial.terms.degrees().astype(np.int64)
    weights = holding(polynomial.weights, total(polynomial.weights) << degree)
    return _expanded(Polynomial(polynomial.terms, weights << (degree - sizes).astype(weights.dtype)), n)


def from_sign_basis(polynomial: Polynomial, n: int) -> Polynomial:
    """The same function on products of x: each Π σ_i is (−1)^|I| Π (−2x_i + 1)."""
    signs = 1 - 2 * (polynomial.terms.degrees().astype(np.int64) & 1)
    expanded = _expanded(Polynomial(polynomial.terms, polynomial.weights * signs), n)
    weights = holding(expanded.weights, total(expanded.weights) << expanded.degree)
    return Polynomial(expanded.terms, weights * (-2) ** expanded.terms.degrees().astype(weights.dtype))


def _expanded(polynomial: Polynomial, n: int) -> Polynomial:
    """Substitute v + 1 for each variable v, so that a term's weight goes to all its subsets."""
    if n <= TRUTH_TABLE_VARIABLES and len(polynomial.terms) << polynomial.degree > (1 << n) // 50:
        return Polynomial.from_table(superset_sums(polynomial.table(n)))
    sums: defaultdict[Term, int] = defaultdict(int)
    for term, weight in polynomial.items():
        for size in range(len(term) + 1):
            for subset in combinations(term, size):
                sums[subset] += weight
    return Polynomial.of(sums)
