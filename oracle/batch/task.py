"""A chunk of concepts with all that a worker needs to answer it and render the answers."""

from __future__ import annotations

import math
import pickle
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Generic, TypeVar

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.question import Detail, Minimise, Model, Options
from oracle.answers.stack import MOST_VARIABLES, PlacedAnswers
from oracle.base.arithmetic.integers import Ints
from oracle.base.arithmetic.sparse import stored
from oracle.base.errors import InputError
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.base.variants import variants
from oracle.batch.following import answer_followed, is_quick, stopped
from oracle.batch.workers.tuning import blas_threads
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Unreadable
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable
from oracle.report.lines import Item, Render

Output = TypeVar("Output")

CHUNK_COST = 2048.0
"""Costs are counted in six-variable truth tables. A chunk takes about a tenth of a second."""

_CLASSIFIER_COST = 1
_TABLE_COSTS = [
    max(1.0, (2 if n <= MOST_VARIABLES else 2.5) ** (n - 6)) for n in range(TRUTH_TABLE_VARIABLES + 1)
]


def item_cost(item: Item) -> float:
    """A guess at the work. It only decides what travels together, so it need not be close."""
    if isinstance(item, TruthTable):
        return _TABLE_COSTS[len(item.variables)]
    if isinstance(item, Formula):
        return 20 + _TABLE_COSTS[min(len(item.variables), TRUTH_TABLE_VARIABLES)]
    return 200 + stored(item.values).size / 4 if isinstance(item, Table) else 1


def cost_scaling(options: Options) -> tuple[float, float]:
    """The factor by which these options multiply each concept's `item_cost`, and the cost that they add."""
    question, classifier = options.question, _CLASSIFIER_COST * (options.detail is Detail.FULL)
    if question.minimise in (Minimise.TERMS, Minimise.ERRORS) or question.model is Model.TAN:
        return CHUNK_COST, classifier
    return 32 if question.minimise is Minimise.WEIGHTS or question.terms is not None else 1, classifier


@dataclass(frozen=True, slots=True)
class Task(Generic[Output]):
    items: Sequence[Item]
    options: Options
    render: Render[Output]
    cost: float = 0

    @property
    def followed(self) -> bool:
        """Whether it is one concept that may take long, and so is to be held to its limits from outside."""
        return len(self.items) == 1 and not is_quick(self.items[0], self.options.question)

    def run(self) -> Output:
        return self.render(self.items, _answers(self.items, self.options))

    def abandon(self, reason: str, last: Answer | None = None) -> Output:
        """The output for one concept whose worker was lost, from the `last` answer that it reported."""
        from oracle.answers.answer import blank_answer

        [item] = self.items
        if isinstance(item, Unreadable):
            return self.render([item], [Answer.error(item.name, item.message)])
        return self.render([item], [stopped(last or blank_answer(item, self.options.question), reason)])

    def pack(self) -> bytes:
        """Runs of similar truth tables travel as one array: pickling each would cost as much as solving it."""
        parts: list[Item | _TableRun] = []
        for shared, run in groupby(self.items, _shared_part):
            items = list(run)
            parts += items if shared is None else [_TableRun.of(items)]
        return pickle.dumps((parts, self.options, self.render), pickle.HIGHEST_PROTOCOL)

    @staticmethod
    def unpack(packed: bytes) -> Task[Any]:
        parts, options, render = pickle.loads(packed)
        items = [item for part in parts for item in (part.tables() if isinstance(part, _TableRun) else [part])]
        return Task(items, options, render)


def run_packed(packed: bytes) -> Any:
    """What a worker does, in a local process or on a cluster."""
    return Task.unpack(packed).run()


def run_followed(packed: bytes, threads: int = 1, since: float = math.inf) -> Any:
    """`run_packed` for a task that is `followed`, in a local worker that may use so many threads.

    Its time runs `since` that moment on the monotonic clock, or else from now.
    """
    task = Task.unpack(packed)
    [concept] = task.items
    assert not isinstance(concept, Unreadable)
    with blas_threads(threads):
        try:
            answer = answer_followed(concept, task.options, max(0, time.monotonic() - since))
        except InputError as fault:
            answer = Answer.error(concept.name, str(fault))
        except Exception as fault:
            answer = _internal_fault(concept, fault)
    return task.render([concept], [answer])


def _internal_fault(item: Item, fault: Exception) -> Answer:
    return Answer.error(item.name, f"internal fault, please report it: {fault!r}")


def _answers(items: Sequence[Item], options: Options) -> Sequence[Answer]:
    from oracle.api import answer_in_stacks  # a parent that only hands out work loads no solver

    try:
        return PlacedAnswers(list(answer_in_stacks(items, options)), [item.name for item in items])
    except Exception as fault:  # one concept that trips a fault must not cost a long job the others
        if len(items) == 1:
            return [_internal_fault(items[0], fault)]
        half = len(items) // 2
        return [*_answers(items[:half], options), *_answers(items[half:], options)]


def _shared_part(item: Item) -> object:
    return (len(item.variables), item.conflicts, item.notes) if isinstance(item, TruthTable) else None


@dataclass(frozen=True, slots=True)
class _TableRun:
    """Truth tables that differ only in their names, their variables' names and their labels."""

    variables: list[tuple[str, ...]]
    conflicts: tuple[int, ...]
    notes: tuple[str, ...]
    names: list[str]
    labels: Ints

    @classmethod
    def of(cls, tables: list[Any]) -> _TableRun:
        first, names = tables[0], [table.name for table in tables]
        labels = np.concatenate([table.labels for table in tables]).reshape(len(tables), -1)
        return cls([table.variables for table in tables], first.conflicts, first.notes, names, labels)

    def tables(self) -> Iterator[TruthTable]:
        first = TruthTable(self.labels[0], self.variables[0], "", self.conflicts, self.notes)
        return map(variants(first, "labels", "variables", "name"), self.labels, self.variables, self.names)
