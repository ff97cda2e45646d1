"""The reduction of a truth table to counts within groups of interchangeable variables, and its lifts.

Averaging a separator over the swaps gives one that depends on the counts alone, of no higher degree.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oracle.arithmetic.integers import Ints, holding, integers, primitive, total
from oracle.arithmetic.transforms import halves
from oracle.classifier.blocks import outer_sum
from oracle.concept.space import Group
from oracle.concept.wide.listing import coordinates, grid_sizes
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.grid.grid import Grid


@dataclass(frozen=True, eq=False)
class Counting:
    """Every variable of the table is in one of the groups."""

    labels: Ints
    groups: tuple[Group, ...]

    @property
    def sizes(self) -> tuple[int, ...]:
        return grid_sizes(self.groups)

    @cached_property
    def _negated(self) -> int:
        return sum(1 << variable for group in self.groups for variable in group.negated)

    @cached_property
    def grid(self) -> Grid:
        firsts = [np.cumsum([0, *(1 << variable for variable in group.members)]) for group in self.groups]
        return Grid(self.sizes, self.labels[_joined(firsts) ^ self._negated])

    def lift_polynomial(self, polynomial: Polynomial) -> Polynomial:
        """C(c, j) is the sum of all products of j members; then put 1 − x for each negated member."""
        n = len(self.labels).bit_length() - 1
        weights = holding(polynomial.weights, total(polynomial.weights) << n)
        table = np.zeros(1 << n, weights.dtype)
        for term, weight in zip(polynomial.terms, weights, strict=True):
            table[_joined([_subsets(self.groups[g].members, term.count(g)) for g in set(term)])] = weight
        for variable in (variable for group in self.groups for variable in group.negated):
            absent, present = halves(table, variable)
            absent += present
            present *= -1
        return Polynomial.from_table(table)

    def lift_witness(self, witness: Witness) -> Witness:
        """Share each cell's weight equally among its points in the least subcube that has all the counts."""
        counts = coordinates(witness.points, self.sizes)
        ranges = list(zip(self.groups, counts.min(axis=0).tolist(), counts.max(axis=0).tolist(), strict=True))
        base = sum(1 << variable for group, low, _ in ranges for variable in group.members[:low])
        orbits = [
            _joined(
                [
                    _subsets(group.members[low:high], c - low)
                    for c, (group, low, high) in zip(cell, ranges, strict=True)
                ]
            )
            for cell in counts.tolist()
        ]
        points = (np.concatenate(orbits) | base) ^ self._negated
        return shared_out(witness, points, [len(orbit) for orbit in orbits])


def shared_out(witness: Witness, points: Ints, lengths: list[int]) -> Witness:
    """Each of the witness's weights, divided equally among the next run of `points`."""
    common = math.lcm(*lengths)
    shares = integers(
        y * (common // length) for y, length in zip(witness.weights.tolist(), lengths, strict=True)
    )
    order = np.argsort(points)
    return Witness(witness.degree, points[order], np.repeat(primitive(shares), lengths)[order])


def _joined(choices: list[Ints]) -> Ints:
    """Every union of one mask from each list, the first list varying fastest."""
    return outer_sum([np.zeros(1, np.int64), *choices])


def _subsets(variables: tuple[int, ...], size: int) -> Ints:
    """The masks of all sets of this many of the variables."""
    layers = [np.zeros(1, np.int64)] + [np.zeros(0, np.int64)] * size
    for variable in variables:
        layers[1:] = [np.concatenate([layers[k + 1], layers[k] | 1 << variable]) for k in range(size)]
    return layers[size]
