"""Numbers as spreadsheets write them (1,5 or 1.234,5 or 1,234.5 or 12 % or (7)), made plain decimals."""

import re
from enum import Enum

from oracle.formats.cells.decimals import NUMBER
from oracle.formats.cells.levels import is_missing_number
from oracle.formats.cells.sheet import END, Cells, Sheet
from oracle.formats.wording import quote

_GAPS = " \xa0\u202f'’"
_UNITS = "$€£¥%"
_UNIT = re.compile(rf"^([+-]?)[$€£¥]\s?|\s?[{_UNITS}]$")
_ACCOUNTED = re.compile(r"\((.+)\)|(.+)-")
_SAMPLE = 50


class Mark(Enum):
    """The decimal mark."""

    POINT = "."
    COMMA = ","


def _style(mark: str, separators: str) -> str:
    whole = rf"(?:[0-9]++(?![{separators}])|[1-9][0-9]{{0,2}}+(?:[{separators}][0-9]{{3}})++)"
    return rf"[+-]?+(?:{whole}(?:[{mark}][0-9]*+)?+|[{mark}][0-9]++)(?:[eE][+-]?+[0-9]++)?+"


_SEPARATORS = {Mark.POINT: "," + _GAPS, Mark.COMMA: "." + _GAPS}
_NUMBER = re.compile("|".join(_style(mark.value, _SEPARATORS[mark]) for mark in Mark))
_COLUMNS = {  # a word is let through: it is missing, or is reported once the column is read
    mark: re.compile(rf"(?:(?:{_style(mark.value, _SEPARATORS[mark])}|[A-Za-z?#/<>]*+){END})*+")
    for mark in Mark
}


def looks_numeric(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or _NUMBER.fullmatch(_bare(cell)))  # most cells are plain


def normalise_numbers(sheet: Sheet, delimiter: str, decimal: str | None = None) -> None:
    """Rewrite the sheet's numbers in place. Where 1,234 could be read two ways, the other columns decide.

    `decimal` is "point" or "comma", if the user has said which mark it is.
    """
    numeric = {i: cells for i, cells in enumerate(sheet.columns) if _opens_with_numbers(cells)}
    given = None if decimal is None else Mark[decimal.upper()]
    if not any(
        _has_units(cells) or _has_any(cells, _SEPARATORS[given or Mark.POINT] + ",")
        for cells in numeric.values()
    ):
        return
    bare = {i: _without_units(cells) for i, cells in numeric.items()}
    fits = {i: {mark for mark in Mark if _COLUMNS[mark].fullmatch(cells.text)} for i, cells in bare.items()}
    certain = {given} if given else {mark for marks in fits.values() if len(marks) == 1 for mark in marks}
    used, columns = set(), list(sheet.columns)
    for i, marks in fits.items():
        if len(marks) > 1 and len(certain) == 1:
            marks = certain
        elif len(marks) > 1:
            marks = {Mark.COMMA if delimiter == ";" and "," in bare[i].text else Mark.POINT}
            _warn_of_commas(sheet, i, bare[i], *marks)
        for mark in marks:
            if (plain := _plain(bare[i].text, mark)) != columns[i].text:
                columns[i] = Cells(plain)
                used.add(mark.name.lower())
    sheet.columns = columns
    if used:
        sheet.notes.append(
            f"numbers: with a decimal {' or '.join(sorted(used))}; any units and grouping dropped"
        )


def _opens_with_numbers(cells: Cells) -> bool:
    return all(looks_numeric(cell) or is_missing_number(cell) for cell in set(cells.first(_SAMPLE)))


def _has_any(cells: Cells, characters: str) -> bool:
    return any(character in cells.text for character in characters)


def _has_units(cells: Cells) -> bool:
    return _has_any(cells, _UNITS + "(−") or "-" + END in cells.text


def _without_units(cells: Cells) -> Cells:
    """The cells less their unit, if all have the same one. 5% beside 0.05 stays, and is an error later."""
    if not _has_units(cells):
        return cells
    units = sorted(cells.text.count(unit) for unit in _UNITS)
    column = cells.split()
    if units[-2] or units[-1] not in (0, sum(not is_missing_number(cell) for cell in column)):
        return cells
    return Cells.of(map(_bare, column))


def _bare(cell: str) -> str:
    """Without its unit, and with the minus in front: accountants write (5) or 5-."""
    if negative := _ACCOUNTED.fullmatch(cell):
        cell = "-" + (negative[1] or negative[2])
    return _UNIT.sub(r"\1", cell.replace("−", "-"))


def _plain(text: str, mark: Mark) -> str:
    for separator in _SEPARATORS[mark]:
        text = text.replace(separator, "")
    return text.replace(mark.value, ".")


def _warn_of_commas(sheet: Sheet, i: int, cells: Cells, mark: Mark) -> None:
    if "," in cells.text:
        example = next(cell for cell in cells.split() if "," in cell)
        reading = f"{quote(example)} in {sheet.describe(i)} was read as {_plain(example, mark)}"
        sheet.warn(reading, "say which is the decimal mark with --decimal point or --decimal comma")
