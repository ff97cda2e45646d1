"""An interior-point method for A·w > 0 that needs only products with A and the Gram matrix AᵀDA.

On a cube or a grid those come from fast transforms, so A is never written out, and a step costs one
Cholesky factorisation. The program is min Σξ subject to A·w + ξ ≥ 1, ξ ≥ 0; its dual is max Σy subject
to yA = 0, 0 ≤ y ≤ 1. The optimum is 0 if there is a separator, and at least 1 if there is none.
The steps are Mehrotra's predictor and corrector, with Gondzio's further correctors.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.base.arithmetic.integers import Floats
from oracle.base.limits import Budget
from oracle.search.linear.proposals import Proposal

_MOST_STEPS = 150
_MOST_CORRECTORS = 2
"""Each costs one more solve with the same factor. Two save about a third of the steps."""


class Operator(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...

    @property
    def gram_cost(self) -> int:
        """About how many operations `gram` takes."""

    def margins(self, weights: Floats) -> Floats:
        """A·w"""

    def sums(self, multipliers: Floats) -> Floats:
        """yA"""

    def gram(self, diagonal: Floats) -> Floats:
        """AᵀDA"""


@dataclass(frozen=True, slots=True)
class Dense:
    matrix: Floats

    @property
    def shape(self) -> tuple[int, ...]:
        return self.matrix.shape

    @property
    def gram_cost(self) -> int:
        return int(2 * self.matrix.size * self.shape[1])

    def margins(self, weights: Floats) -> Floats:
        return np.asarray(self.matrix @ weights)

    def sums(self, multipliers: Floats) -> Floats:
        return np.asarray(multipliers @ self.matrix)

    def gram(self, diagonal: Floats) -> Floats:
        scaled = self.matrix * np.sqrt(diagonal)[:, None]
        return np.asarray(scaled.T @ scaled)


def by_interior_point(operator: Operator, budget: Budget) -> Proposal:
    """Stops as soon as either side is feasible. The multipliers are not a vertex."""
    rows, width = operator.shape
    budget.reserve(24 * width**2 + 160 * rows, "the linear program")
    weights, margins = np.zeros(width), np.zeros(rows)
    dual = np.full((2, rows), 0.5)  # y and 1 − y
    primal = np.ones((2, rows)) * [[1.0], [2.0]]  # the surplus and ξ
    for _ in range(_MOST_STEPS):
        budget.check()
        budget.expect(operator.gram_cost + width**3)
        step = _newton_step(operator, margins, primal, dual)
        if step is None:
            break
        change, primal_step, dual_step = step
        length = _step_length(primal, primal_step, 0.99)
        weights += length * change
        primal += length * primal_step
        dual += _step_length(dual, dual_step, 0.99) * dual_step
        margins = operator.margins(weights)
        if margins.min() > 0.1:
            break
        if dual[0].sum() > 0.5 and np.abs(operator.sums(dual[0])).max() < 1e-9 * dual[0].sum():
            break
    if margins.min() > 0:
        return Proposal(Finder.INTERIOR_POINT, weights)
    return Proposal(Finder.INTERIOR_POINT, multipliers=dual[0] * (dual[0] > 1e-6 * dual[0].max()))


def _newton_step(
    operator: Operator, margins: Floats, primal: Floats, dual: Floats
) -> tuple[Floats, Floats, Floats] | None:
    from scipy.linalg.blas import dtrsv
    from scipy.linalg.lapack import dpotrf

    ratios = primal / dual
    diagonal = 1 / (ratios[0] + ratios[1])
    for ridge in (1e-14, 1e-10):  # terms may be dependent on the labelled points
        gram = operator.gram(diagonal)
        gram.flat[:: len(gram) + 1] += ridge * (gram.diagonal() + gram.diagonal().mean())
        factor, failed = dpotrf(gram.T, lower=1, overwrite_a=1, clean=0)
        if not failed:
            break
    else:
        return None
    shortfall = 1 - margins + primal[0] - primal[1]

    def direction(targets: Floats) -> tuple[Floats, Floats, Floats]:
        pull = shortfall + targets[0] - targets[1]
        halfway = dtrsv(factor, operator.sums(diagonal * pull + dual[0]), lower=1)
        change = dtrsv(factor, halfway, lower=1, trans=1)
        dual_step = diagonal * (pull - operator.margins(change)) * [[1.0], [-1.0]]
        return change, targets - ratios * dual_step, dual_step

    def lengths(step: tuple[Floats, Floats, Floats]) -> tuple[float, float]:
        return _step_length(primal, step[1], 1.0), _step_length(dual, step[2], 1.0)

    def products(step: tuple[Floats, Floats, Floats], primal_length: float, dual_length: float) -> Floats:
        return np.asarray((primal + primal_length * step[1]) * (dual + dual_length * step[2]))

    step, gap = direction(-primal), np.vdot(primal, dual)
    centre = (products(step, *lengths(step)).sum() / gap) ** 3 * gap / primal.size
    targets = (centre - step[1] * step[2]) / dual - primal
    reach = lengths(step := direction(targets))
    for _ in range(_MOST_CORRECTORS):
        # Try a longer step, and aim the products that it would leave far from the centre back towards it.
        further = products(step, *(min(1.0, 1.5 * length + 0.2) for length in reach))
        targets = targets + np.maximum(further.clip(centre / 10, 10 * centre) - further, -10 * centre) / dual
        corrected = direction(targets)
        if not sum(longer := lengths(corrected)) > sum(reach) + 0.02:
            break
        step, reach = corrected, longer
    return step if np.isfinite(step[0]).all() else None


def _step_length(values: Floats, step: Floats, share: float) -> float:
    """The longest step, up to 1, that goes this share of the way to the boundary."""
    return share / max(share, -float((step / values).min()))
