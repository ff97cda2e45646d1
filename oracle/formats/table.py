"""From a grid of text to a `Table`: every choice made on the user's behalf is told in its notes."""

import numpy as np

from oracle.concept.integers import Ints
from oracle.concept.space import Column
from oracle.concept.table import Table
from oracle.formats.choices import Choices
from oracle.formats.classes import check_discrete, drop_unlabelled, read_classes
from oracle.formats.columns import read_column
from oracle.formats.grid import Declared, Grid
from oracle.formats.ids import taken_for_id
from oracle.formats.levels import MISSING, dont_care_marks
from oracle.formats.selection import find_column, find_columns
from oracle.formats.target import choose_target
from oracle.formats.wording import count, listing


def make_table(grid: Grid, choices: Choices, name: str) -> Table:
    if not len(grid.lines):
        raise grid.error("the table has no rows")
    ignored, ignore_all = find_columns(grid, choices.ignore, "ignore")
    kinds, default_kind = _kinds(grid, choices)
    given = grid.target if choices.target is None else find_column(grid, choices.target, "target")
    if given is not None and given in ignored:
        raise grid.error(f"{grid.describe(given)} cannot be both the target and ignored")
    if ignore_all:
        ignored = set(range(len(grid.names))) - {*kinds, given}
    if ignored:
        grid.notes.append(f"left out, as asked: {listing([grid.names[i] for i in sorted(ignored)])}")
    kept = [i for i in range(len(grid.names)) if i not in ignored]
    target = choose_target(grid, kept, set(kinds)) if given is None else given
    if given is not None:
        grid.notes.append(f"target: {grid.describe(target)}")
    as_written = kinds.get(target, grid.declared.get(target)) is Declared.CATEGORICAL
    drop_unlabelled(grid, target, as_written)
    if not as_written:
        check_discrete(grid, target, guessed=given is None)
    classes, labels = read_classes(grid, target, choices.positive, as_written)
    features = _without_ids(grid, [i for i in kept if i != target], set(kinds))
    columns: list[Column] = []
    values: Ints = np.empty((len(features), len(labels)), np.int64)
    for at, i in enumerate(features):
        column, codes = read_column(grid, i, kinds.get(i) or default_kind or grid.declared.get(i), i in kinds)
        columns.append(column)
        values = values.astype(object, copy=False) if codes.dtype == object else values
        values[at] = codes
    guessed = [c for i, c in zip(features, columns, strict=True) if i not in kinds and i not in grid.declared]
    notes = (*grid.notes, *_column_notes(columns, values), *_cube_doubts([] if default_kind else guessed))
    rows = np.ascontiguousarray(values.T)
    return Table(tuple(columns), rows, classes, labels, grid.lines, grid.names[target], name, notes)


def _kinds(grid: Grid, choices: Choices) -> tuple[dict[int, Declared], Declared | None]:
    """The kinds that the user gave to single columns, and to all the others."""
    numeric, all_numeric = find_columns(grid, choices.numeric, "numeric")
    categorical, all_categorical = find_columns(grid, choices.categorical, "categorical")
    if both := numeric & categorical:
        raise grid.error(f"{grid.describe(min(both))} cannot be both numeric and categorical")
    if all_numeric and all_categorical:
        raise grid.error("the columns cannot all be both numeric and categorical")
    kinds = dict.fromkeys(numeric, Declared.NUMERIC) | dict.fromkeys(categorical, Declared.CATEGORICAL)
    return kinds, Declared.NUMERIC if all_numeric else Declared.CATEGORICAL if all_categorical else None


def _without_ids(grid: Grid, features: list[int], insisted: set[int]) -> list[int]:
    """No column is left out if none would be left to learn from."""
    ids = [i for i in features if taken_for_id(grid, i, insisted)]
    if ids == features:
        return features
    for i in ids:
        ways = f"{grid.option('categorical', i + 1)} or {grid.option('numeric', i + 1)}"
        grid.notes.append(f"left out: {grid.describe(i)}, which looks like an id; to keep it give {ways}")
    return [i for i in features if i not in ids]


def _cube_doubts(columns: list[Column]) -> list[str]:
    if not (names := [column.name for column in columns if dont_care_marks(column.levels)]):
        return []
    return [
        f"doubt: in {listing(names, 6)}, - or x was read as a third level;"
        " if it stands for both 0 and 1, write out a row for each, or use a PLA"
    ]


def _column_notes(columns: list[Column], values: Ints) -> list[str]:
    rows = values.shape[1]
    by_kind: dict[str, list[str]] = {"binary": [], "categorical": [], "numeric": []}
    gaps, unique = {}, []
    for column, codes in zip(columns, values, strict=True):
        kind = "numeric" if column.numeric else "binary" if len(column.levels) == 2 else "categorical"
        by_kind[kind].append(column.name)
        if MISSING in column.levels:
            gaps[column.name] = int((codes == column.levels.index(MISSING)).sum())
        if len(column.levels) == rows > 4:
            unique.append(column.name)
    kinds = "; ".join(
        f"{len(names):,} {kind} ({listing(names, 6)})" for kind, names in by_kind.items() if names
    )
    missing = f"{count(sum(gaps.values()), 'cell')} in {listing(list(gaps), 6)}, read as a level of its own, ?"
    notes = [f"columns: {kinds or 'none but the target'}", f"missing values: {missing if gaps else 'none'}"]
    if unique:
        notes.append(f"doubt: {listing(unique)} has a level for each row, which alone separates any classes")
    return notes
