"""The exact check of a linear function with a margin, which allows for the rounding of its weights."""

from collections.abc import Sequence

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.limits import Budget
from oracle.check.polynomial import check_polynomial
from oracle.concepts.kinds import Concept
from oracle.concepts.space import Space
from oracle.concepts.terms import Term


def check_linear(
    concept: Concept, space: Space, constant: int, weights: Sequence[int], margin: int, budget: Budget
) -> None:
    """Raise `ProofError` unless constant + Σ weights[i] · x_i has the label's sign by more than `margin`.

    Where the space has groups, whatever tells their members apart is added to the margin.
    """
    terms: dict[Term, int] = {(i,): weight for i, weight in enumerate(weights)}
    if space.groups is not None:
        loose, terms = terms, {}
        for axis, group in enumerate(space.groups):
            negated, own = set(group.negated), {member: loose.pop((member,)) for member in group.members}
            constant += sum(own[member] for member in negated)
            slopes = [-weight if member in negated else weight for member, weight in own.items()]
            terms[axis,] = slopes[0]
            margin += sum(abs(slope - slopes[0]) for slope in slopes)
        margin += sum(map(abs, loose.values()))
    check_polynomial(concept, space, Polynomial.of(terms | {(): constant}), budget, margin)
