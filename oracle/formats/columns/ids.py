"""Columns that merely name their rows. Left in, such a column makes any table separable."""

import re
from itertools import pairwise

from oracle.formats.cells.column import FEW_LEVELS, QUANTITY
from oracle.formats.cells.levels import is_missing_number
from oracle.formats.cells.numerals import looks_numeric
from oracle.formats.cells.sheet import Sheet

_ID_NAME = re.compile(
    r"(?i: (?:.*[\W_])?(?:id|uuid|name) | id[\W_].* | index|idx|key|row|nr|nro|no\.?|\#|unnamed:\ 0 )"
    r"| .*[a-z]I[dD]",
    re.VERBOSE,
)
_VARIABLE_NAME = re.compile(r"[a-zA-Z]_?[0-9]*")
_WHOLE = re.compile(r"([0-9]{1,30})(?:\.0+)?")
_SERIAL = re.compile(r"([^0-9]+)[0-9]+")
_SAMPLE = 200


def find_ids(sheet: Sheet, features: list[int], explicit: set[int]) -> set[int]:
    """The features that are ids; but none if all of them look like ids, as nothing would be left."""
    ids = {i for i in sheet.maybe_varied(features, _fewest_values(sheet)) if taken_for_id(sheet, i, explicit)}
    return ids if len(ids) < len(features) else set()


def _fewest_values(sheet: Sheet) -> float:
    """How many different values an id has at least, in a sample."""
    return max(2, min(len(sheet.lines), _SAMPLE) / 2)


def taken_for_id(sheet: Sheet, i: int, explicit: set[int]) -> bool:
    """Whether column i is an id. It never is if the user gave its kind, or in an array without names."""
    bare_array = not sheet.has_names and sheet.source is None
    return not bare_array and i not in explicit and _is_id(sheet, i)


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
    if 2 * sum(map(looks_numeric, sample)) > len(sample):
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
