"""Find a trade in a truth table: positive points a and b and negative points c and d with a + b = c + d.

Such points are a witness against degree 1, each of weight 1. In a game, two winning coalitions swap some
members and both lose. The four points span a subcube, in which a is opposite b and c is opposite d.
"""

from functools import cache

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
    budget.reserve(12 * len(labels), "the search for a trade")
    influence = [np.count_nonzero(np.not_equal(*halves(labels, variable))) for variable in range(n)]
    order = np.argsort(influence, kind="stable")
    sizes = _class_sizes(labels.reshape((2,) * n).transpose(n - 1 - order[::-1]).ravel())
    for width in _BEAMS:
        if (trade := _beam_search(sizes, width, budget)) is not None:
            return np.asarray((trade[:, None] >> np.arange(n) & 1) @ (1 << order))
    return None


def _class_sizes(labels: Ints) -> list[Ints]:
    """Entry k counts the positive and the negative points for each setting of the highest k + 1 variables."""
    sizes = [np.stack([labels > 0, labels < 0]).view(np.uint8)]
    while (last := sizes[-1]).shape[1] > 2:
        sizes.append(np.add(last[:, ::2], last[:, 1::2], dtype=np.min_scalar_type(1 << len(sizes))))
    return sizes[::-1]


def _beam_search(sizes: list[Ints], width: int, budget: Budget) -> Ints | None:
    """Set a variable at a time in all four points, and keep the partial trades with the most completions.

    Of those whose points have equally many completions each, only the one with the fewest differences stays.
    """
    partial = np.zeros((1, 4), np.int64)
    for level in sizes:
        budget.check()
        partial = (2 * partial[:, None] + _CHOICES).reshape(-1, 4)
        completions = level[[0, 0, 1, 1], partial].astype(float)
        alive = completions.all(axis=1)
        partial, completions = partial[alive], completions[alive]
        if not len(partial):
            return None
        promise = (completions[:, 0] * completions[:, 1]) * (completions[:, 2] * completions[:, 3])
        sums = completions[:, 0] + completions[:, 1] + np.pi * (completions[:, 2] + completions[:, 3])
        ranked = np.lexsort((np.bitwise_count(partial[:, 0] ^ partial[:, 1]), sums, -promise))
        distinct = np.append(True, (np.diff(promise[ranked]) != 0) | (np.diff(sums[ranked]) != 0))
        partial = partial[ranked[distinct][:width]]
    return np.asarray(partial[0])
