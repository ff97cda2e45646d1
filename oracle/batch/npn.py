"""Lists the NPN classes of up to five variables, with their sizes.

Functions are in one class if negating inputs, permuting them and negating the output turns one into the
other; none of these changes the degree. A class is named by its least member, read as a number.

A function is a pair (high, low) of functions of one variable less. Every transform is one of 2n ways to
split it into such a pair, followed by one smaller transform applied to both halves. So a function is
least if, for every split, the least form of the pair is no smaller than itself; and the transforms
that fix it, which give the size of its class, are counted on the way.
"""

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from oracle.base.arithmetic.integers import Ints
from oracle.concepts.truth_table import unpack_points


@dataclass(frozen=True, slots=True)
class _Transforms:
    """Maps on truth tables held as integers. `tables[t, b, v]` is what byte b, of value v, adds by XOR."""

    tables: Ints

    @classmethod
    def moving(cls, targets: Ints) -> "_Transforms":
        """Transform t moves the label of point x to point `targets[t, x]`."""
        bits = np.pad(1 << targets, ((0, 0), (0, -targets.shape[1] % 8))).reshape(len(targets), -1, 8)
        return cls((bits @ unpack_points(np.arange(256), 8).T).astype(np.uint32))

    def __len__(self) -> int:
        return len(self.tables)

    def apply(self, which: Ints | int, functions: Ints | int) -> Ints:
        parts = (self.tables[which, b, functions >> 8 * b & 255] for b in range(self.tables.shape[1]))
        return np.asarray(np.bitwise_xor.reduce(list(parts)))


def _renamed(n: int, order: tuple[int, ...]) -> Ints:
    """Where each point goes when variable i becomes variable `order[i]`."""
    return np.asarray(unpack_points(np.arange(1 << n), n) @ (1 << np.array(order, np.int64)))


def _whole_group(n: int) -> _Transforms:
    targets = [_renamed(n, order) ^ flips for order in permutations(range(n)) for flips in range(1 << n)]
    plain = _Transforms.moving(np.array(targets)).tables
    negated = plain.copy()
    negated[:, 0] ^= (1 << (1 << n)) - 1
    return _Transforms(np.concatenate([plain, negated]))


def _splits(n: int) -> _Transforms:
    """Each variable, plain and negated, moved to the top."""
    orders = [(*range(i), n - 1, *range(i, n - 1)) for i in range(n)]
    return _Transforms.moving(
        np.array([_renamed(n, order) ^ top for order in orders for top in (0, 1 << n - 1)])
    )


def npn_classes(n: int) -> tuple[Ints, Ints]:
    """The least member of each class, in increasing order, and how many functions the class has."""
    if n == 0:
        return np.array([0]), np.array([2])
    halves = _Halves(n)
    found = [halves.classes_with(int(high)) for high in np.unique(halves.least)]
    members, fixing = (np.concatenate(part).astype(np.int64) for part in zip(*found, strict=True))
    return members, (math.factorial(n) << n + 1) // fixing


class _Halves:
    """The functions of n − 1 variables: the `least` form of each, and a transform that gives it."""

    def __init__(self, n: int) -> None:
        self._width = 1 << n - 1
        self._group, self._splits = _whole_group(n - 1), _splits(n)
        self._all = np.arange(1 << self._width)
        self.least, self._to_least = np.full(len(self._all), len(self._all)), np.zeros_like(self._all)
        for t in range(len(self._group)):
            image = self._group.apply(t, self._all)
            better = image < self.least
            self.least[better], self._to_least[better] = image[better], t

    def classes_with(self, high: int) -> tuple[Ints, Ints]:
        """The least members that have this high half, and the number of transforms that fix each."""
        least_low, fixing_both = self._all, np.zeros_like(self._all)
        for t in np.flatnonzero(self._group.apply(np.arange(len(self._group)), high) == high).tolist():
            image = self._group.apply(t, self._all)
            least_low = np.minimum(least_low, image)
            fixing_both += image == self._all
        lows = np.flatnonzero(least_low == self._all)
        equal_splits = np.zeros_like(lows)
        for split in range(len(self._splits)):
            functions = high << self._width | lows
            top, bottom = np.divmod(self._splits.apply(split, functions).astype(np.int64), len(self._all))
            # `least_low` is right only where the halves tie on `high`; elsewhere the high half decides.
            rival = self.least[top] << self._width | least_low[self._group.apply(self._to_least[top], bottom)]
            kept = rival >= functions
            lows, equal_splits = lows[kept], (equal_splits + (rival == functions))[kept]
        return high << self._width | lows, equal_splits * fixing_both[lows]
