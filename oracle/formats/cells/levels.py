"""The levels of a categorical column, with the spellings of one value brought together."""

import unicodedata
from collections import Counter
from collections.abc import Collection
from fractions import Fraction

import numpy as np

from oracle.arithmetic.integers import Ints
from oracle.concept.encoding import NO_NUMBER
from oracle.formats.cells.decimals import NUMBER, exact
from oracle.formats.cells.sheet import Cells, ColumnKind, Sheet
from oracle.formats.wording import quote

MISSING = "?"
_BLANKS = ("", MISSING)
_DONT_CARE = {"-", "x", "X"}
_TRUTHS = {"0": 0, "1": 1, "no": 0, "yes": 1, "false": 0, "true": 1}
_PAIRS = ({"no", "yes"}, {"false", "true"}, {"n", "y"}, {"f", "t"})


def is_missing_number(cell: str) -> bool:
    return cell.lower() in NO_NUMBER


def value_of(cell: str) -> Fraction | int | None:
    """The number that a cell stands for, if any; yes and true are 1."""
    return exact(cell) if NUMBER.fullmatch(cell) else _TRUTHS.get(cell.lower())


def missing_cells(cells: Collection[str]) -> set[str]:
    """The spellings here that mean "missing". NA and None do among numbers, but among words may be levels."""
    present = [cell for cell in cells if not is_missing_number(cell)]
    valued = present and all(NUMBER.fullmatch(cell) or cell.lower() in _TRUTHS for cell in present)
    return {cell for cell in cells if (is_missing_number(cell) if valued else cell in _BLANKS)}


def dont_care_marks(cells: Collection[str]) -> set[str]:
    """The marks (-, x) that stand for "either value", if the column otherwise holds just 0 and 1."""
    others = set(cells) - {"0", "1"}
    return others if len(others) + 2 == len(cells) and others <= _DONT_CARE else set()


def read_levels(sheet: Sheet, i: int, cells: Cells, as_written: bool) -> tuple[tuple[str, ...], Ints]:
    """The sorted levels of column i, and each cell's index among them. `as_written` keeps Red and red apart."""
    missing = missing_cells(cells.distinct)
    present = sorted(cells.distinct - missing)
    lowered = {cell.lower() for cell in present}
    if any(lowered <= pair for pair in _PAIRS):
        spelling = {cell: cell if len(lowered) == len(present) else cell.lower() for cell in present}
    elif all(value_of(cell) is not None for cell in present):
        spelling = _number_spellings(present)
    else:
        spelling = dict(zip(present, present, strict=True)) if as_written else _word_spellings(present, cells)
        if merged := [(cell, level) for cell, level in spelling.items() if cell != level]:
            reading = " is read as ".join(map(quote, merged[0])) + ", and so on" * (len(merged) > 1)
            way_out = f"to keep them apart give {sheet.option('categorical', i + 1)}"
            sheet.notes.append(f"levels: in {sheet.describe(i)}, {reading}; {way_out}")
    if sheet.declared.get(i) is ColumnKind.CATEGORICAL and len(set(spelling.values())) < len(present):
        spelling = dict(zip(present, present, strict=True))  # a source that declares 1.1 and 1.10 means two
    levels = sorted(set(spelling.values()))
    if garbled := {
        word.encode(errors="replace").decode("cp1252", "replace") for word in levels if not word.isascii()
    } & {*levels}:
        problem = f"{quote(min(garbled))} in {sheet.describe(i)} looks like another level, garbled"
        sheet.warn(problem, "if files of different encodings were joined, save each as UTF-8 first")
    if all(map(NUMBER.fullmatch, levels)):
        levels = sorted(levels, key=exact) + [MISSING] * bool(missing)
    elif missing:
        levels = sorted([*levels, MISSING])
    index = {level: at for at, level in enumerate(levels)}
    code = {cell: index[spelling.get(cell, MISSING)] for cell in cells.distinct}
    return tuple(levels), np.fromiter(map(code.__getitem__, cells.split()), np.int64)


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


def find_level(wanted: str, levels: tuple[str, ...]) -> int | None:
    """The level spelt so; else the only one that differs in case alone, or that has the same value."""
    value = value_of(wanted)
    for matches in (
        [level == wanted for level in levels],
        [_word_key(level).casefold() == _word_key(wanted).casefold() for level in levels],
        [value is not None and value_of(level) == value for level in levels],
    ):
        if sum(matches) == 1:
            return matches.index(True)
    return None
