"""Finds the title, the comments and the header at the top of a delimited file.

Each cell of the first row votes: for a header if it is unlike the cells below it, for data if it is like them.
"""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from oracle.base.errors import InputError
from oracle.base.wording import count, line_numbers, quote
from oracle.concepts.formats.cells.errors import is_error
from oracle.concepts.formats.cells.levels import MISSING, is_missing_number, value_of
from oracle.concepts.formats.cells.numerals import looks_numeric
from oracle.concepts.formats.cells.sheet import ColumnKind
from oracle.concepts.formats.columns.selection import named_like_a_class
from oracle.concepts.formats.table.splitting import Row, is_comment, ragged
from oracle.concepts.reading import Reading

_TITLE_ROWS = 30
_NO_HEADER = "header: none, so the columns are col1, col2, …"
_NEEDS_NO_HEADER = re.compile(r"all|col[0-9]+|")


@dataclass
class Heading:
    """`body` is the sampled rows of data.

    `names` are on `line`, if there is a header. The rest is as in `Sheet`.
    """

    body: list[Row]
    notes: list[str] = field(default_factory=list)
    names: list[str] | None = None
    target: int | None = None
    declared: dict[int, ColumnKind] = field(default_factory=dict)
    no_features: set[int] = field(default_factory=set)
    line: int | None = None
    doubts: list[tuple[str, int | None]] = field(default_factory=list)


def read_heading(
    sample: list[Row], width: int, header: bool | None, wanted: list[str], lenient: bool = False
) -> Heading:
    """`header` is what the user said, or None to guess. `wanted` holds the names that the user gave columns.

    If `lenient`, a comment just above the data holds the names even if it looks like a row.
    """
    start = _title_rows(sample, width)
    title, rows = sample[:start], sample[start:]
    if not rows:
        raise InputError("the table has no rows")
    (number, first), below = rows[0], _complete_rows(rows[1:], width)
    if len(first) < width - 1 or any(first[width:]):
        raise ragged(number, first, width)
    if header is None:
        above = title[-1] if title and (lenient or not _is_like_a_row(title[-1][1], width, below)) else None
        heading = _guess(rows, width, above)
        if (heading.names is None or heading.doubts) and any(
            _heads_a_column(name, first, below) for name in wanted
        ):
            header = True
    if header:
        heading = Heading(
            rows[1:], [f"header: line {number}"], _at_full_width(first, below, width), line=number
        )
    elif header is not None:
        heading = Heading(rows, [_NO_HEADER])
    if title:
        heading.notes.insert(0, f"not data: a title or comments on {line_numbers([at for at, _ in title])}")
    return heading


def recorded_heading(sample: list[Row], width: int, reading: Reading) -> Heading:
    """The heading that a saved result records. Nothing is guessed."""
    body = [row for row in sample if row[0] >= (reading.first_line or 0)]
    if (cells := dict(sample).get(reading.header_line or 0)) is None:
        return Heading(body, [_NO_HEADER])
    names = _commented_names(cells, width) if is_comment(cells, width) else None
    names = names or _at_full_width(cells, _complete_rows(body, width), width)
    return Heading(body, [f"header: line {reading.header_line}"], names, line=reading.header_line)


def doubt_more_names(heading: Heading, width: int, kept_lines: Collection[int]) -> None:
    """Doubt the first rows of the body that are like names: a second line of them, or the true header.

    Such a row has a word in every cell, which is nowhere else in its column, though the column holds numbers or
    repeats itself.
    """
    rows = [(at, cells) for at, cells in heading.body if len(cells) == width and cells != heading.names]
    if len(rows) < 5 or not (lines := [at for at, cells in rows[:_TITLE_ROWS] if _are_words(cells)]):
        return
    columns = [Counter(column) for column in zip(*(cells for _, cells in rows), strict=True)]
    regular = [
        2 * len(column) <= len(rows) + 2 or 2 * sum(map(looks_numeric, column)) > len(column)
        for column in columns
    ]
    odd = [
        at
        for at, cells in rows[:_TITLE_ROWS]
        if at in lines
        and at not in kept_lines
        and all(column[cell] == 1 for column, cell in zip(columns, cells, strict=True))
    ]
    if odd and 3 * sum(regular) > 2 * width and 2 * len(odd) < len(rows):
        listed, above = ",".join(map(str, odd)), f"{'1-' * (odd[-1] > 2)}{odd[-1] - 1}"
        as_header = f"--skip-lines {above} if line {odd[-1]} is the header, " * (odd[-1] > 1)
        advice = f"give {as_header}--skip-lines {listed} if it is no data, or --keep-lines {listed} if it is"
        heading.doubts.append((f"{line_numbers(odd)} may hold names, not data; {advice}", odd[0]))


def _are_words(cells: list[str]) -> bool:
    return not any(looks_numeric(cell) or is_missing_number(cell) or is_error(cell) for cell in cells)


def _heads_a_column(name: str, first: list[str], below: list[list[str]]) -> bool:
    """Whether a name that the user gave shows the first row to be a header: it is there, and never below."""
    word = " ".join(name.split()).casefold()
    if looks_numeric(word) or _NEEDS_NO_HEADER.fullmatch(word):
        return False
    places = [i for i, cell in enumerate(first) if " ".join(cell.split()).casefold() == word]
    return any(all(row == first or row[i : i + 1] != [first[i]] for row in below) for i in places)


def _guess(rows: list[Row], width: int, above: Row | None) -> Heading:
    """`above` is the last row of any title, which may hold the names as a comment."""
    (number, first), below = rows[0], _complete_rows(rows[1:], width)
    fitted = _at_full_width(first, below, width)
    names, values = _votes(fitted, below)
    marked = [i for i, cell in enumerate(first) if named_like_a_class(cell)]
    if names == len(marked) == 1 and values > max(1, width // 2):
        note = f"header: none; line {number} has {quote(first[marked[0]])} for its class, so it is left out"
        return Heading(rows[1:], [note], target=marked[0])
    unclear = f"line {number} may hold names or data; give --header if it is the header, or else --no-header"
    all_words = not any(map(looks_numeric, first)) and len(set(first)) == len(first)
    if names > values or (names == values and all_words):
        heading, sure = Heading(rows[1:], [f"header: line {number}"], fitted, line=number), names and not values
    elif above and (commented := _commented_names(above[1], width)):
        return Heading(rows, [f"header: the comment above line {number}"], commented, line=above[0])
    else:
        heading, sure = Heading(rows, [_NO_HEADER]), not names and not _may_be_numbered(first, below)
    heading.doubts += [(unclear, number)] * (not sure)
    return heading


def _may_be_numbered(first: list[str], below: list[list[str]]) -> bool:
    """Whether numbers may be names, as 0, 1, 2 or years are: they rise, and stand out from their columns."""
    numbers = [int(cell) for cell in first if cell.isdecimal() and len(cell) < 10]
    if len(numbers) < max(2, len(first) - 1) or numbers != sorted(set(numbers)) or len(below) < 2:
        return False
    columns = [set(column) for column in zip(*below, strict=True)]
    unlike = sum(
        cell not in column and (2 * len(column) <= len(below) or not "".join(column).isdigit())
        for cell, column in zip(first, columns, strict=True)
    )
    return 2 * unlike > len(first) or (unlike > 0 and numbers[-1] - numbers[0] == len(numbers) - 1)


def _title_rows(sample: list[Row], width: int) -> int:
    """How many rows come before the table. Rows of several cells count only if a header follows them."""
    fullest = max((sum(map(bool, cells)) for cells in _complete_rows(sample, width)), default=width)
    plain = 0  # leading rows that are plainly no data
    for i, (number, cells) in enumerate(sample):
        filled, below = [cell for cell in cells if cell], _complete_rows(sample[i + 1 :], width)
        if is_comment(cells, width) or (len(filled) == 1 and _is_prose(filled[0], cells, below)):
            plain += plain == i
        elif len(cells) >= width - 1 and 2 * len(filled) >= fullest and not any(cells[width:]):
            complete = len(cells) >= width and len(set(filled)) >= fullest
            set_apart = bool(below) and sample[i + 1][0] > number + 1
            outranked = _has_class_name(below[0] if below else []) and not _has_class_name(cells)
            if (complete and not set_apart and not outranked) or not _opens_with_names(below):
                names, values = _votes(["", *cells][-width:] if len(cells) < width else cells[:width], below)
                return i if names > values else plain
        if i - plain > _TITLE_ROWS:
            break
    return plain


def _complete_rows(rows: list[Row], width: int) -> list[list[str]]:
    return [cells for _, cells in rows if len(cells) == width and not is_comment(cells, width)]


def _has_class_name(cells: list[str]) -> bool:
    return any(map(named_like_a_class, cells))


def _is_prose(cell: str, row: list[str], below: list[list[str]]) -> bool:
    heads_an_index = row == ["", cell]
    return not (heads_an_index or looks_numeric(cell) or any(cell in other for other in below))


def _opens_with_names(rows: list[list[str]]) -> bool:
    if len(rows) < 4:
        return False
    names, values = _votes(rows[0], rows[1:])
    return not values and 3 * names > 2 * len(rows[0])


def _at_full_width(first: list[str], below: list[list[str]], width: int) -> list[str]:
    """The first row padded: at the front for R's unnamed row names, at the end for a trailing delimiter."""
    if len(first) >= width or not any(row[-1] for row in below):
        return [*first, ""][:width]
    if len({row[0] for row in below}) < len(below):
        raise InputError(f"the first row has {count(len(first), 'cell')}, but the others have {width}")
    return ["", *first]


def _commented_names(cells: list[str], width: int) -> list[str] | None:
    """The header as numpy.savetxt writes it."""
    names = cells[1:] if cells[0] == "#" else [cells[0].lstrip("# "), *cells[1:]]
    return names if cells[0].startswith("#") and len(names) == width and all(names) else None


def _is_like_a_row(comment: list[str], width: int, below: list[list[str]]) -> bool:
    if (cells := _commented_names(comment, width)) is None:
        return False
    names, values = _votes(cells, below)
    return not names and 2 * values > width


def _votes(first: list[str], below: list[list[str]]) -> tuple[int, int]:
    """How many of the first row's cells look like names, and how many like values."""
    others = [row for row in below if row != first]
    if 0 < len(others) < len(below) and _may_be_repeated(first, others) and not _votes(first, others)[1]:
        below = others  # files that were joined repeat their header
    columns = [[row[i] for row in below] for i in range(len(first))]
    if _are_positions(first, columns):
        return len(first), 0
    votes = list(map(_is_name, first, columns))
    return votes.count(True), votes.count(False)


def _may_be_repeated(first: list[str], below: list[list[str]]) -> bool:
    """Whether a first row that recurs may still be a header. In a table of words it is likelier to be data."""
    return _has_class_name(first) or any(map(looks_numeric, below[0]))


def _are_positions(first: list[str], columns: list[list[str]]) -> bool:
    """Whether the row is 0, 1, 2, …, as pandas names an array's columns, and unlike the rows under it."""
    numbers = first[first[0] == "" : -1]
    if len(numbers) < 2 or numbers != [str(i) for i in range(len(numbers))]:
        return False
    unlike = [
        cell not in column and (3 * len(set(column)) <= len(column) or not "".join(column).isdigit())
        for cell, column in zip(first, columns, strict=True)
    ]
    return unlike[-1] and 2 * sum(unlike) >= len(first)


def _is_name(cell: str, column: list[str]) -> bool | None:
    """A cell's vote: true for a name, false for a value of its column, and None if it could be either."""
    if not cell:
        return None
    if cell in column or cell == MISSING or looks_numeric(cell):
        return False
    if is_missing_number(cell) or value_of(cell) is not None:  # Na and No are names as often as values
        return None
    present = Counter({other: n for other, n in Counter(column).items() if not is_missing_number(other)})
    if (
        named_like_a_class(cell)
        or 2 * sum(present[other] for other in filter(looks_numeric, present)) > present.total()
    ):
        return True
    stems = {_stem(other) for other in present}
    if _stem(cell) in stems:  # data_1 above data_2
        return False
    return True if len(stems) < present.total() else None


def _stem(cell: str) -> tuple[str, bool]:
    return cell.rstrip("0123456789"), cell[-1].isdigit()
