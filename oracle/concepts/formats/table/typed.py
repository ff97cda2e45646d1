"""Columns whose source gives them a type, as pandas and Arrow do, made into cells. The type is obeyed."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from numbers import Number
from typing import Any

import numpy as np

from oracle.base.arithmetic.floats import is_plain
from oracle.base.errors import InputError
from oracle.concepts.formats.allowance import hold
from oracle.concepts.formats.cells.decimals import DIGITS
from oracle.concepts.formats.cells.sheet import (
    BYTES_PER_CELL,
    END,
    Cells,
    ColumnKind,
    Sheet,
    check_rows_and_memory,
    check_size,
)
from oracle.concepts.formats.names import distinct, repeated_names

_ABSENT = ("nan", "NaN", "NaT", "<NA>", "None", "--")
"""How the missing values of Python, NumPy and pandas print."""
_NUMBERS = (Number, np.bool_)
_DATES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64)
_LISTS = (list, tuple, np.ndarray)


class Storage(Enum):
    """What the source says that a column's values are."""

    UNSAID = "unsaid"
    NUMBERS = "numbers"
    TEXT = "text"


@dataclass(frozen=True)
class Decoded:
    """A column's cells. For lists of numbers they are blank, and `parts` has the cells of each entry.

    `has_levels` says that the source declares it categorical, and `fault` why its values cannot be cells.
    """

    cells: Cells
    storage: Storage = Storage.UNSAID
    has_levels: bool = False
    parts: Sequence[Cells] = ()
    fault: str | None = None


def held(column: Decoded, cells: int) -> Decoded:
    """Count a column's text against the memory limit, beside the numbers that so many cells will become."""
    hold(2 * sum(len(each.text) for each in (column.cells, *column.parts)))
    hold(BYTES_PER_CELL * sum(each.text.count(END) for each in column.parts))
    check_rows_and_memory(0, cells * BYTES_PER_CELL)
    return column


def undecoded(rows: int, fault: str | None = None) -> Decoded:
    return Decoded(Cells(END * rows), fault=fault)


def sheet_of(
    names: Sequence[str], columns: Sequence[Decoded], rows: int, has_names: bool, source: str | None
) -> Sheet:
    """Entry j of a column of lists becomes a numeric column, such as `embedding[0]`."""
    titles, cells, parts = list(names), [column.cells for column in columns], {}
    for i, column in enumerate(columns):
        if column.parts:
            parts[i] = list(range(len(cells), len(cells) + len(column.parts)))
            titles += [f"{names[i]}[{j}]" for j in range(len(column.parts))]
            cells += column.parts
    entries = range(len(columns), len(cells))
    if parts:
        check_size(rows, len(cells) - len(parts))
    return Sheet(
        distinct(titles),
        cells,
        np.arange(1, rows + 1),
        has_names,
        source,
        declared={i: ColumnKind.CATEGORICAL for i, column in enumerate(columns) if column.has_levels}
        | dict.fromkeys(entries, ColumnKind.NUMERIC),
        texts={i for i, column in enumerate(columns) if column.storage is Storage.TEXT},
        numbers={i for i, column in enumerate(columns) if column.storage is Storage.NUMBERS} | set(entries),
        parts=parts,
        undecoded={i: column.fault for i, column in enumerate(columns) if column.fault},
        repeated=repeated_names(names),
    )


def decode(column: Any) -> Decoded:
    """A column of pandas, Polars or Arrow; or an array or list, whose strings declare nothing."""
    if hasattr(column, "to_pylist"):
        return decode_arrow(column)
    kind = getattr(column, "dtype", None)
    if isinstance(kind, np.dtype) and is_plain(kind) and not np.ma.is_masked(column):
        return Decoded(Cells.of_array(np.asarray(column)), Storage.NUMBERS)
    is_series = hasattr(column, "to_list")
    values = column.to_list() if is_series else column
    if is_series and "float32" in str(kind).lower():  # `to_list` has widened them, which adds digits
        values = [value if _is_absent(value) else np.array(value, np.float32)[()] for value in values]
    types = set(map(type, values))
    if any(issubclass(each, _LISTS) and each is not type(np.ma.masked) for each in types):
        return _decode_lists(values)
    if all(issubclass(each, Mapping) for each in types - {type(None)}) and types - {type(None)}:
        return undecoded(len(values), "holds records")
    samples = {type(value): value for value in values if not _is_absent(value)}.values()
    storage = Storage.UNSAID
    if all(isinstance(value, _NUMBERS) for value in samples):
        storage = Storage.NUMBERS
    elif not all(
        isinstance(value, _NUMBERS + _DATES + (() if is_series else (str, bytes))) for value in samples
    ):
        storage = Storage.TEXT
    return Decoded(Cells.of(map(cell_text, values)), storage, str(kind).lower().startswith(("categor", "enum")))


def decode_arrow(column: Any) -> Decoded:
    """Arrow writes a float as the shortest decimal that gives it back."""
    import pyarrow

    has_levels = pyarrow.types.is_dictionary(column.type)
    kind = column.type.value_type if has_levels else column.type
    if pyarrow.types.is_duration(kind):  # as text it would be in the column's own unit
        return decode(list(column.cast(kind).to_numpy(zero_copy_only=False)))
    if getattr(kind, "extension_name", "").startswith("pandas."):  # periods and intervals
        return replace(decode(column.cast(kind).to_pandas()), has_levels=has_levels)
    if pyarrow.types.is_nested(kind):
        if "list" not in str(kind).partition("<")[0]:
            return undecoded(len(column), "holds records")
        return _decode_lists(column.to_numpy(zero_copy_only=False))
    try:
        texts = column.cast(kind).cast(pyarrow.large_string()).fill_null("").to_pylist()
    except pyarrow.ArrowException:
        return undecoded(len(column), "holds neither numbers nor text")
    storage = Storage.UNSAID if pyarrow.types.is_temporal(kind) else Storage.NUMBERS
    storage = Storage.TEXT if is_arrow_text(kind) else storage
    return Decoded(Cells.of(text.replace(END, "") for text in texts).stripped(), storage, has_levels)


def is_arrow_text(kind: Any) -> bool:
    return "string" in str(kind) or "binary" in str(kind)


def _decode_lists(values: Sequence[Any]) -> Decoded:
    """A row with no list lacks every entry."""
    lists = {row: value for row, value in enumerate(values) if not _is_absent(value)}
    if not lists:
        return undecoded(len(values))
    lengths = {len(value) if isinstance(value, _LISTS) else -1 for value in lists.values()}
    if len(lengths) > 1 or (width := lengths.pop()) < 1:
        return undecoded(len(values), "holds lists that differ in length, or are empty")
    check_size(len(values), width)
    if len(lists) == len(values) and all(
        getattr(each, "dtype", np.dtype(object)).kind in "biuf" for each in values
    ):
        entries: Iterable[Any] = np.stack(list(values), axis=-1)
    else:
        entries = zip(*(lists.get(row, [None] * width) for row in range(len(values))), strict=True)
    parts = [decode(entry) if getattr(entry, "ndim", 1) == 1 else undecoded(0) for entry in entries]
    if any(part.storage is not Storage.NUMBERS for part in parts):
        return undecoded(len(values), "holds lists of something other than numbers")
    return Decoded(Cells(END * len(values)), parts=[part.cells for part in parts])


def _is_absent(value: object) -> bool:
    if isinstance(value, float):
        return value != value
    return (
        value is None
        or value is np.ma.masked
        or (not isinstance(value, (str, int, *_LISTS)) and str(value) in _ABSENT)
    )


def cell_text(value: object) -> str:
    """As a file would hold the value. A length of time is its seconds."""
    if isinstance(value, str | bytes):
        text = value if isinstance(value, str) else value.decode(errors="replace")
        return text.replace(END, "").strip().encode(errors="replace").decode()
    if isinstance(value, datetime.timedelta | np.timedelta64) and not _is_absent(value):
        value = np.timedelta64(value) / np.timedelta64(1, "s")
    elif isinstance(value, Fraction) and not 10**DIGITS % value.denominator:
        value = Decimal(f"{value * 10 ** (places := value.denominator.bit_length())}e-{places}")
    try:
        return "" if (text := str(value)) in _ABSENT else text.replace(END, "")
    except ValueError:
        raise InputError("a number has too many digits") from None
