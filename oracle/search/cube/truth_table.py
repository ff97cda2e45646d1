"""The least degree of one truth table: reduce it, take the cheap lower bound, then search what is left."""

import math

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints
from oracle.base.limits import Budget
from oracle.concepts.symmetry import interchangeable
from oracle.concepts.truth_table import TruthTable, default_variables
from oracle.search.bounds import Bounds
from oracle.search.cube.counting import Counting
from oracle.search.cube.degree_search import search_degrees
from oracle.search.cube.parity import parity_witness
from oracle.search.cube.parts import search_parts
from oracle.search.cube.peeling import find_reduction
from oracle.search.grid.decide import search_grid
from oracle.search.grid.grid import Grid
from oracle.search.rows.data import Rows
from oracle.search.rows.race import search_rows

_BYTES_PER_POINT = 96
_SAMPLE_POINTS, _SAMPLE_SPARSITY = 50_000, 32
"""A table is treated as rows if it has at most so many labelled points, and at most one point in so many."""
_WORTHWHILE_SHRINK = 8
"""Counting gives up the Walsh–Hadamard transform, so it must make the grid this much smaller than the cube."""


def search_cube(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    """Record proofs in `bounds` until they are settled, or raise `LimitError`.

    Each step settles them, raises the lower bound, or does not apply. The last always settles them.
    """
    steps = (
        _constant_or_not,  # degree 0 needs only a look at the labels
        _as_rows,  # a few labelled points are cheaper to list than the cube is to transform
        _by_peeling,  # each variable taken out halves the cube
        _by_parts,  # degrees add under exclusive or, and each part is far smaller
        _parity_bound,  # bit operations alone often give the best witness there is
        _by_counting,  # interchangeable variables leave a small grid of counts
        search_degrees,
    )
    for step in steps:
        step(labels, bounds, budget)
        if bounds.settled:
            return
        budget.check()


def search_cells(grid: Grid, bounds: Bounds, budget: Budget) -> None:
    """`search_cube` for any grid of counts."""
    if grid.is_cube:
        search_cube(grid.labels, bounds, budget)
    else:
        search_parts(grid, bounds, budget, search_cells)
        search_grid(grid, bounds, budget)


def _constant_or_not(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    negative, positive = int(labels.argmin()), int(labels.argmax())
    if labels[negative] < 0 < labels[positive]:
        bounds.record(Witness(0, np.sort([negative, positive]), np.ones(2, np.int64)))
    else:
        bounds.record(Polynomial.of({(): 1 if labels[positive] > 0 else -1}))


def _as_rows(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    if np.count_nonzero(labels) <= min(_SAMPLE_POINTS, len(labels) // _SAMPLE_SPARSITY):
        sample = TruthTable(labels, default_variables(len(labels).bit_length() - 1))
        search_rows(Rows.of(sample, budget), bounds, budget)


def _by_peeling(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    if reduction := find_reduction(labels):
        with bounds.through(reduction) as inner:
            search_cube(reduction.rest, inner, budget)


def _by_parts(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    search_parts(Grid.cube(labels), bounds, budget, search_cells)


def _parity_bound(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    budget.reserve(_BYTES_PER_POINT * len(labels), "the search on the cube")
    bounds.record(parity_witness(labels, None if bounds.asked is None else bounds.asked + 1))


def _by_counting(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    counting = Counting(labels, interchangeable(labels, range(len(labels).bit_length() - 1)))
    if math.prod(counting.sizes) * _WORTHWHILE_SHRINK <= len(labels) or len(counting.sizes) == 1:
        with bounds.through(counting) as inner:
            search_grid(counting.grid, inner, budget)
