"""Deciding a degree on a grid by linear programming, exactly.

A *rough* witness is one in floating point: a weight for each cell, under which the terms nearly cancel. Making
it exact can cost more than finding it, so that is put off until the witness is known to be needed.

A grid's system as the interior-point method needs it, with no matrix written out.

With each count scaled to z in [−1, 1], the terms are monomials z^j. The Gram entry of two terms is the
weighted sum of z^(j + j′), so the whole Gram matrix is read from one table of moments. On an axis
with two values z² = 1, and the exponents add modulo 2.
"""

import math
from dataclasses import dataclass

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Method
from oracle.base.arithmetic.integers import Floats, largest
from oracle.base.arithmetic.transforms import along_axes, merge_axes
from oracle.base.limits import Budget
from oracle.search.bounds import Bounds
from oracle.search.grid.grid import Grid, heaviest_faces
from oracle.search.grid.system import GridSystem
from oracle.search.linear.interior import by_interior_point
from oracle.search.linear.repair import VERTEX_WIDTH, repaired
from oracle.search.linear.row_generation import decide
from oracle.search.linear.system import spread
from oracle.search.reduction import Proof

_NARROW = 48
"""Up to this many unknowns, row generation is the fastest method on a grid of any size."""
_MOST_MOMENTS = 1 << 25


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
    """For three square arrays: the Gram matrix, its entries' places among the moments, its factor."""
    return 24 * width**2


def probe(grid: Grid, degree: int, budget: Budget) -> Probe:
    """By the interior-point method; or by row generation, if the program is narrow or does not suit floats."""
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
