"""CSV, TSV and whitespace-separated files, as people and spreadsheets save them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from oracle.concept.reading import Reading
from oracle.errors import InputError
from oracle.formats.cells.levels import MISSING, NA, is_missing_number
from oracle.formats.cells.numerals import looks_numeric
from oracle.formats.cells.sheet import END, Cells, Sheet, check_size, gather
from oracle.formats.columns.choices import Choices
from oracle.formats.names import distinct, repeated_names
from oracle.formats.table.header import Heading, doubt_more_names, read_heading, recorded_heading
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
_FEW_ROWS = 20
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
        rows = (row for row in rows if row[1][0][:1].isalnum() or not is_ruled(row[1]))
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
    hashed.doubt(sheet, heading, width)
    if recorded.reading is None and not recorded.lenient:
        sheet.refuse_doubts()
    return sheet


def _heading(sample: list[Row], width: int, choices: Choices) -> Heading:
    recorded = choices.recorded
    if not recorded.literal and choices.header is not False and (orange := orange_heading(sample, width)):
        return orange
    if (
        recorded.reading
        and recorded.reading.first_line
        and sample
        and recorded.reading.first_line <= sample[-1][0]
    ):
        return recorded_heading(sample, width, recorded.reading)
    heading = read_heading(sample, width, choices.header, choices.named_columns)
    doubt_more_names(heading, width, choices.keep_lines or ())
    if choices.keep_lines and heading.body:  # the user may keep rows that were taken for a title
        start = heading.line or 0
        heading.body[:0] = [
            row for row in sample if start < row[0] < heading.body[0][0] and row[0] in choices.keep_lines
        ]
    return heading


class _Hashed:
    """The rows of full width that start with "# ".

    Each is a comment if it has a word where others have numbers.
    """

    def __init__(self, choices: Choices, sample: list[Row]) -> None:
        self._recorded, self._kept = choices.recorded, set(choices.keep_lines or ())
        self._sample = sample
        self._unsure: list[int] = []

    def is_data(self, number: int, cells: list[str]) -> bool:
        if number in self._kept:
            return True
        if self._recorded.lenient or is_prose(cells, self._sample):
            return False
        self._unsure.append(number)
        return True

    def doubt(self, sheet: Sheet, heading: Heading, width: int) -> None:
        """In a file with no header, those above the first row count too."""
        first = sheet.reading.first_line or 0
        above = [(at, cells) for at, cells in self._sample if at < first and heading.names is None]
        rows = [
            at
            for at, cells in above
            if len(cells) == width and is_comment(cells, width) and not is_prose(cells, self._sample)
        ]
        if lines := rows + self._unsure:
            skip, keep = (sheet.option_for_lines(name, lines) for name in ("skip-lines", "keep-lines"))
            problem = f"{line_numbers(lines)} may be data or a comment, as it starts with # but has every cell"
            sheet.doubt(problem, f"give {skip} to leave it out, or {keep} to keep it", lines[0])


def is_prose(cells: list[str], sample: list[Row]) -> bool:
    """Whether a row that starts with "# " cannot be data.

    Its other cells are blank, or it has a word among numbers.
    """
    rows = [row for _, row in sample[-_FEW_ROWS:] if len(row) == len(cells) and not is_comment(row, len(row))]
    own = [cells[0].lstrip("# "), *map(str.strip, cells[1:])]
    words = [i for i, cell in enumerate(own) if not looks_numeric(cell) and not is_missing_number(cell)]
    return not any(own[1:]) or any(2 * sum(looks_numeric(row[i]) for row in rows) > len(rows) for i in words)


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
