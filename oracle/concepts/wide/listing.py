"""Two ways to list a wide concept after all: on a grid of counts, or as the few points that have a label."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.limits import TRUTH_TABLE_VARIABLES, Budget
from oracle.concepts.space import Group
from oracle.concepts.truth_table import unpack_points
from oracle.concepts.wide.network import Network

GRID_CELLS = 1 << TRUTH_TABLE_VARIABLES
_ROW_CELLS = 1 << 12
SPARE_EXAMPLES = 1 << 14
"""A cover is a list of examples if its cubes hold at most this many more points than there are cubes."""


def grid_sizes(groups: Sequence[Group]) -> tuple[int, ...]:
    return tuple(len(group.members) + 1 for group in groups)


def grid_cells(groups: Sequence[Group]) -> int:
    return math.prod(grid_sizes(groups))


def coordinates(cells: Ints, sizes: Sequence[int]) -> Ints:
    """A row of counts for each cell. Axis 0 varies fastest."""
    return np.asarray(cells[:, None] // np.cumprod([1, *sizes])[:-1] % np.array(sizes, np.int64))


def on_grid(network: Network, groups: Sequence[Group], budget: Budget, base: Ints | None = None) -> Bools:
    """Which cells are negative (row 0) and which positive (row 1). Other variables are as in `base`, or 0.

    The fast axes run along a row and the slow ones down a column, so a gate that reads only one kind is small.
    """
    sizes = grid_sizes(groups)
    fast = max(1, int((np.cumprod(sizes) <= _ROW_CELLS).sum()))
    width, height = math.prod(sizes[:fast]), math.prod(sizes[fast:])
    budget.reserve(32 * width * height + network.n * width, "listing the counts")
    places = {
        member: (axis, rank, member in negated)
        for axis, (group, negated) in enumerate((group, set(group.negated)) for group in groups)
        for rank, member in enumerate(group.members)
    }

    def value(counts: list[Ints], variable: int) -> Bools:
        if variable not in places:
            return np.array([base is not None and base[variable]], bool)
        axis, rank, negated = places[variable]
        return np.asarray(counts[axis] <= rank if negated else counts[axis] > rank)

    found = np.empty((2, height, width), bool)
    across = [axis[None, :].copy() for axis in coordinates(np.arange(width), sizes[:fast]).T]
    step = 1 + min(1 << 22, budget.memory // 4 // (network.n // width + len(network.gates) + 1)) // width
    for start in range(0, height, step):
        rows = np.arange(start, min(start + step, height))
        down = [axis[:, None].copy() for axis in coordinates(rows, sizes[fast:]).T]
        found[1, rows], found[0, rows] = network.evaluate(partial(value, across + down), budget)
    return found.reshape(2, -1)


def examples(network: Network, budget: Budget) -> tuple[Ints, Ints] | None:
    """The negative and the positive points as rows of 0/1, if each class is a union of very small cubes."""
    negative = _covered(network, network.negative, budget)
    positive = None if negative is None else _covered(network, network.positive, budget)
    return None if negative is None or positive is None else (negative, positive)


def _covered(network: Network, literal: int, budget: Budget) -> Ints | None:
    union = network.gates.get(~literal)
    nodes = [~part for part in union.literals] if union is not None and union.unanimous else [literal]
    cubes = [network.gates[node] for node in nodes if node in network.gates]
    if len(cubes) < len(nodes) or sum(1 << max(0, network.n - len(cube.weights)) for cube in cubes) > (
        len(cubes) + SPARE_EXAMPLES
    ):
        return None
    blocks = [np.zeros((0, network.n), np.int8)]
    for cube in cubes:
        budget.check()
        if not cube.unanimous or max(cube.weights, default=0) >= network.n:
            return None
        marks = np.full(network.n, -1, np.int8)
        marks[list(cube.weights)] = [weight > 0 for weight in cube.weights.values()]
        free = np.flatnonzero(marks < 0)
        blocks.append(np.tile(marks, (1 << len(free), 1)))
        blocks[-1][:, free] = unpack_points(np.arange(1 << len(free)), len(free))
    return np.concatenate(blocks)
