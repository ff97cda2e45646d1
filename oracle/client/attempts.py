"""Retrying a call that has one request, on one replica after another. Every call is safe to repeat."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

import grpc

from oracle.base.errors import ServiceError
from oracle.client.endpoint import Metadata, method_path
from oracle.client.retry import Backoff, RetryPolicy, library_error


class Attempts:
    """The tries at one call. They go round the `channels`, each given with its address, from the `first`."""

    def __init__(
        self, channels: Sequence[tuple[str, grpc.Channel]], first: int, policy: RetryPolicy, metadata: Metadata
    ) -> None:
        self._channels, self._first, self._metadata = channels, first, metadata
        self._backoff = Backoff(policy)
        self._failures = 0

    @property
    def _current(self) -> tuple[str, grpc.Channel]:
        return self._channels[(self._first + self._failures) % len(self._channels)]

    def send(self, method: str, request: bytes, timeout: float | None, wait: bool) -> Any:
        """The response; or, unless it is to `wait`, a gRPC future of it."""
        try:
            call: Any = self._current[1].unary_unary(method_path(method))
            return (call if wait else call.future)(request, timeout, self._metadata)
        except ValueError:  # how gRPC reports a closed channel
            raise ServiceError("the client is closed") from None

    def stream(self, method: str, request: bytes) -> Any:
        """The responses of a call that has many, as gRPC's iterator, which can be cancelled."""
        try:
            call: Any = self._current[1].unary_stream(method_path(method))
            return call(request, metadata=self._metadata)
        except ValueError:
            raise ServiceError("the client is closed") from None

    def failed(self, error: grpc.RpcError) -> float:
        """The seconds to wait before the next try. Raises if there is to be none."""
        address = self._current[0]
        self._failures += 1
        wait = self._backoff.failed(error, address)
        if self._failures % len(self._channels):
            return 0
        if self._backoff.exhausted:
            raise library_error(error, address) from None
        return wait

    def succeeded(self) -> None:
        self._backoff.succeeded()


class ResponseStream:
    """A call with many responses, which is made again whenever it breaks. Any thread may `close` it."""

    def __init__(self, attempts: Attempts) -> None:
        self._attempts = attempts
        self._call: Any = None
        self._closed, self._opening = threading.Event(), threading.Lock()

    def responses(self, method: str, request: Any) -> Iterator[bytes]:
        """The `request` is a message. Each try sends it afresh, so the reader can mark where to resume."""
        while True:
            with self._opening:
                if self._closed.is_set():
                    return
                self._call = self._attempts.stream(method, request.SerializeToString())
            try:
                yield from self._call
                return
            except grpc.RpcError as error:
                if not self._closed.is_set():
                    self._closed.wait(self._attempts.failed(error))

    def progressed(self) -> None:
        """The reader got something new. A call that only ever repeats itself and breaks is given up."""
        self._attempts.succeeded()

    def await_status(self) -> None:
        """After the last response, so that the server does not see the call cancelled."""
        self._call.code()

    def close(self) -> None:
        with self._opening:
            self._closed.set()
            if self._call is not None:
                self._call.cancel()
