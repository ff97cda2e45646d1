"""Recovers how 1.0 and 1.1 read a result's source. They saved no `Reading`, but only notes in English."""

import re
from collections.abc import Sequence
from dataclasses import replace

from oracle.concepts.formats.recorded import Saved
from oracle.concepts.reading import DecimalMark, MissingRule, Reading, ReadingRules, guesses_in
from oracle.concepts.space import Column

_TABLES_OF_1_0 = {"cells: separated by ": "table", "header: the ARFF declarations": "arff"}
_STRAY_BYTES = "encoding: not UTF-8, so read as Windows-1252"
_COLUMN = r"(?:(['\"].*['\"]) \(column |column )([0-9]+)"


def recover_reading(result: Saved) -> None:
    """Give a result that has just been loaded the rules of reading that its notes show, if it needs any."""
    if result.space.reading is None and (rules := _rules_of(result)) is not None:
        object.__setattr__(result, "space", replace(result.space, rules=rules))


def _rules_of(result: Saved) -> ReadingRules | None:
    columns, notes = result.space.columns, tuple(result.notes)
    if columns is None:
        formulas = notes and re.match("line [0-9]+: ", notes[0])  # 1.0 took any unrecognised text for them
        guessed = bool(notes and guesses_in(notes))
        return (
            ReadingRules(format="formula" if formulas else None, lenient=guessed)
            if formulas or guessed
            else None
        )
    rules = ReadingRules(
        _reading_in(notes, columns, tuple(map(str, result.classes))), lenient=True, notes=notes
    )
    if not _noted(notes, "format: "):
        for opening, format in _TABLES_OF_1_0.items():
            if _noted(notes, opening):
                return replace(rules, format=format, literal=True, stray_bytes=_STRAY_BYTES in notes)
    return rules


def _noted(notes: Sequence[str], pattern: str) -> re.Match[str] | None:
    return next(filter(None, (re.match(pattern, note) for note in notes)), None)


def _reading_in(notes: Sequence[str], columns: Sequence[Column], classes: Sequence[str]) -> Reading:
    target, counts = _noted(notes, f"target: {_COLUMN}"), _noted(notes, f"counts: {_COLUMN}")
    totals = _noted(notes, "not data: totals on line ([0-9]+)")
    decimal = _noted(notes, "numbers: with a decimal (point|comma);")
    missing = MissingRule.REFUSE
    if _noted(notes, "left out: .* with a missing number in "):
        missing = MissingRule.DROP
    elif any(column.indicates for column in columns):
        missing = MissingRule.INDICATOR
    return Reading(
        target=_name(target) if target else "class",
        target_column=int(target[2]) if target else None,
        named=not all(re.fullmatch("(?:x|col)[0-9]+", column.name) for column in columns),
        skipped_lines=(int(totals[1]),) if totals else (),
        counts=_name(counts) if counts else None,
        positive=next((name for name in classes if len(classes) == 2 and f"not {name}" in classes), None),
        decimal=DecimalMark(decimal[1]) if decimal else None,
        missing=missing,
    )


def _name(column: re.Match[str]) -> str:
    return column[1][1:-1] if column[1] else f"col{column[2]}"
