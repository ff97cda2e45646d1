"""The upper half of a proof: a polynomial with the right sign at every labelled point.

It can be rewritten exactly from products of 0/1 variables x to those of ±1 variables σ = 2x − 1, and back.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from oracle.base.arithmetic.integers import Ints, holding, integers, total
from oracle.base.arithmetic.sparse import Points
from oracle.base.arithmetic.transforms import subset_sums, superset_sums
from oracle.base.limits import TRUTH_TABLE_VARIABLES, Budget
from oracle.concepts.space import Space
from oracle.concepts.sums import weighted_sums
from oracle.concepts.terms import Term, Terms, in_order


@dataclass(frozen=True, eq=False, slots=True)
class Polynomial:
    """Σ weights[j] · terms[j], in integers: above 0 on positive points and below 0 on negative ones.

    With three or more classes `weights` has a row per class, and the true class's polynomial is
    strictly the largest. Weights on numeric columns apply to the values as the user wrote them.
    `method` says what found the polynomial, and is no part of the proof.
    """

    terms: Terms
    weights: Ints
    method: str | None = None

    @classmethod
    def of(cls, weights: Mapping[Term, int]) -> Polynomial:
        """From a weight per term. Zeros are left out and terms put in order."""
        terms = in_order(term for term, weight in weights.items() if weight)
        return cls(Terms(terms), integers(weights[term] for term in terms))

    @classmethod
    def from_table(cls, weights: Ints) -> Polynomial:
        """From a weight for every bit mask. Zeros are left out and lower degrees come first."""
        masks = np.flatnonzero(weights)
        masks = masks[np.argsort(np.bitwise_count(masks), kind="stable")]
        return cls(Terms.from_masks(masks), integers(weights[masks]))

    @classmethod
    def sparse(cls, terms: Terms, weights: Ints, method: str | None = None) -> Polynomial:
        """Without the terms that have no weight."""
        used = np.flatnonzero((np.atleast_2d(weights) != 0).any(axis=0))
        return cls(terms.select(used), integers(weights[..., used]), method)

    @property
    def degree(self) -> int:
        return self.terms.degree

    def items(self) -> list[tuple[Term, int]]:
        """Terms beside their weights, for two classes."""
        return list(zip(self.terms, self.weights.tolist(), strict=True))

    def paper_form(self) -> tuple[dict[Term, int], int]:
        """Jaeger's (a, b) of equation (7): a point is positive exactly when Σ a[H] Π_{i∈H} x_i ≤ b."""
        weights = dict(self.items())
        b = weights.pop((), 0)
        return {term: -weight for term, weight in weights.items()}, b

    def table(self, n: int) -> Ints:
        """The inverse of `from_table`, in a type that holds any sum of the weights."""
        weights = holding(self.weights, total(self.weights))
        table = np.zeros(1 << n, weights.dtype)
        np.add.at(table, self.terms.masks(), weights)
        return table

    def on_cube(self, n: int) -> Ints:
        """The exact value at every point of {0,1}^n."""
        return subset_sums(self.table(n))

    @property
    def class_weights(self) -> Ints:
        """A row of weights for each class. Of two classes, the negative one has weights of 0."""
        return self.weights if self.weights.ndim == 2 else np.stack([0 * self.weights, self.weights])

    def scores(self, space: Space, points: Points) -> Ints:
        """The exact score of each class (columns) at each point (rows); a negative class scores 0.

        With numeric columns, all scores are multiplied by `space.common_denominator(terms)`.
        """
        weights = self.class_weights
        if space.tabular:
            common = space.common_denominator(self.terms)
            weights = integers(weights * np.array([common // space.denominator(t) for t in self.terms], object))
        return weighted_sums(space, points, self.terms, weights)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Polynomial)
            and self.terms == other.terms
            and np.array_equal(self.weights, other.weights)
        )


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
