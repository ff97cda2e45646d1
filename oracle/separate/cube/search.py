"""The least degree of one truth table: reduce it, take the cheap lower bound, then search what is left."""

import math

import numpy as np

from oracle.arithmetic.integers import Ints
from oracle.concept.symmetry import interchangeable
from oracle.concept.truth_table import TruthTable, default_variables
from oracle.limits import Budget
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.bounds import Bounds
from oracle.separate.cube.counting import Counting
from oracle.separate.cube.degree_search import search_core
from oracle.separate.cube.parity import find_parities
from oracle.separate.cube.peeling import find_reduction
from oracle.separate.grid.search import search_grid
from oracle.separate.rows.data import Rows
from oracle.separate.rows.search import search_rows

_BYTES_PER_POINT = 96
_SAMPLE_POINTS, _SAMPLE_SPARSITY = 50_000, 32
"""A table with so few labelled points is cheaper to treat as rows than to transform."""
_WORTHWHILE_SHRINK = 8
"""Counting gives up the Walsh–Hadamard transform, so it must make the grid this much smaller than the cube."""


def search_cube(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    """Record proofs in `bounds` until they are settled, or raise `LimitError`."""
    negative, positive = int(labels.argmin()), int(labels.argmax())
    if labels[negative] >= 0 or labels[positive] <= 0:
        bounds.record(Polynomial.of({(): 1 if labels[positive] > 0 else -1}))
        return
    bounds.record(Witness(0, np.sort([negative, positive]), np.ones(2, np.int64)))
    if bounds.settled:
        return
    budget.check()
    if np.count_nonzero(labels) <= min(_SAMPLE_POINTS, len(labels) // _SAMPLE_SPARSITY):
        sample = TruthTable(labels, default_variables(len(labels).bit_length() - 1))
        search_rows(Rows.of(sample, budget), bounds, budget)
        return
    if (reduction := find_reduction(labels)) is not None:
        with bounds.through(reduction.lift_polynomial, reduction.lift_witness, reduction.gain) as inner:
            search_cube(reduction.rest, inner, budget)
        return
    budget.reserve(_BYTES_PER_POINT * len(labels), "the search on the cube")
    parities = find_parities(labels[None], None if bounds.asked is None else bounds.asked + 1)
    points = parities.points(0)
    bounds.record(Witness(int(parities.lower[0]) - 1, points, np.ones(len(points), np.int64)))
    if bounds.settled:
        return
    counting = Counting(labels, interchangeable(labels, range(len(labels).bit_length() - 1)))
    if math.prod(counting.sizes) * _WORTHWHILE_SHRINK <= len(labels) or len(counting.sizes) == 1:
        with bounds.through(counting.lift_polynomial, counting.lift_witness) as inner:
            search_grid(counting.grid, inner, budget)
    else:
        search_core(labels, bounds, budget)
