"""The column that says how many equal rows each row stands for."""

import math
import re
from dataclasses import replace

from oracle.base.arithmetic.integers import Ints, integers, total
from oracle.base.errors import InputError
from oracle.base.wording import amount, count, line_numbers, quote
from oracle.concepts.formats.cells.levels import is_missing_number, value_of
from oracle.concepts.formats.cells.sheet import Sheet
from oracle.concepts.kinds import without
from oracle.concepts.table import Table

_COUNT_NAME = re.compile(r"(?i)freq(?:uency|s)?|counts?|cnt|n|num|number|cases|occurrences|weights|wts?")
_AMOUNT_NAME = re.compile(
    r"(?i)total|weight|w|size|people|persons|(?:n|no|num|count)[\W_].+|.+[\W_](?:count|freq|n)"
)
"""These may as well head a measurement."""


def looks_like_counts(sheet: Sheet, i: int) -> bool:
    """Whether the column is named like counts, and holds whole numbers that are not just 0 and 1."""
    plainly = _COUNT_NAME.fullmatch(sheet.names[i])
    if not plainly and not _AMOUNT_NAME.fullmatch(sheet.names[i][-80:]):
        return False
    cells = {cell.removesuffix(".0") for cell in sheet.columns[i].distinct}
    whole = all(map(str.isdecimal, cells)) and not cells <= {"0", "1"}
    return whole and (bool(plainly) or _is_cross_table(sheet, i))


def _is_cross_table(sheet: Sheet, counts: int) -> bool:
    """Whether the other columns give each row another combination of levels, and leave few of them out."""
    if len(sheet.columns) > len(sheet.lines).bit_length() + 1:
        return False
    others = [cells.split() for i, cells in enumerate(sheet.columns) if i != counts]
    dense = math.prod(len(set(cells)) for cells in others) <= 2 * len(sheet.lines)
    return len(others) > 1 and dense and len(set(zip(*others, strict=True))) == len(sheet.lines)


def read_counts(sheet: Sheet, i: int) -> Ints:
    cells, numbers = sheet.columns[i].split(), {}
    for cell in dict.fromkeys(cells):
        try:
            numbers[cell] = _whole(cell)
        except InputError as error:
            raise sheet.error(f"in {sheet.describe(i)}, {error.cause}", cells.index(cell)) from None
    if not any(numbers.values()):
        raise sheet.error(f"in {sheet.describe(i)}, every count is 0, so no row is left")
    counts = integers(numbers[cell] for cell in cells)
    sheet.notes.append(
        f"counts: {sheet.describe(i)} says how often each row occurs; {amount(total(counts))} in all"
    )
    return counts


def _whole(cell: str) -> int:
    number = value_of(cell)
    if number is None or number.denominator > 1:
        found = "is missing" if is_missing_number(cell) else f"is {quote(cell)}"
        raise InputError(f"the count must be a whole number, but it {found}")
    if number < 0:
        raise InputError(f"a count cannot be negative, but it is {quote(cell)}")
    return int(number)


def with_counts(table: Table, counts: Ints, row_noun: str) -> Table:
    """Rows of count 0 are left out. Their levels and classes stay, as in a contingency table."""
    if absent := table.lines[counts == 0].tolist():
        note = f"left out: {count(len(absent), 'row')} of count 0 ({line_numbers(absent, row_noun)})"
        table = replace(without(table, absent), notes=(*table.notes, note))
    return replace(table, counts=counts[counts != 0])
