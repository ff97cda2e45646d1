"""The levels of a categorical column, with the spellings of one value brought together."""

from collections.abc import Collection
from fractions import Fraction

import numpy as np

from oracle.concept.integers import Ints
from oracle.formats.decimals import NUMBER, exact
from oracle.formats.grid import Cells

MISSING = "?"
_BLANKS = ("", MISSING)
_NO_NUMBER = {*_BLANKS, "na", "n/a", "#n/a", "nan", "null", "none", "<na>"}
_TRUTHS = {"0": 0, "1": 1, "no": 0, "yes": 1, "false": 0, "true": 1}
_INITIALS = ({"n", "y"}, {"f", "t"})
_POSITIVE = {"1", "yes", "y", "true", "t", "positive", "pos", "+", "on"}


def is_missing_number(cell: str) -> bool:
    """Among words, NA or None may be a level in earnest; among numbers they cannot."""
    return cell.lower() in _NO_NUMBER


def value_of(cell: str) -> Fraction | int | None:
    """The number that a cell stands for, if any; yes and true are 1."""
    return exact(cell) if NUMBER.fullmatch(cell) else _TRUTHS.get(cell.lower())


def encode_levels(cells: Cells) -> tuple[tuple[str, ...], Ints]:
    """The levels, sorted, and each cell's index among them."""
    spelling = spellings(cells.distinct)
    levels = set(spelling.values())
    if all(NUMBER.fullmatch(level) for level in levels - {MISSING}):
        ordered = sorted(levels - {MISSING}, key=exact) + [MISSING] * (MISSING in levels)
    else:
        ordered = sorted(levels)
    index = {level: i for i, level in enumerate(ordered)}
    code = {cell: index[level] for cell, level in spelling.items()}
    return tuple(ordered), np.fromiter(map(code.__getitem__, cells.split()), np.int64)


def spellings(cells: Collection[str]) -> dict[str, str]:
    """Each cell's level. 1.0 is 1; Yes, yes and TRUE are one level; other words are taken as written."""
    present = [cell for cell in cells if not is_missing_number(cell)]
    lowered = {cell.lower() for cell in present}
    if present and all(NUMBER.fullmatch(cell) or cell.lower() in _TRUTHS for cell in present):
        level = _number_spellings(present)
    elif lowered and any(lowered <= initials for initials in _INITIALS):
        level = {cell: cell if len(lowered) == len(present) else cell.lower() for cell in present}
    else:
        level = {cell: cell for cell in cells if cell not in _BLANKS}
    return {cell: level.get(cell, MISSING) for cell in cells}


def _number_spellings(cells: list[str]) -> dict[str, str]:
    values = {cell: value_of(cell) or 0 for cell in sorted(cells, key=lambda cell: (len(cell), cell))}
    lowered = {cell.lower() for cell in cells}
    if lowered <= {"no", "yes"} or lowered <= {"false", "true"}:
        return {cell: cell if len(lowered) == len(cells) else cell.lower() for cell in cells}
    shortest = {value: cell for cell, value in reversed(values.items())}
    return {cell: str(value) if value.denominator == 1 else shortest[value] for cell, value in values.items()}


def sounds_positive(level: str) -> bool:
    return level.lower() in _POSITIVE


def find_level(wanted: str, levels: tuple[str, ...]) -> int | None:
    """The level spelt so; else the only one that differs in case alone, or that has the same value."""
    value = value_of(wanted)
    for matches in (
        [level == wanted for level in levels],
        [level.casefold() == wanted.casefold() for level in levels],
        [value is not None and value_of(level) == value for level in levels],
    ):
        if sum(matches) == 1:
            return matches.index(True)
    return None
