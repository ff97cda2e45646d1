"""CSV, TSV and whitespace-separated files, as people and spreadsheets save them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from oracle.errors import InputError
from oracle.formats.grid import END, Grid, check_size, gather
from oracle.formats.header import header_votes
from oracle.formats.names import distinct
from oracle.formats.numerals import looks_numeric, standardise
from oracle.formats.roles import named_like_a_class
from oracle.formats.rows import DELIMITERS, SPACES, Row, choose_delimiter, split_rows, table_lines
from oracle.formats.text import Text
from oracle.formats.wording import count, line_numbers, quote

CANDIDATES = {"table": "".join(DELIMITERS), "csv": ";,", "tsv": "\t", "whitespace": SPACES}
_SAMPLE_ROWS = 300
_SAMPLE_SIZE = 1 << 18
_TITLE_ROWS = 30
_EXCEL_HINT = re.compile(r'"?sep=([\t;,|])"?\s*')


def read_delimited(text: Text, format: str, header: bool | None) -> Grid:
    delimiter, width, lines = _layout(table_lines(text), CANDIDATES[format])
    check_size(0, width)
    rows = split_rows(lines, delimiter)
    sample = [(number, [cell.strip() for cell in cells]) for number, cells in islice(rows, _SAMPLE_ROWS)]
    start = _start(sample, width)
    notes = [f"cells: separated by {DELIMITERS[delimiter]}"]
    if start:
        notes.append(f"left out: a title or comments on {line_numbers([n for n, _ in sample[:start]])}")
    names, target, body = _heading(sample[:start], sample[start:], width, header, notes)
    data = _data_rows(chain(body, rows), width, names, notes)
    columns, numbers = gather(data, width)
    given = names or [""] * width
    kept = [i for i, cells in enumerate(columns) if given[i] or cells.text.strip(END) or i == target]
    grid = Grid(
        names=distinct(" ".join(given[i].split()) or f"col{at}" for at, i in enumerate(kept, 1)),
        columns=[columns[i] for i in kept],
        lines=numbers,
        named=names is not None,
        source=text.source,
        notes=[*notes, *text.notes],
        target=None if target is None else kept.index(target),
    )
    standardise(grid, delimiter)
    return grid


def _layout(lines: Iterator[str], candidates: str) -> tuple[str, int, Iterable[str]]:
    """The delimiter, the number of columns, and all the lines again."""
    sample: list[str] = []
    size = 0
    for line in lines:
        sample.append(line)
        if (size := size + len(line)) > _SAMPLE_SIZE and len(sample) > 3:
            break
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        candidates, sample[0] = hint[1], "\n"
    delimiter, width = choose_delimiter([line for line in sample if line.strip()][:_SAMPLE_ROWS], candidates)
    if width < 2:
        tried = ", ".join(DELIMITERS[candidate] for candidate in candidates)
        raise InputError(
            f"a table needs two columns or more, separated by {tried}; if this is no table, give --format"
        )
    return delimiter, width, chain(sample, lines)


def _is_comment(cells: list[str], width: int) -> bool:
    first = cells[0].lstrip()
    if first.startswith("# ") or (first == "#" and len(cells) != width):
        return True
    return first.startswith(("#", "%", "//")) and sum(map(bool, cells)) < min(len(cells) + 1, width)


def _start(sample: list[Row], width: int) -> int:
    """How many rows come before the table proper. A row that might be data is never among them."""
    used = max((sum(map(bool, cells)) for _, cells in sample if len(cells) == width), default=width)
    lone = 0  # leading rows that are plainly not data
    for i, (_, cells) in enumerate(sample):
        filled = [cell for cell in cells if cell]
        below = [row for _, row in sample[i + 1 :] if len(row) == width]
        if _is_comment(cells, width) or (len(filled) == 1 and _is_prose(filled[0], cells, below)):
            lone += lone == i
        elif width - 1 <= len(cells) and len(filled) >= max(used - 1, min(used, 2)) - used // 4:
            names, values = header_votes(_fitted(cells, width), below)
            is_header = names > values and (len(cells) >= width or not _header_follows(below))
            if is_header or (len(cells) >= width and not _header_follows(below)):
                return i if is_header else lone
        if i - lone > _TITLE_ROWS:
            break
    return lone


def _header_follows(rows: list[list[str]]) -> bool:
    return len(rows) > 2 and header_votes(rows[0], rows[1:])[0] > len(rows[0]) / 2


def _is_prose(cell: str, row: list[str], below: list[list[str]]) -> bool:
    if len(row) == 2 and not row[0]:  # the header of an index and one column
        return False
    return not looks_numeric(cell) and not any(cell in other for other in below)


def _fitted(names: list[str], width: int) -> list[str]:
    """R leaves the column of row names out of the header."""
    return ["", *names] if len(names) == width - 1 else names[:width]


def _heading(
    title: list[Row], rows: list[Row], width: int, header: bool | None, notes: list[str]
) -> tuple[list[str] | None, int | None, list[Row]]:
    """The columns' names, the target if it is marked, and the rows of data."""
    if not rows:
        raise InputError("the table has no rows")
    (number, first), below = rows[0], [cells for _, cells in rows[1:] if len(cells) == width]
    if len(first) < width - 1 or any(first[width:]):
        raise _ragged(number, first, width)
    names, values = header_votes(_fitted(first, width), below)
    marked = [i for i, cell in enumerate(first) if named_like_a_class(cell)]
    if header is None and names == len(marked) == 1 and values > max(1, width // 2):
        notes.append(f"header: none; line {number} has {quote(first[marked[0]])} for its class, so is left out")
        return None, marked[0], rows[1:]
    if header or (header is None and (names > values or _names_only(first, names, values))):
        notes.append(f"header: line {number}")
        if header is None and (values or not names):
            notes.append(f"doubt: line {number} was read as names; if it is a row of data, give --no-header")
        return (
            _fitted(first, width) if any(first) and _lacks_first(first, below) else _padded(first, width),
            None,
            rows[1:],
        )
    if header is None and title and (commented := _commented_names(title[-1][1], width)):
        notes.append(f"header: the comment on line {title[-1][0]}")
        return commented, None, rows
    notes.append("header: none, so the columns are col1, col2, …")
    if header is None and names:
        notes.append(f"doubt: line {number} was read as data; if it holds names, give --header")
    return None, None, rows


def _names_only(first: list[str], names: int, values: int) -> bool:
    return names == values and not any(map(looks_numeric, first)) and len(set(first)) == len(first)


def _lacks_first(names: list[str], below: list[list[str]]) -> bool:
    """Whether a header that is one short lacks its first name, and not one for a trailing delimiter."""
    if not below or len(names) != len(below[0]) - 1 or not any(row[-1] for row in below):
        return False
    if len({row[0] for row in below}) < len(below):
        raise InputError(f"the header has {count(len(names), 'name')}, but the rows have {len(below[0])} cells")
    return True


def _padded(names: list[str], width: int) -> list[str]:
    return [*names, ""][:width]


def _commented_names(cells: list[str], width: int) -> list[str] | None:
    """The header as numpy.savetxt writes it."""
    if not cells[0].startswith("#"):
        return None
    names = cells[1:] if cells[0] == "#" else [cells[0].lstrip("# "), *cells[1:]]
    return names if len(names) == width and all(names) else None


def _data_rows(rows: Iterable[Row], width: int, names: list[str] | None, notes: list[str]) -> Iterator[Row]:
    left_out: dict[str, list[int]] = {"comments": [], "the header again": []}
    named = max((i for i, name in enumerate(names or []) if name), default=width - 1) + 1
    for number, cells in rows:
        if cells[0][:1] in "#%/" and _is_comment(cells, width):
            left_out["comments"].append(number)
        elif names and cells[0].strip() == names[0] and _padded([c.strip() for c in cells], width) == names:
            left_out["the header again"].append(number)
        elif len(cells) == width:
            yield number, cells
        elif len(cells) >= named and not "".join(cells[width:]).strip():  # only trailing delimiters differ
            yield number, (cells + [""] * width)[:width]
        else:
            raise _ragged(number, cells, width)
    notes += [f"left out: {what} on {line_numbers(lines)}" for what, lines in left_out.items() if lines]


def _ragged(number: int, cells: list[str], width: int) -> InputError:
    if len(cells) > width:
        way_out = "put quotes round a cell that holds the delimiter"
    else:
        way_out = "write ? for a missing value, or remove the line if it is no row"
    return InputError(
        f"this row has {count(len(cells), 'cell')}, but most have {width}; {way_out}", line=number
    )
