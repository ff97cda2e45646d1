"""CSV, TSV and whitespace-separated files, as people and spreadsheets save them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from oracle.errors import InputError
from oracle.formats.cells.levels import MISSING
from oracle.formats.cells.numerals import looks_numeric, normalise_numbers
from oracle.formats.cells.sheet import END, Cells, Sheet, check_size, gather
from oracle.formats.columns.choices import Choices
from oracle.formats.names import distinct
from oracle.formats.recorded import FORMAT_NOTE
from oracle.formats.table.header import read_heading
from oracle.formats.table.orange import orange_heading
from oracle.formats.table.splitting import (
    COMMENT_MARKS,
    DELIMITERS,
    SPACES,
    Row,
    choose_delimiter,
    is_comment,
    is_drawn_truth_table,
    is_ruled,
    ragged,
    sample_rows,
    split_rows,
    table_lines,
    without_bars,
)
from oracle.formats.text import Text
from oracle.formats.wording import line_numbers

ANY_DELIMITER = "".join(DELIMITERS)
DELIMITED = {"table": ANY_DELIMITER, "csv": ";,", "tsv": "\t", "whitespace": SPACES}
"""The delimiters that each format may have."""
_SAMPLE_ROWS = 300
_SAMPLE_SIZE = 1 << 18
_EXCEL_HINT = re.compile(r'"?sep=([\t;,|])"?\s*')
_SUMMARY = re.compile(r"(?:(?:grand )?totals?|sum):?", re.IGNORECASE)


def looks_like_rows(lines: list[str]) -> bool:
    """Whether a delimiter cuts most lines alike, into columns of which one repeats a value or holds numbers.

    Prose, markup and programs may have the first property by chance, but seldom both.
    """
    if is_drawn_truth_table(lines):
        return True
    delimiter, width = choose_delimiter(lines, ANY_DELIMITER)
    sample = sample_rows([line + "\n" for line in lines], delimiter)
    rows = [cells for cells in sample if len(cells) == width]
    columns = [[cell.strip() for cell in column if cell.strip()] for column in zip(*rows, strict=True)]
    columns = [column for column in columns if len(column) > 1]
    if len(columns) < 2 or 2 * len(rows) < len(sample):
        return False
    if delimiter != SPACES and len(rows) == len(sample) > 2:
        return True
    return any(len(set(column)) < len(column) or all(map(looks_numeric, column[1:])) for column in columns)


def read_delimited(text: Text, choices: Choices, delimiters: str) -> Sheet:
    """`delimiters` are those that the file may have."""
    delimiter, width, lines = layout(table_lines(text), delimiters)
    if width < 2:
        tried = " or ".join(DELIMITERS[candidate] for candidate in delimiters)
        raise InputError(
            f"a table needs two columns or more, separated by {tried}; if this is none, give --format"
        )
    check_size(0, width)
    rows = split_rows(lines, delimiter)
    if not choices.release_1:
        rows = (row for row in rows if row[1][0][:1].isalnum() or not is_ruled(row[1]))
    sample = [(number, [cell.strip() for cell in cells]) for number, cells in islice(rows, _SAMPLE_ROWS)]
    orange = None if choices.release_1 or choices.header is False else orange_heading(sample, width)
    heading = orange or read_heading(sample, width, choices.header, choices.named_columns)
    columns, numbers = gather(data_rows(chain(heading.body, rows), width, heading.names, heading.notes), width)
    given = heading.names or [""] * width
    kept = [i for i, cells in enumerate(columns) if given[i] or cells.text.strip(END) or i == heading.target]
    sheet = Sheet(
        names=distinct(" ".join(given[i].split()) or f"col{at}" for at, i in enumerate(kept, 1)),
        columns=[columns[i] for i in kept],
        lines=numbers,
        has_names=heading.names is not None,
        source=text.source,
        notes=[
            *[FORMAT_NOTE.format("a delimited table")] * (not choices.release_1),
            *text.notes,
            f"cells: separated by {DELIMITERS[delimiter]}",
            *heading.notes,
        ],
        target=None if heading.target is None else kept.index(heading.target),
        declared={at: heading.declared[i] for at, i in enumerate(kept) if i in heading.declared},
        no_features={at for at, i in enumerate(kept) if i in heading.no_features},
        indexed=heading.names is not None and bool(kept) and not given[kept[0]],
    )
    _drop_totals(sheet)
    if not choices.release_1:
        sheet.columns = list(map(_without_stops, sheet.columns))
    normalise_numbers(sheet, delimiter, choices.decimal)
    return sheet


def _without_stops(cells: Cells) -> Cells:
    """Stata, SAS and SPSS write a full stop for a missing number."""
    if f"{END}.{END}" not in cells.text and not cells.text.startswith("." + END):
        return cells
    column = cells.split()
    others = set(column) - {".", MISSING, ""}
    if not all(looks_numeric(cell) or cell.lower() in ("yes", "no", "true", "false") for cell in others):
        return cells
    return Cells.of(MISSING if cell == "." else cell for cell in column)


def layout(lines: Iterator[str], candidates: str) -> tuple[str, int, Iterable[str]]:
    """The delimiter, the number of columns, and all the lines again."""
    sample: list[str] = []
    size = 0
    for line in lines:
        sample.append(line)
        if (size := size + len(line)) > _SAMPLE_SIZE and len(sample) > 3:
            break
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        candidates, sample[0] = hint[1], "\n"
    if SPACES in candidates and is_drawn_truth_table([line for line in sample[:_SAMPLE_ROWS] if line.strip()]):
        candidates, sample, lines = SPACES, list(without_bars(sample)), without_bars(lines)
    delimiter, width = choose_delimiter([line for line in sample if line.strip()][:_SAMPLE_ROWS], candidates)
    return delimiter, width, chain(sample, lines)


def data_rows(
    rows: Iterable[Row],
    width: int,
    names: list[str] | None,
    notes: list[str],
    faults: dict[int, str] | None = None,
) -> Iterator[Row]:
    """A ragged row is an error; or, given `faults`, it comes with blank cells and is recorded there by line."""
    left_out: dict[str, list[int]] = {"comments": [], "the header again": []}
    needed = max((i + 1 for i, name in enumerate(names or []) if name), default=width)
    for number, cells in rows:
        if cells[0].startswith(COMMENT_MARKS) and is_comment(cells, width):
            left_out["comments"].append(number)
        elif names and cells[0].strip() == names[0] and list(map(str.strip, cells[:needed])) == names[:needed]:
            left_out["the header again"].append(number)
        elif len(cells) == width:
            yield number, cells
        elif len(cells) >= needed and not "".join(cells[width:]).strip():  # only trailing delimiters differ
            yield number, (cells + [""] * width)[:width]
        elif faults is None:
            raise ragged(number, cells, width)
        else:
            faults[number] = ragged(number, cells, width).cause
            yield number, [""] * width
    notes += [f"not data: {what} on {line_numbers(lines)}" for what, lines in left_out.items() if lines]


def _drop_totals(sheet: Sheet) -> None:
    if len(sheet.lines) < 3:
        return
    last = [cells.last() for cells in sheet.columns]
    if (i := totals_label(last)) is not None and sheet.columns[i].text.count(last[i]) == 1:
        sheet.notes.append(f"not data: totals on line {sheet.lines[-1]}")
        sheet.keep_rows(np.asarray(sheet.lines != sheet.lines[-1]))


def totals_label(row: list[str]) -> int | None:
    """If this looks like a row of sums, whose only word is "total" or the like, the column of that word."""
    words = [i for i, cell in enumerate(row) if cell and not looks_numeric(cell)]
    return words[0] if len(words) == 1 and _SUMMARY.fullmatch(row[words[0]]) else None
