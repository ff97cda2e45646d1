"""A concept on a grid of counts, one axis for each group of interchangeable variables.

The cube is the grid whose axes all have two values. Axis 0 varies fastest in a cell's index.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.concepts.space import Group, Space


@dataclass(frozen=True, eq=False)
class Grid:
    """`sizes[a]` values on axis a, and a label of +1, −1 or 0 for each cell."""

    sizes: tuple[int, ...]
    labels: Ints

    @classmethod
    def cube(cls, labels: Ints) -> Grid:
        return cls((2,) * (len(labels).bit_length() - 1), labels)

    @property
    def is_cube(self) -> bool:
        return all(size == 2 for size in self.sizes)

    @cached_property
    def space(self) -> Space:
        return Space((), groups=tuple(Group(tuple(range(size - 1))) for size in self.sizes))

    def by_axis(self, values: Ints, axis: int) -> Ints:
        """A view of one value per cell, in which the middle index runs along this axis."""
        return values.reshape(-1, self.sizes[axis], math.prod(self.sizes[:axis]))

    def fixed(self, axis: int, value: int) -> Grid:
        return Grid(
            self.sizes[:axis] + self.sizes[axis + 1 :], self.by_axis(self.labels, axis)[:, value].ravel()
        )


@dataclass(frozen=True, eq=False)
class Face:
    """The cells of a grid that have one value on one axis. A witness among them is one for the whole grid."""

    whole: Grid
    axis: int
    value: int
    gain: int = 0

    @cached_property
    def grid(self) -> Grid:
        return self.whole.fixed(self.axis, self.value)

    @property
    def rest(self) -> Ints:
        return self.grid.labels

    def lift_witness(self, witness: Witness) -> Witness:
        stride = math.prod(self.whole.sizes[: self.axis])
        high, low = np.divmod(witness.points, stride)
        return replace(witness, points=(high * self.whole.sizes[self.axis] + self.value) * stride + low)


def heaviest_faces(grid: Grid, weights: Floats) -> list[Face]:
    """For each axis, the face that holds most of the cells' weights. The heaviest of those comes first."""
    masses = [grid.by_axis(weights, axis).sum(axis=(0, 2)) for axis in range(len(grid.sizes))]
    axes = sorted(range(len(masses)), key=lambda axis: -masses[axis].max()) if len(masses) > 1 else []
    return [Face(grid, axis, int(masses[axis].argmax())) for axis in axes]
