"""Reads a sparse matrix as a table's columns.

A million columns are too many to read one by one as text, so they are read together by array operations.
The result must be what `read_column` would give for the same numbers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from oracle.base.arithmetic.floats import shifted, shortest_decimals
from oracle.base.arithmetic.integers import Bools, Ints, integers
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.errors import InputError
from oracle.base.limits import SPARSE_COLUMNS, SPARSE_ENTRIES
from oracle.concepts.formats.cells.sheet import Cells, ColumnKind, Sheet, check_rows_and_memory
from oracle.concepts.space import BINARY_LEVELS, Column

_BYTES_PER_ENTRY, _BYTES_PER_COLUMN = 96, 540


def check_sparse_size(rows: int, columns: int, entries: int) -> None:
    for what, number, most in (("columns", columns, SPARSE_COLUMNS), ("entries", entries, SPARSE_ENTRIES)):
        if number > most:
            raise InputError(f"a sparse table may have {most:,} {what}; this one has {number:,}")
    check_rows_and_memory(rows, entries * _BYTES_PER_ENTRY + columns * _BYTES_PER_COLUMN)


@dataclass(frozen=True)
class MatrixColumns(Sequence[Cells]):
    """The columns of the matrix `numbers`, as text on demand; then `others`, such as the classes."""

    numbers: SparseValues
    others: list[Cells]

    def __len__(self) -> int:
        return self.numbers.shape[1] + len(self.others)

    def __getitem__(self, i: Any) -> Any:
        width = self.numbers.shape[1]
        return Cells.of_array(self.numbers.dense_column(i)) if i < width else self.others[i - width]

    def entry_counts(self) -> Ints:
        return np.bincount(self.numbers.columns, minlength=self.numbers.shape[1])

    def finite(self) -> Bools:
        """Which of the matrix's columns hold neither NaN nor infinity."""
        faulty = self.numbers.columns[~np.isfinite(self.numbers.entries)]
        return np.asarray(np.bincount(faulty, minlength=self.numbers.shape[1]) == 0)


@dataclass
class MatrixSheet(Sheet):
    columns: MatrixColumns

    def keep_rows(self, keep: Bools) -> None:
        others = [cells.where(keep) for cells in self.columns.others]
        self.columns, self.lines = MatrixColumns(self.columns.numbers[keep], others), self.lines[keep]

    def maybe_missing(self, candidates: list[int]) -> list[int]:
        finite = self.columns.finite().tolist()
        return [i for i in candidates if not finite[i]]

    def maybe_varied(self, candidates: list[int], values: float) -> list[int]:
        entries = self.columns.entry_counts().tolist()
        return [i for i in candidates if entries[i] + 1 >= values]


Entries = tuple[Ints, Ints, Ints]
"""The rows, columns and values of some cells."""


def read_matrix(
    sheet: MatrixSheet, kinds: dict[int, ColumnKind | None], up_to: int
) -> tuple[dict[int, Column], list[Entries]]:
    """The columns in `kinds`, and their values. A kind of None is guessed, by the rule of `guess_kind`.

    A column is left out, for `read_column`, if it holds NaN or infinity or if its levels are fractions.
    """
    numbers = sheet.columns.numbers
    wanted, numeric, categorical = np.zeros((3, numbers.shape[1]), bool)
    wanted[list(kinds)] = True
    numeric[[i for i, kind in kinds.items() if kind is ColumnKind.NUMERIC]] = True
    categorical[[i for i, kind in kinds.items() if kind is ColumnKind.CATEGORICAL]] = True
    wanted &= sheet.columns.finite()
    rows, axes, raw = _among(wanted, (numbers.rows, numbers.columns, numbers.entries))
    digits, exponents = shortest_decimals(raw)
    places = np.zeros(len(wanted), exponents.dtype)
    np.maximum.at(places, axes[exponents < 0], -exponents[exponents < 0])
    cells = rows, axes, shifted(digits, exponents + places[axes])
    wanted &= ~categorical | (places == 0)
    discrete = wanted & ~numeric & (places == 0)
    levels, coded = _read_levels(sheet, discrete, categorical, _among(discrete, cells), up_to)
    numeric = wanted.copy()
    numeric[list(levels)] = False
    columns = {i: Column(sheet.names[i], names) for i, names in levels.items()}
    for i, own in zip(np.flatnonzero(numeric).tolist(), places[numeric].tolist(), strict=True):
        columns[i] = Column(sheet.names[i], (), own)
    return columns, [_among(numeric, cells), *coded]


def _among(chosen: Bools, cells: Entries) -> Entries:
    """The cells that lie in the chosen columns."""
    rows, axes, values = cells
    return cells if (kept := chosen[axes]).all() else (rows[kept], axes[kept], values[kept])


def _read_levels(
    sheet: MatrixSheet, candidates: Bools, explicit: Bools, cells: Entries, up_to: int
) -> tuple[dict[int, tuple[str, ...]], list[Entries]]:
    """The levels of those columns of integers that are categorical, and the cells whose code may not be 0."""
    rows, axes, values = cells
    with_zero = np.flatnonzero(candidates & (sheet.columns.entry_counts() < len(sheet.lines)))
    distinct, ranks = np.unique(np.concatenate([integers(values), 0 * with_zero]), return_inverse=True)
    pairs, places = np.unique(np.concatenate([axes, with_zero]) * len(distinct) + ranks, return_inverse=True)
    firsts = np.searchsorted(pairs, np.arange(len(candidates) + 1) * len(distinct))
    bits = np.bincount(axes[values != 1], minlength=len(candidates)) == 0
    chosen = candidates & (explicit | bits | (np.diff(firsts) <= up_to))
    codes, zero_codes = places[: len(axes)] - firsts[axes], places[len(axes) :] - firsts[with_zero]
    kind = bool if sheet.columns.numbers.dtype == bool else int

    @cache
    def named(found: tuple[int, ...]) -> tuple[str, ...]:
        return tuple(str(kind(value)) for value in found)

    sorted_values = distinct[pairs % max(1, len(distinct))].tolist()
    spans = enumerate(pairwise(firsts.tolist()))
    levels = {i: named(tuple(sorted_values[start:end])) for i, (start, end) in spans if chosen[i]}
    constant = [i for i, names in levels.items() if names in (BINARY_LEVELS[:1], BINARY_LEVELS[1:])]
    codes[np.isin(axes, constant)] = 1
    levels |= dict.fromkeys(constant, BINARY_LEVELS)
    full = chosen[with_zero] & (zero_codes > 0)
    check_sparse_size(0, 0, len(axes) + int(full.sum()) * len(sheet.lines))
    zeros = _zeros(sheet.columns.numbers, with_zero[full], zero_codes[full])
    return levels, [_among(chosen, (rows, axes, codes)), *zeros]


def _zeros(numbers: SparseValues, axes: Ints, codes: Ints) -> Iterator[Entries]:
    """Code 0 is the first level. Where that is a negative number, the zeros have to be stored."""
    for axis, code in zip(axes.tolist(), codes.tolist(), strict=True):
        rows = np.flatnonzero(numbers.dense_column(axis) == 0)
        yield rows, np.full(len(rows), axis), np.full(len(rows), code)
