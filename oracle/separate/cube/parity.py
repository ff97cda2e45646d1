"""The cheap lower bound: two parallel subcubes on which the concept is a parity, with opposite signs.

The d-th difference of a polynomial of degree d along d directions is a constant, and a parity fixes its
sign. So such a pair is a witness against degree d, with unit weights. For d = 0 it is a positive and a
negative point; for d = 1, the four points that show a concept not to be unate.
"""

from dataclasses import dataclass

import numpy as np

from oracle.arithmetic.integers import Ints

_LOW_HALVES = [np.uint64(sum(1 << x for x in range(64) if not x >> i & 1)) for i in range(6)]
_FRONTIER_WORDS = 1 << 16
"""For a large table only the most promising sets of directions are followed, up to this many words."""


@dataclass(frozen=True, slots=True)
class Parities:
    """A pair of subcubes for each table of a stack.

    Attributes:
        lower: the lower bound that the pair proves, or 0 if the table is constant and has none.
        directions: the variables that vary within each subcube, as a bit mask.
        bases: by subcube and table, the corner at which those variables are all 0.
    """

    lower: Ints
    directions: Ints
    bases: Ints

    def points(self, table: int) -> Ints:
        points, directions = self.bases[:, table], int(self.directions[table])
        for i in range(directions.bit_length()):
            if directions >> i & 1:
                points = np.concatenate([points, points | 1 << i])
        return np.sort(points)

    def indicators(self, size: int) -> Ints:
        """Each table's witness as a weight at every point."""
        outside = np.arange(size, dtype=np.int16) & ~self.directions.astype(np.int16)[:, None]
        first, second = self.bases.astype(np.int16)[:, :, None]
        return np.asarray(((outside == first) | (outside == second)) & (self.lower > 0)[:, None])


def find_parities(labels: Ints, most: int | None = None) -> Parities:
    """The best pair found in each of a stack of tables, looking no further than the lower bound `most`.

    A candidate is a table with a set of directions. It holds two bit sets: the corners of the subcubes on which
    the table is a parity of either sign. `sets` is indexed by sign, word and candidate.
    """
    count, size = labels.shape
    n = size.bit_length() - 1
    bits = np.zeros((2, count, max(8, size // 8)), np.uint8)
    bits[:, :, : -(-size // 8)] = np.packbits([labels > 0, labels < 0], axis=2, bitorder="little")
    sets = np.ascontiguousarray(bits.view("<u8").transpose(0, 2, 1))
    best = np.zeros_like(sets)
    lower, chosen = np.zeros((2, count), np.int64)
    tables = np.flatnonzero(sets.any(axis=1).all(axis=0))
    sets, directions = sets[:, :, tables], np.zeros(len(tables), np.int64)
    for bound in range(1, n + 1):
        if not len(tables):
            break
        last = np.full(count, -1)
        last[tables] = np.arange(len(tables))
        improved = np.flatnonzero(last >= 0)
        lower[improved], chosen[improved] = bound, directions[last[improved]]
        best[:, :, improved] = sets[:, :, last[improved]]
        if bound == most:
            break
        sets, tables, directions = _extended(sets, tables, directions, n)
        if count == 1 and sets[0].size > _FRONTIER_WORDS:
            promise = np.bitwise_count(sets).sum(axis=1, dtype=np.int64).min(axis=0)
            kept = np.sort(np.argsort(-promise, kind="stable")[: max(1, _FRONTIER_WORDS // sets.shape[1])])
            sets, tables, directions = sets[:, :, kept], tables[kept], directions[kept]
    words = (best != 0).argmax(axis=1)
    word = np.take_along_axis(best, words[:, None], axis=1)[:, 0]
    return Parities(lower, chosen, 64 * words + np.bitwise_count(~word & (word - np.uint64(1))) % 64)


def _extended(sets: Ints, tables: Ints, directions: Ints, n: int) -> tuple[Ints, Ints, Ints]:
    """Each candidate with one more direction, above those it has, where both signs are still present."""
    found = [(sets[:, :, :0], tables[:0], directions[:0])]
    for i in range(n):
        eligible = sets[:, :, : np.count_nonzero(directions < 1 << i)]  # sorted by their highest direction
        if not eligible.size:
            continue
        if i < 6:
            joined = eligible & (eligible[::-1] >> np.uint64(1 << i)) & _LOW_HALVES[i]
        else:
            pairs = eligible.reshape(2, -1, 2, 1 << (i - 6), eligible.shape[2])
            joined = np.zeros(pairs.shape, np.uint64)
            np.bitwise_and(pairs[:, :, 0], pairs[::-1, :, 1], out=joined[:, :, 0])
            joined = joined.reshape(eligible.shape)
        alive = np.flatnonzero(joined.any(axis=1).all(axis=0))
        found.append((joined.take(alive, axis=2), tables[alive], directions[alive] | 1 << i))
    sets, tables, directions = (np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True))
    return sets, tables, directions
