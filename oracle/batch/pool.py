"""What local processes, a service and a Dask cluster have in common: they take tasks and give outputs."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeAlias

from oracle.answers.answer import Answer
from oracle.base.errors import LimitError
from oracle.batch.chunking import halves
from oracle.batch.task import Output, Task
from oracle.batch.workers.protocol import Crashed


@dataclass(frozen=True, slots=True)
class Pending(Generic[Output]):
    """A started task. It holds about `size` bytes; infinity stands for unknown.

    `outputs` waits for it. There is one output, unless the task had to be split.
    """

    outputs: Callable[[], list[Output]]
    size: float = math.inf


class Pool(ABC):
    workers: int
    """How many tasks can run at once."""

    @abstractmethod
    def submit(self, task: Task[Output], last: bool = False) -> Pending[Output]:
        """Start a task, without waiting. `last` says that no other will follow."""

    @abstractmethod
    def close(self) -> None:
        """Stop at once, dropping whatever is unfinished."""

    def progress(self) -> list[Answer]:
        """What has been proved so far about the concepts that are being searched, where the pool can tell."""
        return []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


Start: TypeAlias = Callable[[bytes], Callable[[], Any]]
"""Starts a packed task elsewhere, and returns what waits for its output or raises `Crashed` or `LimitError`."""


def recovering(
    task: Task[Output], start: Start, last: Callable[[], Answer | None] = lambda: None
) -> Pending[Output]:
    """Start a task. If it keeps killing workers it is halved, until only the concept at fault is given up.

    That one keeps the `last` answer that its worker reported.
    """
    packed = task.pack()
    wait = start(packed)

    def outputs() -> list[Output]:
        try:
            return [wait()]
        except Crashed:
            reason = "its worker process died each time; memory may have run out"
        except LimitError as limit:
            reason = str(limit)
        lost: Task[Output] = Task.unpack(packed)
        if len(lost.items) == 1:
            return [lost.abandon(reason, last())]
        parts = [recovering(replace(lost, items=half), start) for half in halves(lost.items)]
        return [output for part in parts for output in part.outputs()]

    return Pending(outputs, len(packed))
