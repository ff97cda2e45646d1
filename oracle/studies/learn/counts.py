"""How often each row of a table occurs, from one of its columns or from a list."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.errors import InputError
from oracle.base.wording import listing
from oracle.concepts.formats.cells.levels import value_of
from oracle.concepts.kinds import Concept, without
from oracle.concepts.table import Table


def split_counts(concept: Concept, counts: str | tuple[int, ...] | None) -> tuple[Concept, Ints | None]:
    """The table without its column of counts or its rows of count 0, and the count of each row that is left."""
    if counts is None:
        return concept, concept.counts if isinstance(concept, Table) else None
    if not isinstance(concept, Table):
        raise InputError("counts belong to the rows of a table; any other concept gives each point once")
    if concept.counts is not None:
        raise InputError("the table was read with its counts, so they cannot be given again", concept.name)
    if isinstance(counts, str):
        concept, numbers = _take_column(concept, counts)
    elif len(counts) == len(concept.labels):
        numbers = integers(counts)
    else:
        raise InputError(f"the table has {len(concept.labels):,} rows, but there are {len(counts):,} counts")
    if (numbers < 0).any():
        raise InputError("a count cannot be negative", concept.name, int(concept.lines[numbers < 0][0]))
    if not numbers.any():
        raise InputError("every count is 0, so there is nothing to learn from", concept.name)
    return without(concept, concept.lines[numbers == 0].tolist()), numbers[numbers > 0]


def _take_column(table: Table, name: str) -> tuple[Table, Ints]:
    if name not in table.variables and name == table.target:
        raise InputError(f"column {name!r} was taken for the target; name the column of classes", table.name)
    if name not in table.variables:
        known = listing(table.variables, 12)
        raise InputError(
            f"there is no column {name!r} to take counts from; the columns are {known}", table.name
        )
    axis = table.variables.index(name)
    column, cells = table.columns[axis], table.values[:, axis].tolist()
    meanings = {
        cell: Fraction(cell, 10**column.places) if column.numeric else value_of(column.levels[cell])
        for cell in set(cells)
    }
    whole = {cell: int(number) for cell, number in meanings.items() if number is not None and number % 1 == 0}
    for line, cell in zip(table.lines.tolist(), cells, strict=True):
        if cell not in whole:
            raise InputError(f"the count in column {name!r} must be a whole number", table.name, line)
    rest = replace(
        table,
        columns=table.columns[:axis] + table.columns[axis + 1 :],
        values=integers(np.delete(table.values, axis, axis=1)),
        notes=(*table.notes, f"column {name!r} is no feature: it says how often each row occurs"),
    )
    return rest, integers(whole[cell] for cell in cells)
