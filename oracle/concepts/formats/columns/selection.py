"""Finding a table's columns: those that the user names, and those that are named like a class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from oracle.base.wording import listing, quote
from oracle.concepts.formats.cells.sheet import ColumnKind, Sheet
from oracle.concepts.formats.columns.choices import Choices, ColumnRef, column_refs

_CLASS_NAMES = ("class", "classlabel", "classname", "classes", "target", "label", "labels", "outcome")


def named_like_a_class(name: str) -> bool:
    return _letters(name) in _CLASS_NAMES


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def find_column(sheet: Sheet, wanted: ColumnRef, option: str) -> int:
    """By its name, or else by its number from 1."""
    text = " ".join(str(wanted).split())
    if isinstance(wanted, str) and text in sheet.repeated:
        ways = " or ".join(sheet.option(option, i + 1) for i in sheet.repeated[text])
        raise sheet.error(
            f"several columns are called {quote(text)}; "
            + ("rename all but one" if option == "terms" else f"give {ways}")
        )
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
    found = {find_column(sheet, ref, option) for ref in named}
    return found.union(*(sheet.parts.get(i, ()) for i in found)), len(named) < len(refs)


def class_columns(sheet: Sheet, candidates: Sequence[int]) -> list[int]:
    """The candidates that are named like a class, the likeliest first. y counts, unless there is an x too."""
    letters = {i: _letters(sheet.names[i]) for i in candidates}
    letters |= {i: _letters(name) for name, places in sheet.repeated.items() for i in places if i in letters}
    order = _CLASS_NAMES if "x" in letters.values() else (*_CLASS_NAMES, "y")
    return [i for name in order for i in reversed(candidates) if letters[i] == name]


@dataclass(frozen=True)
class Roles:
    """What the user, or else the source, says of a sheet's columns.

    `default_kind` is for those not in `kinds`.
    """

    target: int | None
    counts: int | None
    ignored: set[int]
    kinds: dict[int, ColumnKind]
    default_kind: ColumnKind | None

    def kept(self, sheet: Sheet) -> list[int]:
        """The source's columns that may be features or the target. The sheet notes the others."""
        marked = {*sheet.no_features, sheet.counts} - {*self.kinds, self.target, self.counts}
        entries = {part for parts in sheet.parts.values() for part in parts}
        for why, columns in (("as asked", self.ignored - entries), ("as the file marks them", marked)):
            if names := [name for i, name in enumerate(sheet.names) if i in columns]:
                sheet.notes.append(f"left out, {why}: {listing(names)}")
        others = {*self.ignored, *marked, *entries, self.counts}
        return [i for i in range(len(sheet.names)) if i not in others]


def roles_of(sheet: Sheet, choices: Choices) -> Roles:
    numeric, all_numeric = find_columns(sheet, choices.numeric, "numeric")
    categorical, all_categorical = find_columns(sheet, choices.categorical, "categorical")
    if both := numeric & categorical:
        raise sheet.error(f"{sheet.describe(min(both))} cannot be both numeric and categorical")
    if all_numeric and all_categorical:
        raise sheet.error("the columns cannot all be both numeric and categorical")
    kinds = dict.fromkeys(numeric, ColumnKind.NUMERIC) | dict.fromkeys(categorical, ColumnKind.CATEGORICAL)
    ignored, ignore_all = find_columns(sheet, choices.ignore, "ignore")
    target = sheet.target if choices.target is None else find_column(sheet, choices.target, "target")
    counts = sheet.counts if choices.counts is None else find_column(sheet, choices.counts, "counts")
    for i, role in ((target, "the target"), (counts, "the counts")):
        if i is not None and i in ignored:
            raise sheet.error(f"{sheet.describe(i)} cannot be both {role} and ignored")
    if target is not None and target == counts:
        raise sheet.error(f"{sheet.describe(target)} cannot be both the target and the counts")
    if ignore_all:
        ignored = set(range(len(sheet.names))) - {*kinds, target, counts}
    default = ColumnKind.NUMERIC if all_numeric else ColumnKind.CATEGORICAL if all_categorical else None
    return Roles(target, counts, ignored, kinds, default)


def unused_columns(choices: Choices, sheet: Sheet) -> set[int]:
    """The columns that the user or a saved result leaves out. The sheet need have nothing but their names."""
    ignored, ignore_all = find_columns(
        sheet,
        [ref for ref in column_refs(choices.ignore) if "[" not in str(ref) or ref in sheet.positions],
        "ignore",
    )
    if ignore_all and all("[" not in name for name in choices.named_columns):
        ignored = roles_of(sheet, choices).ignored
    names = choices.recorded.reading.ignored if choices.recorded.reading else ()
    return ignored | {sheet.positions[name] for name in names if name in sheet.positions}
