"""Tables from arrays, lists of rows and data frames, which are then read just as a file's cells are."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

import numpy as np

from oracle.arithmetic.floats import is_plain
from oracle.arithmetic.sparse import SparseValues, is_matrix
from oracle.concept.table import Table
from oracle.errors import InputError
from oracle.formats.cells.sheet import END, Cells, ColumnKind, Sheet, check_size
from oracle.formats.cells.sparse import MatrixColumns, MatrixSheet, check_sparse_size
from oracle.formats.columns.choices import Choices, TableKeywords
from oracle.formats.names import distinct
from oracle.formats.table.build import make_table
from oracle.formats.wording import count
from oracle.limits import TABLE_COLUMNS

_ABSENT = ("nan", "NaT", "<NA>", "None", "--")  # how the missing values of Python, NumPy and pandas print


def from_rows(
    rows: Any,
    y: Any = None,
    *,
    columns: Sequence[str] | None = None,
    name: str = "table",
    **keywords: Unpack[TableKeywords],
) -> Table:
    """A table from a 2-D array, a SciPy matrix, a list of rows or of dicts, a dict of columns, or a data frame.

    The classes are `y`; or else a column, chosen as in a file. A float counts as the shortest decimal
    that gives it back, so 0.1 is one tenth. None and NaN are missing. A sparse matrix stays sparse.

    `missing` says what to do where a numeric column has no value: "refuse", the default; "drop" the row; or
    "indicator", which puts 0 there and adds a binary column that marks it. `counts` says how many equal
    rows each row stands for: it is a column, or a whole number for each row. With `prefer_numeric`, a column of
    few distinct integers is numeric rather than categorical, as a regression would take it.
    """
    matrix = _sparse(rows)
    names, series = _columns(rows) if matrix is None else (None, [])
    width = len(series) if matrix is None else matrix.shape[1]
    if columns is not None:
        if isinstance(columns, str) or len(columns) != width:
            raise InputError(f"`columns` must be a list of {count(width, 'name')}")
        names = list(columns)
    named = names is not None
    names = [str(name) for name in names] if names is not None else [f"x{i}" for i in range(width)]
    target = counted = None
    if y is not None:
        if keywords.get("target") is not None:
            raise InputError("give the classes as `y` or name them with `target`, not both")
        target = len(names)
        names.append(own if isinstance(own := getattr(y, "name", None), str) and own else "class")
        series.append(_labels(y))
    if _is_sequence(keywords.get("counts")):
        counted = len(names)
        names.append("counts")
        series.append(keywords.pop("counts"))
    first = len(names) - len(series)  # the columns of a sparse matrix come before these
    size = len(matrix) if matrix is not None else len(series[0]) if series else 0
    check_size(size, len(series) - (counted is not None))
    for title, column in zip(names[first:], series, strict=True):
        if len(column) != size:
            raise InputError(f"{title!r} has {count(len(column), 'value')}, but {names[0]!r} has {size:,}")
    cells, lines = [_cells(column) for column in series], np.arange(1, size + 1)
    declared = {i: ColumnKind.CATEGORICAL for i, column in enumerate(series, first) if _is_category(column)}
    if matrix is None:
        sheet = Sheet(distinct(names), cells, lines, named, None, declared=declared)
    else:
        declared |= _signed_columns(matrix)
        sheet = MatrixSheet(
            distinct(names), MatrixColumns(matrix, cells), lines, named, None, declared=declared
        )
    sheet.target, sheet.counts = target, counted
    return make_table(sheet, Choices(**keywords), name)


def text_columns(rows: Any) -> tuple[list[str] | None, list[Cells]]:
    """The names of the columns, if there are any, and their cells as a file would hold them."""
    names, series = _columns(rows)
    return None if names is None else list(map(str, names)), list(map(_cells, series))


def _sparse(rows: Any) -> SparseValues | None:
    """The rows, if they are a sparse matrix of plain numbers."""
    if not is_matrix(rows):
        return None
    check_sparse_size(rows.shape[0], rows.shape[1], rows.nnz)
    return SparseValues.of(rows)


def _signed_columns(matrix: SparseValues) -> dict[int, ColumnKind]:
    """In a very wide matrix, columns with a negative value are numeric. As levels, they would store zeros."""
    if matrix.shape[1] <= TABLE_COLUMNS:
        return {}
    return dict.fromkeys(np.unique(matrix.columns[matrix.entries < 0]).tolist(), ColumnKind.NUMERIC)


def _columns(rows: Any) -> tuple[list[Any] | None, list[Any]]:
    """The names, if there are any, and the columns."""
    if hasattr(rows, "iloc") and hasattr(rows, "columns"):
        return list(rows.columns), [rows.iloc[:, i] for i in range(len(rows.columns))]
    if hasattr(rows, "column_names"):  # Arrow
        rows = rows.to_pydict()
    elif hasattr(rows, "get_columns"):  # Polars
        rows = {column.name: column.to_list() for column in rows.get_columns()}
    elif hasattr(rows, "toarray"):  # a sparse matrix of unusual numbers, such as long floats
        check_size(*rows.shape)
        rows = rows.toarray()
    if isinstance(rows, Mapping) and all(map(_is_sequence, rows.values())):
        return list(rows), list(rows.values())
    if isinstance(rows, np.ndarray) and rows.dtype.names and rows.ndim == 1:
        return list(rows.dtype.names), [rows[name] for name in rows.dtype.names]
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        check_size(*rows.shape)
        return None, list((np.asarray(rows) if isinstance(rows, np.matrix) else rows).T)
    if isinstance(rows, str | bytes) or not isinstance(rows, Iterable) or getattr(rows, "ndim", 1) != 1:
        raise InputError("expected a 2-D array, a list of rows or a data frame; for a file use read")
    return _transposed(list(rows))


def _transposed(rows: list[Any]) -> tuple[list[Any] | None, list[Any]]:
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        check_size(len(rows), len(names))
        return names, [[row.get(name) for row in rows] for name in names]
    for number, row in enumerate(rows, 1):
        if not _is_sequence(row):
            raise InputError(f"row {number} is not a list of values; a single column is [[a], [b], …]")
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {count(len(row), 'value')}, but row 1 has {len(rows[0]):,}")
    return None, list(zip(*rows, strict=True))


def _is_sequence(value: Any) -> bool:
    ordered = not isinstance(value, str | bytes | Mapping | set)
    return ordered and hasattr(value, "__len__") and getattr(value, "ndim", 1) == 1


def _labels(y: Any) -> Any:
    if getattr(y, "ndim", 1) == 2 and y.shape[1] == 1:
        y = np.asarray(y)[:, 0]
    if not _is_sequence(y) or any(map(_is_sequence, list(y[:1] if isinstance(y, list) else ()))):
        raise InputError("`y` must hold one class for each row; to name a column use `target`")
    return y


def _is_category(column: Any) -> bool:
    return str(getattr(column, "dtype", "")) == "category"


def _cells(column: Any) -> Cells:
    kind = getattr(column, "dtype", None)
    if isinstance(kind, np.dtype) and is_plain(kind) and not np.ma.is_masked(column):
        return Cells.of_array(np.asarray(column))
    return Cells.of(map(cell_text, column))


def cell_text(value: object) -> str:
    if isinstance(value, str | bytes):
        text = value if isinstance(value, str) else value.decode(errors="replace")
        return text.replace(END, "").strip().encode(errors="replace").decode()
    try:
        return "" if (text := str(value)) in _ABSENT else text.replace(END, "")
    except ValueError:
        raise InputError("a number has too many digits") from None
