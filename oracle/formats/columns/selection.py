"""Finding a table's columns: those that the user names, and those that are named like a class."""

import re
from collections.abc import Sequence

from oracle.formats.cells.sheet import Sheet
from oracle.formats.columns.choices import ColumnRef, column_refs
from oracle.formats.wording import listing

_CLASS_NAMES = ("class", "classlabel", "classname", "classes", "target", "label", "labels", "outcome")


def named_like_a_class(name: str) -> bool:
    return _letters(name) in _CLASS_NAMES


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def find_column(sheet: Sheet, wanted: ColumnRef, option: str) -> int:
    """By its name, or else by its number from 1."""
    text = " ".join(str(wanted).split())
    if isinstance(wanted, str) and (wanted in sheet.positions or text in sheet.positions):
        return sheet.positions[wanted if wanted in sheet.positions else text]
    if re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= len(sheet.names):
        return int(text) - 1
    alike = [i for i, name in enumerate(sheet.names) if name.casefold() == text.casefold()]
    if len(alike) == 1 and isinstance(wanted, str):
        return alike[0]
    raise sheet.error(
        f"{sheet.option(option, wanted)} names no column; give a number from 1 to {len(sheet.names)}"
        f" or one of {listing(sheet.names, 30)}"
    )


def find_columns(sheet: Sheet, wanted: Sequence[ColumnRef] | int | None, option: str) -> tuple[set[int], bool]:
    """The columns that are named one by one, and whether "all" is asked for."""
    refs = column_refs(wanted)
    named = [ref for ref in refs if ref != "all" or "all" in sheet.names]
    return {find_column(sheet, ref, option) for ref in named}, len(named) < len(refs)


def class_columns(sheet: Sheet, candidates: Sequence[int]) -> list[int]:
    """The candidates that are named like a class, the likeliest first. y counts, unless there is an x too."""
    letters = {i: _letters(sheet.names[i]) for i in candidates}
    order = _CLASS_NAMES if "x" in letters.values() else (*_CLASS_NAMES, "y")
    return [i for name in order for i in reversed(candidates) if letters[i] == name]
