"""Which column holds the classes, when the user does not say; and a warning if that guess is unsafe."""

from oracle.formats.cells.column import FEW_LEVELS
from oracle.formats.cells.sheet import Sheet
from oracle.formats.columns.ids import taken_for_id
from oracle.formats.columns.selection import class_columns
from oracle.formats.wording import listing
from oracle.limits import TABLE_COLUMNS

_SAMPLE = 2_000


def choose_target(sheet: Sheet, kept: list[int], explicit: set[int]) -> int:
    """A column that is named like a class; else the last that is no id."""
    if not kept:
        raise sheet.error("every column is ignored")
    way_out = f"for another give {sheet.option('target', 'COL')}"
    if named := class_columns(sheet, kept):
        rivals = f" (so is {listing([sheet.names[i] for i in named[1:]])}; {way_out})" if named[1:] else ""
        sheet.notes.append(f"target: {sheet.describe(named[0])}, as it is named like a class{rivals}")
        return named[0]
    target = next((i for i in kept[:0:-1] if not taken_for_id(sheet, i, explicit)), kept[-1])
    sheet.notes.append(f"target: {sheet.describe(target)}, as it is the last; {way_out}")
    others = [i for i in kept[:TABLE_COLUMNS] if i != target]
    if others and taken_for_id(sheet, others[0], explicit):
        del others[0]
    if others and _may_be_classes(sheet, first := others[0]) and _looks_like_a_feature(sheet, target, others):
        advice = f"if the class is {sheet.describe(first)}, give {sheet.option('target', first + 1)}"
        sheet.warn("the target is a guess", advice)
    return target


def _values(sheet: Sheet, i: int) -> set[str]:
    return set(sheet.columns[i].first(_SAMPLE))


def _may_be_classes(sheet: Sheet, i: int) -> bool:
    """Whether the column has few enough different values to hold classes."""
    return len(_values(sheet, i)) <= max(FEW_LEVELS, min(len(sheet.lines), _SAMPLE) // 10)


def _looks_like_a_feature(sheet: Sheet, target: int, others: list[int]) -> bool:
    """Whether the guessed target resembles the other columns, by name or by values, and so may be wrong."""
    own = _values(sheet, target)
    if not sheet.has_names:
        words = all(sum(map(str.isalpha, value)) > 1 for value in own)
        return not words or any(own & _values(sheet, i) for i in others)
    first, *rest = others
    if len(rest) < 2:
        return False
    if _stem(sheet, target) == _stem(sheet, rest[-1]) != _stem(sheet, first):  # diagnosis, F1, F2, F3
        return True
    return not own & _values(sheet, first) and all(_values(sheet, i) == own for i in rest)


def _stem(sheet: Sheet, i: int) -> str:
    return sheet.names[i].rstrip("0123456789")
