"""Numbers as spreadsheets write them (1,5 or 1.234,5 or 1,234.5 or 12 % or (7)), made plain decimals."""

import re
from collections.abc import Collection, Container

from oracle.base.wording import quote
from oracle.concepts.formats.cells.decimals import NUMBER
from oracle.concepts.formats.cells.levels import is_missing_number
from oracle.concepts.formats.cells.sheet import END, Cells, Sheet
from oracle.concepts.reading import DecimalMark

POINT, COMMA = DecimalMark.POINT, DecimalMark.COMMA
SAY_THE_MARK = "say which is the decimal mark with --decimal point or --decimal comma"
_GAPS = " \xa0\u202f'’"
_UNITS = "$€£¥%"
_UNIT = re.compile(rf"^([+-]?)[$€£¥]\s?|\s?[{_UNITS}]$")
_ACCOUNTED = re.compile(r"\((.+)\)|(.+)-")
_SAMPLE = 50
_SIGNS = {POINT: ".", COMMA: ","}
_SEPARATORS = {POINT: "," + _GAPS, COMMA: "." + _GAPS}


def _style(mark: DecimalMark) -> str:
    sign, separators = _SIGNS[mark], _SEPARATORS[mark]
    whole = rf"(?:[0-9]++(?![{separators}])|[1-9][0-9]{{0,2}}+(?>(?:[{separators}][0-9]{{3}})+))"
    return rf"[+-]?+(?:{whole}(?:[{sign}][0-9]*+)?|[{sign}][0-9]++)(?:[eE][+-]?+[0-9]++)?"


_STYLES = {mark: re.compile(_style(mark)) for mark in DecimalMark}
_MISFITS = {  # a word is let through: it is missing, or is reported once the column is read
    mark: re.compile(rf"{END}(?!(?:{_style(mark)}|[A-Za-z?#/<>]*+){END}|\Z)") for mark in DecimalMark
}


def looks_numeric(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or readings_of(cell))  # most cells are plain


def readings_of(cell: str) -> dict[DecimalMark, str]:
    """The cell as a plain decimal, under each mark that it could have."""
    bare = _bare(cell)
    return {mark: _plain(bare, mark) for mark, style in _STYLES.items() if style.fullmatch(bare)}


def normalise_numbers(
    sheet: Sheet, used: Container[int | None], as_typed: Collection[int], decimal: str | None
) -> None:
    """Rewrite the numbers of the `used` columns in place, and record their decimal mark.

    Where 1,234 could be read two ways, `decimal` decides if the user gave it, or else the other columns do.
    The columns that are to stay `as_typed` play no part.
    """
    numeric = {
        i: cells for i, cells in enumerate(sheet.columns) if i not in as_typed and _opens_with_numbers(cells)
    }
    given = None if decimal is None else DecimalMark(decimal)
    semicolons = sheet.reading.delimiter == ";"
    signs = _SEPARATORS[given or POINT] + "," + "." * semicolons
    if not any(_has_units(cells) or _has_any(cells, signs) for cells in numeric.values()):
        sheet.record(decimal=given or (POINT if any("." in cells.text for cells in numeric.values()) else None))
        return
    bare = {i: _without_units(cells) for i, cells in numeric.items()}
    fits = {
        i: {mark for mark in DecimalMark if not _MISFITS[mark].search(END + c.text)} for i, c in bare.items()
    }
    shown = {given} if given else {mark for marks in fits.values() if len(marks) == 1 for mark in marks}
    usual = next(iter(shown)) if len(shown) == 1 else None
    chosen: dict[int, DecimalMark] = {}
    for i, marks in fits.items():
        if marks and i in used:
            chosen[i] = (
                marks.pop() if len(marks) == 1 else usual or _guessed_mark(sheet, i, bare[i], semicolons)
            )
    changed = {
        i: plain for i, mark in chosen.items() if (plain := _plain(bare[i].text, mark)) != numeric[i].text
    }
    sheet.columns = [Cells(changed[i]) if i in changed else cells for i, cells in enumerate(sheet.columns)]
    marked = {i: mark for i, mark in chosen.items() if _has_any(bare[i], ".,")}
    usual = usual or (POINT if marked else None)
    sheet.record(
        decimal=usual,
        other_decimal=tuple(sheet.names[i] for i, mark in marked.items() if mark is not usual),
        percent=tuple(sheet.names[i] for i in changed if "%" in numeric[i].text),
    )
    if changed:
        names = " or ".join(sorted({chosen[i] for i in changed}))
        sheet.notes.append(f"numbers: with a decimal {names}; any units and grouping dropped")


def _guessed_mark(sheet: Sheet, i: int, cells: Cells, semicolons: bool) -> DecimalMark:
    """For a column that fits both marks. Between semicolons, 1.200 beside 950 is likely to be grouped."""
    mixed = semicolons and "." in cells.text and any(map(str.isdecimal, cells.distinct))
    if "," in cells.text or mixed:
        row, example = next((row, cell) for row, cell in enumerate(cells.split()) if "," in cell or "." in cell)
        values = " or ".join(readings_of(example).values())
        sheet.doubt(
            f"{quote(example)} in {sheet.describe(i)} may be {values}", SAY_THE_MARK, int(sheet.lines[row])
        )
    return COMMA if semicolons and "," in cells.text else POINT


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


def _plain(text: str, mark: DecimalMark) -> str:
    for separator in _SEPARATORS[mark]:
        text = text.replace(separator, "")
    return text.replace(_SIGNS[mark], ".")
