"""X as a table that `MinimalOrderClassifier` can solve."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import issparse

from oracle.arithmetic.integers import Bools
from oracle.arithmetic.sparse import SparseValues
from oracle.concept.space import BINARY_LEVELS, Column
from oracle.concept.table import Table
from oracle.errors import InputError
from oracle.estimator.inputs import chosen_columns, is_absent
from oracle.formats.table.frames import from_rows
from oracle.formats.wording import listed

_MOST_DESCRIBED = 100


def table_of(cells: Any, names: Sequence[str] | None, wanted: Any, declared: Sequence[bool]) -> Table:
    """X as a table in which every column is a feature. All rows get one class; the caller puts in the labels.

    `wanted` is the estimator's `categorical`, and `declared` says which columns are pandas categories.
    """
    titles = [f"x{i}" for i in range(cells.shape[1])] if names is None else list(names)
    chosen = chosen_columns(wanted, titles) | {i for i, category in enumerate(declared) if category}
    numeric = [i not in chosen and _holds_numbers(cells, i) for i in range(len(titles))]
    finite(cells, numeric)
    # Columns go by placeholder names, since the reader would tidy the user's and take some for ids.
    table = from_rows(
        cells,
        np.zeros(cells.shape[0], int),
        numeric=[i for i, number in enumerate(numeric, 1) if number],
        categorical=[i for i, number in enumerate(numeric, 1) if not number],
    )
    discrete = _numbers_are_bits(table, np.array(numeric, bool))
    columns = tuple(
        Column(title, BINARY_LEVELS)
        if discrete and column.numeric
        else Column(title, column.levels, column.places)
        for title, column in zip(titles, table.columns, strict=True)
    )
    return Table(columns, table.values, table.classes, table.labels, table.lines)


def _numbers_are_bits(table: Table, numeric: Bools) -> bool:
    values = table.values
    numbers = (
        values.entries[numeric[values.columns]] if isinstance(values, SparseValues) else values[:, numeric]
    )
    return not any(column.places for column in table.columns) and bool(((numbers == 0) | (numbers == 1)).all())


def _holds_numbers(cells: Any, axis: int) -> bool:
    if cells.dtype != object:
        return cells.dtype.kind in "iuf"
    present = [cell for cell in cells[:, axis] if not is_absent(cell)]
    return all(isinstance(cell, Real | Decimal) and not isinstance(cell, bool) for cell in present)


def finite(cells: Any, numeric: Sequence[bool]) -> Any:
    """The same cells, unless numeric columns lack values. In a categorical one that is a level."""
    first_rows = {axis: row for axis, row in _gaps(cells, numeric) if numeric[axis]}
    if not first_rows:
        return cells
    places = listed((f"{axis} (row {row})" for axis, row in first_rows.items()), _MOST_DESCRIBED)
    fault = f"column {places} of X is numeric but contains"
    if len(first_rows) > 1:
        fault = f"columns {places} of X are numeric but contain"
    way_out = "fill the gaps first, as SimpleImputer(add_indicator=True) does for NaN"
    raise InputError(f"{fault} NaN or inf; {way_out}")


def _gaps(cells: Any, numeric: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """Each column that holds NaN or inf, with the first row that does. It may list categorical columns too."""
    if issparse(cells):
        at = np.flatnonzero(~np.isfinite(cells.data))
        axes, firsts = np.unique(cells.indices[at], return_index=True)
        yield from zip(
            axes.tolist(), (np.searchsorted(cells.indptr, at[firsts], "right") - 1).tolist(), strict=True
        )
    elif cells.dtype.kind == "f":
        faulty = ~np.isfinite(cells)
        yield from (
            (axis, int(faulty[:, axis].argmax())) for axis in np.flatnonzero(faulty.any(axis=0)).tolist()
        )
    elif cells.dtype == object:
        for axis in np.flatnonzero(numeric).tolist():
            rows = (
                row
                for row, cell in enumerate(cells[:, axis])
                if is_absent(cell) or cell in (math.inf, -math.inf)
            )
            yield from ((axis, row) for row in islice(rows, 1))
