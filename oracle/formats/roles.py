"""Which column of a table is the target, and which are mere ids."""

import re
from collections.abc import Sequence

import numpy as np

from oracle.formats.choices import ColumnRef
from oracle.formats.grid import Grid
from oracle.formats.levels import is_missing_number
from oracle.formats.numerals import looks_numeric
from oracle.formats.wording import listing, quote

FEW_LEVELS = 12
_CLASS_NAMES = ("class", "classlabel", "classname", "classes", "target", "label", "labels", "outcome")
_ID_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|uuid|name)|index|idx|key|row|nr|nro|no\.?|#|unnamed: 0)|.*[a-z](?:Id|ID)|(?i:id[\W_].*)"
)
_SERIAL = re.compile(r"([^0-9]+)[0-9]+")
_SAMPLE = 200


def named_like_a_class(name: str) -> bool:
    return _letters(name) in _CLASS_NAMES


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def find_column(grid: Grid, wanted: ColumnRef, option: str) -> int:
    """By its name, or else by its number from 1."""
    text = " ".join(str(wanted).split())
    if isinstance(wanted, str) and (wanted in grid.names or text in grid.names):
        return grid.names.index(wanted if wanted in grid.names else text)
    if re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= len(grid.names):
        return int(text) - 1
    alike = [i for i, name in enumerate(grid.names) if name.casefold() == text.casefold()]
    if len(alike) == 1 and isinstance(wanted, str):
        return alike[0]
    raise grid.error(
        f"{grid.option(option, wanted)} names no column; give a number from 1 to {len(grid.names)}"
        f" or one of {listing(grid.names, 30)}"
    )


def find_columns(grid: Grid, wanted: Sequence[ColumnRef] | int | None, option: str) -> tuple[set[int], bool]:
    """The columns that are named one by one, and whether "all" is asked for."""
    refs = [] if wanted is None else [wanted] if isinstance(wanted, str | int) else list(wanted)
    named = [ref for ref in refs if ref != "all" or "all" in grid.names]
    return {find_column(grid, ref, option) for ref in named}, len(named) < len(refs)


def class_columns(grid: Grid, candidates: Sequence[int]) -> list[int]:
    """Those that are named like a class, the likeliest first. So is y, unless it is a coordinate beside x."""
    letters = {i: _letters(grid.names[i]) for i in candidates}
    order = _CLASS_NAMES if "x" in letters.values() else (*_CLASS_NAMES, "y")
    return [i for name in order for i in reversed(candidates) if letters[i] == name]


def is_id(grid: Grid, i: int) -> bool:
    """Whether a column plainly just names its rows. Such a column would make any table separable."""
    rows, cells = len(grid.lines), grid.columns[i]
    sample = [cell for cell in cells.first(_SAMPLE) if not is_missing_number(cell)]
    if len(set(sample)) < max(2, min(rows, _SAMPLE) / 2):
        return False
    named = bool(_ID_NAME.fullmatch(grid.names[i][-80:])) or (grid.named and i == 0 and grid.names[0] == "col1")
    if all(cell.isascii() and cell.isdigit() and len(cell) < 19 for cell in sample):
        distinct = len(set(cells.split()))
        if named:
            return distinct == rows or distinct > max(FEW_LEVELS, rows / 2)
        return distinct == rows > FEW_LEVELS and _counts_rows(sample, i == 0)
    if 2 * sum(map(looks_numeric, sample)) > len(sample) or (_are_quantities(sample) and not named):
        return False
    distinct = len(set(cells.split()))
    if named or _are_serial(sample):
        return distinct == rows > 3 or distinct > max(FEW_LEVELS, rows / 2)
    return distinct > max(FEW_LEVELS, 0.9 * rows)


def _counts_rows(sample: list[str], leftmost: bool) -> bool:
    numbers = np.array(sample, np.int64)
    return bool((np.diff(numbers) == 1).all() and leftmost and numbers[0] <= 1)


def _are_serial(sample: list[str]) -> bool:
    stems = {match[1] if (match := _SERIAL.fullmatch(cell)) else None for cell in sample}
    return len(stems) == 1 and None not in stems


def _are_quantities(sample: list[str]) -> bool:
    """Such as 12.5 kg: a measurement that cannot be read, which is an error and no id."""
    return all(re.fullmatch(r"[-+(]?[0-9.,]++\s?[^0-9]{0,8}", cell) for cell in sample)


def describe(grid: Grid, i: int) -> str:
    return f"{quote(grid.names[i])} (column {i + 1})" if grid.named else f"column {i + 1}"
