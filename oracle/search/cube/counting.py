"""The reduction of a truth table to counts within groups of interchangeable variables, and its lifts.

Averaging a separator over the swaps gives one that depends on the counts alone, of no higher degree.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints, holding, total
from oracle.base.arithmetic.transforms import halves
from oracle.concepts.space import Group, Space
from oracle.concepts.truth_table import default_variables
from oracle.concepts.wide.listing import coordinates, grid_sizes
from oracle.search.grid.counts import subset_masks, ungrouped_witness, unions
from oracle.search.grid.grid import Grid


@dataclass(frozen=True, eq=False)
class Counting:
    """A `Reduction` whose smaller concept is `grid`. Every variable of the table is in one of the groups."""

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
