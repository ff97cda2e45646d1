"""What is left of a table's inequalities once some pairs are known to overlap."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.linalg import qr, solve_triangular

from oracle.arithmetic.integers import Bools, Floats, Ints, integers, primitive, product
from oracle.check.separation.pairs import Pairs
from oracle.separate.linear.rounding import rounded
from oracle.separate.linear.system import spread, worst

_ROUNDING_ERROR, _NEARLY_DEPENDENT = 1e-12, 1e-4
"""A column is straightened if the sine of its angle with the others lies between these."""


@dataclass(frozen=True, eq=False)
class Face:
    """A `System` whose unknowns weigh the columns of `free`, a basis of the overlap's null space.

    Its rows are the `open` pairs: those whose lead is not 0 on all of that space. `is_open` marks them among
    all the pairs. `seen` gathers the keys that a solver asks for, which are the ones that are hard to satisfy.
    """

    pairs: Pairs
    free: Ints
    is_open: Bools
    open: Ints
    seen: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, pairs: Pairs, free: Ints) -> Face:
        is_open = np.full(len(pairs.keys), free.size > 0)
        if 0 < free.shape[1] < pairs.width:
            # One vector of the space moves nearly every pair that any does, and is far quicker to try than all.
            mixture = np.asarray(np.random.default_rng(0).integers(1, 1000, free.shape[1]))
            is_open = pairs.leads(product(free, mixture)) != 0
            is_open[~is_open] = pairs.moved(pairs.keys[~is_open], free)
        face = cls(pairs, free, is_open, pairs.keys[is_open])
        return _straightened(face) if face.width > 1 else face

    @property
    def width(self) -> int:
        return int(self.free.shape[1])

    def weights(self, unknowns: Ints) -> Ints:
        return primitive(product(self.free, unknowns))

    def seeds(self) -> list[int]:
        return spread(self.open, self.width)

    def rows(self, keys: list[int]) -> Ints:
        self.seen.update(keys)
        self.pairs.budget.reserve(40 * len(keys) * self.width, "the linear program")
        return self.pairs.times(np.array(keys, np.int64), self.free)

    def violated(self, weights: Ints, most: int) -> list[int]:
        return list(self.open[worst(self.pairs.leads(self.weights(weights), self.is_open), most)].tolist())


def scaled_columns(matrix: Ints) -> tuple[Floats, Ints]:
    """The matrix in floats with each column divided by its largest magnitude; and those divisors."""
    peaks = np.abs(matrix).max(axis=0, initial=1)
    return (matrix / peaks).astype(float), peaks.astype(object)


def _straightened(face: Face) -> Face:
    """The same face, in a basis in which no column is nearly a combination of others.

    Such a column, like a rounded total, is replaced by its small difference from that combination. Taken in
    integers, the difference is exact. A solver would take it in floats, and lose the ties between rows.
    """
    matrix, peaks = scaled_columns(face.rows(face.seeds()))
    face.pairs.budget.expect(8 * matrix.size * face.width)
    triangle, order = qr(matrix, mode="r", pivoting=True, check_finite=False)
    sines = np.abs(triangle.diagonal() / triangle[0, 0])
    sound, end = (int((sines > least).sum()) for least in (_NEARLY_DEPENDENT, _ROUNDING_ERROR))
    if sound == end:
        return face
    shares = solve_triangular(triangle[:sound, :sound], triangle[:sound, sound:end], check_finite=False)
    units = (1 << peaks.max().bit_length() + 50) // peaks[:, None]
    free, others, weak = face.free.astype(object), order[:sound], order[sound:end]
    fitted = product(free[:, others], rounded(shares * 2.0**50).astype(object) * units[others] >> 50)
    free[:, weak] = free[:, weak] * units[weak].T - fitted
    return replace(face, free=integers(free))
