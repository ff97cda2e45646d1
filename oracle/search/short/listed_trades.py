"""Find a trade in a truth table: positive points a and b and negative points c and d with a + b = c + d.

Such points are a witness against degree 1, each of weight 1. In a game, two winning coalitions swap some
members and both lose. The four points span a subcube, in which a is opposite b and c is opposite d.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from oracle.base.arithmetic.integers import Ints
from oracle.base.arithmetic.transforms import degrees_of_masks, halves
from oracle.base.limits import Budget

EXHAUSTIVE_VARIABLES = 10
"""Up to this many variables, every subcube is tried."""
NO_TRADE = -1

_BEAMS = (1 << 8, 1 << 13)
"""How many partial trades each pass over a larger table keeps."""
_CHOICES = np.array([[0, 0, 0, 0], [1, 1, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 0, 1], [0, 1, 1, 0]])
"""The values that one variable can have in a, b, c and d."""
_WORDS_AT_ONCE = 1 << 15


def smallest_trades(labels: Ints) -> Ints:
    """For each of some small tables, a trade's four points, which differ in as few variables as can be.

    A table that has none gets a row of `NO_TRADE`. Each table is one bit of a word, so that an array operation
    tries a pair of points on all the tables at once.
    """
    n = labels.shape[1].bit_length() - 1
    trades, rows = np.full((len(labels), 4), NO_TRADE), np.arange(len(labels))
    for dimension in range(2, n + 1):
        if not len(rows):
            break
        pairs = _opposite_corners(n, dimension)
        subcubes = _first_mixed(labels[rows], pairs)
        found, rows = rows[subcubes >= 0], rows[subcubes < 0]
        corners = pairs[:, :, subcubes[subcubes >= 0]]
        sums = labels[found, corners].sum(axis=0)
        chosen = corners[:, [sums.argmax(axis=0), sums.argmin(axis=0)], np.arange(len(found))]
        trades[found] = chosen.T.reshape(-1, 4)
    return trades


@cache
def _opposite_corners(n: int, dimension: int) -> Ints:
    """The opposite corners of all subcubes of a dimension, indexed by end, pair and subcube."""
    points = np.arange(1 << n)
    directions = np.flatnonzero(degrees_of_masks(n) == dimension)[:, None]
    bases = np.nonzero(points & directions == 0)[1].reshape(len(directions), -1)
    offsets = np.nonzero(points & ~directions == 0)[1].reshape(len(directions), -1)
    corners = (offsets.T[:, :, None] | bases).reshape(1 << dimension, -1)
    return np.stack([corners, corners[::-1]])[:, : len(corners) // 2].astype(np.int16)


def _first_mixed(labels: Ints, pairs: Ints) -> Ints:
    """For each table, the first subcube that has a positive pair and a negative pair; or −1."""
    count, size = labels.shape
    bits = np.zeros((size, 2, -(-count // 32) * 32), bool)
    bits[:, 0, :count], bits[:, 1, :count] = labels.T > 0, labels.T < 0
    words = np.packbits(bits, axis=2).view(np.uint32)
    paired = np.zeros((pairs.shape[2], *words.shape[1:]), np.uint32)
    step = max(1, _WORDS_AT_ONCE // paired.size)
    for start in range(0, pairs.shape[1], step):
        one, other = (words.take(end[start : start + step], axis=0) for end in pairs)
        paired |= np.bitwise_or.reduce(np.bitwise_and(one, other, out=one), axis=0)
    seen = np.bitwise_or.accumulate(paired[:, 0] & paired[:, 1], axis=0)
    # A table's bit is set once, so few subcubes differ from the one before.
    firsts = np.flatnonzero(np.append(True, (seen[1:] != seen[:-1]).any(axis=1)))
    hits = np.unpackbits(seen[firsts].view(np.uint8), axis=1, count=count)
    return np.where(hits[-1], firsts[hits.argmax(axis=0)], -1)


def trade_in_table(labels: Ints, budget: Budget) -> Ints | None:
    """A trade's four points, if one is found. On a table of over ten variables the search may miss one."""
    n = len(labels).bit_length() - 1
    if n <= EXHAUSTIVE_VARIABLES:
        (trade,) = smallest_trades(labels[None])
        return None if trade[0] == NO_TRADE else trade
    budget.reserve(16 * len(labels), "the search for a trade")
    influence = [np.count_nonzero(np.not_equal(*halves(labels, variable))) for variable in range(n)]
    order = np.argsort(influence, kind="stable")
    levels = _levels(labels.reshape((2,) * n).transpose(n - 1 - order[::-1]).ravel())
    for width in _BEAMS:
        if (trade := _beam_search(levels, width, budget)) is not None:
            return np.asarray((trade[:, None] >> np.arange(n) & 1) @ (1 << order))
    return None


class _Level(NamedTuple):
    """For each setting of the highest few variables, what is left of the table: its class sizes, and a hash."""

    sizes: Ints
    hashes: Ints


def _levels(labels: Ints) -> list[_Level]:
    """A level for each number of variables that are set, from one to all."""
    levels = [_Level(np.stack([labels > 0, labels < 0]).view(np.uint8), labels)]
    for factor in np.random.default_rng(0).integers(1 << 31, size=len(labels).bit_length() - 2, dtype=np.int32):
        sizes, hashes = levels[-1]
        mixed = hashes[::2] * factor + hashes[1::2]
        sizes = np.add(sizes[:, ::2], sizes[:, 1::2], dtype=np.min_scalar_type(1 << len(levels)))
        levels.append(_Level(sizes, mixed ^ mixed >> 15))
    return levels[::-1]


def _beam_search(levels: list[_Level], width: int, budget: Budget) -> Ints | None:
    """Set a variable at a time in all four points, and keep the most promising partial trades.

    Each point scores the normal quantile of the share of its completions that have its label. In a weighted
    vote the four scores would about cancel, so a high sum shows where the concept departs from one. Of the
    partial trades that leave the same four tables, only the one whose points differ least stays.
    """
    from scipy.special import ndtri

    partial, mixer = np.zeros((1, 4), np.int64), np.random.default_rng(0).integers(1 << 62, size=4)
    for done, (sizes, hashes) in enumerate(levels, 1):
        budget.check()
        partial = (2 * partial[:, None] + _CHOICES).reshape(-1, 4)
        completions = sizes[[0, 0, 1, 1], partial]
        if not len(alive := np.flatnonzero(completions.all(axis=1))):
            return None
        alive = alive[np.argsort(np.bitwise_count(partial[alive, 0] ^ partial[alive, 1]), kind="stable")]
        left = np.sort(hashes[partial[alive]].reshape(-1, 2, 2)).reshape(-1, 4)
        alive = alive[np.sort(np.unique(left @ mixer, return_index=True)[1])]
        promise = ndtri(completions[alive] / (2.0 ** (len(levels) - done) + 1)).sum(axis=1)
        partial = partial[alive[np.argsort(-promise, kind="stable")[:width]]]
    return np.asarray(partial[0])
