"""Points as users write them, turned into the integers of a `Space`."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

import numpy as np

from oracle.concept.integers import Ints
from oracle.concept.listing import counts_of
from oracle.concept.space import BINARY_LEVELS, Column, Space
from oracle.errors import InputError

_MISSING = "?"


def encode(space: Space, rows: Iterable[Any]) -> Ints:
    """Rows may be sequences, mappings by name, strings such as "011", a 2-D array or a data frame.

    A numeric value with more decimals than its column had becomes a `Fraction`, so nothing is rounded.
    """
    columns = space.columns or tuple(Column(name, BINARY_LEVELS) for name in space.variables)
    cells = _cells(space, rows)
    codes = [_encode_column(column, [row[i] for row in cells]) for i, column in enumerate(columns)]
    kind = object if any(column.numeric for column in columns) else np.int64
    points = np.array(codes, kind).reshape(len(columns), len(cells)).T
    return points if space.groups is None else counts_of(space.groups, points)


def _cells(space: Space, rows: Any) -> list[Sequence[Any]]:
    if isinstance(rows, str | Mapping):
        raise InputError("expected several points; put a single one in a list")
    if hasattr(rows, "columns") and hasattr(rows, "to_dict"):
        named = set(space.variables) <= {str(name) for name in rows.columns}
        rows = rows.rename(columns=str).to_dict("records") if named else rows.to_numpy(dtype=object)
    cells = []
    for number, row in enumerate(rows, 1):
        if isinstance(row, Mapping):
            if absent := [name for name in space.variables if name not in row]:
                raise InputError(f"point {number} has no value for {absent[0]!r}")
            row = [row[name] for name in space.variables]
        if not hasattr(row, "__len__"):
            raise InputError("expected several points; put a single one in a list")
        if len(row) != len(space.variables):
            raise InputError(f"point {number} has {len(row)} values, not {len(space.variables)}")
        cells.append(row)
    return cells


def _encode_column(column: Column, cells: list[Any]) -> list[Any]:
    if column.numeric:
        return [_scaled(column, cell) for cell in cells]
    exact = {level: code for code, level in enumerate(column.levels)}
    loose = {_meaning(level): code for code, level in enumerate(column.levels)}
    codes = []
    for cell in cells:
        code = exact.get(text := str(cell).strip())
        if code is None and (code := loose.get(_meaning(text))) is None:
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
    """Equal for spellings of one level: 1, 1.0, True and yes; or the ways to leave a cell empty."""
    word = text.lower()
    if word in ("", "nan", "none", "<na>"):
        return _MISSING
    word = {"true": "1", "yes": "1", "false": "0", "no": "0"}.get(word, text)
    return word if (number := _number(word)) is None else number


def _scaled(column: Column, cell: Any) -> int | Fraction:
    number = cell if isinstance(cell, Fraction) else _meaning(str(cell).strip())
    if not isinstance(number, Decimal | Fraction):
        raise InputError(f"column {column.name!r} is numeric, but was given {str(cell)!r}")
    value: Fraction = Fraction(number) * 10**column.places
    return value.numerator if value.denominator == 1 else value
