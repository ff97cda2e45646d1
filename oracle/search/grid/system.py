"""The inequalities of a concept on a grid or a cube. A transform finds the violated ones among them."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from oracle.answers.classifiers.blocks import outer_sum
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import (
    FLOAT_EXACT,
    Floats,
    Ints,
    holding,
    integers,
    largest,
    product,
    total,
)
from oracle.base.arithmetic.transforms import along_axes, degrees_of_masks, merge_axes
from oracle.base.limits import Budget
from oracle.concepts.terms import Terms
from oracle.concepts.wide.listing import coordinates
from oracle.search.bounds import Proof
from oracle.search.grid.grid import Grid
from oracle.search.linear.rounding import rounded, simplified
from oracle.search.linear.system import Dependency, Separator, spread, worst


class GridSystem:
    """One row for each labelled cell, on the terms Π C(c_a, j_a) up to a degree. The keys are cells.

    A term is named by its vector j. All vectors j form an array of the given `shape`, and `places` has each
    term's index in it. On a cube that is the term's bit mask.
    """

    def __init__(self, grid: Grid, degree: int, places: Ints | None = None) -> None:
        self.grid, self.degree = grid, degree
        self.shape = tuple(min(size, degree + 1) for size in grid.sizes)
        self.places = self._all_places() if places is None else places
        self.width = len(self.places)

    @classmethod
    def on_cube(cls, labels: Ints, terms: Terms) -> GridSystem:
        """A truth table's system on just these terms."""
        return cls(Grid.cube(labels), terms.degree, terms.masks())

    def _all_places(self) -> Ints:
        """Of every term up to the degree, lowest first."""
        if self.grid.is_cube and self.degree:
            degrees = degrees_of_masks(len(self.shape))
        else:
            degrees = outer_sum([np.zeros(1, np.int32), *(np.arange(n, dtype=np.int32) for n in self.shape)])
        places = np.flatnonzero(degrees <= self.degree)
        return places[np.argsort(degrees[places], kind="stable")]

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

    def keys(self) -> Ints:
        return np.flatnonzero(self.grid.labels)

    def seeds(self) -> list[int]:
        return spread(self.keys(), self.width)

    def rows(self, keys: list[int]) -> Ints:
        cells = np.array(keys, np.int64)
        return np.asarray(self._design(cells) * self.grid.labels[cells, None])

    def violated(self, weights: Ints, most: int) -> list[int]:
        size = total(weights) * largest(self.peaks)
        if size < 1e300:  # floats find the clear failures, and decide outright when every sum is below 2^53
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

    def rounded_polynomial(
        self, real: Floats, method: str, budget: Budget, tidy: bool = True
    ) -> Polynomial | None:
        """The nearest integer weights, if they separate. `tidy` spends some time on making them smaller."""
        weights = rounded(real)
        if self.violated(weights, 1):
            return None
        if tidy:
            weights = simplified(weights, lambda coarse: not self.violated(coarse, 1), budget)
        return self.polynomial(Separator(weights, method))

    def polynomial(self, separator: Separator) -> Polynomial:
        return Polynomial.sparse(self.terms, separator.weights, separator.method)

    def witness(self, dependency: Dependency, degree: int | None) -> Witness:
        order = np.argsort(dependency.keys)
        cells = np.array(dependency.keys)[order]
        return Witness(degree, cells, dependency.weights[order], method=dependency.method)

    def proof(self, result: Separator | Dependency) -> Proof:
        return self.polynomial(result) if isinstance(result, Separator) else self.witness(result, self.degree)


def moment_shape(system: GridSystem) -> list[int]:
    """How many powers of each axis the table of moments holds."""
    return [
        2 if size == 2 else 2 * length - 1 for size, length in zip(system.grid.sizes, system.shape, strict=True)
    ]


class GridOperator:
    """A `GridSystem` as the interior-point method's `Operator`, with no matrix written out.

    Its rows are the labelled `cells`. With each count scaled to z in [−1, 1], its unknowns are weights on the
    monomials z^j. The Gram entry of two terms is the weighted sum of z^(j + j′), so the whole Gram matrix is
    read from one table of moments. On an axis with two values z² = 1, and the exponents add modulo 2.
    """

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
