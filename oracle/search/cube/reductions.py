"""Ways to make a truth table smaller, each with the lift of both proofs back to the whole.

Those that take a variable out have the labels of the smaller table as their `rest`. A concept with both labels
then has the degree max(1, `gain` + the degree of `rest`).
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints, holding, total
from oracle.base.arithmetic.transforms import halves, subset_sums
from oracle.concepts.space import Group, Space
from oracle.concepts.terms import Terms
from oracle.concepts.truth_table import default_variables, relevant_variables, same
from oracle.concepts.wide.listing import coordinates, grid_sizes
from oracle.search.grid.counts import subset_masks, ungrouped_witness, unions
from oracle.search.grid.grid import Grid


def find_reduction(labels: Ints) -> Irrelevant | Xor | Forcing | None:
    return Irrelevant.find(labels) or Xor.find(labels) or Forcing.find(labels)


def _inserted(masks: Ints, variable: int, value: int = 0) -> Ints:
    """The bit masks with a new bit inserted at this variable's position."""
    return (masks >> variable << (variable + 1)) | (value << variable) | (masks & ((1 << variable) - 1))


def _summed(n: int, masks: Ints, weights: Ints) -> Ints:
    """A weight for every bit mask on n variables, from weights on some."""
    table = np.zeros(1 << n, weights.dtype)
    np.add.at(table, masks, weights)
    return table


@dataclass(frozen=True, slots=True)
class Irrelevant:
    """The label does not depend on the `dropped` variables."""

    rest: Ints
    dropped: list[int]
    gain: int = 0

    @classmethod
    def find(cls, labels: Ints) -> Irrelevant | None:
        dropped = sorted(set(range(len(labels).bit_length() - 1)) - set(relevant_variables(labels)))
        for variable in reversed(dropped):
            labels = halves(labels, variable)[0].ravel()
        return cls(labels, dropped) if dropped else None

    def _spread(self, masks: Ints) -> Ints:
        for variable in self.dropped:
            masks = _inserted(masks, variable)
        return masks

    def lift_polynomial(self, polynomial: Polynomial) -> Polynomial:
        return Polynomial(Terms.from_masks(self._spread(polynomial.terms.masks())), polynomial.weights)

    def lift_witness(self, witness: Witness) -> Witness:
        return Witness(witness.degree, self._spread(witness.points), witness.weights)


@dataclass(frozen=True, slots=True)
class Xor:
    """The variable flips every label, which adds exactly 1 to the degree.

    The witness lifts also if `rest` is only the part of the concept on which the variable flips the label.
    """

    rest: Ints
    variable: int
    gain: int = 1

    @classmethod
    def find(cls, labels: Ints) -> Xor | None:
        for variable in range(len(labels).bit_length() - 1):
            low, high = halves(labels, variable)
            if same(low, high, -1):
                return cls(low.ravel(), variable)
        return None

    def _doubled(self, masks: Ints) -> Ints:
        return np.concatenate([_inserted(masks, self.variable, value) for value in (0, 1)])

    def lift_polynomial(self, polynomial: Polynomial) -> Polynomial:
        """p · (1 − 2x)"""
        weights = holding(polynomial.weights, 3 * total(polynomial.weights))
        masks, weights = self._doubled(polynomial.terms.masks()), np.concatenate([weights, -2 * weights])
        return Polynomial.from_table(_summed(len(self.rest).bit_length(), masks, weights))

    def lift_witness(self, witness: Witness) -> Witness:
        """On the doubled points a term without x cancels, and a term with x is one degree lower."""
        points = self._doubled(witness.points)
        order = np.argsort(points, kind="stable")
        return Witness((witness.degree or 0) + 1, points[order], np.tile(witness.weights, 2)[order])


@dataclass(frozen=True, slots=True)
class Forcing:
    """Wherever the variable has this `value`, no point has a label other than `label`."""

    rest: Ints
    variable: int
    value: int
    label: int
    gain: int = 0

    @classmethod
    def find(cls, labels: Ints) -> Forcing | None:
        for variable in range(len(labels).bit_length() - 1):
            sides = halves(labels, variable)
            for value, side in enumerate(sides):
                for label in (-1, 1):
                    if -label not in side[:8, :8] and -label not in side:
                        return cls(sides[1 - value].ravel(), variable, value, label)
        return None

    def lift_polynomial(self, polynomial: Polynomial) -> Polynomial:
        """p + label · M · [x = value], with M just large enough to outweigh p."""
        n, masks = len(self.rest).bit_length() - 1, polynomial.terms.masks()
        weights = holding(polynomial.weights, 4 * total(polynomial.weights) + 4)
        push = self.label * max(1, 1 - int((self.label * subset_sums(_summed(n, masks, weights))).min()))
        table = _summed(n + 1, _inserted(masks, self.variable), weights)
        table[1 << self.variable] += push if self.value else -push
        table[0] += 0 if self.value else push
        return Polynomial.from_table(table)

    def lift_witness(self, witness: Witness) -> Witness:
        return Witness(
            witness.degree, _inserted(witness.points, self.variable, 1 - self.value), witness.weights
        )


@dataclass(frozen=True, eq=False)
class Counting:
    """Replaces groups of interchangeable variables by their counts, which leaves the smaller concept `grid`.

    Averaging a separator over the swaps gives one that depends on the counts alone, of no higher degree.
    Every variable of the table is in one of the groups.
    """

    labels: Ints
    groups: tuple[Group, ...]
    gain: int = 0

    @property
    def sizes(self) -> tuple[int, ...]:
        return grid_sizes(self.groups)

    @cached_property
    def _negated(self) -> int:
        return sum(1 << variable for group in self.groups for variable in group.negated)

    @cached_property
    def grid(self) -> Grid:
        """A cell has the label of the point at which the first so many members of each group count as true."""
        firsts = [np.cumsum([0, *(1 << variable for variable in group.members)]) for group in self.groups]
        return Grid(self.sizes, self.labels[unions(firsts) ^ self._negated])

    def lift_polynomial(self, polynomial: Polynomial) -> Polynomial:
        """C(c, j) is the sum of all products of j members; then put 1 − x for each negated member."""
        n = len(self.labels).bit_length() - 1
        weights = holding(polynomial.weights, total(polynomial.weights) << n)
        table = np.zeros(1 << n, weights.dtype)
        for term, weight in zip(polynomial.terms, weights, strict=True):
            table[unions([subset_masks(self.groups[g].members, term.count(g)) for g in set(term)])] = weight
        for variable in (variable for group in self.groups for variable in group.negated):
            absent, present = halves(table, variable)
            absent += present
            present *= -1
        return Polynomial.from_table(table)

    def lift_witness(self, witness: Witness) -> Witness:
        space = Space(default_variables(len(self.labels).bit_length() - 1), groups=self.groups)
        lifted = ungrouped_witness(space, replace(witness, points=coordinates(witness.points, self.sizes)))
        assert lifted is not None
        return lifted
