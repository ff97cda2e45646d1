"""Deciding a degree on a grid by linear programming, exactly."""

import math
from dataclasses import replace

import numpy as np

from oracle.answer.question import Method
from oracle.arithmetic.integers import Floats, largest
from oracle.limits import Budget
from oracle.proof.finder import Finder
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.bounds import Bounds
from oracle.separate.grid.grid import Grid, GridSystem
from oracle.separate.grid.moments import GridOperator, moment_shape
from oracle.separate.linear.interior import by_interior_point
from oracle.separate.linear.repair import VERTEX_WIDTH, repaired
from oracle.separate.linear.rounding import rounded, simplified
from oracle.separate.linear.row_generation import decide
from oracle.separate.linear.system import Separator, spread

_NARROW = 48
_MOST_MOMENTS = 1 << 25


def search_grid(grid: Grid, bounds: Bounds, budget: Budget) -> None:
    """Go up the degrees. Only the last one that fails needs an exact witness."""
    degree, failed = bounds.lower if bounds.asked is None else bounds.asked, []
    while not bounds.settled:
        found = probe(grid, degree, budget)
        if isinstance(found, Polynomial | Witness):
            bounds.record(found)
        else:
            failed.append((degree, found))
        if isinstance(found, Polynomial) or bounds.asked is not None or budget.remaining < budget.seconds / 2:
            while failed and not bounds.settled and failed[-1][0] >= bounds.lower:
                bounds.record(refute(grid, *failed.pop(), budget))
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
    """The Gram matrix, where its entries come from, and its factor."""
    return 24 * width**2


def probe(grid: Grid, degree: int, budget: Budget) -> Polynomial | Witness | Floats:
    """A proof either way; or, if there seems to be no polynomial, a rough witness: a weight for each cell."""
    budget.check()
    budget.reserve(program_bytes(grid.space.count_terms(degree)), f"the linear program of degree {degree}")
    system = GridSystem(grid, degree)
    if (
        is_narrow(system.width, len(grid.labels))
        or math.prod(moment_shape(system)) > _MOST_MOMENTS
        or largest(system.peaks) > 1e100
    ):
        return system.proof(decide(system, budget, once=True))
    operator = GridOperator(system)
    proposal = by_interior_point(operator, budget)
    if proposal.multipliers is not None:
        return operator.on_grid(proposal.multipliers)
    assert proposal.weights is not None
    margins = operator.margins(proposal.weights)
    scale = system.peaks.astype(float).sum() / margins.min()
    weights = rounded(scale * operator.binomial_weights(proposal.weights))
    if not system.violated(weights, 1):
        weights = simplified(weights, lambda coarse: not system.violated(coarse, 1), budget)
        return system.proof(Separator(weights, proposal.method))
    return system.proof(
        decide(system, budget, operator.cells[np.argsort(margins)[: 3 * system.width]].tolist())
    )


def refute(grid: Grid, degree: int, rough: Floats, budget: Budget) -> Polynomial | Witness:
    """Make a rough witness exact, on as small a face of the grid as still has one. It may prove wrong."""
    if grid.space.count_terms(degree) > 2 * _NARROW:
        for axis, value in heaviest_faces(grid, rough)[:2]:
            found = probe(face := grid.fixed(axis, value), degree, budget)
            if not isinstance(found, Polynomial | Witness):
                found = refute(face, degree, found, budget)
            if isinstance(found, Witness):
                return lifted(found, grid, axis, value)
    return made_exact(grid, degree, rough, budget)


def made_exact(grid: Grid, degree: int, rough: Floats, budget: Budget) -> Polynomial | Witness:
    """An exact witness on the support of a rough one; or, if that was misleading, whichever proof there is."""
    system, support = GridSystem(grid, degree), np.flatnonzero(rough)
    if grid.is_cube and system.width > VERTEX_WIDTH and len(support) <= 4 * system.width:
        budget.reserve(48 * len(support) * system.width, "recovering the witness")
        characters = 1 - 2 * (np.bitwise_count(support[:, None] & system.places) & 1).astype(np.int8)
        if found := repaired(characters * grid.labels[support, None], rough[support], budget):
            return Witness(degree, support[found.keys], found.weights, method=Finder.INTERIOR_POINT)
    return system.proof(decide(system, budget, spread(support, system.width)))


def heaviest_faces(grid: Grid, rough: Floats) -> list[tuple[int, int]]:
    """Each axis with the value that holds most of the weight, the heaviest first."""
    masses = [grid.by_axis(rough, axis).sum(axis=(0, 2)) for axis in range(len(grid.sizes))]
    axes = sorted(range(len(masses)), key=lambda axis: -masses[axis].max()) if len(masses) > 1 else []
    return [(axis, int(masses[axis].argmax())) for axis in axes]


def lifted(witness: Witness, grid: Grid, axis: int, value: int) -> Witness:
    """A witness on a face of the grid is one on the grid."""
    stride = math.prod(grid.sizes[:axis])
    high, low = np.divmod(witness.points, stride)
    return replace(witness, points=(high * grid.sizes[axis] + value) * stride + low)
