"""X as the cells that `RegularisedOrderClassifier` fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array, hstack, issparse

from oracle.base.arithmetic.floats import is_plain
from oracle.base.errors import InputError
from oracle.concepts.formats.cells.column import dates_as_numbers
from oracle.concepts.formats.cells.levels import Spelling, read_levels
from oracle.concepts.formats.cells.sheet import Cells, ColumnKind
from oracle.concepts.formats.cells.unusable import UnusableColumnError, refusal
from oracle.concepts.formats.columns.features import date_order
from oracle.concepts.formats.encoding import Encoder, cells_for, refuse_faults
from oracle.concepts.space import Column, Space
from oracle.studies.estimators.inputs import chosen_columns, is_declared, planned
from oracle.studies.fit.layout import Layout, Matrix


@dataclass(frozen=True)
class Columns:
    """X's columns, as a table's `space` has them. Only a classifier that keeps rows needs their `layout`."""

    space: Space
    layout: Layout | None = None

    @classmethod
    def of(cls, rows: Any, names: Sequence[str] | None, categorical: Any) -> Columns:
        if issparse(rows):
            titles = tuple(f"x{axis}" for axis in range(rows.shape[1]))
            if chosen_columns(categorical, list(titles)):
                raise InputError("a sparse X has no categorical columns; give it a 0/1 column for each level")
            return cls(Space(titles, tuple(map(Column, titles))))
        sheet, plan = planned(rows, names, categorical)
        columns, order = [], date_order(sheet, plan)
        for i, kind in plan.kinds.items():
            cells, levels = sheet.columns[i].uncached(), tuple[str, ...]()
            if kind is ColumnKind.DATE:
                try:
                    dates_as_numbers(sheet, i, cells, order)
                except UnusableColumnError as fault:
                    raise refusal(sheet, [fault], ()) from None
            elif kind is ColumnKind.CATEGORICAL and is_declared(sheet, plan, i):
                levels, _ = read_levels(sheet, i, cells, plan.spellings.get(i, Spelling.LOOSE))
            columns.append(Column(sheet.names[i], levels))
        sheet.record(as_typed=tuple(sheet.names[i] for i in plan.spellings if i not in sheet.numbers))
        return cls(Space(tuple(column.name for column in columns), tuple(columns), reading=sheet.reading))

    def cells(self, rows: Any) -> Matrix:
        """Return the rows as `fit.model` takes them. Sparse ones stay sparse."""
        columns, encoder = self.space.all_columns, Encoder(self.space, keeps_unseen=True)
        if issparse(rows):
            if not self.space.all_numeric:
                raise InputError("X is sparse, but the model was fitted to categorical columns")
            return _plain_numbers(rows, self.space)
        if isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf":
            cells = np.empty(rows.shape)
            cells[:, list(self.space.numeric_axes)] = _plain_numbers(rows, self.space)
            for axis in np.flatnonzero(self.space.sizes):
                values = np.asarray(rows[:, axis], None if is_plain(rows.dtype) else float)
                cells[:, axis] = encoder.codes(columns[axis], Cells.of_array(values).split(), {})
            return cells
        given = zip(columns, cells_for(self.space, rows)[0], strict=True)
        parts = (
            (encoder.floats(c, own) if c.numeric else encoder.codes(c, own, {}))[:, None] for c, own in given
        )
        if any(str(kind).startswith("Sparse") for kind in getattr(rows, "dtypes", ())):
            return hstack([csc_array(part, dtype=float) for part in parts], "csr")
        return np.hstack(list(parts), dtype=float)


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
