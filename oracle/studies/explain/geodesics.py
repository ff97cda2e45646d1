"""Geodetic connectedness (Jaeger 2003, Definition 4.4).

By induction on distance, a set is geodetically connected exactly when each member has, towards every
other member, a first step that stays in the set. So a member x fails exactly when another member differs
from it only in ways that no step from x makes.
"""

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.arithmetic.transforms import halves
from oracle.base.limits import Budget

_STACK_CELLS = 1 << 22
_BYTES_PER_POINT = 64


def cube_detour(members: Bools, budget: Budget) -> tuple[int, int] | None:
    """Find two members with no shortest path between them among the members, if there are such."""
    budget.reserve(_BYTES_PER_POINT * len(members), "looking for shortest paths")
    moves = np.zeros(len(members), np.int32)
    for variable in range(len(members).bit_length() - 1):
        budget.check()
        both = np.logical_and(*halves(members, variable)) * np.int32(1 << variable)
        for half in halves(moves, variable):
            half |= both
    points = np.flatnonzero(members & (moves != len(members) - 1)).astype(np.int32)
    if not len(points):
        return None
    start = _crowded(members.astype(np.uint8)[None], points, moves[points], np.zeros_like(points), budget)
    if start is None:
        return None
    offsets = np.flatnonzero(members) ^ start
    offsets = offsets[(offsets & moves[start] == 0) & (offsets != 0)]
    return start, start ^ int(offsets[np.bitwise_count(offsets).argmin()])


def _crowded(tables: Ints, points: Ints, fixed: Ints, owners: Ints, budget: Budget) -> int | None:
    """The point of a subcube that holds two members. Each table counts members, up to 2.

    Subcube i passes through `points[i]`, holds the variables in `fixed[i]`, and is in table `owners[i]`.
    The top variable is fixed at 0, fixed at 1 or summed out; subcubes that agree so far share that work.
    """
    budget.check()
    if tables.shape[1] == 1:
        found = points[tables[owners, 0] > 1]
        return int(found[0]) if len(found) else None
    if len(tables) > 1 and tables.size > _STACK_CELLS:
        middle = len(tables) // 2
        for part, chosen, offset in (
            (tables[:middle], owners < middle, 0),
            (tables[middle:], owners >= middle, middle),
        ):
            point = _crowded(part, points[chosen], fixed[chosen], owners[chosen] - offset, budget)
            if point is not None:
                return point
        return None
    top = tables.shape[1].bit_length() - 2
    branches = 3 * owners + np.where(fixed >> top & 1, points >> top & 1, 2)
    taken = np.zeros(3 * len(tables), bool)
    taken[branches] = True
    parents, kinds = np.divmod(np.flatnonzero(taken), 3)
    pairs = tables.reshape(len(tables), 2, -1)
    children, summed = pairs[parents, kinds & 1], kinds == 2
    children[summed] = np.minimum(children[summed] + pairs[parents[summed], 1], 2)
    return _crowded(children, points, fixed, taken.cumsum(dtype=np.int32)[branches] - 1, budget)


def row_detour(values: Ints, contexts: Ints, budget: Budget) -> tuple[int, int] | None:
    """The same for distinct rows, by index. Rows share `contexts[:, j]` if they differ in column j alone."""
    rows = len(values)
    pairs = [(j, level) for j, column in enumerate(values.T) for level in np.unique(column)]
    budget.reserve(20 * rows * len(pairs), "looking for shortest paths")  # with room for the products
    holds, moves = np.zeros((2, len(pairs), rows), np.float32)
    for index, (j, level) in enumerate(pairs):
        budget.check()
        here = values[:, j] == level
        holds[index], moves[index] = here, np.isin(contexts[:, j], contexts[here, j]) & ~here
    step = max(1, _STACK_CELLS // rows)
    for start in range(0, rows, step):
        budget.check()
        stuck = np.argwhere(moves[:, start : start + step].T @ holds == 0) + np.array([start, 0])
        if len(stuck := stuck[stuck[:, 0] != stuck[:, 1]]):
            return int(stuck[0, 0]), int(stuck[0, 1])
    return None
