"""The target column as classes."""

import numpy as np

from oracle.concept.integers import Ints
from oracle.formats.columns import natural_kind
from oracle.formats.grid import Declared, Grid
from oracle.formats.levels import MISSING, encode_levels, find_level, sounds_positive, spellings
from oracle.formats.roles import FEW_LEVELS, describe
from oracle.formats.wording import count, line_numbers, listing, quote


def drop_unlabelled(grid: Grid, target: int) -> None:
    cells = grid.columns[target]
    blanks = {cell for cell, level in spellings(cells.distinct).items() if level == MISSING}
    if not blanks:
        return
    if blanks == cells.distinct:
        raise grid.error(
            f"the target, {describe(grid, target)}, is empty; name another with {grid.option('target', 'COL')}"
        )
    keep = np.array([cell not in blanks for cell in cells.split()])
    where = line_numbers(grid.lines[~keep].tolist(), "line" if grid.source else "row")
    grid.notes.append(f"left out: {count(int((~keep).sum()), 'row')} with no class ({where})")
    grid.keep_rows(keep)


def check_discrete(grid: Grid, target: int, guessed: bool) -> None:
    """Measurements are no classes: each row would have its own, and the answer would mean nothing."""
    cells = grid.columns[target]
    values = len(cells.distinct)
    if values <= FEW_LEVELS or natural_kind(cells) is Declared.CATEGORICAL:
        return
    if all(cell.lstrip("-").isdigit() for cell in cells.distinct) and not (
        guessed and values > len(grid.lines) / 10
    ):
        return
    likely = [
        str(i + 1) for i, other in enumerate(grid.columns) if 1 < len(set(other.first(500))) <= FEW_LEVELS
    ]
    hint = f" (few values are in column {', '.join(likely[:5])})" if likely else ""
    raise grid.error(
        f"the target, {describe(grid, target)}, holds {values:,} different numbers, which look like measurements;"
        f" name the column of classes with {grid.option('target', 'COL')}{hint},"
        f" or give {grid.option('categorical', target + 1)} to take each number as a class"
    )


def read_classes(grid: Grid, target: int, positive: object) -> tuple[tuple[str, ...], Ints]:
    """The classes, the positive one second if there are two, and each row's index among them."""
    classes, labels = encode_levels(grid.columns[target])
    if positive is not None:
        if (chosen := find_level(str(positive).strip(), classes)) is None:
            raise grid.error(
                f"the target, {describe(grid, target)}, has no class {quote(str(positive))};"
                f" it has {listing(classes, 20)}. If it is the wrong column, give {grid.option('target', 'COL')}"
            )
        return (f"not {classes[chosen]}", classes[chosen]), (labels == chosen).astype(np.int64)
    if (
        len(classes) == 2
        and sounds_positive(classes[0])
        and not sounds_positive(classes[1])
        and classes[0] != "1"
    ):
        return classes[::-1], 1 - labels
    return classes, labels


def classes_note(classes: tuple[str, ...], labels: Ints) -> str:
    sizes = np.bincount(labels, minlength=len(classes)).tolist()
    shown = ", ".join(f"{quote(name)} ({size:,})" for name, size in zip(classes[:12], sizes, strict=False))
    if len(classes) == 2:
        return f"classes: {shown}; {quote(classes[1])} is the positive one"
    return f"classes: {shown}" + (f" and {len(classes) - 12:,} more" if len(classes) > 12 else "")
