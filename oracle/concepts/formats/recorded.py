"""What a saved result tells a reader, so that its source is read as it was then."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from oracle.concepts.reading import ReadingRules
from oracle.concepts.space import Classes, Column, Space
from oracle.concepts.table import Table

TOP_MODEL = "the top model is "
"""Opens the note of a netlist whose top model had to be chosen."""


class Saved(Protocol):
    """A result that has a source: an answer, or a diagnosis of separation."""

    @property
    def space(self) -> Space: ...
    @property
    def classes(self) -> Classes: ...
    @property
    def notes(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class Recorded(ReadingRules):
    """The rules by which to read a source, and what the result expects to find in it.

    Attributes:
        columns: empty unless the result is about a table. So are `classes`.
        guess_if_refused: a file is read leniently where it cannot be read strictly, and a note says so.
        first_model: a netlist's first model is its top, if that has no subcircuits.
    """

    columns: tuple[Column, ...] = ()
    classes: tuple[str, ...] = ()
    guess_if_refused: bool = False
    first_model: bool = False


def recorded_in(saved: Saved) -> Recorded:
    """Return what a result records about the reading of its source."""
    space = saved.space
    rules = space.rules or ReadingRules(space.reading, space.reading.format if space.reading else None)
    if space.columns is not None:
        return Recorded(**vars(rules), columns=space.columns, classes=tuple(map(str, saved.classes)))
    chose_top = any(note.startswith(TOP_MODEL) for note in saved.notes)
    return Recorded(**vars(rules), guess_if_refused=not rules.lenient, first_model=not chose_top)


def with_saved_levels(table: Table, space: Space) -> Table:
    """Return the table with a saved space's levels, where those are the values that it holds.

    This applies under lenient rules, which read small integers as levels and sort the missing level as a word.
    """
    if space.rules is None or space.variables != table.variables or space.columns in (None, table.columns):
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
