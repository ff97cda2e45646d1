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
from oracle.search.grid.grid import Grid
from oracle.search.linear.rounding import rounded, simplified
from oracle.search.linear.system import Dependency, Separator, spread, worst
from oracle.search.reduction import Proof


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
