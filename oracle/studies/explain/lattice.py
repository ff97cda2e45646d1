"""A Boolean concept as a grid of labels, with an axis for each group of interchangeable variables.

A cell counts the true members of each group, and stands for all the points with those counts. A truth
table is the case where every group is one variable. A variable in no group is irrelevant.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from oracle.base.arithmetic.integers import Ints, binomials
from oracle.base.limits import Budget
from oracle.concepts.formula import Formula
from oracle.concepts.space import Group, Space
from oracle.concepts.truth_table import TruthTable, pack_points, relevant_variables
from oracle.concepts.wide.listing import coordinates, grid_sizes, on_grid
from oracle.concepts.wide.network import network_of
from oracle.search.grid.grid import Grid


@dataclass(frozen=True, eq=False)
class Lattice(Grid):
    """A grid that knows which of the concept's `variables` each axis counts."""

    variables: tuple[str, ...]
    groups: tuple[Group, ...]

    @classmethod
    def of_table(cls, table: TruthTable) -> Lattice:
        relevant, grid = relevant_variables(table.labels), Grid.cube(table.labels)
        for variable in reversed(range(len(table.variables))):
            if variable not in relevant:
                grid = grid.fixed(variable, 0)
        return cls(grid.sizes, grid.labels, table.variables, tuple(Group((i,)) for i in relevant))

    @classmethod
    def of_formula(cls, formula: Formula, groups: tuple[Group, ...], budget: Budget) -> Lattice:
        """The groups must be known to hold for the formula."""
        negative, positive = on_grid(network_of(formula, budget), groups, budget)
        return cls(grid_sizes(groups), positive.astype(np.int8) - negative, formula.variables, groups)

    def edges(self, values: Ints, axis: int) -> tuple[Ints, Ints]:
        """Views of one value per cell, at the lower and at the upper end of every edge along this axis."""
        view = self.by_axis(values, axis)
        return view[:, :-1], view[:, 1:]

    def point(self, cell: int) -> int:
        """One of the points that the cell stands for."""
        space = Space(self.variables, groups=self.groups)
        return int(pack_points(space.representatives(coordinates(np.array([cell]), self.sizes)))[0])

    def size_of(self, label: int) -> int:
        """The number of points with this label."""
        free = len(self.variables) - sum(len(group.members) for group in self.groups)
        if self.is_cube:
            return int(np.count_nonzero(self.labels == label)) << free
        total: Ints = (self.labels == label).astype(np.int8)
        for size in self.sizes:
            total = total.reshape(-1, size) @ np.fromiter(binomials(size - 1), object)
        return int(total[0]) << free
