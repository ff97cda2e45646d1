"""Split a table's pairs into those that some direction predicts, and those that overlap.

The search for rows gives a polynomial, which settles it, or a witness, whose pairs overlap. Directions then lie
in the null space of those pairs, and the same question is asked there. Each new witness joins the old ones and
shrinks that space, until a direction predicts every pair that is still open, or none is left.

What is left of a table's inequalities once some pairs are known to overlap.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.linalg import qr, solve_triangular

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.elimination import independent_columns, null_space
from oracle.base.arithmetic.integers import Bools, Floats, Ints, integers, primitive, product
from oracle.search.linear.interior import Dense, by_interior_point
from oracle.search.linear.rounding import rounded
from oracle.search.linear.row_generation import decide
from oracle.search.linear.system import Dependency, Separator, spread, worst
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.race import separate_rows
from oracle.studies.separation.audit.pairs import Pairs

_NEARLY_DEPENDENT = 1e-4
"""A column is straightened if the sine of its angle with the others is below this, but is not 0."""
_MOST_PASSES = 4

_WEIGHT_BITS = (0, 4, 12, 30)
"""How finely rough weights are rounded: coarse first, as that gives a shorter certificate."""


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


@dataclass(frozen=True)
class Split:
    """`direction` gives a positive lead to each of the face's open pairs. It is None if there are none."""

    face: Face
    overlap: Dependency | None
    direction: Ints | None


def split(pairs: Pairs) -> Split:
    budget = pairs.budget
    first = separate_rows(Rows.of(pairs.table, budget), Family.of(pairs.terms), budget)
    if isinstance(first, Polynomial):
        return Split(Face.of(pairs, np.eye(pairs.width, dtype=np.int64)), None, pairs.weights(first))
    return split_from(pairs, Dependency(pairs.keys_of(first).tolist(), first.weights))


def split_from(pairs: Pairs, overlap: Dependency) -> Split:
    """Split the pairs, given those that are known to overlap, which may be none."""
    budget, hard = pairs.budget, list[int]()
    while True:
        face = Face.of(pairs, null_space(pairs.rows(np.array(overlap.keys, np.int64)), budget))
        if not len(face.open):
            return Split(face, overlap, None)
        spanning = _spanning(pairs, overlap)
        seeds = np.union1d(np.intersect1d(hard, face.open), face.seeds()).astype(np.int64)
        # A solver's witness is as small as can be, so one at a time could take a round for each coefficient.
        if (joined := _with_many(face, overlap, spanning, seeds)) is None:
            found = decide(face, budget, seeds.tolist(), once=True)
            if isinstance(found, Separator):
                return Split(face, overlap, face.weights(found.weights))
            hard, joined = sorted(face.seen), _joined(pairs, overlap, spanning, found)
        assert joined is not None
        overlap = joined


def _spanning(pairs: Pairs, overlap: Dependency) -> Ints:
    """The keys of independent pairs that span the overlap's."""
    keys = np.array(overlap.keys, np.int64)
    return np.asarray(keys[independent_columns(pairs.rows(keys).T, pairs.budget)])


def _joined(pairs: Pairs, overlap: Dependency, adjustable: Ints, new: Dependency) -> Dependency | None:
    """One dependency on the overlap's pairs and on new ones, whose sum the `adjustable` pairs must cancel.

    A pair of the overlap may need a negative weight for that, which a multiple of the overlap makes up for.
    If any other does, the result is None.
    """
    rest = product(pairs.rows(np.array(new.keys)).T, new.weights)
    solutions = null_space(np.vstack([pairs.rows(adjustable), rest]).T, pairs.budget)
    if not solutions[-1].any():
        return None
    *adjustments, factor = solutions[:, -1].tolist()
    sums = {key: factor * weight for key, weight in zip(new.keys, new.weights.tolist(), strict=True)}
    sums |= zip(adjustable.tolist(), adjustments, strict=True)
    old = dict(zip(overlap.keys, overlap.weights.tolist(), strict=True))
    multiple = 1 + max([0, *(-sums.get(key, 0) // weight for key, weight in old.items())])
    sums |= {key: sums.get(key, 0) + multiple * weight for key, weight in old.items()}
    keys = [key for key, weight in sums.items() if weight]
    return Dependency(keys, primitive(integers(map(sums.get, keys)))) if min(sums.values()) >= 0 else None


def _with_many(face: Face, overlap: Dependency, spanning: Ints, keys: Ints) -> Dependency | None:
    """The overlap with all of these open pairs that floating point sees to overlap. None if it finds none.

    An interior-point method gives weight to every pair that can have any. Some independent pairs are then
    solved for exactly, and the weights of the others are rounded.
    """
    vectors = scaled_columns(face.rows(keys.tolist()))[0]
    while True:
        lengths = np.maximum(np.linalg.norm(vectors, axis=1), 1e-100)
        rough = by_interior_point(Dense(vectors / lengths[:, None]), face.pairs.budget).multipliers
        if rough is None or not rough.any():
            return None
        if rough.all():
            break
        keys, vectors = keys[rough > 0], vectors[rough > 0]
    rough = rough / lengths
    triangle, order = qr(vectors.T * rough, mode="r", pivoting=True, check_finite=False)
    basis, others = np.split(order, [(np.abs(triangle.diagonal()) > 1e-11 * abs(triangle[0, 0])).sum()])
    for bits in _WEIGHT_BITS if len(basis) and len(others) else ():
        weights = np.rint(rough[others] / rough[others].max() * 2**bits)
        if np.linalg.lstsq(vectors[basis].T, -weights @ vectors[others])[0].min() > 1e-9:
            new = Dependency(keys[others[weights > 0]].tolist(), rounded(weights[weights > 0]))
            return _joined(face.pairs, overlap, np.concatenate([spanning, keys[basis]]), new)
    return None
