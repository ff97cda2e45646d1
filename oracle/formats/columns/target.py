"""Which column holds the classes, when the user does not say; and whether that guess deserves a doubt."""

from oracle.formats.cells.column import FEW_LEVELS
from oracle.formats.cells.sheet import Grid
from oracle.formats.columns.ids import taken_for_id
from oracle.formats.columns.selection import class_columns
from oracle.formats.wording import listing
from oracle.limits import TABLE_COLUMNS

_SAMPLE = 2_000


def choose_target(grid: Grid, kept: list[int], insisted: set[int]) -> int:
    """A column that is named like a class; else the last that is no id."""
    if not kept:
        raise grid.error("every column is ignored")
    way_out = f"for another give {grid.option('target', 'COL')}"
    if named := class_columns(grid, kept):
        rivals = f" (so is {listing([grid.names[i] for i in named[1:]])}; {way_out})" if named[1:] else ""
        grid.notes.append(f"target: {grid.describe(named[0])}, as it is named like a class{rivals}")
        return named[0]
    target = next((i for i in kept[:0:-1] if not taken_for_id(grid, i, insisted)), kept[-1])
    grid.notes.append(f"target: {grid.describe(target)}, as it is the last; {way_out}")
    others = [i for i in kept[:TABLE_COLUMNS] if i != target]
    if others and taken_for_id(grid, others[0], insisted):
        del others[0]
    if others and _may_be_classes(grid, first := others[0]) and _blends_in(grid, target, others):
        grid.notes.append(
            f"doubt: the target is a guess; if the class is {grid.describe(first)},"
            f" give {grid.option('target', first + 1)}"
        )
    return target


def _values(grid: Grid, i: int) -> set[str]:
    return set(grid.columns[i].first(_SAMPLE))


def _may_be_classes(grid: Grid, i: int) -> bool:
    """Classes repeat."""
    return len(_values(grid, i)) <= max(FEW_LEVELS, min(len(grid.lines), _SAMPLE) // 10)


def _blends_in(grid: Grid, target: int, others: list[int]) -> bool:
    """Whether it looks like one more feature: by its name if it has one, else by its values."""
    own = _values(grid, target)
    if not grid.named:
        words = all(sum(map(str.isalpha, value)) > 1 for value in own)
        return not words or any(own & _values(grid, i) for i in others)
    first, *rest = others
    if len(rest) < 2:
        return False
    if _stem(grid, target) == _stem(grid, rest[-1]) != _stem(grid, first):  # diagnosis, F1, F2, F3
        return True
    return not own & _values(grid, first) and all(_values(grid, i) == own for i in rest)


def _stem(grid: Grid, i: int) -> str:
    return grid.names[i].rstrip("0123456789")
