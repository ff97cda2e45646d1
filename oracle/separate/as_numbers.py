"""Whether reading small integers as levels lowered a table's degree.

A term of levels can be any function of its column, so levels never need a higher degree than numbers do. The
guess is harmless exactly if the table is separable at the same degree with those columns as numbers. A short
second search tells. It is limited by estimated work, not by the clock, so that every run warns alike.
"""

from dataclasses import replace

import numpy as np

from oracle.answer.answer import Answer, Status, blank_answer
from oracle.answer.question import Model, Question
from oracle.arithmetic.integers import integers
from oracle.arithmetic.sparse import SparseValues, stored
from oracle.check.verify import check_proof
from oracle.concept.kinds import without
from oracle.concept.notes import ReadingWarning
from oracle.concept.space import Column
from oracle.concept.table import Table
from oracle.errors import LimitError
from oracle.formats.wording import listing
from oracle.limits import Budget
from oracle.separate.bounds import Bounds, with_bounds
from oracle.separate.rows.data import Family, Rows
from oracle.separate.rows.search import separate_rows
from oracle.separate.steps import cost

_ALLOWANCE = 0.6
"""In seconds on a typical core. A large table also gets so many passes over its cells."""
_PASSES = 300


def compared_with_numbers(answer: Answer, table: Table, budget: Budget) -> Answer:
    """The answer, with a warning unless it is shown to hold with the guessed levels as numbers too."""
    if not _rests_on_levels(answer, table):
        return answer
    status = _status_as_numbers(answer, table, budget)
    if status is Status.SOLVED:
        return answer
    return _with_warning(answer, table, "is not" if status is Status.INSEPARABLE else "may not be")


def not_yet_compared(answer: Answer, table: Table) -> Answer:
    """What stands if the run is stopped before `compared_with_numbers` ends."""
    return _with_warning(answer, table, "may not be") if _rests_on_levels(answer, table) else answer


def _rests_on_levels(answer: Answer, table: Table) -> bool:
    """Whether the answer says that a degree is enough, and the guess could be the reason."""
    question = answer.question
    by_degree = question.model is Model.POLYNOMIAL and question.terms is None and not answer.wrong
    return by_degree and bool(answer.degree) and bool(_guessed_axes(table))


def _status_as_numbers(answer: Answer, table: Table, budget: Budget) -> Status:
    assert answer.degree is not None
    bounds, allowance = Bounds(answer.degree), _ALLOWANCE + cost(cells=_PASSES * stored(table.values).size)
    try:
        budget.check()
        numbers = _as_numbers(without(table, answer.set_aside))
        rows = Rows.distinct(numbers, budget)
        bounds.record(separate_rows(rows, Family(answer.degree), budget, allowance=allowance))
        second = with_bounds(blank_answer(numbers, Question(degree=answer.degree)), bounds)
        check_proof(second, numbers, budget)
    except (LimitError, MemoryError):
        return Status.UNDECIDED
    return second.status


def _guessed_axes(table: Table) -> list[int]:
    """A table from another program may name any column, so the levels are checked."""
    names = set(table.guessed_levels)
    return [
        axis for axis, column in enumerate(table.columns) if column.name in names and column.has_integer_levels
    ]


def _as_numbers(table: Table) -> Table:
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


def _with_warning(answer: Answer, table: Table, verb: str) -> Answer:
    names = listing([table.columns[axis].name for axis in _guessed_axes(table)], 4)
    warning = ReadingWarning(
        f"the integers in {names} were read as levels, and as numbers degree {answer.degree} {verb} enough",
        "name them in --numeric if they are amounts, or in --categorical if they are codes",
    )
    return replace(answer, notes=(*answer.notes, warning.note))
