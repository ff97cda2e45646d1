"""How a saved result says that its source was read.

A result has a `Reading`. Releases 1.0 and 1.1 saved none, so theirs is recovered here from their notes.
"""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from oracle.concepts.reading import DecimalMark, MissingRule, Reading
from oracle.concepts.space import Classes, Column, Space
from oracle.concepts.table import Table

_TABLES_OF_1_0 = {"cells: separated by ": "table", "header: the ARFF declarations": "arff"}
_STRAY_BYTES = "encoding: not UTF-8, so read as Windows-1252"
_COLUMN = r"(?:(['\"].*['\"]) \(column |column )([0-9]+)"
DOUBT = "doubt: "


class Saved(Protocol):
    """An answer, or a diagnosis of separation."""

    @property
    def space(self) -> Space: ...
    @property
    def classes(self) -> Classes: ...
    @property
    def notes(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class Recorded:
    """All that a reader needs in order to read a source as it was read for a saved result.

    Attributes:
        reading: None unless the result is about a table. So are `columns` and `classes`.
        format: None if it is to be detected.
        lenient: the rules of 1.0 and 1.1. A guess stands; lines that start with "# " are comments; NA is a word
            among words; a spreadsheet's errors are blanks; and the columns that were left out are not listed.
        literal: the rules of 1.0 as well. A full stop, a rule drawn across the table and Orange's rows of kinds
            are data; ARFF has no escapes, quoted ?, weights, or comments that touch a value.
        stray_bytes: each byte that is not UTF-8 is a letter of Windows-1252.
        notes: those of a table that is read by the lenient rules, which are all the record that it has.
    """

    reading: Reading | None = None
    columns: tuple[Column, ...] = ()
    classes: tuple[str, ...] = ()
    format: str | None = None
    lenient: bool = False
    literal: bool = False
    stray_bytes: bool = False
    notes: tuple[str, ...] = ()


def recorded_in(saved: Saved) -> Recorded:
    space, notes, classes = saved.space, saved.notes, tuple(map(str, saved.classes))
    if space.columns is None:
        formulas = notes and re.match("line [0-9]+: ", notes[0])  # 1.0 took any unrecognised text for them
        # Only a netlist's notes show that a Boolean result is a later one.
        return Recorded(format="formula" if formulas else None, lenient=not _noted(notes, "the top model is "))
    if space.reading is not None:
        return Recorded(space.reading, space.columns, classes, space.reading.format)
    found = Recorded(
        _reading_in(notes, space.columns, classes), space.columns, classes, lenient=True, notes=tuple(notes)
    )
    if not _noted(notes, "format: "):
        for opening, format in _TABLES_OF_1_0.items():
            if _noted(notes, opening):
                return replace(found, format=format, literal=True, stray_bytes=_STRAY_BYTES in notes)
    return found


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


def guesses_in(notes: Iterable[str]) -> tuple[str, ...]:
    """The guesses about its input on which a result of 1.0 or 1.1 rests. They would be errors now."""
    return tuple(note.removeprefix(DOUBT) for note in notes if note.startswith(DOUBT))


def with_stray_bytes_mapped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    letters = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}
    return (text.translate(letters).encode() for text in codecs.iterdecode(pieces, "utf-8", "surrogateescape"))


def with_saved_levels(table: Table, space: Space) -> Table:
    """The table with the levels of a result of 1.0 or 1.1, where those are the values that it holds.

    Those releases read small integers as levels, and sorted the missing level among the words.
    """
    if (
        space.reading is not None
        or space.variables != table.variables
        or space.columns in (None, table.columns)
    ):
        return table
    columns, values = list(table.columns), np.array(table.values)
    for axis, (own, saved) in enumerate(zip(table.columns, space.columns or (), strict=True)):
        if own != saved and not saved.numeric and not own.places:
            distinct, ranks = np.unique(values[:, axis], return_inverse=True)
            texts = [own.levels[value] if own.levels else str(value) for value in distinct]
            if set(texts) <= set(saved.levels):
                columns[axis] = saved
                values[:, axis] = np.array(list(map(saved.levels.index, texts)))[ranks]
    return replace(table, columns=tuple(columns), values=values, reading=None)
