"""A concept given by labelled rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from oracle.base.arithmetic.integers import Ints, holding, total
from oracle.base.arithmetic.sparse import SparseValues, first_equal_rows
from oracle.base.errors import InputError
from oracle.base.limits import TABLE_COLUMNS
from oracle.concepts.reading import Reading
from oracle.concepts.space import Column, Space

_Concept = TypeVar("_Concept")


@dataclass(frozen=True, eq=False)
class Table:
    """Row r has the point `values[r]` (see `Space`) and the class `classes[labels[r]]`.

    With two classes the second is the positive one. `lines[r]` is the row's line in its file, or its
    position from 1; lines increase, and answers name rows by them. `reading` records how the source was
    read, and `notes` say so in words. With `counts`, row r stands for `counts[r]` equal rows.

    `values` is a 2-D array of integers; or `SparseValues`, if the rows came as a sparse matrix.
    """

    columns: tuple[Column, ...]
    values: Any
    classes: tuple[str, ...]
    labels: Ints
    lines: Ints
    target: str = "class"
    name: str = "table"
    notes: tuple[str, ...] = ()
    counts: Ints | None = None
    reading: Reading | None = None

    def __post_init__(self) -> None:
        rows = len(self.labels)
        if not rows:
            raise InputError("the table has no rows")
        if self.values.shape != (rows, len(self.columns)) or self.lines.shape != (rows,):
            raise InputError(f"{rows} labels need {rows} lines and {rows} rows of {len(self.columns)} values")
        if self.values.size and self.values.dtype.kind not in "iubO":
            raise InputError("a table's values must be integers; from_rows makes them from other numbers")
        if (np.diff(self.lines) <= 0).any():
            raise InputError("the rows' line numbers must increase")
        for what, names in (("column", self.variables), ("class", self.classes)):
            if len(set(names)) < len(names):
                raise InputError(f"a {what} name is repeated")
        _check_codes(self.labels, len(self.classes), "the labels")
        for axis in self._axes_out_of_range()[:1]:
            column = self.columns[axis]
            _check_codes(self.values[:, axis], len(column.levels), f"column {column.name!r}")
        if self.counts is not None and not _are_counts(self.counts, rows):
            raise InputError(f"{rows} labels need {rows} counts, each a whole number from 1")

    def _axes_out_of_range(self) -> Ints:
        """The categorical columns that hold something other than the index of a level."""
        sizes = np.array([len(column.levels) for column in self.columns], np.int64)
        if isinstance(self.values, SparseValues):
            axes, lowest, highest = self.values.columns, self.values.entries, self.values.entries
        else:
            axes = np.flatnonzero(sizes)
            codes = self.values if sizes.all() else self.values[:, axes]
            lowest, highest = codes.min(axis=0), codes.max(axis=0)
        return np.asarray(axes[(sizes[axes] > 0) & ((lowest < 0) | (highest >= sizes[axes]))])

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def space(self) -> Space:
        return Space(self.variables, self.columns, reading=self.reading)

    def totals(self, groups: Ints, size: int) -> Ints:
        """How many rows each of so many groups holds, given each row's group. A row counts `counts` times."""
        if self.counts is None:
            return np.bincount(groups, minlength=size)
        counts = holding(self.counts, total(self.counts))
        sums = np.zeros(size, counts.dtype)
        np.add.at(sums, groups, counts)
        return sums

    @cached_property
    def point_ids(self) -> Ints:
        """For each row, the index of the first row with the same values."""
        return first_equal_rows(self.values)


def distinct_rows(table: Table) -> tuple[Ints, Ints, Ints]:
    """Rows are of one *kind* if they have the same values and the same class.

    Gives each kind's first row, each row's kind, and how many examples each kind has.
    """
    keys = table.point_ids * len(table.classes) + table.labels
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, kinds, table.totals(kinds, len(firsts))


def dense_twin(table: _Concept, purpose: str) -> _Concept:
    """A sparse table with its values in an array, for a `purpose` that needs one. Other concepts pass."""
    if not isinstance(table, Table) or not isinstance(table.values, SparseValues):
        return table
    if len(table.columns) > TABLE_COLUMNS:
        raise InputError(
            f"{purpose} needs dense rows, which may have {TABLE_COLUMNS:,} columns;"
            f" this sparse table has {len(table.columns):,}"
        )
    return replace(table, values=table.values.dense())


def _are_counts(counts: Ints, rows: int) -> bool:
    return counts.shape == (rows,) and counts.dtype.kind in "iuO" and counts.min() >= 1


def _check_codes(codes: Ints, count: int, what: str) -> None:
    if codes.min() < 0 or codes.max() >= count:
        raise InputError(f"{what} must hold indices from 0 to {count - 1}")


def lines_by_label(table: Table, lines: Sequence[int]) -> dict[int, list[int]]:
    """Some of the table's lines, under their labels in the order in which those first occur."""
    groups: dict[int, list[int]] = {}
    for line, label in zip(lines, table.labels[np.searchsorted(table.lines, lines)].tolist(), strict=True):
        groups.setdefault(label, []).append(line)
    return groups
