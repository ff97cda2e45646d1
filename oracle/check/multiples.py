"""A polynomial on 0/1 variables that is nearly a multiple of a separator has the same signs."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from oracle.answers.proof.polynomial import Polynomial
from oracle.concepts.terms import Term


def is_near_multiple(polynomial: Polynomial, separator: Mapping[Term, int], margin: int) -> bool:
    """Whether p = α · s + r with α − Σ|r| > margin. Then label · s ≥ 1 gives label · p > margin."""
    if not (form := {term: weight for term, weight in separator.items() if weight}):
        return False
    weights: dict[Term, int] = defaultdict(int)
    for term, weight in polynomial.items():
        weights[term] += weight
    leading = max(form, key=lambda term: (term != (), abs(form[term])))
    above, below = Fraction(weights[leading], form[leading]).as_integer_ratio()
    residue = sum(abs(below * weights[term] - above * form.get(term, 0)) for term in {*weights, *form})
    return above - residue > below * margin
