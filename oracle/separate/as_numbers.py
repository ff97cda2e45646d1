"""Whether reading small integers as levels lowered a table's degree.

A term of levels can be any function of its column, so levels never need a higher degree than numbers do. The
guess is harmless exactly if the table is separable at the same degree with those columns as numbers.
"""

from dataclasses import replace

import numpy as np

from oracle.answer.answer import Answer
from oracle.answer.question import Model, Question
from oracle.arithmetic.integers import integers
from oracle.arithmetic.sparse import SparseValues
from oracle.concept.notes import ReadingWarning
from oracle.concept.space import Column
from oracle.concept.table import Table
from oracle.formats.wording import listing


def rests_on_levels(answer: Answer, table: Table) -> bool:
    """Whether the answer says that a degree is enough, and the guess could be the reason."""
    question = answer.question
    by_degree = question.model is Model.POLYNOMIAL and question.terms is None and not answer.wrong
    return by_degree and bool(answer.degree) and bool(_guessed_axes(table))


def _guessed_axes(table: Table) -> list[int]:
    """A table from another program may name any column, so the levels are checked."""
    names = set(table.guessed_levels)
    return [
        axis for axis, column in enumerate(table.columns) if column.name in names and column.has_integer_levels
    ]


def as_numbers(table: Table) -> Table:
    """The guessed columns as numbers, less their least value. That keeps the degree, and a sparse 0 stays 0."""
    axes = _guessed_axes(table)
    columns, starts = list(table.columns), np.full(len(table.columns), -1)
    numbers: list[int] = []
    for axis in axes:
        levels = list(map(int, columns[axis].levels))
        starts[axis], columns[axis] = len(numbers), Column(columns[axis].name)
        numbers += [level - levels[0] for level in levels]
    lookup, cells = integers(numbers), table.values
    sparse = isinstance(cells, SparseValues)
    codes = cells.entries if sparse else cells
    offsets = starts[cells.columns] if sparse else np.broadcast_to(starts, cells.shape)
    values, chosen = codes.astype(np.result_type(codes, lookup)), offsets >= 0
    values[chosen] = lookup[offsets[chosen] + codes[chosen].astype(np.int64)]
    values = replace(cells, entries=values) if sparse else values
    return replace(table, columns=tuple(columns), values=values, guessed_levels=())


def question_for_numbers(answer: Answer) -> Question:
    return Question(degree=answer.degree, conflicts=answer.question.conflicts)


def with_levels_warning(answer: Answer, table: Table, proved: bool) -> Answer:
    """`proved` says that numbers are known to need a higher degree, and not only that it could not be told."""
    if not rests_on_levels(answer, table):
        return answer
    names = [table.columns[axis].name for axis in _guessed_axes(table)]
    finding = f"degree {answer.degree} {'is not' if proved else 'may not be'} enough"
    warning = ReadingWarning(
        f"the integers in {listing(names, 4)} were read as levels, and as numbers {finding}",
        "name them in --numeric if they are amounts, or in --categorical if they are codes",
    )
    return replace(answer, notes=(*answer.notes, warning.note))
