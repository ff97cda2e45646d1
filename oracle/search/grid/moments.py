"""A grid's system as the interior-point method needs it, with no matrix written out.

With each count scaled to z in [−1, 1], the terms are monomials z^j. The Gram entry of two terms is the
weighted sum of z^(j + j′), so the whole Gram matrix is read from one table of moments. On an axis
with two values z² = 1, and the exponents add modulo 2.
"""

import math

import numpy as np

from oracle.base.arithmetic.integers import Floats
from oracle.base.arithmetic.transforms import along_axes, merge_axes
from oracle.search.grid.system import GridSystem


def moment_shape(system: GridSystem) -> list[int]:
    """How many powers of each axis the table of moments holds."""
    return [
        2 if size == 2 else 2 * length - 1 for size, length in zip(system.grid.sizes, system.shape, strict=True)
    ]


class GridOperator:
    """An `Operator` whose rows are the labelled `cells`, and whose unknowns are weights on the monomials."""

    def __init__(self, system: GridSystem) -> None:
        self._system = system
        labels, lengths = system.grid.labels, moment_shape(system)
        self.cells = np.flatnonzero(labels)
        self.shape = (len(self.cells), system.width)
        self.gram_cost = 100 * (math.prod(lengths) + system.width**2)
        self._signs = labels[self.cells].astype(float)
        self._labelled = slice(None) if len(self.cells) == len(labels) else self.cells
        powers = [
            np.vander(np.linspace(-1, 1, size), length, increasing=True)
            for size, length in zip(system.grid.sizes, lengths, strict=True)
        ]
        self._bases = [table[:, :length] for table, length in zip(powers, system.shape, strict=True)]
        self._forward = merge_axes(self._bases)
        self._backward = [block.T.copy() for block in self._forward]
        self._moments = merge_axes([table.T for table in powers])
        if system.grid.is_cube:
            self._entries = system.places[:, None] ^ system.places
        else:
            steps = system.orders * np.cumprod([1, *lengths[:-1]])
            binary = np.equal(lengths, 2)
            squares = steps[:, binary].astype(float) @ system.orders[:, binary].T.astype(float)
            self._entries = np.add.outer(steps.sum(axis=1), steps.sum(axis=1)) - 2 * squares.astype(np.int64)

    def margins(self, weights: Floats) -> Floats:
        return np.asarray(along_axes(self._table(weights), self._forward)[self._labelled] * self._signs)

    def sums(self, multipliers: Floats) -> Floats:
        return np.asarray(
            along_axes(self.on_grid(multipliers * self._signs), self._backward)[self._system.places]
        )

    def gram(self, diagonal: Floats) -> Floats:
        return np.asarray(along_axes(self.on_grid(diagonal), self._moments).take(self._entries))

    def on_grid(self, values: Floats) -> Floats:
        """One value for each labelled cell, spread over all cells."""
        if isinstance(self._labelled, slice):
            return values
        table = np.zeros(len(self._system.grid.labels))
        table[self.cells] = values
        return table

    def binomial_weights(self, weights: Floats) -> Floats:
        """The same polynomial on the system's own terms: those weights are its finite differences at 0."""
        changes = [
            np.array([np.diff(basis, j, axis=0)[0] for j in range(basis.shape[1])]) for basis in self._bases
        ]
        return np.asarray(along_axes(self._table(weights), merge_axes(changes))[self._system.places])

    def _table(self, weights: Floats) -> Floats:
        table = np.zeros(math.prod(self._system.shape))
        table[self._system.places] = weights
        return table
