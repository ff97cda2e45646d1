"""Witnesses of four rows, found by hashing: a + b = c + d, with a and b of one class and c and d of another.

The segments ab and cd then *cross*, in the space of the terms' values. Such small cores raise a hitting set's
bound far faster than the large witnesses that a linear program returns.
"""

import math

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints, product
from oracle.search.optimise.solvers.hitting import Core

_MOST_PAIRS = 1_000_000
_MODULUS = (1 << 61) - 1


class Crossings:
    """The pairs of rows of one class whose sum is also that of a pair of another class."""

    def __init__(self, design: Ints, labels: Ints) -> None:
        self._design, self._random = design, np.random.default_rng(0)
        classes = np.unique(labels)
        most = math.isqrt(2 * _MOST_PAIRS // len(classes))
        members = [self._random.permutation(np.flatnonzero(labels == label))[:most] for label in classes]
        hashes, mixer = np.zeros(len(design), np.int64), self._random.integers(1 << 40, size=design.shape[1:])
        for rows in members:
            hashes[rows] = product(design[rows], mixer) % _MODULUS
        pairs = np.hstack([rows[np.array(np.triu_indices(len(rows)))] for rows in members])
        _, first, sums = np.unique(hashes[pairs].sum(axis=0) % _MODULUS, return_index=True, return_inverse=True)
        sides = labels[pairs[0]] != labels[pairs[0, first[sums]]]
        mixed = np.isin(sums, sums[sides])
        self._pairs, self._buckets = pairs[:, mixed], (2 * sums + sides)[mixed]

    def missed(self, chosen: Floats, most: int) -> list[Core]:
        """Up to `most` cores on whose rows `chosen`, which may hold fractions, sums to less than 1.

        Pairs with one sum share no row, so those of its two sides are matched off, the least chosen first.
        Sums that give many cores go first.
        """
        loads = chosen[self._pairs].sum(axis=0) + 1e-4 * self._random.random(len(self._buckets))
        order = np.flatnonzero(loads < 0.99)
        order = order[np.argsort(self._buckets[order] + loads[order])]
        buckets = self._buckets[order]
        ranks = np.arange(len(order)) - np.searchsorted(buckets, buckets)
        partners = np.searchsorted(buckets, buckets + 1) + ranks
        matched = (buckets % 2 == 0) & (partners < np.searchsorted(buckets, buckets + 2))
        first, second = order[matched], order[partners[matched]]
        gains = np.maximum(0.99 - loads[first] - loads[second], 0)
        promise = np.bincount(buckets[matched], gains)[buckets[matched]] * (gains > 0)
        picked = np.argsort(-promise)[: min(most, np.count_nonzero(promise))]
        a, b, c, d = rows = np.vstack([self._pairs[:, first[picked]], self._pairs[:, second[picked]]])
        exact = (self._design[a] - self._design[c] == self._design[d] - self._design[b]).all(axis=1)
        return [tuple(sorted(set(core))) for core in rows.T[exact].tolist()]
