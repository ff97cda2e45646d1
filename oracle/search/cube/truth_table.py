"""Find the least degree of one truth table: reduce it, take a cheap lower bound, then search what is left."""

import math
from contextlib import suppress

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.arithmetic.transforms import degrees_of_masks, halves, walsh_sums
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.concepts.truth_table import TruthTable, default_variables, interchangeable
from oracle.search.bounds import Bounds
from oracle.search.cube.one_degree import Trial, settle, try_quickly
from oracle.search.cube.parity import parity_witness
from oracle.search.cube.parts import search_parts
from oracle.search.cube.reductions import Counting, find_reduction
from oracle.search.decision_list import Sets, search_decision_list
from oracle.search.grid.decide import search_grid
from oracle.search.grid.grid import Grid
from oracle.search.rows.data import Rows
from oracle.search.rows.race import search_rows

_BYTES_PER_POINT = 96
_SAMPLE_POINTS, _SAMPLE_SPARSITY = 50_000, 32
"""A table is treated as rows if it has at most so many labelled points, and at most one point in so many."""
_WORTHWHILE_SHRINK = 8
"""Counting gives up the Walsh–Hadamard transform, so it must make the grid this much smaller than the cube."""

_MANY_POINTS = 1 << 17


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


def search_degrees(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    """Go up to a degree that has a polynomial, then down to one that has a witness."""
    if bounds.asked is not None:
        bounds.record(settle(Trial(labels, bounds.asked, budget)))
        return
    degree = first = max(bounds.lower, _likely_degree(labels))
    unsettled: dict[int, Trial] = {}  # only the latest, as each holds several copies of the cube
    while degree < _known_upper(bounds):
        trial = Trial(labels, degree, budget)
        if proof := try_quickly(trial):
            bounds.record(proof)
        else:
            unsettled = {degree: trial}
        if degree == first and _known_upper(bounds) == math.inf and _may_be_a_list(labels):
            search_decision_list(_as_bit_sets(labels), bounds, min(2.0, 2e-6 * len(labels)), budget)
        degree += 1
    while not bounds.settled:
        degree = int(_known_upper(bounds)) - 1
        try:
            bounds.record(
                settle(unsettled.pop(degree) if degree in unsettled else Trial(labels, degree, budget))
            )
        except LimitError:
            _raise_lower_bound(labels, degree, bounds, budget)
            if not bounds.settled:
                raise


def _known_upper(bounds: Bounds) -> float:
    return min(bounds.ceiling, math.inf if bounds.upper is None else bounds.upper)


def _may_be_a_list(labels: Ints) -> bool:
    """Whether the cube is so large that a thin margin would be slow, and few edges join the two classes."""
    n = len(labels).bit_length() - 1
    crossing = (np.count_nonzero(np.not_equal(*halves(labels, variable))) for variable in range(n))
    return len(labels) >= _MANY_POINTS and int(sum(crossing)) < n * len(labels) / 10


def _as_bit_sets(labels: Ints) -> Sets[int]:
    """Bit i of a set says whether it has point i."""
    n, points = len(labels).bit_length() - 1, np.arange(len(labels), dtype=np.uint32)

    def as_set(members: Bools) -> int:
        return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")

    def example(members: int) -> dict[int, bool] | None:
        return {v: bool(members.bit_length() - 1 >> v & 1) for v in range(n)} if members else None

    literals = {literal: as_set(points >> literal // 2 & 1 == literal % 2) for literal in range(2 * n)}
    return Sets((as_set(labels < 0), as_set(labels > 0)), literals, example, 1e-6 + 2e-11 * len(labels))


def _raise_lower_bound(labels: Ints, ceiling: int, bounds: Bounds, budget: Budget) -> None:
    """A degree may be given up because it is expected to pass a limit. That leaves time for those below it."""
    with suppress(LimitError):
        while bounds.lower < ceiling and not bounds.settled:
            budget.check()
            bounds.record(settle(Trial(labels, bounds.lower, budget)))


def _likely_degree(labels: Ints) -> int:
    """The spectrum's median degree, less what unlabelled points save. Only the running time depends on it."""
    n = len(labels).bit_length() - 1
    if n <= 8:
        return 0
    weights = np.cumsum(np.bincount(degrees_of_masks(n), np.square(walsh_sums(labels.astype(np.float32)))))
    return int(np.searchsorted(weights, 0.45 * weights[-1] * np.count_nonzero(labels) / len(labels)))
