"""Rows to be classified, read one at a time, so that a file of any length takes constant memory.

A table that is to be solved is read whole, and one bad row refuses it. Here the columns are known beforehand,
which settles most questions about the header, and a bad row spoils only itself. Workbooks and Parquet files,
which are not lines of text, are still read whole.
"""

import io
import json
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from oracle.errors import InputError
from oracle.formats.cells.levels import is_missing_number
from oracle.formats.cells.numerals import looks_numeric
from oracle.formats.cells.sheet import Cells
from oracle.formats.columns.choices import Choices
from oracle.formats.detect import detect
from oracle.formats.table.arff import ArffRows
from oracle.formats.table.delimited import DELIMITED, data_rows, layout, totals_label
from oracle.formats.table.frames import cell_text, text_columns
from oracle.formats.table.header import Heading, read_heading
from oracle.formats.table.libsvm import written_out
from oracle.formats.table.parquet import read_parquet
from oracle.formats.table.splitting import SPACES, Row, is_comment, split_rows
from oracle.formats.text import Text, opened
from oracle.formats.wording import quote
from oracle.formats.workbook.sheets import only_sheet

ROW_FORMATS = (*DELIMITED, "arff", "jsonl", "pla", "libsvm", "workbook", "parquet")
_SAMPLE_ROWS = 300
_SAMPLE_CELLS = 100_000


@dataclass(frozen=True)
class Expected:
    """The `names` of the columns that the rows should have, and the `levels` that their cells may hold."""

    names: Sequence[str]
    levels: Collection[str]


@dataclass
class RowStream:
    """Each of the `rows` has `width` cells, which may have spaces round them. `names` is None with no header.

    A row that could not be split comes with blank cells, and by then its line is in `faults`.
    `source` is None for rows that come from no file.
    """

    rows: Iterator[Row]
    width: int
    names: list[str] | None
    source: str | None = None
    delimiter: str | None = None
    notes: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)
    decimal: str | None = None  # the mark, if the user gave it


def name_key(name: str) -> str:
    """Equal for names that differ only in case or spacing."""
    return " ".join(name.split()).casefold()


def is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) or hasattr(source, "readable")


@contextmanager
def open_rows(source: Any, expected: Expected, format: str | None, choices: Choices) -> Iterator[RowStream]:
    """The rows of a file, of standard input ("-"), of a binary stream, or of whatever `from_rows` takes."""
    if format is not None and format not in ROW_FORMATS:
        raise InputError(f"rows cannot be read as {quote(str(format))}; there are {', '.join(ROW_FORMATS)}")
    if not is_file(source):
        yield source if isinstance(source, RowStream) else rows_in_memory(source)
        return
    with opened(source) as text:
        stream = _of_text(text, expected, format or detect(text, otherwise="table"), choices)
        stream.source, stream.decimal, stream.notes[:0] = text.source, choices.decimal, text.notes
        yield stream


def rows_in_memory(rows: Any) -> RowStream:
    """Whatever `from_rows` takes, or a list of strings such as "011"."""
    if isinstance(rows, Iterator):
        rows = list(rows)
    if isinstance(rows, list | tuple) and all(isinstance(row, str) for row in rows):
        rows = [[row] for row in rows]
    return _of_columns(*text_columns(rows))


def _of_columns(names: list[str] | None, columns: Sequence[Cells]) -> RowStream:
    try:
        cells = list(zip(*(column.split() for column in columns), strict=True))
    except ValueError:
        raise InputError("the columns differ in length") from None
    return RowStream(enumerate(map(list, cells), 1), len(columns), names)


def _of_text(text: Text, expected: Expected, format: str, choices: Choices) -> RowStream:
    if format == "parquet":
        sheet = read_parquet(text)
        return _of_columns(list(sheet.names), sheet.columns)
    if format == "workbook":
        text, format = only_sheet(text, None if choices.sheet is None else str(choices.sheet)), "tsv"
    lines = (line for _, block in text.blocks() for line in io.StringIO(block))
    faults: dict[int, str] = {}
    if format == "arff":
        arff = ArffRows(lines)
        names = [attribute.name for attribute in arff.attributes]
        return RowStream(arff.rows(faults), len(names), names, faults=faults)
    if format == "libsvm":
        names = [*expected.names, "class"]
        return RowStream(written_out(text, expected.names, faults), len(names), names, faults=faults)
    if format == "jsonl":
        return _objects(text.statements())
    if format == "pla":  # without its directives, a list of points is a table: the inputs' bits, and the output
        return _delimited(("\n" if line[0] in ".#" else line for line in lines), SPACES, expected, False)
    return _delimited(lines, DELIMITED.get(format, DELIMITED["table"]), expected, choices.header)


def _delimited(lines: Iterator[str], candidates: str, expected: Expected, header: bool | None) -> RowStream:
    first = list(islice(lines, 1))
    if [name_key(line.strip().strip('"')) for line in first] == list(map(name_key, expected.names)):
        candidates = "\t"  # a lone column, whose cells may hold spaces or decimal commas
    delimiter, width, every_line = layout(chain(first, lines), candidates)
    rows = split_rows(every_line, delimiter)
    size = min(_SAMPLE_ROWS, max(10, _SAMPLE_CELLS // max(1, width)))
    sample = [(number, [cell.strip() for cell in cells]) for number, cells in islice(rows, size)]
    heading = _heading(sample, width, header, expected)
    faults: dict[int, str] = {}
    body = data_rows(chain(heading.body, rows), width, heading.names, heading.notes, faults)
    body = _without_totals(body, expected, heading.notes)
    return RowStream(body, width, heading.names, None, delimiter, heading.notes, faults)


def _heading(sample: list[Row], width: int, header: bool | None, expected: Expected) -> Heading:
    """A row with most of the expected names is the header, and a first row of known values is none."""
    names, levels = set(map(name_key, expected.names)), set(map(name_key, expected.levels))

    def are_values(cells: list[str]) -> bool:
        return all(looks_numeric(cell) or is_missing_number(cell) or name_key(cell) in levels for cell in cells)

    for at, (number, cells) in enumerate(sample if header is not False else []):
        found = names.intersection(map(name_key, cells))
        if (found == names or not are_values(cells)) and 2 * len(found) > len(names):
            if is_comment(cells, width):
                break
            if len(cells) == width:
                return Heading(sample[at + 1 :], [f"header: line {number}"], cells)
            return read_heading(sample[at:], width, True, [])
        if len(cells) == width and are_values(cells):
            header = False if header is None and at == 0 else header
            break
    return read_heading(sample, width, header, [])


def _without_totals(rows: Iterator[Row], expected: Expected, notes: list[str]) -> Iterator[Row]:
    """All the rows but a last one of sums. Each row waits for the next, or for a fault in the file."""
    last = None
    try:
        for row in rows:
            if last is not None:
                yield last
            last = row
    except InputError:
        yield from filter(None, [last])
        raise
    if last is not None:
        cells = [cell.strip() for cell in last[1]]
        if len(cells) > 1 and (i := totals_label(cells)) is not None and cells[i] not in expected.levels:
            notes.append(f"not data: totals on line {last[0]}")
        else:
            yield last


def _objects(lines: Iterable[tuple[int, str]]) -> RowStream:
    """JSON Lines, with an object for each row. A key that an object lacks is a missing value."""
    objects = ((number, _object(line)) for number, line in lines)
    sample = list(islice(objects, _SAMPLE_ROWS))
    names = list(dict.fromkeys(name for _, row in sample for name in row or ()))
    faults: dict[int, str] = {}

    def rows() -> Iterator[Row]:
        for number, row in chain(sample, objects):
            if row is None:
                faults[number] = "this line is not a JSON object"
            yield number, [cell_text((row or {}).get(name)) for name in names]

    return RowStream(rows(), len(names), names, faults=faults)


def _object(line: str) -> dict[str, Any] | None:
    """Numbers stay text, so that none is rounded."""
    try:
        row = json.loads(line, parse_float=str, parse_int=str, parse_constant=str)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None
