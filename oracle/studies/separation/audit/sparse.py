"""Sparse integer matrices and their exact null spaces, with NumPy alone.

Fixed effects make a design with thousands of columns and a few entries in each row. Most of its equations then
have one unknown that no earlier one has, and are solved by substitution. What is left is small, and dense.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from oracle.base.arithmetic.integers import Ints, holding, integers, largest, product
from oracle.base.limits import Budget
from oracle.studies.separation.audit import elimination

_NARROW = 40
"""So few columns are eliminated as a dense matrix, however many zeros they have."""
_SAMPLE = 256

Row: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]
"""The columns of a row's entries, and their values."""


@dataclass(frozen=True, eq=False)
class Matrix:
    """The entries that are not 0, in order of row and then of column."""

    rows: Ints
    columns: Ints
    values: Ints
    height: int
    width: int

    @classmethod
    def of(cls, rows: Ints, columns: Ints, values: Ints, height: int, width: int) -> Matrix:
        """From entries in any order. Those in one place are added, and their type must hold the sum."""
        places = rows.astype(np.int64) * width + columns.astype(np.int64)
        order = np.argsort(places, kind="stable")
        firsts = np.flatnonzero(np.diff(places[order], prepend=-1))
        sums = np.add.reduceat(values[order], firsts) if len(firsts) else values
        kept = sums != 0
        rows, columns = np.divmod(places[order[firsts[kept]]], max(width, 1))
        return cls(rows, columns, integers(sums[kept]), height, width)

    @classmethod
    def identity(cls, size: int) -> Matrix:
        return cls(np.arange(size), np.arange(size), np.ones(size, np.int64), size, size)

    @classmethod
    def of_rows(cls, rows: Sequence[tuple[Any, Any]], width: int) -> Matrix:
        owners = np.repeat(np.arange(len(rows)), [len(columns) for columns, _ in rows])
        columns = np.array([column for columns, _ in rows for column in columns], np.int64)
        values = np.array([int(value) for _, values in rows for value in values], object)
        return cls.of(owners, columns, values, len(rows), width)

    @cached_property
    def starts(self) -> Ints:
        return np.searchsorted(self.rows, np.arange(self.height + 1))

    @cached_property
    def lengths(self) -> Ints:
        """The number of entries in each row."""
        return np.diff(self.starts)

    def signed(self, signs: Ints) -> Matrix:
        """Return the matrix with each row multiplied by its sign."""
        return Matrix(self.rows, self.columns, self.values * signs[self.rows], self.height, self.width)

    def transposed(self) -> Matrix:
        order = np.argsort(self.columns, kind="stable")
        return Matrix(self.columns[order], self.rows[order], self.values[order], self.width, self.height)

    def take(self, rows: Ints) -> Matrix:
        """Return these rows, in this order."""
        lengths = self.lengths[rows]
        owners = np.repeat(np.arange(len(rows)), lengths)
        places = np.arange(len(owners)) + (self.starts[rows] - np.cumsum(lengths) + lengths)[owners]
        return Matrix(owners, self.columns[places], self.values[places], len(rows), self.width)

    def dense(self, columns: Ints, budget: Budget) -> Ints:
        """Return these columns as an array. They are sorted, and include all that have an entry."""
        budget.reserve(40 * self.height * len(columns), "the dense part of the model")
        array = np.zeros((self.height, len(columns)), self.values.dtype)
        array[self.rows, np.searchsorted(columns, self.columns)] = self.values
        return array

    def dot(self, vector: Ints) -> Ints:
        bound = max(1, largest(self.values)) * max(1, largest(vector)) * max(1, largest(self.lengths))
        terms = holding(self.values, bound) * holding(vector, bound)[self.columns]
        sums, filled = np.zeros(self.height, terms.dtype), self.lengths > 0
        sums[filled] = np.add.reduceat(terms, self.starts[:-1][filled])
        return sums

    def times(self, other: Matrix, budget: Budget) -> Matrix:
        budget.check()
        size, used = int(other.lengths[self.columns].sum()), np.unique(self.columns)
        bound = max(1, largest(self.values)) * max(1, largest(other.values)) * max(1, largest(self.lengths))
        if size > 2 * self.height * len(used):
            right = other.take(used)
            reached = np.unique(right.columns)
            budget.reserve(self.height * len(reached) * (60 + bound.bit_length() // 4), "the exact elimination")
            array = product(self.dense(used, budget), right.dense(reached, budget))
            rows, columns = np.nonzero(array)
            return Matrix(rows, reached[columns], integers(array[rows, columns]), self.height, other.width)
        budget.reserve(size * (100 + bound.bit_length() // 4), "the exact elimination")
        parts = other.take(self.columns)
        values = holding(self.values, bound)[parts.rows] * holding(parts.values, bound)
        return Matrix.of(self.rows[parts.rows], parts.columns, values, self.height, other.width)

    def primitive_rows(self) -> Iterator[tuple[Row, int]]:
        """Yield each row divided by the greatest common divisor of its entries, and that divisor."""
        columns, values = self.columns.tolist(), self.values.tolist()
        for start, end in pairwise(self.starts.tolist()):
            own = values[start:end]
            divisor = math.gcd(*own)
            yield (
                (tuple(columns[start:end]), tuple([v // divisor for v in own] if divisor > 1 else own)),
                divisor,
            )


def evenly(keys: Ints, most: int) -> Ints:
    """Up to so many of the keys, at equal steps."""
    return keys if len(keys) <= most else keys[np.arange(most) * len(keys) // most]


def null_space(matrix: Matrix, budget: Budget) -> Matrix:
    """Return a basis of the w with matrix·w = 0, as columns.

    Each step solves some of the equations, and writes the others in the unknowns that stay free.
    """
    basis = Matrix.identity(matrix.width)
    while len(matrix.values):
        matrix, used = matrix.take(np.flatnonzero(matrix.lengths)), np.unique(matrix.columns)
        if len(used) <= _NARROW or 8 * len(matrix.values) >= matrix.height * len(used):
            step = _by_elimination(matrix.take(evenly(np.arange(matrix.height), 4 * len(used))), budget)
        else:
            step = _by_substitution(matrix, budget)
            # A few more rows usually fix the measurements' slopes, which makes the step far sparser.
            sample = matrix.take(evenly(np.arange(matrix.height), _SAMPLE)).times(step, budget)
            if 0 < len(np.unique(sample.columns)) < _SAMPLE // 2:
                step = step.times(_by_elimination(sample, budget), budget)
        basis, matrix = basis.times(step, budget), matrix.times(step, budget)
    return basis


def _by_elimination(matrix: Matrix, budget: Budget) -> Matrix:
    used = np.unique(matrix.columns)
    solved = elimination.null_space(matrix.dense(used, budget), budget)
    rows, columns = np.nonzero(solved)
    others = np.setdiff1d(np.arange(matrix.width), used)
    return Matrix.of(
        np.concatenate([used[rows], others]),
        np.concatenate([columns, solved.shape[1] + np.arange(len(others))]),
        np.concatenate([solved[rows, columns], np.ones(len(others), np.int64)]),
        matrix.width,
        solved.shape[1] + len(others),
    )


def _by_substitution(matrix: Matrix, budget: Budget) -> Matrix:
    """Return the null space of the rows that `_pivots` picks. Each gives its pivot in the free unknowns."""
    solved: dict[int, dict[int, Any]] = {}
    for pivot, row in _pivots(matrix):
        budget.check()
        own, sums = row.pop(pivot), dict[int, Any]()
        for column, value in row.items():
            for free, share in solved.get(column, {column: 1}).items():
                sums[free] = sums.get(free, 0) - value * share
        solved[pivot] = {
            free: total * own if abs(own) == 1 else Fraction(total, own)
            for free, total in sums.items()
            if total
        }
    vectors: dict[int, dict[int, Any]] = {j: {j: 1} for j in range(matrix.width) if j not in solved}
    for pivot, shares in solved.items():
        for free, share in shares.items():
            vectors[free][pivot] = share
    whole = []
    for vector in vectors.values():
        budget.check()
        scale = math.lcm(*(share.denominator for share in vector.values()))
        whole.append((vector.keys(), [share * scale for share in vector.values()]))
    return Matrix.of_rows(whole, matrix.width).transposed()


def _pivots(matrix: Matrix) -> Iterator[tuple[int, dict[int, int]]]:
    """Yield rows that each have a column that no earlier one has, with that column.

    Rows with fewest new columns go first, since a row's other new columns have to stay free. So do the columns
    that most rows have, such as those of measurements.
    """
    by_column = matrix.transposed()
    common = 2 * by_column.lengths > matrix.height
    unseen = np.bincount(matrix.rows[~common[matrix.columns]], minlength=matrix.height)
    queues = [deque(np.flatnonzero(which).tolist()) for which in (unseen == 1, unseen == 2, unseen > 2)]
    seen, left = common.tolist(), unseen.tolist()
    while queue := queues[0] or queues[1] or queues[2]:
        if not left[at := queue.popleft()]:
            continue
        span = slice(*matrix.starts[at : at + 2])
        row = dict(zip(matrix.columns[span].tolist(), matrix.values[span].tolist(), strict=True))
        new = [column for column in row if not seen[column]]
        for column in new:
            seen[column] = True
            for other in by_column.columns[slice(*by_column.starts[column : column + 2])].tolist():
                left[other] -= 1
                if 0 < left[other] < 3:
                    queues[left[other] - 1].append(other)
        yield min(new, key=lambda column: (abs(row[column]) != 1, by_column.lengths[column])), row


def dependent_columns(matrix: Matrix, budget: Budget) -> list[int]:
    """Return the columns that are combinations of earlier ones: those at which some null vector ends."""
    ending: dict[int, dict[int, int]] = {}
    relations = null_space(matrix, budget).transposed().primitive_rows()
    for (columns, values), _ in sorted(relations, key=lambda row: len(row[0][0])):
        vector = dict(zip(columns, values, strict=True))
        while (last := max(vector)) in ending:
            budget.check()
            other = ending[last]
            sums = {j: vector.get(j, 0) * other[last] - other.get(j, 0) * vector[last] for j in vector | other}
            divisor = math.gcd(*sums.values())
            vector = {j: total // divisor for j, total in sums.items() if total}
        ending[last] = vector
    return sorted(ending)
