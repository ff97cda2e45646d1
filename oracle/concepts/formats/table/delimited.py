"""CSV, TSV and whitespace-separated files, as people and spreadsheets save them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from oracle.base.errors import InputError
from oracle.base.wording import line_numbers
from oracle.concepts.formats.cells.levels import MISSING, NA
from oracle.concepts.formats.cells.numerals import looks_numeric
from oracle.concepts.formats.cells.sheet import END, Cells, Sheet, check_size, gather
from oracle.concepts.formats.columns.choices import Choices
from oracle.concepts.formats.names import distinct, repeated_names
from oracle.concepts.formats.table.header import Heading, doubt_more_names, read_heading, recorded_heading
from oracle.concepts.formats.table.orange import orange_heading
from oracle.concepts.formats.table.splitting import (
    COMMENT_MARKS,
    DELIMITERS,
    SPACES,
    Row,
    choose_delimiter,
    is_comment,
    is_commented_row,
    is_drawn_truth_table,
    is_prose,
    is_ruled,
    ragged,
    sample_rows,
    split_rows,
    table_lines,
    without_bars,
)
from oracle.concepts.formats.text import Text
from oracle.concepts.reading import Reading

ANY_DELIMITER = "".join(DELIMITERS)
DELIMITED = {"table": ANY_DELIMITER, "csv": ";,", "tsv": "\t", "whitespace": SPACES}
"""The delimiters that each format may have."""
_SAMPLE_ROWS = 300
_SAMPLE_SIZE = 1 << 18
_EXCEL_HINT = re.compile(r'"?sep=([\t;,|])"?\s*')
_QUOTED_WORD = re.compile(r'"[A-Za-z]+"')
_QUOTED_NA = NA + "\ufeff"
"""Marks NA in quotes while its line is split. No input holds that character, as decoding removes it."""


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
    recorded, reading = choices.recorded, choices.recorded.reading or Reading()
    found = layout(
        table_lines(text), reading.delimiter or delimiters, choices.skipped_lines, not recorded.lenient
    )
    width = found.width
    if width < 2:
        tried = " or ".join(DELIMITERS[candidate] for candidate in delimiters)
        raise InputError(
            f"a table needs two columns or more, separated by {tried}; if this is none, give --format"
        )
    check_size(0, width)
    rows = found.rows
    if not recorded.literal:
        rows = (row for row in rows if row[1][0][-1:].isalnum() or not is_ruled(row[1]))
    sample = [(number, [cell.strip() for cell in cells]) for number, cells in islice(rows, _SAMPLE_ROWS)]
    heading, hashed = _heading(sample, width, choices), _Hashed(choices, sample)
    body = data_rows(chain(heading.body, rows), width, heading.names, heading.notes, hashed.is_data)
    columns, numbers = gather(body, width)

    given = [" ".join(name.split()) for name in heading.names or [""] * width]
    kept = [i for i, cells in enumerate(columns) if given[i] or cells.text.strip(END) or i == heading.target]
    sheet = Sheet(
        names=distinct(given[i] or f"col{at}" for at, i in enumerate(kept, 1)),
        columns=[columns[i] if recorded.literal else _without_stops(columns[i]) for i in kept],
        lines=numbers,
        has_names=heading.names is not None,
        source=text.source,
        notes=[
            "format: a delimited table",
            *text.notes,
            f"cells: separated by {DELIMITERS[found.delimiter]}",
            *heading.notes,
        ],
        reading=Reading(
            delimiter=found.delimiter,
            header_line=heading.line,
            first_line=int(numbers[0]) if len(numbers) else None,
            skipped_lines=tuple(hashed.comments),
        ),
        doubts=heading.doubts,
        target=None if heading.target is None else kept.index(heading.target),
        declared={at: heading.declared[i] for at, i in enumerate(kept) if i in heading.declared},
        no_features={at for at, i in enumerate(kept) if i in heading.no_features},
        repeated=repeated_names(given[i] for i in kept),
        indexed=heading.names is not None and bool(kept) and not given[kept[0]],
        bare_na=not (recorded.lenient or found.quotes_words),
        numerals=True,
    )
    if recorded.reading is None and not recorded.lenient:
        hashed.doubt(sheet, heading, width)
        sheet.refuse_doubts()
    return sheet


def _heading(sample: list[Row], width: int, choices: Choices) -> Heading:
    recorded = choices.recorded
    if not recorded.literal and choices.header is not False and (orange := orange_heading(sample, width)):
        return orange
    saved = recorded.reading
    if saved and saved.first_line and sample and saved.first_line <= sample[-1][0]:
        return recorded_heading(sample, width, saved)
    heading = read_heading(sample, width, choices.header, choices.named_columns, recorded.lenient)
    doubt_more_names(heading, width, choices.keep_lines or ())
    if choices.keep_lines and heading.body:  # the user may keep rows that were taken for a title
        start = heading.line or 0
        heading.body[:0] = [
            row for row in sample if start < row[0] < heading.body[0][0] and row[0] in choices.keep_lines
        ]
    return heading


class _Hashed:
    """The rows of full width that start like a comment.

    One that cannot be data is among the `comments`, which the reading records. Any other is a doubt.
    """

    def __init__(self, choices: Choices, sample: list[Row]) -> None:
        self._recorded, self._kept = choices.recorded, set(choices.keep_lines or ())
        self._sample = sample
        self._unsure: list[int] = []
        self.comments: list[int] = []

    def is_data(self, number: int, cells: list[str]) -> bool:
        if number in self._kept:
            return True
        if self._recorded.lenient or self._recorded.reading is not None:
            return not self._recorded.lenient
        is_data = not is_prose(cells, self._sample)
        (self._unsure if is_data else self.comments).append(number)
        return is_data

    def doubt(self, sheet: Sheet, heading: Heading, width: int) -> None:
        """In a file with no header, those above the first row count too."""
        first = sheet.reading.first_line or 0
        above = [(at, cells) for at, cells in self._sample if at < first and heading.names is None]
        rows = [at for at, cells in above if is_commented_row(cells, width, self._sample)]
        if lines := sorted({*rows, *self._unsure, *_marked_lines(sheet)} - self._kept):
            skip, keep = (sheet.option_for_lines(name, lines) for name in ("skip-lines", "keep-lines"))
            problem = (
                f"{line_numbers(lines)} may be data or a comment, as it starts like one but has every cell"
            )
            sheet.doubt(problem, f"give {skip} to leave it out, or {keep} to keep it", lines[0])


def _marked_lines(sheet: Sheet) -> list[int]:
    """Those that start with a cell such as #red or //2.5, where others start with red or with a number."""
    if not sheet.columns or not any(END + mark in END + sheet.columns[0].text for mark in COMMENT_MARKS):
        return []
    cells = sheet.columns[0]
    rests = {cell: cell.lstrip("#%/ ") for cell in cells.distinct if cell.startswith(COMMENT_MARKS)}
    others = cells.distinct - rests.keys() - {""}
    numeric = 2 * sum(map(looks_numeric, others)) > len(others)
    marked = {cell for cell, rest in rests.items() if rest in others or (numeric and looks_numeric(rest))}
    return [line for line, cell in zip(sheet.lines.tolist(), cells.split(), strict=True) if cell in marked]


def _without_stops(cells: Cells) -> Cells:
    """Stata, SAS and SPSS write a full stop for a missing number."""
    if not cells.holds("."):
        return cells
    column = cells.split()
    others = set(column) - {".", MISSING, ""}
    if not all(looks_numeric(cell) or cell.lower() in ("yes", "no", "true", "false") for cell in others):
        return cells
    return Cells.of(MISSING if cell == "." else cell for cell in column)


@dataclass(frozen=True)
class Layout:
    """How a file splits into `rows`, most of which have `width` cells.

    `quotes_words` says that it puts words in quotes, as R does. Then a bare NA has been made a missing value.
    """

    delimiter: str
    width: int
    rows: Iterator[Row]
    quotes_words: bool


def layout(lines: Iterator[str], candidates: str, skipped: Collection[int] = (), na: bool = True) -> Layout:
    """The `skipped` lines play no part. Without `na`, NA is a word whether or not it is in quotes."""
    if skipped:
        lines = ("\n" if number in skipped else line for number, line in enumerate(lines, 1))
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
    if not (na and _QUOTED_WORD.search("".join(sample))):
        return Layout(delimiter, width, split_rows(chain(sample, lines), delimiter), False)
    marked = (line.replace(f'"{NA}"', f'"{_QUOTED_NA}"') for line in chain(sample, lines))
    return Layout(delimiter, width, map(_without_bare_na, split_rows(marked, delimiter)), True)


def _without_bare_na(row: Row) -> Row:
    number, cells = row
    if NA not in "".join(cells):
        return row
    return number, [MISSING if cell.strip() == NA else cell.replace(_QUOTED_NA, NA) for cell in cells]


def data_rows(
    rows: Iterable[Row],
    width: int,
    names: list[str] | None,
    notes: list[str],
    is_data: Callable[[int, list[str]], bool],
    faults: dict[int, str] | None = None,
) -> Iterator[Row]:
    """A ragged row is an error; or, given `faults`, it comes with blank cells and is recorded there by line.

    `is_data` judges a row of full width that starts like a comment.
    """
    left_out: dict[str, list[int]] = {"comments": [], "the header again": []}
    needed = max((i + 1 for i, name in enumerate(names or []) if name), default=width)
    for number, cells in rows:
        commented = cells[0].startswith(COMMENT_MARKS) and is_comment(cells, width)
        if commented and not (len(cells) == width and is_data(number, cells)):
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
