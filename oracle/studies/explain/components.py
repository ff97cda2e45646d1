"""Connected components, by merging along one axis at a time so that few edges are ever held at once."""

import math

import numpy as np

from oracle.base.arithmetic.integers import Ints, binomials
from oracle.base.limits import Budget
from oracle.concepts.truth_table import NEGATIVE, POSITIVE, UNLABELLED
from oracle.studies.explain.lattice import Lattice

_BYTES_PER_CELL = 48


def lattice_components(lattice: Lattice, budget: Budget) -> tuple[int, int]:
    """How many components the negative points have on the whole cube, and how many the positive ones.

    Where a component of the grid moves along an axis, it joins every arrangement of that group's true
    members. Where it stays at the count c, the C(members, c) arrangements never meet.
    """
    budget.reserve(_BYTES_PER_CELL * len(lattice.labels), "finding the components")
    ids = np.arange(len(lattice.labels), dtype=np.int32)
    for axis in range(len(lattice.groups)):
        budget.check()
        low, high = lattice.edges(lattice.labels, axis)
        joined = (low == high) & (low != UNLABELLED)
        ids = _merged(ids, *(end[joined] for end in lattice.edges(ids, axis)))
    cells = np.empty(int(ids.max()) + 1, np.int32)
    cells[ids] = np.arange(len(ids), dtype=np.int32)
    copies: Ints = np.ones(len(cells), np.int64)
    for axis, size in enumerate(lattice.sizes):
        if size > 2:
            budget.check()
            arrangements = np.fromiter(binomials(size - 1), object)[
                cells // math.prod(lattice.sizes[:axis]) % size
            ]
            low, high = lattice.edges(ids, axis)
            arrangements[low[low == high]] = 1
            copies = copies * arrangements
    labels = lattice.labels[cells]
    return int(copies[labels == NEGATIVE].sum()), int(copies[labels == POSITIVE].sum())


def row_components(contexts: Ints, budget: Budget) -> int:
    """How many components some distinct rows form. Rows that share a context in any column are neighbours."""
    ids = np.arange(len(contexts))
    for column in contexts.T:
        budget.check()
        _, first, same = np.unique(column, return_index=True, return_inverse=True)
        ids = _merged(ids, ids, ids[first[same]])
    return int(ids.max(initial=-1)) + 1


def _merged(ids: Ints, first: Ints, second: Ints) -> Ints:
    """Component numbers from 0, once component `first[i]` has been joined to `second[i]` for every i."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    apart = first != second
    if not apart.any():
        return ids
    count = int(ids.max()) + 1
    joins = coo_array((np.ones(apart.sum(), bool), (first[apart], second[apart])), (count, count))
    return np.asarray(connected_components(joins, directed=False)[1][ids])
