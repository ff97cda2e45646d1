"""Splitting lines of text into rows of cells, and telling which delimiter does so."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeAlias

import numpy as np

from oracle.base.errors import InputError
from oracle.base.limits import TABLE_BYTES, TABLE_COLUMNS, TABLE_ROWS
from oracle.base.wording import count
from oracle.concepts.formats.cells.levels import is_missing_number
from oracle.concepts.formats.cells.numerals import looks_numeric
from oracle.concepts.formats.cells.sheet import TOO_MANY_ROWS
from oracle.concepts.formats.text import Text, within

Row: TypeAlias = tuple[int, list[str]]

SPACES = " "
DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", SPACES: "spaces"}
COMMENT_MARKS = ("#", "%", "//", "```")
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+,[0-9]+")
_DRAWN_ROW = re.compile(r"[\s|]*+[01TFxX-](?>(?:\s++[01TFxX-])+)\s*+\|(?>(?:[\s|]*+[01TFxXd-])+)[\s|]*+")
_RULE = re.compile(r"([-=~_─━═])\1")
_FEW_ROWS = 20
_LONGEST_ROW = 4 << 20
_OTHER_LINES = 100_000  # room for a title, a header, comments and a spreadsheet's blank rows


def table_lines(text: Text) -> Iterator[str]:
    """Every line, once the whole table is known to be within the limits."""
    for _, block in within(_counted(text.blocks()), TABLE_BYTES, "a table"):
        yield from io.StringIO(block)


def _counted(blocks: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A rough count, which refuses far too many rows long before they could be parsed."""
    rows, quoted = 0, False
    for number, block in blocks:
        if block.find("\n") > _LONGEST_ROW:
            cause = f"a table may have {TABLE_COLUMNS:,} columns and {_LONGEST_ROW >> 20} MB in a row"
            raise InputError(f"{cause}; this row has more", line=number)
        data = np.frombuffer(block.encode(), np.uint8)
        ends = data == ord("\n")
        if quoted or '"' in block:  # a line end within quotes ends no row
            inside = np.logical_xor.accumulate(data == ord('"')) ^ quoted
            ends, quoted = ends & ~inside, bool(inside[-1])
        rows += int(np.count_nonzero(ends[1:] > ends[:-1]))  # lines that are not empty
        if rows > TABLE_ROWS + _OTHER_LINES:
            raise InputError(TOO_MANY_ROWS)
        yield number, block


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Each row that is not blank, with the line on which it starts."""
    if delimiter == SPACES:
        lines = (line.strip().replace("\t", " ").replace("\xa0", " ") + "\n" for line in lines)
    elif delimiter == "|":  # Markdown draws a rule under the header
        lines = ("\n" if _is_rule(line) else line for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_ROW))
    ended: list[bool] = []  # the reader asks for a line past the last only between rows, or within quotes
    reader = csv.reader(chain(lines, _noting_the_end(ended)), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if reader.line_num > number and (ended or _swallowed_rows(cells, delimiter)):
                raise InputError('a quote (") opens on this line and is not closed', line=number)
            if cells and (cells[0].strip() or "".join(cells).strip()):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        cause = f'a cell has over {csv.field_size_limit():,} characters; is a quote (") left open?'
        raise InputError(cause, line=number) from None


def _noting_the_end(ended: list[bool]) -> Iterator[str]:
    ended.append(True)
    yield from ()


def _is_rule(line: str) -> bool:
    return bool(_RULE.search(line)) and not line.strip("|-=+:~_─━═┼╪ \n")


def is_ruled(cells: list[str]) -> bool:
    """Whether the row is a line drawn across the table. Shorter dashes are values."""
    return _is_rule(cells[0][:3]) and len(cells[0]) > 2 and _is_rule(" ".join(cells))


def is_drawn_truth_table(sample: list[str]) -> bool:
    """Whether the rows are like `0 1 | 1`: spaces separate the columns, and a bar comes before the outputs."""
    rows = [line for line in sample if not _is_rule(line) and not line.startswith("#")]
    return 2 * sum(bool(_DRAWN_ROW.fullmatch(row)) for row in rows) > len(rows)


def without_bars(lines: Iterable[str]) -> Iterator[str]:
    return ("\n" if _is_rule(line) else line.replace("|", " ") for line in lines)


def _swallowed_rows(cells: list[str], delimiter: str) -> bool:
    """Whether two stray quotes have paired up: without them, each line would be a row as wide as this one."""
    widths = [line.count(delimiter) + 1 for line in delimiter.join(cells).split("\n")]
    return delimiter != SPACES and len(cells) > 3 and set(widths) == {len(cells)}


def is_comment(cells: list[str], width: int) -> bool:
    """Whether the row is a comment. A full row that opens with a cell such as #1 or #ff0000 is not."""
    if cells[0].startswith("# "):
        return True
    return cells[0].startswith(COMMENT_MARKS) and (len(cells) != width or (width > 1 and not any(cells[1:])))


def is_prose(cells: list[str], sample: list[Row]) -> bool:
    """Whether a comment cannot be data, because its other cells are blank or it has a word among numbers."""
    rows = [row for _, row in sample[-_FEW_ROWS:] if len(row) == len(cells) and not is_comment(row, len(row))]
    own = [cells[0].lstrip("# "), *map(str.strip, cells[1:])]
    words = [i for i, cell in enumerate(own) if not looks_numeric(cell) and not is_missing_number(cell)]
    return not any(own[1:]) or any(2 * sum(looks_numeric(row[i]) for row in rows) > len(rows) for i in words)


def is_commented_row(cells: list[str], width: int, sample: list[Row]) -> bool:
    """Whether the row starts like a comment, but could be data."""
    return len(cells) == width and is_comment(cells, width) and not is_prose(cells, sample)


def ragged(number: int, cells: list[str], width: int) -> InputError:
    if len(cells) > width:
        way_out = "put quotes round a cell that holds the delimiter"
    else:
        way_out = "write ? for a missing value, or remove the line if it is no row"
    return InputError(
        f"this row has {count(len(cells), 'cell')}, but most have {width}; {way_out}", line=number
    )


def choose_delimiter(sample: list[str], candidates: Iterable[str]) -> tuple[str, int]:
    """The delimiter that cuts the most lines into equally many cells, and that number.

    Earlier candidates win ties, as commas may be decimal. Spaces win only if nothing else comes near.
    """
    lines = [line for line in sample if not line.lstrip().startswith("# ")]
    fits = {delimiter: _fit(lines, delimiter) for delimiter in candidates}
    if SPACES in fits and all(_DECIMAL_COMMA.fullmatch(word) for word in "".join(lines).split() if "," in word):
        fits = {
            delimiter: fit for delimiter, fit in fits.items() if delimiter != "," or fit[0] > fits[SPACES][0]
        }
    best = max(fits, key=lambda delimiter: fits[delimiter][0] / (2 if delimiter == SPACES else 1))
    return best, fits[best][1]


def _fit(lines: list[str], delimiter: str) -> tuple[float, int]:
    """The share of lines that have the commonest width above 1, and that width."""
    widths = Counter(map(len, sample_rows(lines, delimiter)))
    width = max(widths, key=lambda width: (width > 1, widths[width]), default=0)
    return widths[width] / widths.total() if width > 1 else 0, width


def sample_rows(lines: list[str], delimiter: str) -> list[list[str]]:
    """The sample may end within quotes. A true fault is met again when the rows are read."""
    rows = []
    try:
        for _, cells in split_rows(lines, delimiter):
            rows.append(cells)
    except InputError:
        if all(len(cells) < 2 for cells in rows):
            return [line.split(delimiter) for line in lines]
    return rows
