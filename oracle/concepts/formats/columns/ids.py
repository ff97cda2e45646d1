"""Columns that merely name their rows. Left in, such a column makes any table separable."""

import re
from itertools import pairwise

from oracle.concepts.formats.cells.column import FEW_LEVELS, QUANTITY, holds_dates
from oracle.concepts.formats.cells.decimals import NUMBER
from oracle.concepts.formats.cells.levels import is_missing_number
from oracle.concepts.formats.cells.numerals import looks_numeric
from oracle.concepts.formats.cells.sheet import Sheet

_ID_NAME = re.compile(
    r"(?i: (?:.*[\W_])?(?:id|uuid|name) | id[\W_].* | index|idx|key|row|nr|nro|no\.?|\#|unnamed:\ 0 )"
    r"| .*[a-z]I[dD]",
    re.VERBOSE,
)
_INDEX_NAME = re.compile(
    r"\.\.\.1|X(?:\.[0-9]|1)?|V1|(?i:unnamed:?[ _]0(?:\.[0-9])*|row[ ._]?names|level_0|obs|_n_?)"
)
"""What R, readr, data.table and pandas call the row numbers of a file that they saved and read again."""
_UNIT_NAME = re.compile(r"(?i)col1|sample|case|subject|patient|record|instance|example|number|num|s\.? ?no\.?")
_VARIABLE_NAME = re.compile(r"[a-zA-Z]_?[0-9]*")
_WHOLE = re.compile(r"([0-9]{1,30})(?:\.0+)?")
_SERIAL = re.compile(r"([^0-9]+)[0-9]+")
_SAMPLE = 200
_FEW_ROWS = 4


def find_ids(sheet: Sheet, features: list[int], explicit: set[int]) -> set[int]:
    """The features that are ids; but none if all of them look like ids, as nothing would be left.

    A column of row numbers is a doubt if it stays, or if it goes although its name may be a variable's.
    """
    varied = [i for i in sheet.maybe_varied(features, _fewest_values(sheet)) if _is_open(sheet, i, explicit)]
    numbering = [i for i in varied if _numbers_rows(sheet, i)]
    ids = {i for i in varied if _is_id(sheet, i)}
    ids |= {i for i in numbering if _is_saved_index(sheet, i)}
    if len(ids) == len(features):
        return set()
    for i in numbering:
        if len(features) > 1 and not (i in ids and (_is_named_as_id(sheet, i) or _is_from_r(sheet, i))):
            leave, keep = (sheet.option(name, i + 1) for name in ("ignore", "numeric"))
            sheet.doubt(
                f"{sheet.describe(i)} looks like a row number",
                f"give {leave} to leave it out, or {keep} to keep it",
            )
    return ids


def _numbers_rows(sheet: Sheet, i: int) -> bool:
    """Whether the cells are different whole numbers: a run in any order, or a rising first column."""
    head = sheet.columns[i].first(_FEW_ROWS)
    if len(set(head)) < _FEW_ROWS or None in map(_row_number, head):
        return False
    cells = sheet.columns[i].split()
    if len(set(cells)) < len(cells):
        return False
    numbers = [number for number in map(_row_number, cells) if number is not None]
    if len(numbers) < len(cells):
        return False
    many, rising = len(cells) > FEW_LEVELS, numbers == sorted(numbers)
    if max(numbers) - min(numbers) == len(numbers) - 1 and (many or (rising and numbers[0] <= 1)):
        return True
    return i == 0 and (bool(_INDEX_NAME.fullmatch(sheet.names[i])) or (many and rising))


def _row_number(cell: str) -> int | None:
    """The whole number from 0 that a cell holds, which may be written 7, 7.0 or 7.000e+00."""
    if len(cell) > 30 or not NUMBER.fullmatch(cell):
        return None
    if cell.isdigit():
        return int(cell)
    return int(number) if (number := float(cell)).is_integer() and number >= 0 else None


def _is_saved_index(sheet: Sheet, i: int) -> bool:
    """X, X1 and V1 are variables' names too, so they count only at the front, from 1, and with no X2 or V2."""
    name = sheet.names[i]
    if not _VARIABLE_NAME.fullmatch(name):
        return bool(_INDEX_NAME.fullmatch(name))
    in_front = all(map(_INDEX_NAME.fullmatch, sheet.names[: i + 1])) and f"{name[0]}2" not in sheet.positions
    return in_front and list(map(_row_number, sheet.columns[i].split())) == list(range(1, len(sheet.lines) + 1))


def _is_from_r(sheet: Sheet, i: int) -> bool:
    """Whether it is the X that R makes of a file's row names, in a file that has R's quotes."""
    return sheet.names[i].startswith("X") and sheet.numerals and not sheet.bare_na and _is_saved_index(sheet, i)


def _is_named_as_id(sheet: Sheet, i: int) -> bool:
    name = sheet.names[i]
    known = any(pattern.fullmatch(name[-80:]) for pattern in (_ID_NAME, _INDEX_NAME, _UNIT_NAME))
    return (known and not _VARIABLE_NAME.fullmatch(name)) or (sheet.indexed and i == 0)


def _fewest_values(sheet: Sheet) -> float:
    """How many different values an id has at least, in a sample."""
    return max(2, min(len(sheet.lines), _SAMPLE) / 2)


def taken_for_id(sheet: Sheet, i: int, explicit: set[int]) -> bool:
    return _is_open(sheet, i, explicit) and _is_id(sheet, i)


def _is_open(sheet: Sheet, i: int, explicit: set[int]) -> bool:
    """Whether column i could be an id. It never is if the user gave its kind, or in an array without names."""
    return (sheet.has_names or sheet.source is not None) and i not in explicit


def _is_id(sheet: Sheet, i: int) -> bool:
    """Nearly every value must differ; and numbers must also be named like an id, or count the rows."""
    rows, name = len(sheet.lines), sheet.names[i]
    cells = sheet.columns[i].first(_SAMPLE)
    present = {cell for cell in set(cells) if not is_missing_number(cell)}
    if len(present) < _fewest_values(sheet):
        return False
    sample = [cell for cell in cells if cell in present]
    named = bool(_ID_NAME.fullmatch(name[-80:])) or (sheet.indexed and i == 0)
    numbers = [int(match[1]) for cell in sample if (match := _WHOLE.fullmatch(cell))]
    if len(numbers) == len(sample):
        may_count = i == 0 and rows > FEW_LEVELS and not _VARIABLE_NAME.fullmatch(name)
        return (named or (may_count and _count_rows(numbers))) and _mostly_differ(sheet, i, 0.5)
    if 2 * sum(map(looks_numeric, sample)) > len(sample) or holds_dates(sheet.columns[i]):
        return False
    if named or _are_serial(sample):
        return _mostly_differ(sheet, i, 0.5)
    return rows > FEW_LEVELS and not all(map(QUANTITY.fullmatch, sample)) and _mostly_differ(sheet, i, 0.9)


def _mostly_differ(sheet: Sheet, i: int, share: float) -> bool:
    rows, distinct = len(sheet.lines), len(set(sheet.columns[i].split()))
    return distinct == rows > 3 or distinct > max(FEW_LEVELS, share * rows)


def _count_rows(numbers: list[int]) -> bool:
    """Whether the numbers start at 0 or 1 and nearly always go up by one."""
    return numbers[0] <= 1 and sum(b - a == 1 for a, b in pairwise(numbers)) > 0.85 * len(numbers)


def _are_serial(sample: list[str]) -> bool:
    stems = {match[1] if (match := _SERIAL.fullmatch(cell)) else None for cell in sample}
    return len(stems) == 1 and None not in stems
