"""A table as its source gave it: cells of text, before any column has a kind or a role."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from oracle.arithmetic.integers import INT64_SAFE, Bools, Ints, largest
from oracle.concept.notes import ReadingWarning
from oracle.errors import InputError
from oracle.formats.wording import count, line_numbers, quote
from oracle.limits import TABLE_COLUMNS, TABLE_ROWS, default_memory_limit

END = "\0"
TOO_MANY_ROWS = f"a table may have {TABLE_ROWS:,} rows; this one has more"
_BATCH = 20_000  # cells; a batch stays in the processor's cache
_BYTES_PER_CELL = 16


class ColumnKind(Enum):
    CATEGORICAL = "categorical"
    NUMERIC = "numeric"


@dataclass(frozen=True)
class Cells:
    """A column's cells as one string, with `END` after each.

    That takes a tenth of a list's memory, and one regular expression can scan the whole column.
    If the text was written from an array of integers, `integers` keeps it, to save parsing them again.
    """

    text: str
    integers: Ints | None = field(default=None, compare=False)

    @staticmethod
    def of(cells: Iterable[str]) -> "Cells":
        return Cells(END.join([*cells, ""]))

    @staticmethod
    def of_array(array: NDArray[Any]) -> "Cells":
        """Numbers of a plain type, which orjson writes as their shortest decimals at the speed of C."""
        if not len(array) or np.isinf(array).any():
            return Cells.of("" if np.isnan(number) else str(number) for number in array)
        array = np.ascontiguousarray(array)
        listed = orjson.dumps(array, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode()
        text = listed.title() if array.dtype == bool else listed.replace("null", "")
        is_whole = array.dtype.kind in "iu" and largest(array) < INT64_SAFE and array.dtype != np.uint64
        return Cells(text.replace(",", END) + END, array if is_whole else None)

    def split(self) -> list[str]:
        return self.text.split(END)[:-1]

    def first(self, count: int) -> list[str]:
        return self.text.split(END, count)[:-1]

    def last(self) -> str:
        return self.text[self.text.rfind(END, 0, -1) + 1 : -1]

    def where(self, keep: Bools) -> "Cells":
        return Cells.of(compress(self.split(), keep.tolist()))

    @cached_property
    def distinct(self) -> frozenset[str]:
        return frozenset(self.split())

    def stripped(self) -> "Cells":
        if self.text.isascii() and not any(gap in self.text for gap in " \t\n"):
            return self
        return Cells.of(map(str.strip, self.split()))


@dataclass
class Sheet:
    """What every reader of tables gives `make_table`. Column i is called `names[i]` and holds `columns[i]`.

    `has_names` is false if the reader made the names up. `source` is None for rows that come from no file.
    Each step of reading adds to `notes` what it decided.
    """

    names: Sequence[str]
    columns: Sequence[Cells]
    lines: Ints
    has_names: bool
    source: str | None
    notes: list[str] = field(default_factory=list)
    declared: dict[int, ColumnKind] = field(default_factory=dict)
    target: int | None = None  # if the source itself marks one
    counts: int | None = None  # the column of counts, likewise
    no_features: set[int] = field(default_factory=set)  # the columns that it marks as none, likewise
    indexed: bool = False  # whether the first column is unnamed, as the row names of pandas and R are
    all_numeric: bool = False  # whether that was asked, as the Gaussian model does; advice then keeps to it

    @property
    def row_noun(self) -> str:
        return "row" if self.source is None else "line"

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.names)}

    def error(self, cause: str, row: int | None = None) -> InputError:
        if row is None or self.source is not None:
            return InputError(cause, self.source, None if row is None else int(self.lines[row]))
        return InputError(cause, f"row {self.lines[row]}")

    def warn(self, problem: str, advice: str | None = None) -> None:
        self.notes.append(ReadingWarning(problem, advice).note)

    def option(self, name: str, value: object) -> str:
        """How the user would give this option: a file's reader is most likely on the command line."""
        return f"{name}={value!r}" if self.source is None else f"--{name} {value}"

    def option_for(self, name: str, columns: list[str]) -> str:
        """`option` for a list of columns, which are given by their names."""
        if self.source is None:
            return self.option(name, columns)
        return self.option(name, ",".join(str(self.positions[column] + 1) for column in columns))

    def describe(self, i: int) -> str:
        return f"{quote(self.names[i])} (column {i + 1})" if self.has_names else f"column {i + 1}"

    def keep_rows(self, keep: Bools) -> None:
        self.columns = [cells.where(keep) for cells in self.columns]
        self.lines = self.lines[keep]

    def leave_out(self, keep: Bools, reason: str) -> None:
        """Keep only these rows, and note which went and why."""
        gone = self.lines[~keep].tolist()
        self.notes.append(f"left out: {count(len(gone), 'row')} {reason} ({line_numbers(gone, self.row_noun)})")
        self.keep_rows(keep)

    def maybe_missing(self, candidates: list[int]) -> list[int]:
        """The candidates that may have a missing value. A sparse matrix can rule some out without a scan."""
        return candidates

    def maybe_varied(self, candidates: list[int], values: float) -> list[int]:
        """The candidates that may have so many different values. A sparse matrix can rule some out."""
        return candidates


def check_size(rows: int, columns: int) -> None:
    if columns > TABLE_COLUMNS:
        raise InputError(f"a table may have {TABLE_COLUMNS:,} columns; this one has {columns:,}")
    check_rows_and_memory(rows, rows * columns * _BYTES_PER_CELL)


def check_rows_and_memory(rows: int, size: int) -> None:
    if rows > TABLE_ROWS:
        raise InputError(TOO_MANY_ROWS)
    if size > (memory := default_memory_limit()):
        raise InputError(f"the table would pass the memory limit of {memory >> 20:,} MB")


def gather(rows: Iterable[tuple[int, Sequence[str]]], width: int) -> tuple[list[Cells], Ints]:
    """Numbered rows of this width as columns of stripped cells, and the rows' numbers."""
    check_size(0, width)
    parts: list[list[str]] = [[] for _ in range(width)]
    lines = array("q")
    batch: list[str] = []

    def flush() -> None:
        check_size(len(lines), width)
        for i, part in enumerate(parts):
            part.append(Cells.of(batch[i::width]).text)
        batch.clear()

    for number, row in rows:
        lines.append(number)
        batch += row
        if len(batch) >= max(_BATCH, 100 * width):
            flush()
    flush()
    return [Cells("".join(parts.pop(0))).stripped() for _ in range(width)], np.array(lines, np.int64)
