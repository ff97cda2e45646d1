"""Newton's method for the likelihood of an exponential family.

Each step is solved directly where the Hessian can be written out, and by conjugate gradients where not.

The covariance matrix of a basis under a distribution on a grid, from a single transform.

A product of two terms of level indicators is another such term, or 0 if they ask for different levels of
one axis. So the means of all terms hold the whole matrix, which a change of basis then carries over.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from oracle.answers.classifiers.numbers import log_sum_exp
from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.arithmetic.transforms import along_axes, merge_axes
from oracle.base.limits import Budget
from oracle.concepts.wide.listing import coordinates

TOLERANCE = 1e-9
_MOST_STEPS = 500
_MOST_PRODUCTS = 400
_DAMPINGS = (1.0, 1e3, 1e6, 1e9)
"""Near a maximum at infinity, rounding can spoil a step that a larger ridge would make useful."""


@dataclass(frozen=True, slots=True)
class Hessian:
    """The layout of the Hessian: terms i and j multiply to the term at `products[i, j]`, if `compatible`."""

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


@dataclass(frozen=True, slots=True)
class GridFunctions:
    """The columns `places` of the Kronecker product of `matrices`: functions on a grid, the first constant."""

    matrices: list[Floats]
    places: Ints
    hessian: Hessian | None = None

    def values(self, weights: Floats) -> Floats:
        table = np.zeros(math.prod(matrix.shape[1] for matrix in self.matrices))
        table[self.places] = weights
        return along_axes(table, self.matrices)

    def sums(self, masses: Floats) -> Floats:
        """The transpose of `values`."""
        return np.asarray(along_axes(masses, [matrix.T for matrix in self.matrices])[self.places])


def maximise_likelihood(
    basis: GridFunctions, data: Floats, start: Floats, budget: Budget
) -> tuple[Floats, int, float]:
    """Find weights for which P ∝ exp(start + Σ weights · basis) has the data's means, with the steps and gap.

    Where the maximum lies at infinity the gap still shrinks by a steady factor at each step.
    """
    weights, steps = np.zeros(len(basis.places)), 0
    squares = GridFunctions([matrix**2 for matrix in basis.matrices], basis.places)
    scales = np.sqrt(np.maximum(squares.sums(data), 1))
    while True:
        logs = start + basis.values(weights)
        logs -= log_sum_exp(logs)
        model = np.exp(logs)
        gradient = basis.sums(data - model)
        gap = float(np.abs(gradient / scales).max())
        if gap <= TOLERANCE / 100 or steps == _MOST_STEPS or not budget.remaining:
            return weights, steps, gap
        for damping in _DAMPINGS:
            direction = _newton_direction(basis, model, gradient, damping, budget)
            if length := _step_length(basis.values(direction), data, logs):
                break
        else:
            return weights, steps, gap
        weights, steps = weights + length * direction, steps + 1


def _newton_direction(
    basis: GridFunctions, model: Floats, gradient: Floats, damping: float, budget: Budget
) -> Floats:
    """Solve (covariance + ridge) · direction = gradient. The ridge covers terms that the data fix."""
    size = float(np.linalg.norm(gradient))
    ridge = damping * (1e-4 * min(size, 1) + 1e-13)
    if basis.hessian is not None:
        return np.linalg.solve(basis.hessian.at(model) + ridge * np.eye(len(gradient)), gradient)
    # A class far out in a group's tail makes the system ill-conditioned, and a rough solution useless.
    enough = size * (1e-10 if len(gradient) <= _MOST_PRODUCTS / 2 else 1e-2)
    direction, residual, search = np.zeros_like(gradient), gradient, gradient
    for _ in range(_MOST_PRODUCTS):
        values = basis.values(search)
        image = basis.sums(model * (values - model @ values)) + ridge * search
        square = residual @ residual
        length = square / (search @ image)
        direction, residual = direction + length * search, residual - length * image
        if np.linalg.norm(residual) <= enough or not budget.remaining:
            break
        search = residual + (residual @ residual) / square * search
    return direction


def _step_length(change: Floats, data: Floats, logs: Floats) -> float:
    """The longest of 1, 1/2, 1/4 … that raises the likelihood fairly; 0 if none does."""
    if not (possible := logs > -np.inf).all():
        change, data, logs = change[possible], data[possible], logs[possible]
    model = np.exp(logs)
    change = change - model @ change
    slope, length = float((data - model) @ change), 1.0
    for _ in range(60):
        if _log_mean_exp(length * change, model, logs) <= 0.75 * length * slope:
            return length
        length /= 2
    return 0.0


def _log_mean_exp(step: Floats, model: Floats, logs: Floats) -> float:
    """log E[exp(step)] under the model, where E[step] = 0. Near the end it is too small for the plain sum."""
    if (plain := float(log_sum_exp(logs + step))) > 1e-6:
        return plain
    large = step > 1
    excess = model * (np.expm1(np.minimum(step, 1)) - step)
    excess[large] = np.exp(logs[large] + step[large]) - model[large] * (1 + step[large])
    return math.log1p(excess.sum())
