"""X as the floats that `RegularisedOrderClassifier` fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csc_array, csr_array, hstack, issparse

from oracle.arithmetic.integers import Floats, Ints
from oracle.errors import InputError
from oracle.estimator.inputs import chosen_columns, is_absent
from oracle.formats.cells.column import FEW_LEVELS
from oracle.regularised.sample import Matrix, with_indicators

Cells: TypeAlias = Any
"""A pandas data frame, a 2-D array of any type, or a SciPy sparse matrix."""

_Level: TypeAlias = Real | Decimal | str | None


@dataclass(frozen=True)
class Columns:
    """The names of X's columns, and the levels of the categorical ones, by their index. None is a level.

    A few distinct integers may be amounts or codes. Such a column is `ambiguous`, and is given to the fit both
    ways: as a number, and as levels.
    """

    names: Sequence[str]
    levels: dict[int, dict[_Level, int]]
    ambiguous: frozenset[int] = frozenset()

    @classmethod
    def of(cls, cells: Cells, names: Sequence[str] | None, categorical: Any) -> Columns:
        titles = [f"x{axis}" for axis in range(cells.shape[1])] if names is None else list(names)
        chosen = chosen_columns(categorical, titles)
        if issparse(cells) and chosen:
            raise InputError("a sparse X has no categorical columns; give it a 0/1 column for each level")
        if not _is_plain(cells):
            chosen |= {axis for axis in range(len(titles)) if not _holds_numbers(_column(cells, axis))}
        numeric = set() if issparse(cells) else set(range(len(titles))) - chosen
        ambiguous = frozenset(axis for axis in numeric if _may_be_codes(_column(cells, axis)))
        levels = {}
        for axis in sorted(chosen | ambiguous):
            found = sorted(_factorised(_column(cells, axis))[0], key=_sort_key)
            levels[axis] = {level: code for code, level in enumerate(found)}
        return cls(titles, levels, ambiguous)

    def matrix(self, cells: Cells) -> Matrix:
        """The numbers, with NaN where one is missing, and then the indicators. An unseen level has none set."""
        if issparse(cells) and self.levels.keys() - self.ambiguous:
            raise InputError("X is sparse, but the model was fitted to categorical columns")
        numeric = [axis for axis in range(cells.shape[1]) if axis in self.ambiguous or axis not in self.levels]
        numbers = self._numbers(cells, numeric)
        if np.isinf(numbers.data if issparse(numbers) else numbers).any():
            row, place = (int(at[0]) for at in (abs(numbers) == np.inf).nonzero())
            name = self.names[numeric[place]]
            raise InputError(f"column {name!r} of X holds inf in row {row}; NaN stands for a missing value")
        codes: Ints = np.empty((cells.shape[0], len(self.levels)), np.int64)
        for place, (axis, known) in enumerate(self.levels.items()):
            found, rows = _factorised(_column(cells, axis))
            codes[:, place] = np.array([known.get(level, -1) for level in found])[rows]
        return with_indicators(numbers, codes, np.array(list(map(len, self.levels.values())), np.int64))

    def _numbers(self, cells: Cells, axes: list[int]) -> Matrix:
        if issparse(cells):
            numbers = csr_array(cells, dtype=float, copy=True)
            numbers.sum_duplicates()
            return numbers
        if _is_plain(cells):
            return cells[:, axes].astype(float)
        columns = (self._floats(cells, axis)[:, None] for axis in axes)
        if axes and any(str(kind).startswith("Sparse") for kind in getattr(cells, "dtypes", ())):
            return hstack(list(map(csc_array, columns)), "csr")
        return np.hstack([np.empty((len(cells), 0)), *columns])

    def _floats(self, cells: Cells, axis: int) -> Floats:
        column = np.asarray(_column(cells, axis))
        if column.dtype.kind in "biuf":
            return column.astype(float)
        numbers = np.empty(len(column))
        for row, level in enumerate(_levels(column)):
            try:
                numbers[row] = np.nan if level is None else float(level)
            except (ValueError, OverflowError):
                fault = f"column {self.names[axis]!r} of X is numeric, but row {row} holds {level!r}"
                raise InputError(fault) from None
        return numbers


def _is_plain(cells: Cells) -> bool:
    """Whether the type of the whole matrix says that it holds numbers alone."""
    return not hasattr(cells, "iloc") and cells.dtype.kind in "biuf"


def _column(cells: Cells, axis: int) -> Any:
    if issparse(cells):
        return cells[:, [axis]].toarray()[:, 0]
    return cells.iloc[:, axis] if hasattr(cells, "iloc") else cells[:, axis]


def _may_be_codes(column: Any) -> bool:
    """For a column of numbers. Two values need no levels, as a number tells them apart just as well."""
    for part in (np.asarray(column)[:100], column):  # the first rows are enough to rule out most columns
        values = [value for value in _factorised(part)[0] if value is not None]
        if len(values) > FEW_LEVELS or not all(_is_whole(value) for value in values):
            return False
    return len(values) > 2


def _is_whole(value: Any) -> bool:
    return bool(abs(value) < 2**53 and value % 1 == 0)


def _factorised(column: Any) -> tuple[list[_Level], Ints]:
    """The column's distinct levels, and each row's index among them."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
        values, places = np.unique(column, return_inverse=True)
        return _levels(values), places
    index: dict[_Level, int] = {}
    places = np.array([index.setdefault(level, len(index)) for level in _levels(column)])
    return list(index), places


def _holds_numbers(column: Any) -> bool:
    if column.dtype.kind != "O" or str(column.dtype) == "category":
        return column.dtype.kind in "biuf"
    return not any(isinstance(level, str) for level in _levels(column))


def _levels(column: Any) -> list[_Level]:
    """Numbers stay numbers, so that 1 is the level that 1.0 is. Any other value is taken as its text."""
    return [
        None if is_absent(cell) else cell if isinstance(cell, Real | Decimal) else str(cell)
        for cell in column.tolist()
    ]


def _sort_key(level: _Level) -> tuple[bool, bool, Any]:
    return level is None, isinstance(level, str), level
