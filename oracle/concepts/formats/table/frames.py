"""Tables from arrays, lists of rows and data frames, which are then read just as a file's cells are."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from oracle.base.arithmetic.sparse import SparseValues, is_matrix
from oracle.base.errors import InputError
from oracle.base.wording import count
from oracle.concepts.formats.allowance import reading_within
from oracle.concepts.formats.cells.sheet import BYTES_PER_CELL, Sheet, check_rows_and_memory, check_size
from oracle.concepts.formats.cells.sparse import MatrixColumns, MatrixSheet, check_sparse_size
from oracle.concepts.formats.columns.choices import Choices, TableKeywords
from oracle.concepts.formats.names import distinct, unused_name
from oracle.concepts.formats.recorded import Recorded, Saved, recorded_in
from oracle.concepts.formats.table.make_table import make_table
from oracle.concepts.formats.table.typed import cell_text, decode, held, sheet_of
from oracle.concepts.reading import Reading
from oracle.concepts.table import Table


def from_rows(
    rows: Any,
    y: Any = None,
    *,
    columns: Sequence[str] | None = None,
    name: str = "table",
    as_in: Saved | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    **keywords: Unpack[TableKeywords],
) -> Table:
    """Make a table from rows in memory.

    A float counts as the shortest decimal that gives it back, so 0.1 is one tenth. None and NaN are missing.

    Args:
        rows: a 2-D array, a SciPy matrix, a list of rows or of dicts, a dict of columns, or a data frame.
            A sparse matrix stays sparse.
        y: each row's class. Without it, the classes are a column, chosen as in a file.
        columns: names for the columns.
        name: the table's name in answers.
        as_in: a saved answer. The rows are read as it records.
        time_limit: in seconds; none by default.
        memory_limit: in bytes, beside what the rows take already; half of the machine's memory by default.
        keywords: as for `read`. `counts` may also be a whole number for each row.

    Raises:
        InputError: the rows cannot be read, or only by a guess that could change the answer.
            If a limit is the cause, it is a `LimitError` too.
    """
    with reading_within(time_limit, memory_limit):
        return _table(rows, y, columns, name, as_in, keywords)


def _table(
    rows: Any, y: Any, columns: Sequence[str] | None, name: str, as_in: Saved | None, keywords: TableKeywords
) -> Table:
    if y is not None and keywords.get("target") is not None:
        raise InputError("give the classes as `y` or name them with `target`, not both")
    counts = keywords.pop("counts") if _is_sequence(keywords.get("counts")) else None
    title = own if isinstance(own := getattr(y, "name", None), str) and own else "class"
    added = {title: _labels(y)} if y is not None else {}
    added |= {} if counts is None else {unused_name("counts", added): counts}
    sheet, series = _sheet(rows, columns, added)
    check_size(len(sheet.lines), len(series) - (counts is not None))
    first = len(sheet.names) - sum(map(len, sheet.parts.values())) - len(added)
    sheet.target = None if y is None else first
    sheet.counts = None if counts is None else first + len(added) - 1
    if y is not None and sheet.target not in sheet.numbers:
        sheet.texts.add(first)
    table = make_table(sheet, Choices(recorded=recorded_in(as_in) if as_in else Recorded(), **keywords), name)
    target = series.get(sheet.positions[table.target])
    return table if target is None or table.reading is None else _with_own_labels(table, target)


def sheet_in_memory(rows: Any, columns: Sequence[str] | None = None) -> Sheet:
    """The cells of whatever `from_rows` takes. There may be more columns than a table has, as a formula may."""
    return _sheet(rows, columns, {})[0]


def _sheet(rows: Any, given_names: Sequence[str] | None, added: dict[str, Any]) -> tuple[Sheet, dict[int, Any]]:
    """The sheet of the rows and then the `added` columns; and the values of each column that is not sparse."""
    matrix = _sparse(rows)
    names, series = _columns(rows) if matrix is None else (None, [])
    width = len(series) if matrix is None else matrix.shape[1]
    if given_names is not None and (isinstance(given_names, str) or len(names := list(given_names)) != width):
        raise InputError(f"`columns` must be a list of {count(width, 'name')}")
    own = [f"x{i}" for i in range(width)] if names is None else list(map(str, names))
    first, series = width - len(series), [*series, *added.values()]  # a sparse matrix's columns come first
    titles = list(distinct([*own, *added]))
    counted = matrix if matrix is not None else series[0] if series else rows
    size = len(counted) if isinstance(counted, Sized) else 0
    check_rows_and_memory(size, size * len(series) * BYTES_PER_CELL)
    for title, column in zip(titles[first:], series, strict=True):
        if len(column) != size:
            raise InputError(f"{title!r} has {count(len(column), 'value')}, but {titles[0]!r} has {size:,}")
    decoded = [held(decode(column), size * len(series)) for column in series]
    sheet = sheet_of([*own, *titles[width:]][first:], decoded, size, names is not None, None)
    if matrix is not None:
        sheet = MatrixSheet(
            titles,
            MatrixColumns(matrix, list(sheet.columns)),
            sheet.lines,
            sheet.has_names,
            None,
            declared={first + i: kind for i, kind in sheet.declared.items()},
            texts={first + i for i in sheet.texts},
            numbers={*range(first), *(first + i for i in sheet.numbers)},
        )
    return sheet, dict(enumerate(series, first))


def _with_own_labels(table: Table, target: Any) -> Table:
    """Record the caller's label for each class. The class "not x" has one only if it stands for just one."""
    if hasattr(target, "to_pylist") or hasattr(target, "to_list"):
        target = target.to_pylist() if hasattr(target, "to_pylist") else target.to_list()
    values, reading, labels = list(target), table.reading or Reading(), {}
    for code, first in zip(*np.unique(table.labels, return_index=True), strict=True):
        name, label = table.classes[code], values[table.lines[first] - 1]
        label = label.item() if isinstance(label, np.number | np.bool_ | np.str_) else label
        joined = table.lines[table.labels == code].tolist() if name == f"not {reading.positive}" else []
        is_class = type(label) is str and label == name
        if not is_class and len({cell_text(values[line - 1]) for line in joined}) < 2:
            labels[name] = label
    return replace(table, reading=replace(reading, labels=tuple(labels.items())))


def _sparse(rows: Any) -> SparseValues | None:
    """The rows, if they are a sparse matrix of plain numbers."""
    if not is_matrix(rows):
        return None
    check_sparse_size(rows.shape[0], rows.shape[1], rows.nnz)
    return SparseValues.of(rows)


def _columns(rows: Any) -> tuple[list[Any] | None, list[Any]]:
    """The names, if there are any, and the columns."""
    if hasattr(rows, "iloc") and hasattr(rows, "columns"):
        return list(rows.columns), [rows.iloc[:, i] for i in range(len(rows.columns))]
    if hasattr(rows, "column_names"):  # Arrow
        return list(rows.column_names), list(rows.columns)
    if hasattr(rows, "get_columns"):  # Polars
        return list(rows.columns), list(rows.get_columns())
    if hasattr(rows, "toarray"):  # a sparse matrix of unusual numbers, such as long floats
        check_size(*rows.shape)
        rows = rows.toarray()
    if isinstance(rows, Mapping) and all(map(_is_sequence, rows.values())):
        return list(rows), list(rows.values())
    if isinstance(rows, np.ndarray) and rows.dtype.names and rows.ndim == 1:
        return list(rows.dtype.names), [rows[name] for name in rows.dtype.names]
    if hasattr(rows, "__array__") and not hasattr(rows, "ndim"):
        rows = np.asarray(rows)
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        check_rows_and_memory(len(rows), rows.size * BYTES_PER_CELL)
        return None, list((np.asarray(rows) if isinstance(rows, np.matrix) else rows).T)
    if isinstance(rows, str | bytes) or not isinstance(rows, Iterable) or getattr(rows, "ndim", 1) != 1:
        raise InputError("expected a 2-D array, a list of rows or a data frame; for a file use read")
    return _transposed(list(rows))


def _transposed(rows: list[Any]) -> tuple[list[Any] | None, list[Any]]:
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        check_rows_and_memory(len(rows), len(rows) * len(names) * BYTES_PER_CELL)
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
