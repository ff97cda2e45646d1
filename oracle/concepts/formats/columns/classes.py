"""The target column as classes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from oracle.base.arithmetic.integers import Ints
from oracle.base.limits import TABLE_COLUMNS
from oracle.base.wording import amount, listed, listing, quote
from oracle.concepts.formats.cells.column import FEW_LEVELS, NO_VALUE, guess_kind
from oracle.concepts.formats.cells.levels import (
    Spelling,
    dont_care_marks,
    find_level,
    missing_cells,
    read_levels,
    value_of,
)
from oracle.concepts.formats.cells.numerals import looks_numeric
from oracle.concepts.formats.cells.sheet import Cells, ColumnKind, Sheet
from oracle.concepts.formats.cells.unusable import UnusableColumnError
from oracle.concepts.formats.columns.counts import looks_like_counts, read_counts
from oracle.concepts.formats.columns.features import check_decoded
from oracle.concepts.formats.columns.selection import named_like_a_class

_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}
_POSITIVE = {"yes", "y", "true", "t", "positive", "pos", "+", "on", "ja", "present"}


def drop_unlabelled(sheet: Sheet, target: int, keeps_marks: bool, as_typed: bool) -> None:
    """With `keeps_marks`, - and x are classes even among 0 and 1."""
    if target in sheet.parts:
        raise sheet.error(
            f"the target, {sheet.describe(target)}, holds lists; give {sheet.option('target', 'COL')}"
        )
    _check_target_decoded(sheet, target)
    cells = sheet.columns[target]
    blanks = missing_cells(cells.distinct, as_typed)
    if not keeps_marks:
        blanks |= dont_care_marks(cells.distinct - blanks)
    if not blanks:
        return
    if blanks == cells.distinct:
        way_out = f"name another with {sheet.option('target', 'COL')}"
        raise sheet.error(f"the target, {sheet.describe(target)}, is empty; {way_out}")
    sheet.leave_out(np.array([cell not in blanks for cell in cells.split()]), "with no class")


def _check_target_decoded(sheet: Sheet, target: int) -> None:
    """The error names the other columns that have such a fault too, so that all can be mended at once."""
    faults = []
    for i in dict.fromkeys([target, *range(min(len(sheet.names), TABLE_COLUMNS))]):
        try:
            check_decoded(sheet, i)
        except UnusableColumnError as fault:
            faults.append(fault)
        if not faults:
            return
    first, *others = faults
    also = "".join(
        f". Also, {sheet.describe(f.column)} {f.cause} ({sheet.row_noun} {sheet.lines[f.row]})"
        for f in others[:5]
    )
    advice = first.advice.rpartition(", or ")[0] or f"give {sheet.option('target', 'COL')}"
    raise sheet.error(f"the target, {sheet.describe(target)}, {first.cause}; {advice}{also}", first.row)


def check_discrete(sheet: Sheet, target: int, guessed: bool, offers_families: bool) -> None:
    """Refuse a target that holds measurements: each row would be a class, and the answer would mean nothing."""
    cells = sheet.columns[target]
    values = len(cells.distinct)
    if values <= FEW_LEVELS or guess_kind(cells, FEW_LEVELS) is not ColumnKind.NUMERIC:
        return
    whole = all(cell.removesuffix(".0").lstrip("-").isdigit() for cell in cells.distinct)
    if whole and not (guessed and values > len(sheet.lines) / 10):
        return
    few = [str(i + 1) for i, other in _candidates(sheet) if 1 < len(set(other.first(500))) <= FEW_LEVELS]
    hint = f" (column {' or '.join(few[:3])}?)" if few else ""
    if looks_like_counts(sheet, target):
        hint += f" and give {sheet.option('counts', target + 1)} if these count the rows"
    poisson, trials = sheet.option("family", "poisson"), sheet.option("trials", "COL")
    raise sheet.error(
        f"the target, {sheet.describe(target)}, holds {values:,} different numbers, like measurements;"
        f" name the column of classes with {sheet.option('target', 'COL')}{hint},"
        f" or give {sheet.option('categorical', target + 1)} to take each number as a class"
        + f". For counts or amounts give {poisson}; for successes, {trials}"
        * offers_families
    )


def _candidates(sheet: Sheet) -> Iterator[tuple[int, Cells]]:
    """The columns that an error may suggest as the target. A sparse matrix can have too many to try."""
    return enumerate(islice(sheet.columns, TABLE_COLUMNS))


def read_classes(
    sheet: Sheet, target: int, positive: object, spelling: Spelling, counted: int | None
) -> tuple[tuple[str, ...], Ints]:
    """The classes, the positive one second if there are two, and each row's index among them.

    `counted` is the column of counts, if there is one.
    """
    classes, labels = read_levels(sheet, target, sheet.columns[target], spelling)
    if positive is not None:
        if (chosen := find_level(str(positive).strip(), classes)) is None:
            holders = [i + 1 for i, other in _candidates(sheet) if str(positive) in other.first(2000)]
            way_out = sheet.option("target", holders[0] if len(holders) == 1 else "COL")
            raise sheet.error(
                f"the target, {sheet.describe(target)}, has no class {quote(str(positive))}; it has"
                f" {listing(classes, 20)}. If it is the wrong column, give {way_out}"
            )
        classes, labels = (f"not {classes[chosen]}", classes[chosen]), (labels == chosen).astype(np.int64)
        sheet.record(positive=classes[1])
    elif [name.lower() in _POSITIVE for name in classes] == [True, False]:
        classes, labels = classes[::-1], 1 - labels
    counts = 1 if counted is None else read_counts(replace(sheet, notes=[]), counted).astype(object)
    sheet.notes.append(_note(classes, labels, counts))
    return classes, labels


def read_amounts(sheet: Sheet, target: int) -> tuple[tuple[str, ...], Ints]:
    """The distinct values of a target that holds counts or amounts, and each row's index among them."""
    values, labels = read_levels(sheet, target, sheet.columns[target], Spelling.LOOSE)
    zeros = int((labels == values.index("0")).sum()) if "0" in values else 0
    sheet.notes.append(f"outcome: numbers, of which {zeros:,} of {len(labels):,} are 0")
    return values, labels


def doubt_odd_classes(sheet: Sheet, target: int, guessed: bool) -> None:
    """`guessed` says that the user named neither the column nor one of its classes."""
    classes, column = sorted(sheet.columns[target].distinct), sheet.describe(target)
    words = [name for name in classes if not looks_numeric(name) and value_of(name) is None]
    advice = (
        f"name the target with {sheet.option('target', 'COL')},"
        f" or if it is this one {sheet.option('target', target + 1)}"
    )
    if len(words) == 1 < len(classes) - 1 and NO_VALUE.fullmatch(words[0]):
        advice = f"if so write ? for it, or else give {sheet.option('categorical', target + 1)}"
        line = int(sheet.lines[sheet.columns[target].split().index(words[0])])
        sheet.doubt(f"{quote(words[0])} in {column} may mark a row with no class", advice, line)
    elif not guessed:
        return
    elif len(classes) == 1 and not named_like_a_class(sheet.names[target]):
        sheet.doubt(f"{column} has one class, so there is nothing to separate", advice)
    elif len(classes) == len(sheet.lines) > 3:
        sheet.doubt(f"{column} has a class for each row, so it may hold no classes", advice)
    elif {name.lower() for name in classes} <= _SPLITS:
        sheet.doubt(f"{column} looks like a split into training and test rows", advice)
    elif _is_free_text(words, len(sheet.lines)):
        sheet.doubt(
            f"{column} looks like free text, and each of its {len(classes):,} texts would be a class", advice
        )


def _is_free_text(words: list[str], rows: int) -> bool:
    """Whether they are so many that most occur once; or, if they are phrases, a few times."""
    phrases = 2 * sum(word.count(" ") > 1 for word in words) > len(words)
    return len(words) > (3 if phrases else FEW_LEVELS) and len(words) * (4 if phrases else 2) > rows


def _note(classes: tuple[str, ...], labels: Ints, counts: Ints | int) -> str:
    sizes = np.zeros(len(classes), np.asarray(counts).dtype)
    np.add.at(sizes, labels, counts)
    shown = listed(
        f"{quote(name)} ({amount(size)})" for name, size in zip(classes, sizes.tolist(), strict=True)
    )
    return f"classes: {shown}" + f"; {quote(classes[-1])} is the positive one" * (len(classes) == 2)
