"""Retrying a unary call. Every call is safe to repeat."""

from collections.abc import Sequence
from typing import Any

import grpc

from oracle.client.endpoint import Endpoint, method_path
from oracle.client.retry import Backoff, RetryPolicy, library_error
from oracle.client.unary import Exchange
from oracle.errors import ServiceError


class Attempts:
    """The tries at one unary call, which go round the replicas from the `first`."""

    def __init__(
        self,
        routes: Sequence[tuple[Endpoint, grpc.Channel]],
        first: int,
        policy: RetryPolicy,
        exchange: Exchange[Any],
    ) -> None:
        self._routes, self._first, self._exchange = routes, first, exchange
        self._backoff = Backoff(policy)
        self._count = 0

    @property
    def _route(self) -> tuple[Endpoint, grpc.Channel]:
        return self._routes[(self._first + self._count) % len(self._routes)]

    def next(self, blocking: bool) -> Any:
        """The response; or, if not `blocking`, a gRPC future of it."""
        endpoint, channel = self._route
        try:
            call: Any = channel.unary_unary(method_path(self._exchange.method))
            send = call if blocking else call.future
            return send(self._exchange.request, metadata=endpoint.metadata, timeout=self._exchange.timeout)
        except ValueError:  # how gRPC reports a closed channel
            raise ServiceError("the client is closed") from None

    def stream(self, request: bytes | None = None) -> Any:
        """The responses of a call that has many, as gRPC's iterator, which can be cancelled."""
        endpoint, channel = self._route
        try:
            call: Any = channel.unary_stream(method_path(self._exchange.method))
            return call(request or self._exchange.request, metadata=endpoint.metadata)
        except ValueError:
            raise ServiceError("the client is closed") from None

    def failed(self, error: grpc.RpcError) -> float:
        """The seconds to wait before the next try. Raises if there is to be none."""
        address = self._route[0].address
        self._count += 1
        wait = self._backoff.failed(error, address)
        if self._count % len(self._routes):
            return 0
        if self._backoff.exhausted:
            raise library_error(error, address) from None
        return wait

    def succeeded(self) -> None:
        self._backoff.succeeded()
