"""A weighted game, of any number of voters, as the conditions on its other representations.

Some representation of least weight sum has the signs of any other, and magnitudes in the same order;
`check.optimum.certificate` gives the proof. The search assumes both.

Interchangeable voters are *not* given equal weights, since from eight voters on that can cost more.
Coalitions are never listed: the critical ones are shortest paths in the game's decision diagram.
"""

import numpy as np

from oracle.base.arithmetic.integers import Ints, holding, integers, total
from oracle.base.limits import Budget

_MOST_SUMS = 1 << 14
_SORTING_OPERATIONS = 4e5
"""The cost of a node whose weight is too long for int64, in a layer that cannot be interrupted."""


class Game:
    """The points with Σ weights[i]·x_i ≥ quota. Both classes must have some."""

    def __init__(self, weights: Ints, quota: int, budget: Budget) -> None:
        self.signs = np.where(weights < 0, -1, 1)
        self.order = np.argsort(-np.abs(weights), kind="stable")
        sizes = holding(np.abs(weights), 2 * total(weights) + 2)[self.order]
        self._layers = _diagram(sizes, quota + total(weights[weights < 0]), budget)

    def extremes(self, weights: Ints) -> tuple[Ints, Ints]:
        """Light winning and heavy losing points under other weights, the lightest and heaviest among them."""
        steps = (holding(weights, 8 * total(weights) + 8) * self.signs)[self.order]
        return self._cheapest(steps, 0), self._cheapest(-steps, 1)

    def _cheapest(self, steps: Ints, terminal: int) -> Ints:
        """The cheapest path to a terminal, and for each voter the cheapest that leaves it there."""
        n, barred = len(steps), 3 * total(steps) + 1
        costs = np.array([barred * terminal, barred * (1 - terminal)], steps.dtype)
        choices = []
        for step, (low, high) in zip(steps[::-1], self._layers[::-1], strict=True):
            without, within = costs[low], costs[high] + step
            choices.append(within < without)
            costs = np.minimum(without, within)
        nodes, paths = np.zeros(n + 1, np.int64), np.zeros((n + 1, n), np.int64)
        for level, voter in enumerate(self.order):
            taken = choices[n - 1 - level][nodes].astype(np.int64)
            taken[level] ^= 1
            paths[:, voter] = taken
            nodes = self._layers[level][taken, nodes]
        return np.asarray(paths[nodes == terminal] ^ (self.signs < 0))


def _diagram(sizes: Ints, quota: int, budget: Budget) -> list[Ints]:
    """For each voter, each node's successors without and with them. The last lead to 0 (won) or 1 (lost).

    A node is the weight still needed, raised to the next that the remaining voters can have together.
    """
    layers, nodes, rest = [], 0, total(sizes)
    node_bytes = 200 + rest.bit_length() // 2
    needs = integers([quota]).astype(sizes.dtype)
    for size, sums in zip(sizes, _later_sums(sizes), strict=True):
        budget.check()
        nodes += len(needs)
        budget.reserve(node_bytes * nodes, "the game's decision diagram")
        budget.expect(_SORTING_OPERATIONS * len(needs) * (sizes.dtype == object))
        rest -= int(size)
        following = np.minimum(np.maximum(np.concatenate([needs, needs - size]), 0), rest + 1)
        if sums is not None:
            following = np.append(sums, sums[-1:] + 1)[np.searchsorted(sums, following)]
        needs, successors = np.unique(following, return_inverse=True)
        layers.append(successors.reshape(2, -1))
    return layers


def _later_sums(sizes: Ints) -> list[Ints | None]:
    """For each voter, the sorted weights of the coalitions of later voters, where those are few."""
    found = [np.zeros(1, sizes.dtype)]
    while len(found) < len(sizes) and len(found[-1]) <= _MOST_SUMS:
        found.append(np.union1d(found[-1], found[-1] + sizes[-len(found)]))
    return [*[None] * (len(sizes) - len(found)), *found[::-1]]
