"""The cheap lower bound: two parallel subcubes on which the concept is a parity, with opposite signs.

The d-th difference of a polynomial of degree d along d directions is a constant, and a parity fixes its
sign. So such a pair is a witness against degree d, with unit weights. For d = 0 it is a positive and a
negative point; for d = 1, the four points that show a concept not to be unate.
"""

import numpy as np

from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints

_LOW_HALVES = [np.uint64(sum(1 << x for x in range(64) if not x >> i & 1)) for i in range(6)]
_FRONTIER_WORDS = 1 << 16
"""Only the most promising sets of directions are followed, up to this many words."""


def parity_witness(labels: Ints, most: int | None = None) -> Witness:
    """The best pair found in a table that has both labels, looking no further than the lower bound `most`.

    A candidate is a set of directions. It holds two bit sets: the corners of the subcubes on which the table is
    a parity of either sign. `sets` is indexed by sign, word and candidate.
    """
    n = len(labels).bit_length() - 1
    bits = np.zeros((2, max(8, len(labels) // 8)), np.uint8)
    bits[:, : -(-len(labels) // 8)] = np.packbits([labels > 0, labels < 0], axis=1, bitorder="little")
    sets, directions, dimension = bits.view("<u8")[:, :, None], np.zeros(1, np.int64), 0
    while dimension + 1 != most:
        wider, their_directions = _extended(sets, directions, n)
        if not len(their_directions):
            break
        sets, directions, dimension = wider, their_directions, dimension + 1
        if sets[0].size > _FRONTIER_WORDS:
            promise = np.bitwise_count(sets).sum(axis=1, dtype=np.int64).min(axis=0)
            kept = np.sort(np.argsort(-promise, kind="stable")[: max(1, _FRONTIER_WORDS // sets.shape[1])])
            sets, directions = sets[:, :, kept], directions[kept]
    last = np.ascontiguousarray(sets[:, :, -1]).view(np.uint8)
    points = np.unpackbits(last, axis=1, bitorder="little").argmax(axis=1)
    for i in range(n):
        if directions[-1] >> i & 1:
            points = np.concatenate([points, points | 1 << i])
    return Witness(dimension, np.sort(points), np.ones(len(points), np.int64))


def _extended(sets: Ints, directions: Ints, n: int) -> tuple[Ints, Ints]:
    """Each candidate with one more direction, above those it has, where both signs are still present."""
    found = [(sets[:, :, :0], directions[:0])]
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
        found.append((joined.take(alive, axis=2), directions[alive] | 1 << i))
    sets, directions = (np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True))
    return sets, directions
