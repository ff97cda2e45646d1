"""The levels of a categorical column, with the spellings of one value brought together."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum
from fractions import Fraction
from functools import cached_property

import numpy as np

from oracle.base.arithmetic.integers import Ints
from oracle.base.wording import quote
from oracle.concepts.formats.cells.decimals import NUMBER, exact, is_too_long
from oracle.concepts.formats.cells.sheet import Cells, Sheet

MISSING = "?"
NA = "NA"
_NO_NUMBER = frozenset(["", MISSING, "na", "n/a", "#n/a", "nan", "null", "none", "<na>"])
"""The ways to write that a number is missing, in lower case."""
_BLANKS = ("", MISSING)
_DONT_CARE = {"-", "x", "X"}
_TRUTHS = {"0": 0, "1": 1, "no": 0, "yes": 1, "false": 0, "true": 1}
_LETTERS = {"f": 0, "n": 0, "t": 1, "y": 1}
_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.0)?")
_PAIRS = ({"no", "yes"}, {"false", "true"}, {"n", "y"}, {"f", "t"})


def is_missing_number(cell: str) -> bool:
    return cell.lower() in _NO_NUMBER


def value_of(cell: str) -> Fraction | int | None:
    """The number that a cell stands for, if any; yes and true are 1."""
    return exact(cell) if NUMBER.fullmatch(cell) else _TRUTHS.get(cell.lower())


def missing_cells(cells: Collection[str], as_typed: bool = False) -> set[str]:
    """The spellings here that mean "missing".

    None and null do among numbers, but among words may be levels. In declared text, None always is one.
    """
    present = [cell for cell in cells if not is_missing_number(cell)]
    if present and all(NUMBER.fullmatch(cell) or cell.lower() in _TRUTHS for cell in present):
        return {cell for cell in cells if is_missing_number(cell) and not (as_typed and cell.lower() == "none")}
    return {cell for cell in cells if cell in _BLANKS}


def dont_care_marks(cells: Collection[str]) -> set[str]:
    """The marks (-, x) that stand for "either value", if the column otherwise holds just 0 and 1."""
    others = set(cells) - {"0", "1"}
    return others if len(others) + 2 == len(cells) and others <= _DONT_CARE else set()


class Spelling(Enum):
    """Which differences between two cells make them different levels."""

    LOOSE = "none of case, spacing, a final full stop, or the way of writing a number"
    NUMERALS = "only the way of writing a number"
    AS_TYPED = "any"


def read_levels(sheet: Sheet, i: int, cells: Cells, rule: Spelling) -> tuple[tuple[str, ...], Ints]:
    """The sorted levels of column i, of which a missing one is last, and each cell's index among them."""
    missing = missing_cells(cells.distinct, rule is Spelling.AS_TYPED)
    present = sorted(cells.distinct - missing)
    spelling = _spellings(present, cells, Spelling.LOOSE if i in sheet.numbers else rule)
    keep_apart = sheet.option("categorical", i + 1)
    merged = [(cell, level) for cell, level in spelling.items() if cell != level and value_of(cell) is None]
    if merged:
        reading = " is read as ".join(map(quote, merged[0])) + ", and so on" * (len(merged) > 1)
        sheet.notes.append(f"levels: in {sheet.describe(i)}, {reading}; to keep them apart give {keep_apart}")
    levels = sorted(set(spelling.values()))
    garbled = {
        word.encode(errors="replace").decode("cp1252", "replace") for word in levels if not word.isascii()
    }
    if rule is not Spelling.AS_TYPED and garbled.intersection(levels):
        sheet.doubt(
            f"{quote(min(garbled.intersection(levels)))} in {sheet.describe(i)} looks like another"
            " level, garbled",
            f"if files of different encodings were joined, save each as UTF-8 first, or else give {keep_apart}",
        )
    if all(map(NUMBER.fullmatch, levels)):
        levels.sort(key=exact)
    levels += [MISSING] * bool(missing)
    index = {level: at for at, level in enumerate(levels)}
    code = {cell: index[spelling.get(cell, MISSING)] for cell in cells.distinct}
    return tuple(levels), np.fromiter(map(code.__getitem__, cells.split()), np.int64)


def _spellings(present: list[str], cells: Cells, rule: Spelling) -> dict[str, str]:
    """The level that each cell stands for."""
    lowered, unchanged = {cell.lower() for cell in present}, dict(zip(present, present, strict=True))
    if rule is Spelling.AS_TYPED:
        return unchanged
    if any(lowered <= pair for pair in _PAIRS):
        return unchanged if len(lowered) == len(present) else {cell: cell.lower() for cell in present}
    if all(value_of(cell) is not None for cell in present):
        return _number_spellings(present) if rule is Spelling.LOOSE else unchanged
    return _word_spellings(present, cells)


def _number_spellings(present: list[str]) -> dict[str, str]:
    """1, 1.0, 01 and TRUE are one level."""
    values = {cell: value_of(cell) or 0 for cell in sorted(present, key=_unusualness)}
    plainest = {value: cell for cell, value in reversed(values.items())}
    return {cell: str(value) if value.denominator == 1 else plainest[value] for cell, value in values.items()}


def _unusualness(number: str) -> tuple[bool, int]:
    return number.lstrip("-")[0] in "+.", len(number)


def _word_spellings(present: list[str], cells: Cells) -> dict[str, str]:
    """Words that differ only in case, spacing or a full stop are one level, under the commonest spelling."""
    keys = {cell: _word_key(cell) for cell in present}
    if len(set(keys.values())) < len(keys):
        uses = Counter(cells.split())
        present = sorted(present, key=uses.__getitem__)
    commonest = {keys[cell]: cell for cell in present}
    return {cell: commonest[key] for cell, key in keys.items()}


def _word_key(cell: str) -> str:
    word = " ".join(unicodedata.normalize("NFKC", cell).split())
    folded = word.casefold().removesuffix(".")
    is_code = len(set(filter(str.isalpha, folded))) < 3  # case matters in A and a, or AaBb and AABB
    return unicodedata.normalize("NFC", cell) if is_code else folded


class LevelFinder:
    """Looks up the level that a cell spells, exactly or else in one of the ways that reading brings together.

    With `as_typed`, numbers match only if they are the same whole number, as 3 and 3.0 are. With `any_case`,
    even short codes such as Aa match in another case.
    """

    def __init__(self, levels: Sequence[str], as_typed: bool = False, any_case: bool = False) -> None:
        self._levels, self._as_typed, self._any_case = levels, as_typed, any_case
        self._exact = {level: code for code, level in enumerate(levels)}
        self._has_truths = {level.lower() for level in levels} - {MISSING} in (*_PAIRS, {"0", "1"})

    def find(self, cell: str) -> int | None:
        if cell in self._exact or is_too_long(cell):
            return self._exact.get(cell)
        return next((found[0] for key in self._keys(cell) if len(found := self._loose.get(key, [])) == 1), None)

    @cached_property
    def _loose(self) -> dict[object, list[int]]:
        codes: dict[object, list[int]] = {}
        for code, level in enumerate(self._levels):
            for key in () if is_too_long(level) else self._keys(level):
                codes.setdefault(key, []).append(code)
        return codes

    def _keys(self, cell: str) -> list[object]:
        word = _word_key(cell.removesuffix("."))
        value: Fraction | int | None = _LETTERS.get(cell.lower()) if self._has_truths else None
        if value is None and not (self._as_typed and NUMBER.fullmatch(cell) and not _WHOLE.fullmatch(cell)):
            value = value_of(cell)
        return [word.casefold() if self._any_case else word, *[value] * (value is not None)]


def find_level(wanted: str, levels: Sequence[str]) -> int | None:
    """The level that a user names, in any case."""
    return LevelFinder(levels, any_case=True).find(wanted)


def codes_among(sheet: Sheet, i: int, cells: Cells, levels: Sequence[str]) -> Ints:
    """Each cell's index among the levels that a saved result has for column i."""
    as_typed = sheet.names[i] in sheet.reading.as_typed
    finder, missing = LevelFinder(levels, as_typed), missing_cells(cells.distinct, as_typed)
    codes = {
        cell: finder.find(MISSING if cell in missing and cell not in levels else cell)
        for cell in cells.distinct
    }
    if unknown := [cell for cell, code in codes.items() if code is None]:
        raise sheet.error(
            f"{sheet.describe(i)} has the level {quote(min(unknown))}, which the saved result lacks"
        )
    return np.fromiter(map(codes.__getitem__, cells.split()), np.int64)
