"""What is left of a table's inequalities once some pairs are known to overlap."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.linalg import qr, solve_triangular

from oracle.base.arithmetic.elimination import independent_columns
from oracle.base.arithmetic.integers import Bools, Floats, Ints, integers, primitive, product
from oracle.search.linear.rounding import rounded
from oracle.search.linear.system import spread, worst
from oracle.studies.separation.audit.pairs import Pairs

_NEARLY_DEPENDENT = 1e-4
"""A column is straightened if the sine of its angle with the others is below this, but is not 0."""
_MOST_PASSES = 4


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

    Such a column, like a rounded total or the square of a year, is replaced by its small difference from that
    combination. Taken in integers, the difference is exact. A solver would take it in floats, and lose the ties
    between rows. Each pass uncovers about 15 more digits.
    """
    budget, sample = face.pairs.budget, face.rows(face.seeds())
    for _ in range(_MOST_PASSES):
        matrix, peaks = scaled_columns(sample)
        budget.expect(8 * matrix.size * face.width)
        triangle, order = qr(matrix, mode="r", pivoting=True, check_finite=False)
        sines = np.abs(triangle.diagonal() / triangle[0, 0])
        others, weak = np.split(order, [sound := int((sines > _NEARLY_DEPENDENT).sum())])
        # A column may depend on the others in the sample alone, as that of a rare level does.
        places = independent_columns(sample[:, order], budget)[sound:] if sample[:, weak].any() else weak[:0]
        if not len(weak := order[places]):
            break
        shares = solve_triangular(triangle[:sound, :sound], triangle[:sound, places], check_finite=False)
        units = (1 << peaks.max().bit_length() + 50) // peaks[:, None]
        shares = rounded(shares * 2.0**50).astype(object) * units[others] >> 50
        both = np.vstack([sample, face.free]).astype(object)
        both[:, weak] = both[:, weak] * units[weak].T - product(both[:, others], shares)
        sample, free = np.split(both, [len(sample)])
        face = replace(face, free=integers(free))
    return face
