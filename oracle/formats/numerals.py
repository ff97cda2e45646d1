"""Numbers as spreadsheets write them (1,5 or 1.234,5 or 1,234.5 or 12 %), turned into plain decimals."""

import re
from enum import Enum

from oracle.formats.decimals import all_numbers
from oracle.formats.grid import Cells, Grid
from oracle.formats.levels import is_missing_number
from oracle.formats.wording import quote

_GAPS = " \xa0\u202f'’"
_UNIT = re.compile(r"^([+-]?)[$€£¥]\s?|\s?[$€£¥%]$")
_SAMPLE = 50


class Mark(Enum):
    """The decimal mark."""

    POINT = "."
    COMMA = ","


def _style(mark: str, separators: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{separators}][0-9]{{3}})+|[0-9]+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?")


_STYLES = {Mark.POINT: _style(".", "," + _GAPS), Mark.COMMA: _style(",", "." + _GAPS)}
_TO_PLAIN = {Mark.POINT: str.maketrans("", "", "," + _GAPS), Mark.COMMA: str.maketrans(",", ".", "." + _GAPS)}


def looks_numeric(cell: str) -> bool:
    return any(style.fullmatch(_bare(cell)) for style in _STYLES.values())


def standardise(grid: Grid, delimiter: str) -> None:
    """Rewrite the grid's numbers in place. Where 1,234 could be read two ways, the other columns decide."""
    plain = {i for i, cells in enumerate(grid.columns) if all_numbers(cells)}
    fits = {i: marks for i, cells in enumerate(grid.columns) if i not in plain and (marks := _marks(cells))}
    if not fits:
        return
    fits |= {i: _marks(grid.columns[i]) for i in plain}
    certain = {mark for marks in fits.values() if len(marks) == 1 for mark in marks}
    for i, marks in sorted(fits.items()):
        cells = grid.columns[i]
        if i in plain and not (certain == {Mark.COMMA} and Mark.COMMA in marks and "." in cells.text):
            continue
        if len(marks) > 1 and len(certain) == 1:
            marks = certain
        elif len(marks) > 1 and "," in cells.text:
            marks = {Mark.COMMA if delimiter == ";" else Mark.POINT}
            grid.notes.append(_doubt(grid.names[i], cells, *marks))
        _rewrite(grid, i, Mark.POINT if Mark.POINT in marks else Mark.COMMA)


def _marks(cells: Cells) -> set[Mark]:
    """The decimal marks with which every cell is a number or missing."""
    if not all(looks_numeric(cell) or is_missing_number(cell) for cell in cells.first(_SAMPLE)):
        return set()
    numbers = [_bare(cell) for cell in set(cells.split()) if not is_missing_number(cell)]
    return {mark for mark, style in _STYLES.items() if numbers and all(map(style.fullmatch, numbers))}


def _bare(cell: str) -> str:
    return _UNIT.sub(r"\1", cell.replace("−", "-"))


def _rewrite(grid: Grid, i: int, mark: Mark) -> None:
    cells = grid.columns[i].split()
    units = {cell.strip("+-−0123456789.,eE" + _GAPS) for cell in cells if not is_missing_number(cell)}
    if len(units) > 1:  # 5% beside 0.05, or $ beside €
        return
    plain = Cells.of(_bare(cell).translate(_TO_PLAIN[mark]) for cell in cells)
    if plain != grid.columns[i]:
        grid.columns[i] = plain
        note = f"numbers: written with a decimal {mark.name.lower()}; units and digit grouping are dropped"
        grid.notes += [note] * (note not in grid.notes)


def _doubt(name: str, cells: Cells, mark: Mark) -> str:
    example = next(cell for cell in cells.split() if "," in cell)
    value = _bare(example).translate(_TO_PLAIN[mark])
    return f"doubt: {quote(example)} in column {quote(name)} was read as {value}; if that is wrong, save it without commas"
