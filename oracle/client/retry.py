"""Which failures are worth another try, how long to wait first, and when to give up."""

import random
import time
from dataclasses import dataclass
from typing import Any

import grpc

from oracle.answers.proto.envelope import REQUEST_ID
from oracle.base.errors import InputError, OracleError, ServiceError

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
