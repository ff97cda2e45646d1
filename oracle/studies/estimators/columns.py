"""X as the floats that `RegularisedOrderClassifier` fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array, hstack, issparse

from oracle.base.arithmetic.floats import is_plain
from oracle.base.arithmetic.integers import Floats
from oracle.base.errors import InputError
from oracle.concepts.formats.cells.column import FEW_LEVELS, dates_as_numbers, guess_kind
from oracle.concepts.formats.cells.levels import MISSING, Spelling, read_levels
from oracle.concepts.formats.cells.sheet import Cells, ColumnKind
from oracle.concepts.formats.cells.unusable import UnusableColumnError, refusal
from oracle.concepts.formats.columns.features import date_order
from oracle.concepts.formats.encoding import Encoder, cells_for, refuse_faults
from oracle.concepts.space import Column, Space
from oracle.studies.estimators.inputs import chosen_columns, is_declared, planned
from oracle.studies.fit.sample import Matrix, with_indicators


@dataclass(frozen=True)
class Columns:
    """X's columns, as a table's `space` has them.

    A few distinct integers may be amounts or codes, so the fit gets such a column both ways. `also_levels` has
    its levels, by its index.
    """

    space: Space
    also_levels: dict[int, tuple[str, ...]]

    @classmethod
    def of(cls, rows: Any, names: Sequence[str] | None, categorical: Any) -> Columns:
        if issparse(rows):
            titles = tuple(f"x{axis}" for axis in range(rows.shape[1]))
            if chosen_columns(categorical, list(titles)):
                raise InputError("a sparse X has no categorical columns; give it a 0/1 column for each level")
            return cls(Space(titles, tuple(map(Column, titles))), {})
        sheet, plan = planned(rows, names, categorical)
        columns, also_levels, order = [], dict[int, tuple[str, ...]](), date_order(sheet, plan)
        for axis, (i, kind) in enumerate(plan.kinds.items()):
            cells, levels = sheet.columns[i].uncached(), tuple[str, ...]()
            if kind is ColumnKind.DATE:
                try:
                    dates_as_numbers(sheet, i, cells, order)
                except UnusableColumnError as fault:
                    raise refusal(sheet, [fault], ()) from None
            elif kind is ColumnKind.CATEGORICAL and is_declared(sheet, plan, i):
                levels, _ = read_levels(sheet, i, cells, plan.spellings.get(i, Spelling.LOOSE))
            elif kind is ColumnKind.NUMERIC and guess_kind(cells, FEW_LEVELS) is ColumnKind.CATEGORICAL:
                codes, _ = read_levels(sheet, i, cells, Spelling.LOOSE)
                also_levels |= {axis: codes} if len(set(codes) - {MISSING}) > 2 else {}
            columns.append(Column(sheet.names[i], levels))
        sheet.record(as_typed=tuple(sheet.names[i] for i in plan.spellings if i not in sheet.numbers))
        return cls(
            Space(tuple(column.name for column in columns), tuple(columns), reading=sheet.reading), also_levels
        )

    def matrix(self, rows: Any) -> Matrix:
        """The numbers, with NaN where one is missing, and then the indicators. An unseen level has none set."""
        columns, encoder = self.space.all_columns, Encoder(self.space, keeps_unseen=True)
        coded = {
            axis: Column(c.name, c.levels or self.also_levels.get(axis, ())) for axis, c in enumerate(columns)
        }
        coded = {axis: column for axis, column in coded.items() if column.levels}
        if issparse(rows) and not self.space.all_numeric:
            raise InputError("X is sparse, but the model was fitted to categorical columns")
        if issparse(rows) or (isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf"):
            numbers = _plain_numbers(rows, self.space)
            cells = {axis: Cells.of_array(_dense_column(rows, axis)).split() for axis in coded}
        else:
            cells = dict(enumerate(cells_for(self.space, rows)[0]))
            floats = (encoder.floats(columns[axis], cells[axis])[:, None] for axis in self.space.numeric_axes)
            if self.space.numeric_axes and any(
                str(kind).startswith("Sparse") for kind in getattr(rows, "dtypes", ())
            ):
                numbers = hstack(list(map(csc_array, floats)), "csr")
            else:
                numbers = np.hstack([np.empty((rows.shape[0], 0)), *floats])
        codes = np.array([encoder.codes(column, cells[axis], {}) for axis, column in coded.items()], np.int64)
        sizes = np.array([len(column.levels) for column in coded.values()], np.int64)
        return with_indicators(numbers, codes.reshape(len(coded), rows.shape[0]).T, sizes)


def _plain_numbers(rows: Any, space: Space) -> Matrix:
    """The numeric columns of an array of numbers, which need not go by way of text."""
    if issparse(rows):
        numbers = csr_array(rows, dtype=float, copy=True)
        numbers.sum_duplicates()
    else:
        numbers = rows[:, list(space.numeric_axes)].astype(float)
    if np.isinf(numbers.data if issparse(numbers) else numbers).any():
        row, place = (int(at[0]) for at in (abs(numbers) == np.inf).nonzero())
        name = space.variables[space.numeric_axes[place]]
        refuse_faults({row: f"column {name!r} is numeric, but 'inf' is not a plain number"})
    return numbers


def _dense_column(rows: Any, axis: int) -> Floats:
    column = rows[:, [axis]].toarray()[:, 0] if issparse(rows) else rows[:, axis]
    return np.asarray(column, None if is_plain(column.dtype) else float)
