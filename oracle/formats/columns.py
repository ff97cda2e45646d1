"""A column's cells as levels or as exact numbers."""

import re

from oracle.concept.integers import Ints
from oracle.concept.space import BINARY_LEVELS, Column
from oracle.errors import InputError
from oracle.formats.decimals import NUMBER, all_numbers, exact, mantissas
from oracle.formats.grid import END, Cells, Declared, Grid
from oracle.formats.levels import is_missing_number, read_levels, value_of
from oracle.formats.numerals import looks_numeric
from oracle.formats.wording import quote

FEW_LEVELS = 12
_SAMPLE = 200
QUANTITY = re.compile(r"[^\w]{0,2}[0-9.,]*[0-9](?![0-9.,])[^0-9]{0,8}")
"""Such as 12.5 kg: a measurement that cannot be read, which must not pass for a level or an id."""


def natural_kind(cells: Cells) -> Declared:
    """Words, or at most 12 distinct integers, are categorical. Other numbers are numeric.

    A stray word among such numbers does not make them levels: it is an error that the user should see.
    """
    sample = set(cells.first(_SAMPLE))
    if len(sample) > 4 * FEW_LEVELS and all(map(NUMBER.fullmatch, sample)):
        return Declared.NUMERIC
    present = [cell for cell in cells.distinct if not is_missing_number(cell)]
    numbers = [cell for cell in present if NUMBER.fullmatch(cell)]
    if 2 * len(numbers) <= len(present):
        resembles = QUANTITY.fullmatch if len(present) > FEW_LEVELS else looks_numeric
        measured = 2 * sum(bool(resembles(cell)) for cell in present) > len(present)
        return Declared.NUMERIC if measured else Declared.CATEGORICAL
    values: set[object] = set()
    for value in map(exact, numbers):
        values.add(value)
        if value.denominator > 1 or len(values) > FEW_LEVELS:
            return Declared.NUMERIC
    return Declared.CATEGORICAL


def read_column(grid: Grid, i: int, kind: Declared | None, insisted: bool) -> tuple[Column, Ints]:
    """`insisted` says that the user named this very column, and so needs no warning about it."""
    cells = Cells(grid.columns[i].text)  # a copy, so that what it caches is freed with it
    if kind is None and _are_points(cells):
        raise grid.error(
            f"{grid.describe(i)} holds strings of bits, such as {quote(cells.first(1)[0])}; give each bit"
            f" a column, or give {grid.option('categorical', i + 1)} to take each string as a level",
            0,
        )
    try:
        if (kind or natural_kind(cells)) is Declared.NUMERIC:
            values, places = mantissas(cells if all_numbers(cells) else _numbers_only(grid, i))
            return Column(grid.names[i], (), places), values
        levels, codes = read_levels(grid, i, cells, as_written=insisted or i in grid.declared)
    except InputError as error:
        raise error if error.source else grid.error(f"in {grid.describe(i)}: {error.cause}") from None
    if "*" in levels and "**" not in levels and not insisted:
        raise grid.error(
            f"{grid.describe(i)} has *, which usually stands for any level; write out a row for each level,"
            f" or give {grid.option('categorical', i + 1)} (and its like) to take * as a level of its own",
            cells.split().index("*"),
        )
    if levels in (BINARY_LEVELS[:1], BINARY_LEVELS[1:]):
        levels, codes = BINARY_LEVELS, codes + int(levels[0])
    return Column(grid.names[i], levels), codes


def _are_points(cells: Cells) -> bool:
    """Such as 011 and 101. As one column, of levels or of numbers, they would be quite another concept."""
    sample = set(cells.first(_SAMPLE))
    if len(sample) < 4 or len(set(map(len, sample))) > 1 or "".join(sample).strip("01-"):
        return False
    return any(cell[0] == "0" for cell in sample) and not cells.text.strip("01-" + END)


def _numbers_only(grid: Grid, i: int) -> Cells:
    """The cells with yes and no as 1 and 0, if those are all the words in them."""
    cells = grid.columns[i].split()
    ways_out = f"give {grid.option('categorical', i + 1)} or {grid.option('ignore', i + 1)}"
    if not (faults := [row for row, cell in enumerate(cells) if value_of(cell) is None]):
        return Cells.of(cell if NUMBER.fullmatch(cell) else str(value_of(cell)) for cell in cells)
    row = next((row for row in faults if not looks_numeric(cells[row])), faults[0])
    if is_missing_number(cells[row]):
        fault = "its value is missing; fill it in, remove the row"
    else:
        fault = f"{quote(cells[row])} is not a plain number; correct it"
    raise grid.error(f"{grid.describe(i)} is numeric, but {fault}, or {ways_out}", row)
