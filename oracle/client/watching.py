"""One `Watch` call. If its stream breaks the question is asked again, and only what is new is passed on."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import grpc

from oracle.answer.answer import Answer
from oracle.check.as_found import improves
from oracle.client.attempts import Attempts
from oracle.client.unary import Exchange
from oracle.errors import ServiceError
from oracle.wire.proto import envelope


class Watching:
    """`solve` serves for this call too, as their messages agree on the wire. Any thread may `close` it."""

    def __init__(self, solve: Exchange[Answer], attempts: Callable[[Exchange[Any]], Attempts]) -> None:
        self._read, self._attempts = solve.read, attempts(replace(solve, method="Watch"))
        self._call = self._attempts.stream()
        self._best: Answer | None = None
        self._closed, self._opening = threading.Event(), threading.Lock()

    def receive(self) -> Answer | None:
        """Waits for the next answer; None after the last."""
        while not self._closed.is_set():
            try:
                data = next(self._call)
            except StopIteration:
                raise ServiceError("the server ended the call before its answer") from None
            except grpc.RpcError as error:
                self._ask_again(error)
                continue
            self._attempts.succeeded()
            answer, best = self._read(data), self._best
            if envelope.WatchResponse.FromString(data).last:
                self._finish()
                # A search that had to start again may end with less than the first had proved.
                lost = best is not None and answer.reason and improves(best.bounds, answer.bounds)
                return replace(best, reason=answer.reason) if best and lost else answer
            if best is None or improves(answer.bounds, best.bounds):
                self._best = answer
                return answer
        return None

    def _ask_again(self, error: grpc.RpcError) -> None:
        if self._closed.is_set():
            return
        self._closed.wait(self._attempts.failed(error))
        with self._opening:
            if not self._closed.is_set():
                self._call = self._attempts.stream()

    def _finish(self) -> None:
        """Waits for the call's status, so that the server does not see it cancelled."""
        self._call.code()
        self._closed.set()

    def close(self) -> None:
        with self._opening:
            self._closed.set()
            self._call.cancel()
