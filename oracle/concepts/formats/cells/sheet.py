"""A table as its source gave it: cells of text, before any column has a kind or a role."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from oracle.base.arithmetic.integers import INT64_SAFE, Bools, Ints, largest
from oracle.base.errors import InputError
from oracle.base.limits import TABLE_COLUMNS, TABLE_ROWS
from oracle.base.wording import count, line_numbers, option_text, quote
from oracle.concepts.formats.allowance import check_time, expect
from oracle.concepts.reading import Reading

END = "\0"
TOO_MANY_ROWS = f"a table may have {TABLE_ROWS:,} rows; this one has more"
_BATCH = 20_000  # cells; a batch stays in the processor's cache
BYTES_PER_CELL = 16
_BYTES_PER_ROW = 150
_MOST_DOUBTS = 4


class ColumnKind(Enum):
    CATEGORICAL = "categorical"
    NUMERIC = "numeric"
    DATE = "date"


@dataclass(frozen=True)
class Cells:
    """A column's cells as one string, with `END` after each.

    That takes a tenth of a list's memory, and one regular expression can scan the whole column.
    If the text was written from an array of integers, `integers` keeps it, to save parsing them again.
    `are_numbers` says that every cell is known to be a plain number.
    """

    text: str
    integers: Ints | None = field(default=None, compare=False)
    are_numbers: bool = field(default=False, compare=False)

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
        are_numbers = array.dtype != bool and len(text) == len(listed)
        is_whole = array.dtype.kind in "iu" and largest(array) < INT64_SAFE and array.dtype != np.uint64
        return Cells(text.replace(",", END) + END, array if is_whole else None, are_numbers)

    def split(self) -> list[str]:
        check_time()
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

    def uncached(self) -> "Cells":
        """A copy, whose `distinct` cells are freed with it."""
        return replace(self)

    def mapped(self, spellings: Mapping[str, str]) -> "Cells":
        return Cells.of(spellings.get(cell, cell) for cell in self.split()) if spellings else self

    def holds(self, cell: str) -> bool:
        return f"{END}{cell}{END}" in self.text or self.text.startswith(cell + END)

    def stripped(self) -> "Cells":
        if self.text.isascii() and not any(gap in self.text for gap in " \t\n"):
            return self
        return Cells.of(map(str.strip, self.split()))


@dataclass
class Sheet:
    """What every reader of tables gives `make_table`. Column i is called `names[i]` and holds `columns[i]`.

    Attributes:
        has_names: false if the reader made the names up.
        source: None for rows that come from no file.
        reading: what each step of reading has decided. `notes` say it in words.
        doubts: the guesses so far that could change the answer, each with its line if it has one.
        declared: the kinds that the source gives to columns.
        texts, numbers: the columns that it stores as text, and as numbers or truth values.
        target, counts, no_features: the columns that it marks as such.
        parts: for a column of lists, the columns that hold their entries. Those come after all others.
        undecoded: why a column's values could not be made cells. It is an error unless the column is left out.
        repeated: the columns whose name in the source is shared, by that name.
        partitions: the columns that a folder's paths give, whose place among the others is lost.
        indexed: whether the first column is unnamed, as the row names of pandas and R are.
        bare_na: whether NA is a missing value even among words, as R writes it.
        numerals: whether numbers may be written with decimal commas, grouping and units.
        all_numeric: whether that was asked, as the Gaussian model does; advice then keeps to it.
        refuses_doubts: false where a saved result has settled them.
        gives_advice: false for a caller that has none of the options which advice would name.
    """

    names: Sequence[str]
    columns: Sequence[Cells]
    lines: Ints
    has_names: bool
    source: str | None
    notes: list[str] = field(default_factory=list)
    reading: Reading = field(default_factory=Reading)
    doubts: list[tuple[str, int | None]] = field(default_factory=list)
    declared: dict[int, ColumnKind] = field(default_factory=dict)
    texts: set[int] = field(default_factory=set)
    numbers: set[int] = field(default_factory=set)
    target: int | None = None
    counts: int | None = None
    no_features: set[int] = field(default_factory=set)
    parts: dict[int, list[int]] = field(default_factory=dict)
    undecoded: dict[int, str] = field(default_factory=dict)
    repeated: dict[str, list[int]] = field(default_factory=dict)
    partitions: set[int] = field(default_factory=set)
    indexed: bool = False
    bare_na: bool = False
    numerals: bool = False
    all_numeric: bool = False
    refuses_doubts: bool = True
    gives_advice: bool = True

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

    def doubt(self, problem: str, advice: str, line: int | None = None) -> None:
        """Keep a guess that could change the answer. `refuse_doubts` raises them together."""
        self.doubts.append((f"{problem}; {advice}", line))

    def refuse_doubts(self) -> None:
        if self.doubts and self.refuses_doubts:
            cause = ". Also, ".join(cause for cause, _ in self.doubts[:_MOST_DOUBTS])
            raise InputError(cause, self.source, self.doubts[0][1] if self.source else None)

    def record(self, **decided: Any) -> None:
        self.reading = replace(self.reading, **decided)

    def set_column(self, i: int, cells: Cells) -> None:
        self.columns = [*self.columns[:i], cells, *self.columns[i + 1 :]]

    def option(self, name: str, value: object) -> str:
        """How the user would give this option for this source."""
        return option_text(name, value, of_file=self.source is not None)

    def option_for_lines(self, name: str, lines: list[int]) -> str:
        return self.option(name, lines if self.source is None else ",".join(map(str, lines)))

    @property
    def source_names(self) -> list[str]:
        """The names as the source has them, where some may be repeated."""
        shared = {i: name for name, places in self.repeated.items() for i in places}
        return [shared.get(i, name) for i, name in enumerate(self.names)]

    @property
    def value_columns(self) -> list[int]:
        """The columns in the source's order, with a list's entries in place of the list."""
        return sorted((i for i in range(len(self.names)) if i not in self.parts), key=self.place_of)

    def place_of(self, i: int) -> tuple[int, int]:
        """A key that sorts the columns as the source has them, with a list's entries in the list's place."""
        return next((whole for whole, parts in self.parts.items() if parts[0] <= i <= parts[-1]), i), i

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
    check_rows_and_memory(rows, rows * columns * BYTES_PER_CELL)


def check_rows_and_memory(rows: int, size: int) -> None:
    if rows > TABLE_ROWS:
        raise InputError(TOO_MANY_ROWS)
    expect(size + rows * _BYTES_PER_ROW)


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
