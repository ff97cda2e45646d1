"""A Boolean concept as a grid of labels, with an axis for each group of interchangeable variables.

A cell counts the true members of each group, and stands for all the points with those counts. A truth
table is the case where every group is one variable. A variable in no group is irrelevant.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from oracle.concept.formula import Formula
from oracle.concept.integers import Ints
from oracle.concept.space import Group, Space
from oracle.concept.symmetry import relevant_variables
from oracle.concept.truth_table import TruthTable, pack_points
from oracle.limits import Budget
from oracle.separate.grid import Grid

_BLOCK_BYTES = 1 << 24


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
    def of_formula(cls, formula: Formula, space: Space, budget: Budget) -> Lattice:
        """The space's groups must have been checked against the formula, as those of an answer are."""
        labels = np.empty(math.prod(space.sizes), np.int8)
        lattice = cls(space.sizes, labels, formula.variables, space.groups or ())
        step = max(1, _BLOCK_BYTES // (len(formula.variables) + len(formula.gates)))
        for start in range(0, len(labels), step):
            budget.check()
            cells = np.arange(start, min(start + step, len(labels)))
            inputs = np.ascontiguousarray(lattice.representatives(cells).T, bool)
            positive, negative = formula.evaluate(list(inputs), len(cells))
            labels[cells] = positive.astype(np.int8) - negative
        return lattice

    def edges(self, values: Ints, axis: int) -> tuple[Ints, Ints]:
        """Views of one value per cell, at the lower and at the upper end of every edge along this axis."""
        view = self.by_axis(values, axis)
        return view[:, :-1], view[:, 1:]

    def representatives(self, cells: Ints) -> Ints:
        counts = self.coordinates(cells) if self.groups else np.empty((len(cells), 0), np.int64)
        return Space(self.variables, groups=self.groups).representatives(counts)

    def point(self, cell: int) -> int:
        """One of the points that the cell stands for."""
        return int(pack_points(self.representatives(np.array([cell])))[0])

    def size_of(self, label: int) -> int:
        """The number of points with this label."""
        free = len(self.variables) - sum(len(group.members) for group in self.groups)
        if self.is_cube:
            return int(np.count_nonzero(self.labels == label)) << free
        total: Ints = (self.labels == label).astype(np.int8)
        for size in self.sizes:
            total = total.reshape(-1, size) @ binomials(size - 1)
        return int(total[0]) << free


def binomials(members: int) -> Ints:
    """How many points of a group have each count."""
    row = [1]
    for count in range(members):
        row.append(row[-1] * (members - count) // (count + 1))
    return np.array(row, object)
