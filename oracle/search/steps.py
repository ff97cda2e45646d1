"""Searches that take turns, in an order that the clock has no say in.

A search is a generator. Before each step it yields an estimate of the step's cost, worked out from the sizes
involved, and in the end it returns its result. Turns go by those estimates alone. So a run always takes the
same steps in the same order, and a time limit only decides where they stop: more time never gives less.
"""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from itertools import repeat
from typing import Generic, TypeAlias, TypeVar

from oracle.base.errors import LimitError, TimeLimitError
from oracle.base.limits import Budget

_Result = TypeVar("_Result")

Steps: TypeAlias = Generator[float, None, _Result]
"""Yields costs, in seconds on a typical core."""

_FLOPS = 35e9
_BYTES_PER_SECOND = 15e9
_OVERHEAD = 2e-5
_LEAST_RATION = 0.3
_GRACE = 0.5
"""A step may be expected to end this many seconds after the time limit."""


def cost(flops: float = 0, cells: float = 0) -> float:
    """The time that BLAS takes for so many operations, and NumPy for a pass over so many floats."""
    return _OVERHEAD + flops / _FLOPS + 8 * cells / _BYTES_PER_SECOND


def finish(steps: Steps[_Result], budget: Budget, allowance: float = math.inf) -> _Result:
    """Take all the steps, or raise `TimeLimitError` before one that would pass the time limit.

    An `allowance` limits the sum of their estimated costs, and so stops them at the same step in every run.
    """
    while True:
        try:
            seconds = next(steps)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
        budget.check()
        if seconds > min(budget.remaining + _GRACE, allowance):
            raise budget.too_slow()
        allowance -= seconds


def in_rations(work: Callable[[Budget], _Result], seconds: float, budget: Budget) -> Steps[_Result]:
    """Steps for work that cannot pause, but tells its budget what to `expect`. It is thought to cost `seconds`.

    Whenever the work passes its ration it is stopped. After others have had their turns, it starts again with
    a larger one.
    """
    while True:
        turns = math.ceil(seconds / _GRACE)
        yield from repeat(seconds / turns, turns)
        try:
            return work(_Ration(budget, max(seconds, _LEAST_RATION)))
        except _RationSpent:
            seconds = 4 * max(seconds, _LEAST_RATION)


class _RationSpent(Exception):
    pass


class _Ration(Budget):
    """Counts estimated costs, where a `Budget` reads the clock."""

    def __init__(self, whole: Budget, seconds: float) -> None:
        super().__init__(whole.remaining, whole.memory)
        self.time_limit, self._left = whole.time_limit, seconds

    def expect(self, operations: float) -> None:
        super().expect(operations)
        self._left -= 20 * cost() + cost(operations)
        if self._left < 0:
            raise _RationSpent


@dataclass
class _Runner(Generic[_Result]):
    steps: Steps[_Result | None]
    share: float
    clock: float
    """When its next step would end, on a clock that runs faster the smaller its share is."""
    next_cost: float = 0.0


class Race(Generic[_Result]):
    """Searches that share the time. One that returns None, or runs out of memory, drops out."""

    def __init__(self) -> None:
        self._runners: list[_Runner[_Result]] = []
        self._now = 0.0
        self._limit: LimitError | MemoryError | None = None

    def enter(self, steps: Steps[_Result | None], share: float = 1.0, start: float = 0.0) -> None:
        """The search waits until one with a share of 1 would have had `start` seconds."""
        self._runners.append(_Runner(steps, share, max(self._now, start)))

    def set_share(self, steps: Steps[_Result | None], share: float) -> None:
        for runner in self._runners:
            if runner.steps is steps:
                runner.share = share

    def withdraw(self, steps: Steps[_Result | None]) -> None:
        self._runners = [runner for runner in self._runners if runner.steps is not steps]

    def running(self, steps: Steps[_Result | None]) -> bool:
        return any(runner.steps is steps for runner in self._runners)

    def next_result(self) -> Steps[_Result | None]:
        """Run until a search has a result. If all drop out, give None, or raise the limit that one met."""
        while self._runners:
            runner = min(self._runners, key=lambda runner: runner.clock)
            self._now = runner.clock
            yield runner.next_cost
            try:
                runner.next_cost = next(runner.steps)
                runner.clock += runner.next_cost / runner.share
            except StopIteration as end:
                self.withdraw(runner.steps)
                if end.value is not None:
                    return end.value  # type: ignore[no-any-return]
            except TimeLimitError:
                raise
            except (LimitError, MemoryError) as limit:
                self.withdraw(runner.steps)
                self._limit = self._limit or limit
        if self._limit is not None:
            raise self._limit
        return None
