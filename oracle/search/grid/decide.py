"""Decide a degree on a grid exactly, by linear programming.

A *rough* witness is one in floating point: a weight for each cell, under which the terms nearly cancel. Making
it exact can cost more than finding it, so that is put off until the witness is known to be needed.
"""

import math
from dataclasses import dataclass

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Method
from oracle.base.arithmetic.integers import Floats, largest
from oracle.base.limits import Budget
from oracle.search.bounds import Bounds, Proof
from oracle.search.grid.grid import Grid, heaviest_faces
from oracle.search.grid.system import GridOperator, GridSystem, moment_shape
from oracle.search.linear.interior import by_interior_point
from oracle.search.linear.repair import VERTEX_WIDTH, repaired
from oracle.search.linear.row_generation import decide
from oracle.search.linear.system import spread

_NARROW = 48
"""Up to this many unknowns, row generation is the fastest method on a grid of any size."""
_MOST_MOMENTS = 1 << 25


@dataclass(frozen=True, eq=False)
class Probe:
    """What a linear program found at one degree: an exact proof either way, or else only a rough witness."""

    grid: Grid
    degree: int
    proof: Proof | None = None
    rough_witness: Floats | None = None

    def exact_proof(self, budget: Budget) -> Proof:
        """A witness on the rough one's cells; or, if the rough one was misleading, whichever proof there is."""
        if self.proof is not None:
            return self.proof
        assert self.rough_witness is not None
        system, support = GridSystem(self.grid, self.degree), np.flatnonzero(self.rough_witness)
        if self.grid.is_cube and system.width > VERTEX_WIDTH and len(support) <= 4 * system.width:
            budget.reserve(48 * len(support) * system.width, "recovering the witness")
            # Products of ±1 variables span the same polynomials as the 0/1 ones, and are better conditioned.
            products = 1 - 2 * (np.bitwise_count(support[:, None] & system.places) & 1).astype(np.int8)
            if found := repaired(
                products * self.grid.labels[support, None], self.rough_witness[support], budget
            ):
                return Witness(self.degree, support[found.keys], found.weights, method=Finder.INTERIOR_POINT)
        return system.proof(decide(system, budget, spread(support, system.width)))

    def small_exact_proof(self, budget: Budget) -> Proof:
        """As `exact_proof`, but a witness comes from as small a face of the grid as still has one."""
        if self.rough_witness is not None and self.grid.space.count_terms(self.degree) > 2 * _NARROW:
            for face in heaviest_faces(self.grid, self.rough_witness)[:2]:
                proof = probe(face.grid, self.degree, budget).small_exact_proof(budget)
                if isinstance(proof, Witness):
                    return face.lift_witness(proof)
        return self.exact_proof(budget)


def search_grid(grid: Grid, bounds: Bounds, budget: Budget) -> None:
    """Go up the degrees. Only the last one that fails needs an exact witness."""
    degree = bounds.lower if bounds.asked is None else bounds.asked
    rough: list[Probe] = []
    while not bounds.settled:
        found = probe(grid, degree, budget)
        if found.proof is None:
            rough.append(found)
        else:
            bounds.record(found.proof)
        at_the_top = (
            isinstance(found.proof, Polynomial) or bounds.asked is not None or degree + 1 >= bounds.ceiling
        )
        if at_the_top or budget.remaining < budget.seconds / 2:  # a limit should leave a proved lower bound
            while rough and not bounds.settled and rough[-1].degree >= bounds.lower:
                bounds.record(rough.pop().small_exact_proof(budget))
        degree = max(degree + 1, bounds.lower)


def search_grid_by_lp(grid: Grid, bounds: Bounds, budget: Budget) -> None:
    """One program on OR-Tools for each degree, with no reduction of the concept."""
    while not bounds.settled:
        budget.reserve(program_bytes(grid.space.count_terms(bounds.lower)), f"degree {bounds.lower}")
        system = GridSystem(grid, bounds.lower)
        bounds.record(system.proof(decide(system, budget, method=Method.LP)))


def is_narrow(width: int, cells: int) -> bool:
    """Whether there are so few unknowns that row generation is faster than many steps over the whole grid."""
    return width <= max(_NARROW, min(math.isqrt(cells) // 3, 700))


def program_bytes(width: int) -> int:
    """The memory for three square arrays: the Gram matrix, its places among the moments, and its factor."""
    return 24 * width**2


def probe(grid: Grid, degree: int, budget: Budget) -> Probe:
    """Solve one degree's program by the interior-point method, or by row generation if it is narrow or huge."""
    budget.check()
    budget.reserve(program_bytes(grid.space.count_terms(degree)), f"the linear program of degree {degree}")
    system = GridSystem(grid, degree)
    if (
        is_narrow(system.width, len(grid.labels))
        or math.prod(moment_shape(system)) > _MOST_MOMENTS
        or largest(system.peaks) > 1e100
    ):
        return Probe(grid, degree, system.proof(decide(system, budget, once=True)))
    operator = GridOperator(system)
    proposal = by_interior_point(operator, budget)
    if proposal.multipliers is not None:
        return Probe(grid, degree, rough_witness=operator.on_grid(proposal.multipliers))
    assert proposal.weights is not None
    margins = operator.margins(proposal.weights)
    scale = system.peaks.astype(float).sum() / margins.min()
    real = scale * operator.binomial_weights(proposal.weights)
    if polynomial := system.rounded_polynomial(real, proposal.method, budget):
        return Probe(grid, degree, polynomial)
    tightest = operator.cells[np.argsort(margins)[: 3 * system.width]]
    return Probe(grid, degree, system.proof(decide(system, budget, tightest.tolist())))
