"""Points as users write them, turned into the integers of a `Space`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

import numpy as np

from oracle.arithmetic.floats import shifted, shortest_decimals
from oracle.arithmetic.integers import Bools, Ints
from oracle.arithmetic.sparse import SparseValues, is_matrix
from oracle.concept.space import BINARY_LEVELS, Column, Space
from oracle.errors import InputError

_MISSING = "?"
NO_NUMBER = frozenset(["", _MISSING, "na", "n/a", "#n/a", "nan", "null", "none", "<na>"])
"""The ways to write that a number is missing, in lower case."""


def encode(space: Space, rows: Iterable[Any]) -> Any:
    """Rows may be sequences, mappings by name, strings such as "011", a 2-D array or a data frame.

    They give an array; but a SciPy matrix gives `SparseValues`, if the space is a table's. A numeric value
    with more decimals than its column had becomes a `Fraction`, so nothing is rounded. The columns that mark
    missing numbers are worked out, so the rows need not have them.
    """
    columns = space.columns or tuple(Column(name, BINARY_LEVELS) for name in space.variables)
    marks = _marks(columns)
    if is_matrix(rows):
        sparse = _encode_matrix(columns, marks, SparseValues.of(rows))
        if space.columns is not None:
            return sparse
        points = sparse.dense()
    else:
        cells = _cells(space, rows, set(marks.values()))
        by_column = [[row[i] for row in cells] for i in range(len(columns))]
        for axis, mark in marks.items():
            for row, cell in enumerate(by_column[axis]):
                if cell is np.ma.masked or str(cell).strip().lower() in NO_NUMBER:
                    by_column[axis][row], by_column[mark][row] = 0, 1
        codes = list(map(_encode_column, columns, by_column))
        kind = object if any(column.numeric for column in columns) else np.int64
        points = np.array(codes, kind).reshape(len(columns), len(cells)).T
    return space.points_of(points)


def _marks(columns: Sequence[Column]) -> dict[int, int]:
    """For each numeric axis that may lack a value, the axis that marks where it does."""
    marks = {column.indicates: axis for axis, column in enumerate(columns) if column.indicates is not None}
    return {axis: marks[c.name] for axis, c in enumerate(columns) if c.name in marks and c.numeric}


def _cells(space: Space, rows: Any, added: set[int]) -> list[Sequence[Any]]:
    """A cell for each axis. An `added` axis that a row does not have gets 0."""
    if isinstance(rows, str | Mapping):
        raise InputError("expected several points; put a single one in a list")
    own = [name for axis, name in enumerate(space.variables) if axis not in added]
    if hasattr(rows, "columns") and hasattr(rows, "to_dict"):
        named = set(own) <= {str(name) for name in rows.columns}
        rows = rows.rename(columns=str).to_dict("records") if named else rows.to_numpy(dtype=object)
    cells = []
    for number, row in enumerate(rows, 1):
        if isinstance(row, Mapping):
            if absent := [name for name in own if name not in row]:
                raise InputError(f"point {number} has no value for {absent[0]!r}")
            row = [row.get(name, 0) for name in space.variables]
        if not hasattr(row, "__len__"):
            raise InputError("expected several points; put a single one in a list")
        if added and len(row) == len(own):
            given = iter(row)
            row = [0 if axis in added else next(given) for axis in range(len(space.variables))]
        if len(row) != len(space.variables):
            raise InputError(f"point {number} has {len(row)} values, not {len(own)}")
        cells.append(row)
    return cells


def _encode_matrix(columns: Sequence[Column], marks: dict[int, int], matrix: SparseValues) -> SparseValues:
    matrix = _with_marks(matrix, len(columns), marks)
    numeric = np.array([column.numeric for column in columns], bool)[matrix.columns]
    rows, axes, numbers = matrix.rows[numeric], matrix.columns[numeric], matrix.entries[numeric]
    for at in np.flatnonzero(~np.isfinite(numbers))[:1]:
        raise _not_a_number(columns[axes[at]], numbers[at])
    digits, exponents = shortest_decimals(numbers)
    places = np.array([column.places for column in columns], np.int64)
    parts = [(rows, axes, shifted(digits, exponents + places[axes])), *_matrix_codes(columns, matrix, ~numeric)]
    rows, axes, values = map(np.concatenate, zip(*parts, strict=True))
    return SparseValues.of_entries(rows, axes, values, matrix.shape)


def _with_marks(matrix: SparseValues, width: int, marks: dict[int, int]) -> SparseValues:
    """The matrix at full width. Each NaN that has a column to mark it becomes a 1 there."""
    own = np.delete(np.arange(width), list(marks.values()))
    if matrix.shape[1] not in (width, len(own)):
        raise InputError(f"the matrix has {matrix.shape[1]:,} columns, not {len(own):,}")
    if not marks:
        return matrix
    axes, entries = (
        own[matrix.columns] if matrix.shape[1] < width else matrix.columns.copy(),
        matrix.entries.copy(),
    )
    gaps = np.isnan(entries) & np.isin(axes, list(marks))
    axes[gaps], entries[gaps] = [marks[axis] for axis in axes[gaps].tolist()], 1
    once = np.unique(matrix.rows * width + axes, return_index=True)[1]
    return SparseValues.of_entries(matrix.rows[once], axes[once], entries[once], (len(matrix), width))


def _matrix_codes(
    columns: Sequence[Column], matrix: SparseValues, chosen: Bools
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """The rows, axes and codes of the chosen entries; then those of the zeros whose code is not 0."""
    known: dict[tuple[tuple[str, ...], str], int] = {}

    def code(axis: int, text: str) -> int:
        if (key := (columns[axis].levels, text)) not in known:
            known[key] = _encode_column(columns[axis], [text])[0]
        return known[key]

    distinct, ranks = np.unique(matrix.entries[chosen], return_inverse=True)
    pairs, places = np.unique(matrix.columns[chosen] * len(distinct) + ranks, return_inverse=True)
    texts = [str(value) for value in distinct]
    codes = [code(pair // len(texts), texts[pair % len(texts)]) for pair in pairs.tolist()]
    yield matrix.rows[chosen], matrix.columns[chosen], np.array(codes, np.int64)[places]
    for axis in np.flatnonzero(np.bincount(matrix.columns, minlength=len(columns)) < len(matrix)).tolist():
        if not columns[axis].numeric and (zero := code(axis, "0")):
            rows = np.flatnonzero(matrix.dense_column(axis) == 0)
            yield rows, np.full(len(rows), axis), np.full(len(rows), zero)


def _encode_column(column: Column, cells: list[Any]) -> list[Any]:
    if column.numeric:
        return [_scaled(column, cell) for cell in cells]
    exact = {level: code for code, level in enumerate(column.levels)}
    loose = {_meaning(level): code for code, level in enumerate(column.levels)}
    codes = []
    for cell in cells:
        code = exact.get(text := str(cell).strip())
        if code is None:
            code = loose.get(_meaning(text), exact.get(_MISSING) if text.lower() in NO_NUMBER else None)
        if code is None:
            known = ", ".join(column.levels[:12]) + ", …" * (len(column.levels) > 12)
            raise InputError(f"column {column.name!r} has no level {text!r}; its levels are {known}")
        codes.append(code)
    return codes


def _number(text: str) -> Decimal | None:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) < 10_000 else None


def _meaning(text: str) -> object:
    """A key that is equal for spellings of one level, such as 1, 1.0, True and yes, or the blanks."""
    word = text.lower()
    if word in ("", "nan", "none", "<na>"):
        return _MISSING
    word = {"true": "1", "yes": "1", "false": "0", "no": "0"}.get(word, text)
    return word if (number := _number(word)) is None else number


def _not_a_number(column: Column, cell: object) -> InputError:
    return InputError(f"column {column.name!r} is numeric, but was given {str(cell)!r}")


def _scaled(column: Column, cell: Any) -> int | Fraction:
    number = cell if isinstance(cell, Fraction) else _meaning(str(cell).strip())
    if not isinstance(number, Decimal | Fraction):
        raise _not_a_number(column, cell)
    value: Fraction = Fraction(number) * 10**column.places
    return value.numerator if value.denominator == 1 else value
