"""Data to learn from, as counts: at a table's rows, or at every point of a space."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints, holding, integers, largest
from oracle.base.errors import InputError
from oracle.base.limits import Budget
from oracle.base.wording import listing
from oracle.concepts.formats.cells.levels import value_of
from oracle.concepts.kinds import Concept, without
from oracle.concepts.space import Classes, Space
from oracle.concepts.table import Table
from oracle.concepts.truth_table import NEGATIVE, POSITIVE, TruthTable
from oracle.concepts.wide.listing import coordinates
from oracle.studies.learn.result import DataKind

_CHUNK_CELLS = 1 << 22


@dataclass(frozen=True, eq=False)
class Sample:
    """Data as counts: `counts[c, j]` rows of class c lie at point j.

    Without `points`, j runs over the space.
    """

    space: Space
    classes: Classes
    counts: Ints
    points: Ints | None = None

    @cached_property
    def summable(self) -> Ints:
        """The counts, in a type in which their sums are exact."""
        small = self.counts.dtype == np.int8  # NumPy widens these as it adds them
        return self.counts if small else holding(self.counts, largest(self.counts) * self.counts.size)

    @cached_property
    def class_counts(self) -> Ints:
        return integers(self.summable.sum(axis=1).tolist())

    def margin(self, axis: int) -> Ints:
        """How many rows of data each class (rows) has at each value of an axis (columns)."""
        sizes, counts = self.space.sizes, self.summable
        if self.points is None:
            cells = counts.reshape(len(counts), -1, sizes[axis], math.prod(sizes[:axis]))
            return np.array([cells[:, :, value].sum(axis=(1, 2)) for value in range(sizes[axis])]).T
        margin = np.zeros((len(counts), sizes[axis]), counts.dtype)
        values = self.points[:, axis].astype(np.int64)
        for totals, row in zip(margin, counts, strict=True):
            np.add.at(totals, values, row)
        return margin

    def chunks(self, width: int, budget: Budget) -> Iterator[tuple[int, Ints, Ints]]:
        """Runs short enough to hold `width` numbers a point: each one's first index, points and counts."""
        step = max(256, _CHUNK_CELLS // max(width, len(self.classes)))
        start = 0
        for points in _listing(self.space.sizes, step) if self.points is None else _runs(self.points, step):
            budget.check()
            yield start, points, self.summable[:, start : start + len(points)]
            start += len(points)


def _runs(points: Ints, step: int) -> Iterator[Ints]:
    return (points[start : start + step] for start in range(0, len(points), step))


def _listing(sizes: tuple[int, ...], step: int) -> Iterator[Ints]:
    """Every point of a grid. The fast axes repeat from run to run, so they are worked out once."""
    fast = max(1, int((np.cumprod(sizes) <= step).sum()))
    block = np.asfortranarray(coordinates(np.arange(math.prod(sizes[:fast])), sizes))
    for slow in coordinates(np.arange(math.prod(sizes[fast:])), sizes[fast:]):
        points = block.copy(order="F")
        points[:, fast:] = slow
        yield from _runs(points, step)


def sample_of_rows(space: Space, classes: Classes, points: Ints, labels: Ints, counts: Ints) -> Sample:
    by_class = np.zeros((len(classes), len(labels)), counts.dtype)
    by_class[labels, np.arange(len(labels))] = counts
    return Sample(space, classes, by_class, points)


def sample_of_table(table: Table, counts: Ints, budget: Budget) -> tuple[Sample, DataKind]:
    """Return a table's rows as a sample, and what kind of data set that is."""
    budget.reserve(16 * len(table.classes) * len(counts), "counting the rows of each class")
    ids = table.point_ids
    distinct = len(np.unique(ids))
    if (table.labels != table.labels[ids]).any():
        kind = DataKind.NOISY
    elif distinct != math.prod(table.space.sizes):
        kind = DataKind.NOISE_FREE
    else:
        kind = DataKind.ENUMERATION if distinct == len(ids) and largest(counts) == 1 else DataKind.DESCRIPTION
    points = table.values.astype(np.int64, copy=False) if table.space.finite else table.values
    return sample_of_rows(table.space, table.classes, points, table.labels, counts), kind


def sample_of_truth_table(concept: TruthTable) -> tuple[Sample, DataKind]:
    """Each labelled point once."""
    present = np.stack([concept.labels == NEGATIVE, concept.labels == POSITIVE])
    present[:, list(concept.conflicts)] = True
    return Sample(concept.space, concept.classes, present.view(np.int8)), kind_of(present)


def kind_of(present: Bools) -> DataKind:
    """The kind of a data set without repeats, given whether each class (rows) has each point (columns)."""
    if present.all(axis=0).any():
        return DataKind.NOISY
    return DataKind.ENUMERATION if present.any(axis=0).all() else DataKind.NOISE_FREE


def split_counts(concept: Concept, counts: str | tuple[int, ...] | None) -> tuple[Concept, Ints | None]:
    """The table without its column of counts or its rows of count 0, and the count of each row that is left."""
    if counts is None:
        return concept, concept.counts if isinstance(concept, Table) else None
    if not isinstance(concept, Table):
        raise InputError("counts belong to the rows of a table; any other concept gives each point once")
    if concept.counts is not None:
        raise InputError("the table was read with its counts, so they cannot be given again", concept.name)
    if isinstance(counts, str):
        concept, numbers = _take_column(concept, counts)
    elif len(counts) == len(concept.labels):
        numbers = integers(counts)
    else:
        raise InputError(f"the table has {len(concept.labels):,} rows, but there are {len(counts):,} counts")
    if (numbers < 0).any():
        raise InputError("a count cannot be negative", concept.name, int(concept.lines[numbers < 0][0]))
    if not numbers.any():
        raise InputError("every count is 0, so there is nothing to learn from", concept.name)
    return without(concept, concept.lines[numbers == 0].tolist()), numbers[numbers > 0]


def _take_column(table: Table, name: str) -> tuple[Table, Ints]:
    if name not in table.variables and name == table.target:
        raise InputError(f"column {name!r} was taken for the target; name the column of classes", table.name)
    if name not in table.variables:
        known = listing(table.variables, 12)
        raise InputError(
            f"there is no column {name!r} to take counts from; the columns are {known}", table.name
        )
    axis = table.variables.index(name)
    column, cells = table.columns[axis], table.values[:, axis].tolist()
    meanings = {
        cell: Fraction(cell, 10**column.places) if column.numeric else value_of(column.levels[cell])
        for cell in set(cells)
    }
    whole = {cell: int(number) for cell, number in meanings.items() if number is not None and number % 1 == 0}
    for line, cell in zip(table.lines.tolist(), cells, strict=True):
        if cell not in whole:
            raise InputError(f"the count in column {name!r} must be a whole number", table.name, line)
    rest = replace(
        table,
        columns=table.columns[:axis] + table.columns[axis + 1 :],
        values=integers(np.delete(table.values, axis, axis=1)),
        notes=(*table.notes, f"column {name!r} is no feature: it says how often each row occurs"),
    )
    return rest, integers(whole[cell] for cell in cells)
