"""Retries a call on one replica after another: which failures to retry, how long to wait, when to give up."""

import random
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import grpc

from oracle.answers.proto.envelope import REQUEST_ID
from oracle.base.errors import InputError, OracleError, ServiceError
from oracle.client.endpoint import Metadata, method_path

_FIRST_WAIT, _LONGEST_WAIT = 0.05, 2.0
_OVERLOAD_WAIT = 0.2
_BROKEN = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.DEADLINE_EXCEEDED)
"""The codes of a broken connection, which are retried. A server that is shutting down cancels calls once its
grace period is over, and the only deadline that a client sets is on `GetInfo`."""

_HEALTHY_AFTER = 30.0
"""A call that lasted this many seconds shows that the server was up, so a new outage starts with its end."""
_MOST_LONG_FAILURES = 5
"""But a call that keeps breaking after so long, with nothing received, may never get through."""


@dataclass(slots=True)
class RetryPolicy:
    """For how many seconds to keep retrying: `connect` until any server has been `reached`, then `retry`."""

    connect: float
    retry: float
    reached: bool = False


class Backoff:
    """One run of failures, such as those of a call or of a stream to one replica."""

    def __init__(self, policy: RetryPolicy) -> None:
        self._policy = policy
        self._failing_since: float | None = None
        self._attempt_since = time.monotonic()
        self._wait = _FIRST_WAIT
        self._long_failures = 0

    def succeeded(self) -> None:
        self._long_failures = 0
        self._server_was_up()

    def _server_was_up(self) -> None:
        self._policy.reached, self._failing_since, self._wait = True, None, _FIRST_WAIT

    def failed(self, error: grpc.RpcError, address: str) -> float:
        """The seconds to wait before trying again. Raises if another try cannot help."""
        now = time.monotonic()
        overloaded = _is_overload(error)
        if not overloaded and error.code() not in _BROKEN:
            raise library_error(error, address) from None
        if now - self._attempt_since > _HEALTHY_AFTER:
            self._long_failures += 1
            self._server_was_up()
        self._policy.reached |= overloaded
        self._failing_since = self._failing_since or (now if self._policy.reached else self._attempt_since)
        wait = self._wait * random.uniform(0.5, 1) + _OVERLOAD_WAIT * overloaded
        self._wait, self._attempt_since = min(2 * self._wait, _LONGEST_WAIT), now + wait
        return wait

    @property
    def exhausted(self) -> bool:
        if self._long_failures >= _MOST_LONG_FAILURES:
            return True
        limit = self._policy.retry if self._policy.reached else self._policy.connect
        return self._failing_since is not None and time.monotonic() - self._failing_since >= limit


def library_error(error: grpc.RpcError, address: str) -> OracleError:
    """Turn a gRPC error into the library's exception."""
    code, details = error.code(), error.details() or ""
    if code is grpc.StatusCode.INVALID_ARGUMENT:
        return InputError(details)
    trailers: Any = error.trailing_metadata() or ()
    details += "".join(f" (request id {value})" for key, value in trailers if key == REQUEST_ID)
    if code in _BROKEN:
        return ServiceError(f"no answer from the server at {address}: {details}")
    return ServiceError(f"the server at {address} refused the call ({code.name}): {details}")


def _is_overload(error: grpc.RpcError) -> bool:
    """Whether the status has a `RetryInfo`. Looking for the name spares the light client a package."""
    trailers: Any = error.trailing_metadata() or ()
    details = dict(trailers).get("grpc-status-details-bin", b"")
    return error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED and b"/google.rpc.RetryInfo" in details


def _is_too_large(error: grpc.RpcError) -> bool:
    return error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED and not _is_overload(error)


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

    def responses(self, method: str, request: Any, dispensable: str = "") -> Iterator[bytes]:
        """Yield the responses. Each try serialises `request` afresh, so the reader can mark where to resume.

        If the request proves too large for the server, it is sent again without its `dispensable` field.
        """
        while True:
            with self._opening:
                if self._closed.is_set():
                    return
                self._call = self._attempts.stream(method, request.SerializeToString())
            try:
                yield from self._call
                return
            except grpc.RpcError as error:
                if dispensable and getattr(request, dispensable) and _is_too_large(error):
                    request.ClearField(dispensable)
                elif not self._closed.is_set():
                    self._closed.wait(self._attempts.failed(error))

    def progressed(self) -> None:
        """Note that the reader got something new. A call that only repeats itself and breaks is given up."""
        self._attempts.succeeded()

    def await_status(self) -> None:
        """Wait for the call to end after its last response, so that the server does not see it cancelled."""
        self._call.code()

    def close(self) -> None:
        with self._opening:
            self._closed.set()
            if self._call is not None:
                self._call.cancel()
