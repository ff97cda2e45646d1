"""The sizes of input that are refused, and the budget of time and memory for one concept."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from oracle.base.errors import LimitError, TimeLimitError
from oracle.base.machine import address_space, machine_memory

TRUTH_TABLE_VARIABLES = 24
FORMULA_VARIABLES = 10_000
FORMULA_BYTES = 64 << 20
FORMULA_NESTING = 100_000
NETLIST_SIGNALS = 2_000_000
CUT_LEAVES = 10
TABLE_ROWS = 1_000_000
TABLE_COLUMNS = 2_000
SPARSE_COLUMNS = 1_000_000
SPARSE_ENTRIES = 100_000_000
TABLE_BYTES = 1 << 30
MESSAGE_BYTES = 256 << 20
CERTIFICATE_NODES = 50_000

DEFAULT_TIME_LIMIT = 60.0
_FASTEST_CORE = 1e11
"""Floating-point operations a second."""
_OVERTIME = 0.3
"""Seconds past its limit in which an answer may still be checked and given a classifier."""
_last_deadline = ContextVar("last_deadline", default=math.inf)


def default_memory_limit() -> int:
    """Half of the memory that the machine or the container has, or of what `ulimit -v` leaves, in bytes."""
    return int(min(machine_memory(), address_space()) // 2)


def limit_reason(limit: LimitError | MemoryError) -> str:
    """Python's own `MemoryError` has no message."""
    return str(limit) or "memory ran out"


@contextmanager
def ending_in(seconds: float) -> Iterator[None]:
    """End every time limit that begins in this block within so many seconds, as part of it is already spent."""
    token = _last_deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _last_deadline.reset(token)


class Budget:
    """Long loops call `check`, and large allocations call `reserve` first; both raise `LimitError`.

    One budget covers a whole answer, and each step gets a `part` or a `share` of it.

    If `found` is set, the search calls it with its unchecked answer whenever that improves. If `proved` is
    set, the search starts from that checked answer's bounds. A part of a budget has neither, as it may be spent
    on another concept or question.
    """

    def __init__(self, seconds: float = math.inf, memory: int | None = None) -> None:
        self.seconds = self.time_limit = seconds
        self.memory = memory or default_memory_limit()
        self._deadline = (
            min(time.monotonic() + seconds, _last_deadline.get()) if seconds < math.inf else seconds
        )
        self.found: Callable[[Any], None] | None = None
        self.proved: Any = None

    @property
    def remaining(self) -> float:
        """Seconds left."""
        return max(0.0, self._deadline - time.monotonic())

    @contextmanager
    def telling(self, found: Callable[[Any], None] | None, proved: Any = None) -> Iterator[None]:
        """Sets `found` and `proved` for the search that runs in this block."""
        self.found, self.proved = found, proved
        try:
            yield
        finally:
            self.found = self.proved = None

    def part(self, seconds: float) -> "Budget":
        """So many seconds from now, or what is left if that is less."""
        return self._until(seconds, self._deadline)

    def with_overtime(self) -> "Budget":
        """What is left and a moment more, so that even the shortest limit leaves checked bounds."""
        return self._until(math.inf, self._deadline + _OVERTIME)

    def _until(self, seconds: float, deadline: float) -> "Budget":
        """A budget that ends by the deadline. Its messages still name the `time_limit` that the user set."""
        part, now = Budget(memory=self.memory), time.monotonic()
        part.seconds, part.time_limit = max(0.0, min(seconds, deadline - now)), self.time_limit
        part._deadline = min(now + seconds, deadline)
        return part

    def share(self, fraction: float) -> "Budget":
        """A part of the time that is left."""
        return self.part(self.remaining * fraction)

    def check(self) -> None:
        if time.monotonic() >= self._deadline:
            raise self.spent()

    def spent(self) -> LimitError:
        """What to raise when the time has run out."""
        return TimeLimitError(f"the time limit of {self.time_limit:g} s was reached")

    def too_slow(self) -> LimitError:
        """What to raise before a step that there is no time for."""
        return TimeLimitError(f"the next step would pass the time limit of {self.time_limit:g} s")

    def expect(self, operations: float) -> None:
        """Before a step that cannot be interrupted: give up now if even a fast core could not finish it."""
        if operations > _FASTEST_CORE * self.remaining:
            raise self.too_slow()

    def reserve(self, size: float, purpose: str) -> None:
        if size > self.memory:
            raise LimitError(f"{purpose} would pass the memory limit of {self.memory / 2**20:,.0f} MB")
