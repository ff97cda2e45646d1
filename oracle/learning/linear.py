"""Linear functions of Boolean variables: read from a polynomial, and checked against a concept exactly."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from oracle.concept.kinds import Concept
from oracle.concept.space import Space
from oracle.concept.terms import Term
from oracle.limits import Budget
from oracle.proof.check_polynomial import check_polynomial
from oracle.proof.polynomial import Polynomial


@dataclass(frozen=True, slots=True)
class Threshold:
    """A point is positive when Σ weights[i] · y_i ≥ quota, with no weight below 0.

    y is the point with the variables of the bit mask `negated` flipped.
    """

    weights: tuple[int, ...]
    quota: int
    negated: int

    @classmethod
    def of(cls, space: Space, polynomial: Polynomial) -> Threshold:
        """Where a polynomial of degree 1 is above 0."""
        given = dict(polynomial.items())
        constant, weights = given.pop((), 0), [0] * len(space.variables)
        for (axis,), weight in given.items():
            group = None if space.groups is None else space.groups[axis]
            negated = set(group.negated if group else ())
            constant += weight * len(negated)
            for member in group.members if group else (axis,):
                weights[member] = -weight if member in negated else weight
        quota, unit = 1 - constant - sum(min(weight, 0) for weight in weights), math.gcd(*weights)
        mask = sum(1 << i for i, weight in enumerate(weights) if weight < 0)
        return cls(tuple(abs(weight) // unit for weight in weights), -(-quota // unit), mask)

    @property
    def spare(self) -> int:
        """The most weight that a positive point can lack. A negative one holds at most `quota` − 1."""
        return sum(self.weights) - self.quota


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
