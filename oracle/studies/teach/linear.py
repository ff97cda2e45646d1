"""Linear concepts in normal form, and frequencies from which naive Bayes learns them (docs/teaching.md)."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.errors import LimitError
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


_MOST_BITS = 1 << 14


@dataclass(frozen=True, slots=True)
class Frequencies:
    """Each class has `rows` rows. Variable i is true, after negation, in so many of each class's."""

    rows: int
    negative: tuple[int, ...]
    positive: tuple[int, ...]


def guaranteed(rule: Threshold, noise_free: bool) -> Iterator[Frequencies]:
    """The theorem's frequencies for t = 1, 2, 4 …. The last has a t that is proved large enough."""
    n, total, twice_threshold = len(rule.weights), sum(rule.weights), 2 * rule.quota - 1
    shift = (2 * n - 1).bit_length()
    for doubling in range((2 * n * (shift + 1) + 2).bit_length() + 1):
        lacking, holding = (
            [shift - (-(weight * share << doubling) // (2 * total)) for weight in rule.weights]
            for share in (twice_threshold, 2 * total - twice_threshold)
        )
        if (bits := max(*lacking, *holding)) > _MOST_BITS:
            raise LimitError(f"no small teaching set was found, and the theorem's has over 2^{_MOST_BITS} rows")
        rows, negative, positive = 1 << bits, [], []
        for weight, u, v in zip(rule.weights, lacking, holding, strict=True):
            u, v = (u, v) if weight else (1, 1)  # even shares keep a variable without weight out of the odds
            negative.append(0 if noise_free and weight >= rule.quota else rows >> v)
            positive.append(rows if noise_free and weight > rule.spare else rows - (rows >> u))
        yield Frequencies(rows, tuple(negative), tuple(positive))
