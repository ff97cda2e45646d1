"""Reads the rows to be classified one at a time, so that a file of any length takes constant memory.

A table that is to be solved is read whole, and one bad row refuses it. Here the columns are known beforehand,
which settles most questions about the header, and a bad row spoils only itself. Workbooks and Parquet files,
which are not lines of text, are still read whole.
"""

import io
import json
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from oracle.base.errors import InputError
from oracle.base.wording import quote
from oracle.concepts.formats.cells.dates import is_date
from oracle.concepts.formats.cells.levels import MISSING, is_missing_number
from oracle.concepts.formats.cells.numerals import looks_numeric
from oracle.concepts.formats.cells.sheet import Sheet
from oracle.concepts.formats.columns.choices import Choices
from oracle.concepts.formats.names import name_key
from oracle.concepts.formats.read import detect
from oracle.concepts.formats.table.arff import ArffRows
from oracle.concepts.formats.table.delimited import DELIMITED, data_rows, layout
from oracle.concepts.formats.table.frames import sheet_in_memory
from oracle.concepts.formats.table.header import Heading, read_heading
from oracle.concepts.formats.table.libsvm import written_out
from oracle.concepts.formats.table.parquet import read_parquet
from oracle.concepts.formats.table.splitting import SPACES, Row, is_comment, is_prose
from oracle.concepts.formats.table.typed import cell_text
from oracle.concepts.formats.text import Text, opened
from oracle.concepts.formats.workbook.sheets import only_sheet

ROW_FORMATS = (*DELIMITED, "arff", "jsonl", "pla", "libsvm", "workbook", "parquet")
_SAMPLE_ROWS = 300
_SAMPLE_CELLS = 100_000


@dataclass(frozen=True)
class Expected:
    """The `names` of the columns that the rows should have, and the `levels` that their cells may hold.

    `commas` says that numbers in text are expected to have decimal commas.
    """

    names: Sequence[str]
    levels: Collection[str]
    commas: bool = False


@dataclass
class RowStream:
    """Each of the `rows` has `width` cells, which may have spaces round them. `names` is None with no header.

    A row that could not be split comes with blank cells, and by then its line is in `faults`.
    `source` is None for rows that come from no file. `as_given` says that the user ruled out a header, or that
    the format has none, so that columns may go by their order. `undecoded` is as in `Sheet`.
    `of_workbook` says that the true numbers among the cells have a decimal point, whatever the text has.
    """

    rows: Iterator[Row]
    width: int
    names: list[str] | None
    source: str | None = None
    delimiter: str | None = None
    notes: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)
    as_given: bool = True
    undecoded: dict[int, str] = field(default_factory=dict)
    of_workbook: bool = False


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
        stream.source, stream.notes[:0] = text.source, text.notes
        yield stream


def rows_in_memory(rows: Any) -> RowStream:
    """Whatever `from_rows` takes, or a list of strings such as "011"."""
    if isinstance(rows, Iterator):
        rows = list(rows)
    if isinstance(rows, list | tuple) and all(isinstance(row, str) for row in rows):
        rows = [[row] for row in rows]
    return _of_sheet(sheet_in_memory(rows))


def _of_sheet(sheet: Sheet) -> RowStream:
    places, names = sheet.value_columns, sheet.source_names
    cells = zip(*(sheet.columns[i].split() for i in places), strict=True) if places else [()] * len(sheet.lines)
    return RowStream(
        enumerate(map(list, cells), 1),
        len(places),
        [names[i] for i in places] if sheet.has_names else None,
        undecoded={at: sheet.undecoded[i] for at, i in enumerate(places) if i in sheet.undecoded},
    )


def _of_text(text: Text, expected: Expected, format: str, choices: Choices) -> RowStream:
    if format == "parquet":
        return _of_sheet(read_parquet(text, lambda _: ()))
    if format == "workbook":
        wanted = None if choices.sheet is None else str(choices.sheet)
        sheet = only_sheet(text, wanted, expected.commas, min(2, len(expected.names)))
        return replace(_of_text(sheet, expected, "tsv", choices), of_workbook=True)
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
        lines = (f"{MISSING}\n" if line == '""\n' else line for line in lines)  # as pandas writes a blank there
    found = layout(chain(first, lines), candidates)
    size = min(_SAMPLE_ROWS, max(10, _SAMPLE_CELLS // max(1, found.width)))
    sample = [(number, [cell.strip() for cell in cells]) for number, cells in islice(found.rows, size)]
    heading = _heading(sample, found.width, header, expected)
    for cause, line in heading.doubts[:1]:
        raise InputError(cause, line=line)
    faults: dict[int, str] = {}
    rows = chain(heading.body, found.rows)

    def is_data(_: int, cells: list[str]) -> bool:
        return cells[0].strip() in expected.levels or not is_prose(cells, sample)

    body = data_rows(rows, found.width, heading.names, heading.notes, is_data, faults)
    return RowStream(
        body, found.width, heading.names, None, found.delimiter, heading.notes, faults, header is False
    )


def _heading(sample: list[Row], width: int, header: bool | None, expected: Expected) -> Heading:
    """A row with most of the expected names is the header, and a first row of known values is none."""
    names, levels = set(map(name_key, expected.names)), set(map(name_key, expected.levels))

    def are_values(cells: list[str]) -> bool:
        return all(
            looks_numeric(cell) or is_missing_number(cell) or is_date(cell) or name_key(cell) in levels
            for cell in cells
        )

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
    """Numbers stay text, so that none is rounded.

    Each entry of a list gets a key too, such as `embedding[0]`.
    """
    try:
        row = json.loads(line, parse_float=str, parse_int=str, parse_constant=str)
    except (ValueError, RecursionError):
        return None
    if not isinstance(row, dict):
        return None
    entries = {
        f"{name}[{j}]": entry
        for name, own in row.items()
        if isinstance(own, list)
        for j, entry in enumerate(own)
    }
    return entries | row
