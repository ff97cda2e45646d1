"""The interface of a unary call, and the time and memory that the server grants one."""

from __future__ import annotations

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import grpc
from google.protobuf.message import Message

from oracle.answers.proto.question import Limited
from oracle.base.errors import ReadingLimitError
from oracle.base.limits import MESSAGE_BYTES
from oracle.concepts.formats.allowance import reading_within
from oracle.server.refusal import Refusal
from oracle.server.settings import Settings

_OVERSHOOT = 0.8
"""Seconds by which solvers may pass a time limit."""


class Allowance(NamedTuple):
    """The most `seconds` and bytes of `memory` that a job may use, and its two deadlines.

    The job should stop itself by `stop_by`. If it has not, its worker is killed at `kill_by`, which still
    leaves time to tell the caller. Both are on the monotonic clock, which all processes of a machine share.
    A response of more than `response_bytes` is refused.
    """

    seconds: float
    memory: int
    stop_by: float = math.inf
    kill_by: float = math.inf
    response_bytes: float = MESSAGE_BYTES

    @classmethod
    def of(cls, settings: Settings, remaining: float | None) -> Allowance:
        if remaining is None:
            return cls(settings.max_time_limit, settings.memory_limit)
        deadline = time.monotonic() + remaining
        margin = min(remaining / 2, _OVERSHOOT + min(remaining / 10, 5))
        return cls(settings.max_time_limit, settings.memory_limit, deadline - margin, deadline - margin / 3)

    def time_limit(self, asked: float = math.inf) -> float:
        """Return the time limit for work that starts now."""
        return min(asked, self.seconds, max(0.01, round(self.stop_by - time.monotonic(), 2)))

    def applied(self, options: Limited) -> Limited:
        """Return the options with their limits cut to this allowance."""
        seconds = min(options.time_limit, self.time_limit())
        memory = min(options.memory_limit or self.memory, self.memory)
        return replace(options, time_limit=seconds, memory_limit=memory)


@contextmanager
def reading_for(options: Limited) -> Iterator[None]:
    """Hold the reading of a request's concept to the limits of its options, or refuse the request."""
    try:
        with reading_within(options.time_limit, options.memory_limit):
            yield
    except ReadingLimitError as limit:
        raise Refusal(grpc.StatusCode.RESOURCE_EXHAUSTED, str(limit)) from None


class Call(ABC):
    """What the server needs of each unary call."""

    @abstractmethod
    def run(self, request: Any, allowance: Allowance) -> Message:
        """Return the response. Raises `InputError` for a bad request."""

    @abstractmethod
    def give_up(self, request: Any, reason: str) -> Message:
        """Return a quick response that claims nothing, for a request whose worker had to be stopped."""
