"""Replace a witness on labelled rows by one on few rows that differ in few columns.

A witness on some rows is one on all. So the search holds one column after another at a value, for as long as
the rows that are left still have a witness. Against degree 1 it first looks for a trade: four rows of weight 1.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.limits import Budget
from oracle.concepts.space import Space
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.system import written_out, written_out_cost

_WORK = 0.05
"""The estimated seconds that all the linear programs may take. The clock has no say in it."""
_MOST_PAIRS = 1 << 17
_MOST_CELLS = 1 << 22
_ROWS_PER_TERM = 8
_MOST_NUMERIC_TERMS = 40
"""With more, a witness on numbers has too many rows to read, and long weights that are slow to work out."""
_VALUES_PER_COLUMN = 2
_PAIRS_PER_DIFFERENCE = 32
_MODULUS = (1 << 61) - 1


def shorter_witnesses(rows: Rows, witness: Witness, budget: Budget) -> Iterator[Witness]:
    """Witnesses of the same degree, each with fewer cells to read than the one before."""
    if math.prod(rows.points.shape) > _MOST_CELLS:
        rows = rows.select(_positions(rows, witness))
    if math.prod(rows.points.shape) > _MOST_CELLS:
        return
    if isinstance(rows.points, SparseValues):
        rows = replace(rows, points=rows.points.dense())
    fewest = _cells(rows, witness)
    if witness.degree == 1 and (trade := trade_in_rows(rows)) is not None:
        if _cells(rows, trade) < fewest or len(witness.points) >= 4:
            yield trade
        return
    for found in _Slicing(Family(witness.degree or 0), budget).descend(rows, witness):
        if (cells := _cells(rows, found)) < fewest and len(found.points) <= len(witness.points):
            fewest = cells
            yield found


def _positions(rows: Rows, witness: Witness) -> Ints:
    return np.flatnonzero(np.isin(rows.names, witness.points))


def _varying(rows: Rows) -> Ints:
    return np.flatnonzero((rows.points != rows.points[:1]).any(axis=0))


def _cells(rows: Rows, witness: Witness) -> int:
    """The witness's rows times the columns in which they differ."""
    return len(witness.points) * len(_varying(rows.select(_positions(rows, witness))))


def trade_in_rows(rows: Rows) -> Witness | None:
    """Find rows a and b of one class and c and d of another with a + b = c + d, in as few columns as can be.

    Then a − c is the opposite of b − d, so the differences between the classes are hashed and matched. Of a
    large table only some rows are tried: those that follow each other when sorted, and so are alike.
    """
    hashes = _linear_hashes(rows)
    order, reach = np.arange(len(rows)), len(rows) - 1
    if len(rows) ** 2 > 2 * _MOST_PAIRS:
        order, reach = np.lexsort(rows.points.T), max(1, _MOST_PAIRS // len(rows))
    one, other = np.concatenate([[order[:-gap], order[gap:]] for gap in range(1, reach + 1)], axis=1)
    one, other = np.where(rows.labels[one] > rows.labels[other], [one, other], [other, one])
    one, other = (side[rows.labels[one] != rows.labels[other]] for side in (one, other))
    classes = (rows.labels[one].astype(np.int64) * rows.classes + rows.labels[other]) * _MODULUS
    differences = hashes[one] - hashes[other]
    forward, backward = classes + differences, classes - differences
    keys, left, right = np.intersect1d(forward, backward, return_indices=True)
    matches = [np.column_stack([left, right])]
    # A difference in few columns may be common, and then some of its pairs are much closer than its first.
    for key in keys[_closest(rows, np.column_stack([one[left], other[left]]))]:
        sides = (np.flatnonzero(side == key)[:_PAIRS_PER_DIFFERENCE] for side in (forward, backward))
        matches.insert(0, np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2))
    pairs = np.concatenate(matches)
    fours = np.hstack([one[pairs], other[pairs]])
    for four in fours[_closest(rows, fours)]:
        a, b, c, d = rows.space.design(rows.points[four], rows.space.terms_up_to(1)).astype(object)
        if (a + b == c + d).all():
            chosen, firsts, weights = np.unique(four, return_index=True, return_counts=True)
            rivals = rows.labels[four[3 - firsts]] if rows.classes > 2 else None
            return Witness(1, rows.names[chosen], weights, rivals, Finder.TRADE)
    return None


def _closest(rows: Rows, sets: Ints) -> Ints:
    """The indices of the few sets of rows that differ in the fewest columns.

    Of very many, the first are tried.
    """
    values = np.asarray(rows.points)[sets[: 1 + _MOST_CELLS // (sets.shape[1] * rows.points.shape[1])]]
    return np.argsort((values != values[:, :1]).any(axis=1).sum(axis=1), kind="stable")[:8]


def _linear_hashes(rows: Rows) -> Ints:
    """A random linear function of each row's numbers and levels, modulo 2^64."""
    random, hashes = np.random.default_rng(0), np.zeros(len(rows), np.int64)
    for values, size in zip(rows.points.T, rows.space.sizes, strict=True):
        shares = random.integers(1 << 62, size=max(size, 1)) | 1
        whole = (values % _MODULUS if values.dtype == object else values).astype(np.int64)
        hashes += shares[whole] if size else whole * shares
    return hashes


@dataclass
class _Slicing:
    """The search for a witness among rows that agree in ever more columns, with the `work` that it has left."""

    family: Family
    budget: Budget
    work: float = _WORK

    def descend(self, rows: Rows, witness: Witness) -> Iterator[Witness]:
        """A witness for each slice on the way down.

        The first is on the given one's own rows, if they are many.
        """
        used = rows.select(_positions(rows, witness))
        if len(used) > self.family.degree + 2 and (vertex := self._refute(used, used)):
            yield (witness := vertex)
        while True:
            used = rows.select(_positions(rows, witness))
            for inside in _slices(rows, used, self.family.degree):
                if self.work <= 0:
                    return
                if found := self._refute(inside, used):
                    rows, witness = inside, found
                    yield found
                    break
            else:
                return

    def _refute(self, rows: Rows, near: Rows) -> Witness | None:
        """Solve the program on the columns that vary, and on the rows that are most like those `near`."""
        self.budget.check()
        self.work -= 1e-4 + 2e-8 * rows.points.size
        axes, whole = _varying(rows), rows.space
        columns = None if whole.columns is None else tuple(whole.columns[axis] for axis in axes)
        space = Space(tuple(whole.variables[axis] for axis in axes), columns)
        if (terms := self.family.size(space)) > _MOST_NUMERIC_TERMS and not space.finite:
            return None
        if len(rows) > (most := _ROWS_PER_TERM * terms):
            distances = np.min([(rows.points != point).sum(axis=1) for point in near.points[:16]], axis=0)
            rows = rows.select(np.sort(np.argsort(distances, kind="stable")[:most]))
        part, present = replace(rows, space=space, points=rows.points[:, axes]).with_present_classes()
        if len(present) < 2:
            return None
        if (cost := written_out_cost(part, self.family)) > self.work:
            self.work -= _WORK / 50
            return None
        self.work -= cost
        proof = written_out(part, self.family, self.budget)
        return rows.with_own_rivals(proof, present) if isinstance(proof, Witness) else None


def _slices(rows: Rows, used: Rows, degree: int) -> Iterator[Rows]:
    """The rows with one value in one column, if they are enough for a witness. `used` are the witness's rows.

    The values that most of those have come first.
    """
    choices = []
    for axis in _varying(rows).tolist():
        values, counts = np.unique(used.points[:, axis], return_counts=True)
        choices += [
            (-counts[i], axis, values[i]) for i in np.argsort(-counts, kind="stable")[:_VALUES_PER_COLUMN]
        ]
    for _, axis, value in sorted(choices):
        if len(inside := np.flatnonzero(rows.points[:, axis] == value)) > degree + 1:
            yield rows.select(inside)
