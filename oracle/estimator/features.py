"""The rows that scikit-learn hands over, as a table that can be solved."""

import math
from collections.abc import Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oracle.concept.kinds import without
from oracle.concept.space import BINARY_LEVELS, Column
from oracle.concept.table import Table
from oracle.errors import InputError
from oracle.formats.frames import from_rows
from oracle.optimise.majority import in_majority


def table_of(cells: NDArray[Any], names: Sequence[str] | None, wanted: Any, declared: Sequence[bool]) -> Table:
    """Every column is a feature, and every row has one class, which is for the caller to replace."""
    titles = [f"x{i}" for i in range(cells.shape[1])] if names is None else list(names)
    chosen = _chosen(wanted, titles) | {i for i, category in enumerate(declared) if category}
    numeric = [i not in chosen and _holds_numbers(column) for i, column in enumerate(cells.T)]
    finite(cells, numeric)
    # Columns go by placeholder names, since the reader would tidy the user's and take some for ids.
    table = from_rows(
        cells,
        np.zeros(len(cells), int),
        numeric=[i for i, number in enumerate(numeric, 1) if number],
        categorical=[i for i, number in enumerate(numeric, 1) if not number],
    )
    bits = [
        set(values.tolist()) <= {0, 1} and not column.places if column.numeric else None
        for column, values in zip(table.columns, table.values.T, strict=True)
    ]
    discrete = False not in bits
    columns = tuple(
        Column(title, BINARY_LEVELS)
        if discrete and column.numeric
        else Column(title, column.levels, column.places)
        for title, column in zip(titles, table.columns, strict=True)
    )
    return Table(columns, table.values, table.classes, table.labels, table.lines)


def _chosen(wanted: Any, titles: list[str]) -> set[int]:
    if isinstance(wanted, str) and wanted in ("auto", "all"):
        return set(range(len(titles))) if wanted == "all" else set()
    if isinstance(wanted, str) or not np.iterable(wanted):
        raise InputError(f'categorical must be "auto", "all" or a list of columns, not {wanted!r}')
    columns = list(wanted)
    if any(flags := [isinstance(flag, bool | np.bool_) for flag in columns]):
        if flags != [True] * len(titles):
            raise InputError(
                f"as a mask, categorical needs a truth value for each of the {len(titles)} columns"
            )
        return set(np.flatnonzero(columns).tolist())
    for column in columns:
        if column not in (range(len(titles)) if isinstance(column, Integral) else titles):
            raise InputError(f"categorical names {column!r}, but X has the {len(titles)} columns {titles[:12]}")
    return {int(column) if isinstance(column, Integral) else titles.index(column) for column in columns}


def _holds_numbers(column: NDArray[Any]) -> bool:
    if column.dtype != object:
        return column.dtype.kind in "iuf"
    present = [cell for cell in column if not _absent(cell)]
    return all(isinstance(cell, Real | Decimal) and not isinstance(cell, bool) for cell in present)


def _absent(cell: object) -> bool:
    return cell is None or str(cell) in ("nan", "NaN", "<NA>")


def finite(cells: NDArray[Any], numeric: Sequence[bool]) -> NDArray[Any]:
    """The same cells, unless a numeric column lacks a value. In a categorical one that is a level."""
    for axis in np.flatnonzero(numeric):
        column = cells[:, axis]
        if column.dtype.kind == "f":
            faulty = not np.isfinite(column).all()
        else:
            faulty = column.dtype == object and any(_absent(c) or c in (math.inf, -math.inf) for c in column)
        if faulty:
            raise InputError(f"column {axis} of X is numeric but contains NaN or inf")
    return cells


def without_conflicts(table: Table) -> Table:
    kept = without(table, table.lines[~in_majority(table)].tolist())
    assert isinstance(kept, Table)
    return kept
