"""A chunk of concepts with all that a worker needs to answer it and render the answers."""

from __future__ import annotations

import math
import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Generic, TypeVar

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.question import Options
from oracle.answers.stack import PlacedAnswers
from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import InputError
from oracle.base.variants import variants
from oracle.batch.chunking import halves
from oracle.batch.following import answer_followed, is_quick, stopped, time_to_start
from oracle.batch.workers.tuning import blas_threads
from oracle.concepts.kinds import Unreadable
from oracle.concepts.truth_table import TruthTable
from oracle.report.lines import Item, Render

Output = TypeVar("Output")


@dataclass(frozen=True, slots=True)
class Task(Generic[Output]):
    """Concepts to answer together, their options, and the function that renders their answers.

    A task of one concept may have an `earlier` answer, from whose bounds its search starts.
    """

    items: Sequence[Item]
    options: Options
    render: Render[Output]
    cost: float = 0
    earlier: Answer | None = None

    @property
    def followed(self) -> bool:
        """Whether it is one concept that may take long, and so is to be held to its limits from outside."""
        return len(self.items) == 1 and not is_quick(self.items[0], self.options.question)

    def run(self) -> Output:
        if self.earlier is not None:
            return self.render(self.items, [_answer_alone(self)])
        return self.render(self.items, _answers(self.items, self.options))

    def abandon(self, reason: str, last: Answer | None = None) -> Output:
        """Render one concept whose worker was lost, from the `last` answer that it reported."""
        from oracle.answers.answer import blank_answer

        [item] = self.items
        if isinstance(item, Unreadable):
            return self.render([item], [Answer.error(item.name, item.message)])
        return self.render([item], [stopped(last or blank_answer(item, self.options.question), reason)])

    def pack(self) -> bytes:
        """Pickle the task.

        Similar truth tables go as one array, as pickling one costs as much as solving it.
        """
        parts: list[Item | _TableRun] = []
        for shared, run in groupby(self.items, _shared_part):
            items = list(run)
            parts += items if shared is None else [_TableRun.of(items)]
        return pickle.dumps((parts, self.options, self.render, self.earlier), pickle.HIGHEST_PROTOCOL)

    @staticmethod
    def unpack(packed: bytes) -> Task[Any]:
        parts, options, render, earlier = pickle.loads(packed)
        items = [item for part in parts for item in (part.tables() if isinstance(part, _TableRun) else [part])]
        return Task(items, options, render, earlier=earlier)


def run_packed(packed: bytes) -> Any:
    """Run a packed task, in a local worker or on a cluster."""
    return Task.unpack(packed).run()


def run_followed(packed: bytes, threads: int = 1, since: float = math.inf, reading: float = 0) -> Any:
    """`run_packed` for a task that is `followed`, in a local worker that may use so many threads.

    It was sent `since` that moment on the monotonic clock, after so many seconds of `reading`.
    """
    task = Task.unpack(packed)
    with blas_threads(threads):
        answer = _answer_alone(task, reading + time_to_start(since, task.options.time_limit))
    return task.render(task.items, [answer])


def _answer_alone(task: Task[Any], spent: float = 0) -> Answer:
    """Answer a task's one concept. If its earlier answer does not hold, start afresh."""
    [concept] = task.items
    assert not isinstance(concept, Unreadable)
    try:
        return answer_followed(concept, task.options, spent, task.earlier)
    except InputError as fault:
        if task.earlier is not None:
            return _answer_alone(replace(task, earlier=None), spent)
        return Answer.error(concept.name, str(fault))
    except Exception as fault:
        return _internal_fault(concept, fault)


def _internal_fault(item: Item, fault: Exception) -> Answer:
    return Answer.error(item.name, f"internal fault, please report it: {fault!r}")


def _answers(items: Sequence[Item], options: Options) -> Sequence[Answer]:
    from oracle.api import answer_in_stacks  # a parent that only hands out work loads no solver

    try:
        return PlacedAnswers(list(answer_in_stacks(items, options)), [item.name for item in items])
    except Exception as fault:  # one concept that trips a fault must not cost a long job the others
        if len(items) == 1:
            return [_internal_fault(items[0], fault)]
        return [answer for half in halves(items) for answer in _answers(half, options)]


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
