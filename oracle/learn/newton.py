"""Newton's method for the likelihood of an exponential family, with conjugate gradients for each step."""

import math
from dataclasses import dataclass

import numpy as np

from oracle.classifier.numbers import log_sum_exp
from oracle.concept.integers import Floats, Ints
from oracle.concept.transforms import along_axes
from oracle.limits import Budget

TOLERANCE = 1e-10
_MOST_STEPS = 500
_MOST_PRODUCTS = 400


@dataclass(frozen=True, slots=True)
class Basis:
    """The columns `places` of the Kronecker product of `matrices`: functions on a grid, the first constant."""

    matrices: list[Floats]
    places: Ints

    def values(self, weights: Floats) -> Floats:
        table = np.zeros(math.prod(matrix.shape[1] for matrix in self.matrices))
        table[self.places] = weights
        return along_axes(table, self.matrices)

    def sums(self, masses: Floats) -> Floats:
        """The transpose of `values`."""
        return np.asarray(along_axes(masses, [matrix.T for matrix in self.matrices])[self.places])


def maximise_likelihood(basis: Basis, data: Floats, start: Floats, budget: Budget) -> tuple[Floats, int, float]:
    """Weights for which P ∝ exp(start + Σ weights · basis) has the data's means; the steps; the gap left.

    Where the maximum lies at infinity the gap still shrinks by a steady factor at each step.
    """
    weights, steps = np.zeros(len(basis.places)), 0
    while True:
        logs = start + basis.values(weights)
        logs -= log_sum_exp(logs)
        model = np.exp(logs)
        gradient = basis.sums(data - model)
        gap = float(np.abs(gradient).max())
        if gap <= TOLERANCE / 100 or steps == _MOST_STEPS or not budget.remaining:
            return weights, steps, gap
        direction = _newton_direction(basis, model, gradient, budget)
        length = _step_length(basis.values(direction), data, logs)
        if not length:
            return weights, steps, gap
        weights, steps = weights + length * direction, steps + 1


def _newton_direction(basis: Basis, model: Floats, gradient: Floats, budget: Budget) -> Floats:
    """Roughly solve (covariance + ridge) · direction = gradient. The ridge covers terms that the data fix."""
    size = float(np.linalg.norm(gradient))
    ridge, enough = 1e-4 * min(size, 1) + 1e-15, size * min(0.1, max(math.sqrt(size), 1e-2))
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
    model = np.exp(logs)
    change = change - model @ change
    slope, length = float((data - model) @ change), 1.0
    for _ in range(60):
        step = length * change
        # E[exp(step)] − 1, in two parts: one keeps its digits for tiny steps, the other cannot overflow.
        small = np.where(step < 1, model * (np.expm1(np.minimum(step, 1)) - step), 0).sum()
        large = np.exp(np.minimum(logs + step, 50)[step >= 1]).sum() - (model * (1 + step))[step >= 1].sum()
        if math.log1p(max(small + large, 0)) <= 0.75 * length * slope:
            return length
        length /= 2
    return 0.0
