"""The labels of a wide concept where they can be listed: at each cell of a grid of counts, or at a few points.

The search has its own code for both (`concepts.wide.listing`), so a fault in one shows up against the other.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, product

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.limits import Budget
from oracle.check.wide.gates import is_conjunction
from oracle.concepts.space import Group
from oracle.concepts.wide.listing import SPARE_EXAMPLES
from oracle.concepts.wide.network import Network, Sum

_ROW_CELLS = 1 << 12
_BLOCK_CELLS = 1 << 22


def counts_at(cells: Ints, sizes: Sequence[int]) -> Ints:
    """A row of counts for each cell of a grid whose first axis varies fastest."""
    counts = np.zeros((len(cells), len(sizes)), np.int64)
    for axis, size in enumerate(sizes):
        cells, counts[:, axis] = np.divmod(cells, size)
    return counts


def classes_on_grid(
    network: Network, groups: Sequence[Group], budget: Budget, base: Ints | None = None
) -> Bools:
    """Which cells are negative (row 0) and which positive (row 1). Other variables are as in `base`, or 0.

    In the cell with the count c for a group, its first c members count as true. The grid is laid out as a
    matrix, so that a sum over the fast axes alone is one row, and a sum over the slow ones is one column.
    """
    sizes = [len(group.members) + 1 for group in groups]
    fast = max(1, sum(cells <= _ROW_CELLS for cells in accumulate(sizes, int.__mul__)))
    width, height = math.prod(sizes[:fast]), math.prod(sizes[fast:])
    budget.reserve(32 * width * height, "listing the counts")
    outputs = [Sum({x: 1}, 1) if x >= 0 else Sum({~x: -1}, 0) for x in (network.negative, network.positive)]
    gates = network.gates | {-1: outputs[0], -2: outputs[1]}
    grid = _Grid(network.n, groups, base)
    shares = {node: grid.shares(gate) for node, gate in gates.items()}
    across = list(counts_at(np.arange(width), sizes[:fast]).T[:, None, :].copy())
    found = np.empty((2, height, width), bool)
    step = 1 + min(_BLOCK_CELLS, budget.memory // 4 // len(gates)) // width
    for start in range(0, height, step):
        rows = np.arange(start, min(start + step, height))
        counts = across + list(counts_at(rows, sizes[fast:]).T[:, :, None].copy())
        values: dict[int, Bools] = {}
        for node, gate in gates.items():
            budget.check()
            held, by_count = shares[node]
            sums = {held.shape: held}
            for axis, table in by_count.items():
                sums[counts[axis].shape] = sums.get(counts[axis].shape, 0) + table[counts[axis]]
            for source in gate.weights.keys() & values.keys():
                value = values[source]
                sums[value.shape] = sums.get(value.shape, 0) + value * held.dtype.type(gate.weights[source])
            total = sum(sorted(sums.values(), key=np.size))
            values[node] = np.asarray(total & 1 if gate.quota is None else total >= gate.quota, bool)
        found[0, rows], found[1, rows] = values[-1], values[-2]
    return found.reshape(2, -1)


class _Grid:
    def __init__(self, n: int, groups: Sequence[Group], base: Ints | None) -> None:
        self.groups, self.negated = groups, {member for group in groups for member in group.negated}
        self.axes = {member: axis for axis, group in enumerate(groups) for member in group.members}
        self.true_at_zero = self.negated | {
            variable
            for variable in range(n)
            if base is not None and base[variable] and variable not in self.axes
        }

    def shares(self, gate: Sum) -> tuple[Ints, dict[int, Ints]]:
        """What the variables add to a gate's sum where all counts are 0, and what each count on each axis adds.

        The arrays have the smallest type that holds any sum of the gate's weights.
        """
        kind = np.min_scalar_type(-1 - sum(map(abs, gate.weights.values())))
        by_count = {}
        for axis in {self.axes[source] for source in gate.weights if source in self.axes}:
            members = self.groups[axis].members
            steps = (gate.weights.get(member, 0) * (-1 if member in self.negated else 1) for member in members)
            by_count[axis] = np.array([*accumulate(steps, initial=0)], kind)
        held = sum(weight for source, weight in gate.weights.items() if source in self.true_at_zero)
        return np.array([[held]], kind), by_count


def listed_points(network: Network, budget: Budget) -> tuple[Ints, Ints] | None:
    """The negative and the positive points as rows of 0/1, if each class is a union of very small cubes."""
    negative, positive = (_cubes(network, literal) for literal in (network.negative, network.positive))
    if negative is None or positive is None:
        return None
    return _points(network.n, negative, budget), _points(network.n, positive, budget)


def _cubes(network: Network, literal: int) -> list[dict[int, int]] | None:
    """The class as one cube or a union of cubes, each given by the weights of its conjunction."""
    nodes = [literal]
    if (none := network.gates.get(~literal)) is not None:
        if not is_conjunction(none) or any(weight > 0 for weight in none.weights.values()):
            return None
        nodes = list(none.weights)
    cubes, spare = [], SPARE_EXAMPLES
    for gate in map(network.gates.get, nodes):
        if gate is None or not is_conjunction(gate) or max(gate.weights, default=0) >= network.n:
            return None
        if (spare := spare - 2 ** (network.n - len(gate.weights)) + 1) < 0:
            return None
        cubes.append(gate.weights)
    return cubes


def _points(n: int, cubes: list[dict[int, int]], budget: Budget) -> Ints:
    rows = bytearray()
    for cube in cubes:
        budget.check()
        choices = ((cube[variable] > 0,) if variable in cube else (0, 1) for variable in range(n))
        rows += b"".join(map(bytes, product(*choices)))
    return np.frombuffer(rows, np.int8).reshape(-1, n)
