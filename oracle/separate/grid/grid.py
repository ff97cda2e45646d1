"""A concept on a grid of counts, one axis for each group of interchangeable variables.

The cube is the grid whose axes all have two values. Axis 0 varies fastest in a cell's index.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oracle.arithmetic.integers import FLOAT_EXACT, Floats, Ints, holding, integers, largest, product, total
from oracle.arithmetic.transforms import along_axes, degrees_of_masks, merge_axes
from oracle.concept.space import Group, Space
from oracle.concept.terms import Terms
from oracle.concept.wide.listing import coordinates
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.linear.system import Dependency, Separator, spread, worst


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


class GridSystem:
    """One row for each labelled cell, on the terms Π C(c_a, j_a) up to a degree. The keys are cells."""

    def __init__(self, grid: Grid, degree: int) -> None:
        self.grid, self.degree = grid, degree
        self.shape = tuple(min(size, degree + 1) for size in grid.sizes)
        if grid.is_cube and degree:
            totals = degrees_of_masks(len(grid.sizes))
        else:
            totals = np.zeros(1, np.int32)
            for length in self.shape:
                totals = np.add.outer(np.arange(length, dtype=np.int32), totals).ravel()
        self.places = np.flatnonzero(totals <= degree)
        """Where each term stands in the array of all vectors j, which has the shape `shape`."""
        self.places = self.places[np.argsort(totals[self.places], kind="stable")]
        self.width = len(self.places)

    @cached_property
    def orders(self) -> Ints:
        """Each term's vector j."""
        return coordinates(self.places, self.shape)

    @cached_property
    def terms(self) -> Terms:
        if self.grid.is_cube:
            return Terms.from_masks(self.places)
        axes = np.arange(len(self.shape))
        return Terms(tuple(np.repeat(axes, orders).tolist()) for orders in self.orders)

    @cached_property
    def _bases(self) -> list[Ints]:
        pairs = zip(self.grid.sizes, self.shape, strict=True)
        return [
            integers([math.comb(c, j) for j in range(length)] for c in range(size)) for size, length in pairs
        ]

    @cached_property
    def _float_bases(self) -> list[Floats]:
        return merge_axes([basis.astype(float) for basis in self._bases])

    @cached_property
    def peaks(self) -> Ints:
        """Each term's largest value."""
        return self._design(np.array([len(self.grid.labels) - 1])).ravel()

    def _design(self, cells: Ints) -> Ints:
        if self.grid.is_cube:
            return np.asarray((cells[:, None] & self.places) == self.places).astype(np.int64)
        return self.grid.space.design(coordinates(cells, self.grid.sizes), self.terms)

    def seeds(self) -> list[int]:
        return spread(np.flatnonzero(self.grid.labels), self.width)

    def rows(self, keys: list[int]) -> Ints:
        cells = np.array(keys, np.int64)
        return np.asarray(self._design(cells) * self.grid.labels[cells, None])

    def violated(self, weights: Ints, most: int) -> list[int]:
        size = total(weights) * largest(self.peaks)
        if size < 1e300:
            found = worst(self._margins(weights.astype(float), self._float_bases), most)
            if size < FLOAT_EXACT:
                return found
            if found and (confirmed := np.array(found)[product(self.rows(found), weights) <= 0].tolist()):
                return list(confirmed)
        return worst(
            self._margins(holding(weights, size), [holding(basis, size) for basis in self._bases]), most
        )

    def _margins(self, weights: Ints, bases: list[Ints]) -> Ints:
        table = np.zeros(math.prod(self.shape), weights.dtype)
        table[self.places] = weights
        return np.asarray(along_axes(table, bases) * self.grid.labels + (self.grid.labels == 0))

    def proof(self, result: Separator | Dependency) -> Polynomial | Witness:
        if isinstance(result, Separator):
            return Polynomial.sparse(self.terms, result.weights, result.method)
        order = np.argsort(result.keys)
        return Witness(self.degree, np.array(result.keys)[order], result.weights[order], method=result.method)
