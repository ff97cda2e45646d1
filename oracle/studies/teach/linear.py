"""A linear concept in normal form: variables are negated until no weight is below 0."""

from __future__ import annotations

import math
from dataclasses import dataclass

from oracle.answers.proof.polynomial import Polynomial
from oracle.concepts.space import Space
from oracle.search.grid.counts import ungrouped_polynomial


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
        """Where a polynomial of degree at most 1, on two-valued variables or their groups, is above 0."""
        given = dict(ungrouped_polynomial(space, polynomial).items())
        weights = [given.get((i,), 0) for i in range(len(space.variables))]
        quota, unit = 1 - given.get((), 0) - sum(min(weight, 0) for weight in weights), math.gcd(*weights) or 1
        mask = sum(1 << i for i, weight in enumerate(weights) if weight < 0)
        return cls(tuple(abs(weight) // unit for weight in weights), -(-quota // unit), mask)

    @property
    def spare(self) -> int:
        """The most weight that a positive point can lack. A negative one holds at most `quota` − 1."""
        return sum(self.weights) - self.quota
