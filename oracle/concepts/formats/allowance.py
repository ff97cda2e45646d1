"""Holds reading to a time limit and a memory limit.

A reader states what it is about to allocate, with `hold` or `expect`, and both look at the clock as well. The
limits belong to the context, so that they reach every reader without being passed down. The time is the
processor's, since waiting for a pipe is no work.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Real
from typing import TypeVar

from oracle.base.errors import InputError, ReadingLimitError
from oracle.base.limits import default_memory_limit

_Item = TypeVar("_Item")

_PYTHON_BYTES = 100 << 20
"""What Python and the readers' libraries take of the memory limit."""
_LEAST_BYTES, _LEAST_SECONDS = 32 << 20, 1.0
"""Reading always gets this much, so that under the lowest limits a small concept is still read."""


@dataclass(slots=True)
class Allowance:
    """The limits on reading one source.

    Attributes:
        held: the bytes that are taken until the source is closed.
        since: when the clock was first read for the concept at hand.
        passed: whether that concept has met a limit.
    """

    seconds: float
    memory: int
    held: float = 0
    since: float | None = None
    passed: bool = False

    @classmethod
    def of(cls, time_limit: float | None, memory_limit: int | None) -> "Allowance":
        for name, limit in (("time_limit", time_limit), ("memory_limit", memory_limit)):
            if limit is not None and not (isinstance(limit, Real) and limit > 0):
                raise InputError(f"{name} must be a positive number, not {limit!r}")
        return cls(time_limit or math.inf, memory_limit or default_memory_limit())

    def seconds_left(self) -> float:
        now = time.thread_time()
        self.since = now if self.since is None else self.since
        return self.since + max(self.seconds, _LEAST_SECONDS) - now

    def spend(self, seconds: float) -> None:
        """Count the time that another process took."""
        self.since = (time.thread_time() if self.since is None else self.since) - seconds

    def too_slow(self) -> InputError:
        self.passed = True
        return InputError(f"the time limit of {self.seconds:g} s was reached while reading it")

    def too_large(self) -> InputError:
        self.passed = True
        return InputError(f"reading it would pass the memory limit of {self.memory / 2**20:,.0f} MB")

    def classified(self, error: InputError) -> InputError:
        """Return the error as a `ReadingLimitError` if a limit caused it. Readers rebuild errors on the way."""
        return ReadingLimitError(error.cause, error.source, error.line, error.column) if self.passed else error


_current = ContextVar[Allowance | None]("allowance", default=None)


def current_allowance() -> Allowance:
    """Return the limits in force. Outside any reading, each allocation has the default limit to itself."""
    return _current.get() or Allowance.of(None, None)


def check_time() -> None:
    if (allowance := _current.get()) and allowance.seconds < math.inf and allowance.seconds_left() < 0:
        raise allowance.too_slow()


def fits(size: float) -> bool:
    """Whether so many bytes fit beside those that are held."""
    allowance = current_allowance()
    return allowance.held + size <= max(allowance.memory - _PYTHON_BYTES, _LEAST_BYTES)


def expect(size: float) -> None:
    """Refuse to read on unless so many bytes fit, and there is time left."""
    if not fits(size):
        raise current_allowance().too_large()
    check_time()


def hold(size: float) -> None:
    """`expect` so many bytes, and count them as taken until the source is closed."""
    expect(size)
    current_allowance().held += size


@contextmanager
def reading_within(time_limit: float | None, memory_limit: int | None) -> Iterator[None]:
    """Hold all that is read in this block to the limits."""
    token = _current.set(allowance := Allowance.of(time_limit, memory_limit))
    try:
        yield
    except InputError as error:
        raise allowance.classified(error) from None
    finally:
        _current.reset(token)


def each_within(items: Iterator[_Item], time_limit: float | None, memory_limit: int | None) -> Iterator[_Item]:
    """Yield the items, each read within the limits. With neither given, those already in force stay."""
    if time_limit is None and memory_limit is None and (allowance := _current.get()):
        allowance.held = 0  # any earlier source is closed
        return items
    return _each(items, Allowance.of(time_limit, memory_limit))


def _each(items: Iterator[_Item], allowance: Allowance) -> Iterator[_Item]:
    while True:
        token, allowance.since, allowance.passed = _current.set(allowance), None, False
        try:
            item = next(items)
        except StopIteration:
            return
        except InputError as error:
            raise allowance.classified(error) from None
        finally:
            _current.reset(token)
        yield item
