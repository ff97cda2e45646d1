"""Which column holds the classes, when the user does not say; and a doubt if another is as likely."""

import math
import re

from oracle.base.limits import TABLE_COLUMNS
from oracle.concepts.formats.cells.column import FEW_LEVELS
from oracle.concepts.formats.cells.levels import is_missing_number, value_of
from oracle.concepts.formats.cells.numerals import looks_numeric
from oracle.concepts.formats.cells.sheet import Sheet
from oracle.concepts.formats.columns.ids import taken_for_id
from oracle.concepts.formats.columns.selection import class_columns, named_like_a_class

_SAMPLE = 2_000
_MOST_RIVALS = 5
_OUTCOME = re.compile(
    r"y|f|out|output|resp|response|result|decision|diagnosis|species|category|type|(?:is_?|has_?)?(?:"
    r"surviv(?:ed|al)|died|dead|death|admit(?:ted)?|approved|churn(?:ed)?|attrition|fraud|spam|disease|success"
    r"|defaulted|purchased|clicked|converted|passed|malignant)",
    re.IGNORECASE,
)
"""Names that often head the classes. They never choose the target, but they do cast doubt on another."""
_FEW_FLAGS = 2  # more yes/no columns than this are plainly features


def choose_target(sheet: Sheet, kept: list[int], explicit: set[int]) -> int:
    """A column that is named like a class; else the last that is no id."""
    if not (kept := [i for i in kept if i not in sheet.parts]):
        raise sheet.error("no column is left to be the target")
    if named := class_columns(sheet, kept):
        target, reason = named[0], "it is named like a class"
    else:
        target = next((i for i in kept[:0:-1] if not taken_for_id(sheet, i, explicit)), kept[-1])
        reason = f"it is the last; for another give {sheet.option('target', 'COL')}"
    sheet.notes.append(f"target: {sheet.describe(target)}, as {reason}")
    others = [i for i in kept[:TABLE_COLUMNS] if i != target]
    if others and taken_for_id(sheet, others[0], explicit):
        del others[0]
    rivals = [i for places in sheet.repeated.values() if target in places for i in places if i in others]
    if others:
        rivals += _named_rivals(sheet, target, others) if named else _rivals(sheet, target, others)
    if not named and not _is_outcome(sheet, target):
        rivals += [i for i in others if i in sheet.partitions and _may_be_classes(sheet, i)]
    if rivals:
        choices = [target, *dict.fromkeys(rivals)][:_MOST_RIVALS]
        sheet.doubt(
            f"the target may be {' or '.join(map(sheet.describe, choices))}",
            f"give {' or '.join(sheet.option('target', i + 1) for i in choices)}",
        )
    return target


def other_outputs(sheet: Sheet, features: list[int]) -> list[int]:
    """The features after the first few, if all are bits and those few already list every point."""
    inputs = len(sheet.lines).bit_length() - 1
    if _lists_every_point(sheet, features[:inputs]) and all(_is_flag(sheet, i) for i in features):
        return features[inputs:]
    return []


def _named_rivals(sheet: Sheet, target: int, others: list[int]) -> list[int]:
    """Columns as likely as a target that is named like a class. `class` may be a passenger's or a pupil's."""
    inner = target < others[-1] and sheet.names[target].lower() in ("class", "y")
    alike = [i for i in others if named_like_a_class(sheet.names[i]) or (inner and _is_outcome(sheet, i))]
    return [i for i in alike if _may_be_classes(sheet, i)]


def _rivals(sheet: Sheet, target: int, others: list[int]) -> list[int]:
    """Columns as likely as the last: by their names, as the odd one out, or as the only yes or no."""
    named = [i for i in others if _is_outcome(sheet, i) and _may_be_classes(sheet, i)]
    if _is_outcome(sheet, target):
        return [i for i in named if sheet.names[i].lower() in ("y", "response", "output")]
    if (_lists_every_point(sheet, others) or other_outputs(sheet, others)) and not named:
        return []
    if _lists_every_point(sheet, [*others[1:], target]) and _may_be_classes(sheet, others[0]) and not named:
        return others[:1]
    first = (
        others[:1] if _may_be_classes(sheet, others[0]) and _is_like_a_feature(sheet, target, others) else []
    )
    if _is_flag(sheet, target):
        return first + [
            i for i in named if i not in first and sheet.names[i].lower() not in ("type", "category")
        ]
    flags = [i for i in others if _is_flag(sheet, i)] if sheet.has_names and sheet.source is not None else []
    return list(dict.fromkeys(named + first + flags * (len(flags) <= _FEW_FLAGS)))


def _values(sheet: Sheet, i: int) -> set[str]:
    return set(sheet.columns[i].first(_SAMPLE))


def _is_outcome(sheet: Sheet, i: int) -> bool:
    """A single letter counts only if it is not one of a run, as y is in x, y, z."""
    name = sheet.names[i]
    in_a_run = len(name) == 1 and i > 0 and sheet.names[i - 1] == chr(ord(name) - 1)
    return bool(_OUTCOME.fullmatch(name)) and not in_a_run


def _is_flag(sheet: Sheet, i: int) -> bool:
    """Whether the column holds just yes and no, however they are written."""
    values = _values(sheet, i)
    if len(values) > FEW_LEVELS:
        return False
    present = {cell.lower() for cell in values if not is_missing_number(cell)}
    return present in ({"y", "n"}, {"t", "f"}, {"+", "-"}) or set(map(value_of, present)) in ({0, 1}, {-1, 1})


def _may_be_classes(sheet: Sheet, i: int) -> bool:
    """Whether the column has few enough different values to hold classes. Words may be more than numbers."""
    values = _values(sheet, i)
    most = 0 if any(map(looks_numeric, values)) else min(len(sheet.lines), _SAMPLE) // 10
    return 1 < len(values) <= max(FEW_LEVELS, most)


def _lists_every_point(sheet: Sheet, columns: list[int]) -> bool:
    """Whether these columns hold each combination of their values once, as the inputs of a truth table do."""
    rows = len(sheet.lines)
    if not 1 < len(columns) < rows.bit_length() or rows != math.prod(len(_values(sheet, i)) for i in columns):
        return False
    return len(set(zip(*(sheet.columns[i].split() for i in columns), strict=True))) == rows


def _is_like_a_feature(sheet: Sheet, target: int, others: list[int]) -> bool:
    """Whether the last column resembles the others, by name or by values, more than the first does."""
    own = _values(sheet, target)
    if not sheet.has_names:
        words = all(len(value) > 1 and not looks_numeric(value) for value in own)
        return not words or any(own & _values(sheet, i) for i in others)
    first, *rest = others
    if len(rest) < 2:
        return False
    if (
        name_stem(sheet, target) == name_stem(sheet, rest[-1]) != name_stem(sheet, first)
    ):  # diagnosis, F1, F2, F3
        return True
    return not own & _values(sheet, first) and all(_values(sheet, i) == own for i in rest)


def name_stem(sheet: Sheet, i: int) -> str:
    return sheet.names[i].rstrip("0123456789")
