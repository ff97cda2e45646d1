"""The covariance matrix of a basis under a distribution on a grid, from a single transform.

A product of two terms of level indicators is another such term, or 0 if they ask for different levels of
one axis. So the means of all terms hold the whole matrix, which a change of basis then carries over.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.arithmetic.transforms import along_axes, merge_axes
from oracle.concepts.wide.listing import coordinates


@dataclass(frozen=True, slots=True)
class Hessian:
    """Terms i and j multiply to the term at `products[i, j]`, if they are `compatible`."""

    indicators: list[Floats]
    places: Ints
    products: Ints
    compatible: Bools
    change: Floats

    @classmethod
    def of(cls, bases: list[Floats], places: Ints) -> Hessian:
        """`bases` has a square matrix for each axis, whose first column is constant."""
        sizes, shape = [len(basis) for basis in bases], (len(places), len(places))
        indicators = [np.hstack([np.ones((size, 1)), np.eye(size)[:, 1:]]) for size in sizes]
        products, compatible, change = np.zeros(shape, np.int64), np.ones(shape, bool), np.ones(shape)
        stride = 1
        for basis, plain, levels in zip(bases, indicators, coordinates(places, sizes).T, strict=True):
            first, second = levels[:, None], levels[None, :]
            products += stride * np.maximum(first, second)
            compatible &= (first == second) | (first == 0) | (second == 0)
            change *= np.linalg.solve(plain, basis)[first, second]
            stride *= len(basis)
        return cls(merge_axes([plain.T for plain in indicators]), places, products, compatible, change)

    def at(self, distribution: Floats) -> Floats:
        means = along_axes(distribution, self.indicators)
        plain = means[self.products] * self.compatible - np.outer(means[self.places], means[self.places])
        return np.asarray(self.change.T @ plain @ self.change)
