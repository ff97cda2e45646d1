"""A column's cells as levels or as exact numbers."""

import re
from dataclasses import replace

import numpy as np

from oracle.arithmetic.integers import Bools, Ints
from oracle.concept.space import BINARY_LEVELS, Column
from oracle.errors import InputError
from oracle.formats.cells.decimals import NUMBER, all_numbers, exact, is_too_long, mantissas
from oracle.formats.cells.levels import is_missing_number, read_levels, value_of
from oracle.formats.cells.numerals import looks_numeric
from oracle.formats.cells.sheet import END, Cells, ColumnKind, Sheet
from oracle.formats.cells.unusable import UnusableColumnError, missing_advice
from oracle.formats.wording import quote

FEW_LEVELS = 12
_SAMPLE = 200
QUANTITY = re.compile(r"[^\w]{0,2}[0-9.,]*[0-9](?![0-9.,])[^0-9]{0,8}")
"""Such as 12.5 kg: a measurement that cannot be read, which must not pass for a level or an id."""


def guess_kind(cells: Cells) -> ColumnKind:
    """Words, or at most 12 distinct integers, are categorical. Other numbers are numeric.

    A stray word among such numbers does not make them levels: it is an error that the user should see.
    """
    sample = set(cells.first(_SAMPLE))
    if len(sample) > 4 * FEW_LEVELS and all(map(NUMBER.fullmatch, sample)):
        return ColumnKind.NUMERIC
    present = [cell for cell in cells.distinct if not is_missing_number(cell)]
    numbers = [cell for cell in present if NUMBER.fullmatch(cell)]
    if 2 * len(numbers) <= len(present):
        resembles = QUANTITY.fullmatch if len(present) > FEW_LEVELS else looks_numeric
        measured = 2 * sum(bool(resembles(cell)) for cell in present) > len(present)
        return ColumnKind.NUMERIC if measured else ColumnKind.CATEGORICAL
    values: set[object] = set()
    for value in map(exact, numbers):
        values.add(value)
        if value.denominator > 1 or len(values) > FEW_LEVELS:
            return ColumnKind.NUMERIC
    return ColumnKind.CATEGORICAL


def read_column(
    sheet: Sheet, i: int, kind: ColumnKind | None, explicit: bool, fill: bool
) -> tuple[Column, Ints, Bools | None]:
    """Column i, its values, and a mask of the rows whose number was missing (None if there is no such row).

    A `kind` of None is guessed. `explicit` means that the user named this very column, so its levels are
    taken as written. With `fill` a missing number is read as 0; without, it is an error.
    """
    cells = replace(sheet.columns[i])  # a copy, so that what it caches is freed with it
    as_levels = f"give {sheet.option('categorical', i + 1)}"
    if kind is None and _are_bit_strings(cells):
        cause = f"holds strings of bits, such as {quote(cells.first(1)[0])}"
        advice = f"give each bit a column, or {as_levels} to take each string as a level"
        raise UnusableColumnError(i, 0, cause, advice)
    try:
        if (kind or guess_kind(cells)) is ColumnKind.NUMERIC:
            if cells.integers is not None:
                return Column(sheet.names[i]), cells.integers, None
            numbers, missing = (cells, None) if all_numbers(cells) else _numbers_only(sheet, i, fill)
            values, places = mantissas(numbers)
            return Column(sheet.names[i], (), places), values, missing
        levels, codes = read_levels(sheet, i, cells, as_written=explicit or i in sheet.declared)
    except InputError as error:
        row = next((row for row, cell in enumerate(cells.split()) if is_too_long(cell)), 0)
        advice = f"round it, or give {sheet.option('ignore', i + 1)}"
        raise UnusableColumnError(i, row, f"cannot be read: {error.cause}", advice) from None
    if "*" in levels and "**" not in levels and not explicit:
        advice = (
            f"write out a row for each level, or {as_levels} (and its like) to take * as a level of its own"
        )
        raise UnusableColumnError(
            i, cells.split().index("*"), "has *, which usually stands for any level", advice
        )
    if levels in (BINARY_LEVELS[:1], BINARY_LEVELS[1:]):
        levels, codes = BINARY_LEVELS, codes + int(levels[0])
    return Column(sheet.names[i], levels), codes, None


def _are_bit_strings(cells: Cells) -> bool:
    """Whether the cells are like 011 and 101. Such a column is several variables, and not a number or level."""
    sample = set(cells.first(_SAMPLE))
    if len(sample) < 4 or len(set(map(len, sample))) > 1 or "".join(sample).strip("01-"):
        return False
    return any(cell[0] == "0" for cell in sample) and not cells.text.strip("01-" + END)


def _numbers_only(sheet: Sheet, i: int, fill: bool) -> tuple[Cells, Bools | None]:
    """A numeric column that holds words: yes and no become 1 and 0, and any other word is an error.

    With `fill`, a missing number becomes 0, and the mask says where.
    """
    cells = sheet.columns[i].split()
    words = {cell: value_of(cell) for cell in set(cells) if not NUMBER.fullmatch(cell)}
    blanks = set(filter(is_missing_number, words))
    if faulty := {word for word, value in words.items() if value is None and not (fill and word in blanks)}:
        rows = [row for row, cell in enumerate(cells) if cell in faulty]
        row = next((row for row in rows if not looks_numeric(cells[row])), rows[0])
        ways_out = f"{sheet.option('categorical', i + 1)} or " * (not sheet.all_numeric)
        ways_out += sheet.option("ignore", i + 1)
        if cells[row] in blanks:
            cause, advice = (
                "its value is missing",
                f"{missing_advice(sheet)}; or fill it in, or give {ways_out}",
            )
        else:
            cause, advice = f"{quote(cells[row])} is not a plain number", f"correct it, or give {ways_out}"
        raise UnusableColumnError(i, row, f"is numeric, but {cause}", advice, faulty <= blanks)
    numbers = Cells.of(str(words[cell] or 0) if cell in words else cell for cell in cells)
    return numbers, np.array([cell in blanks for cell in cells]) if blanks else None
