"""Who may call: TLS, mutual TLS and the bearer token."""

import hmac
from collections.abc import Awaitable, Callable
from typing import Any

import grpc

from oracle.answers.proto.envelope import REQUEST_ID
from oracle.server.identity import request_id_of
from oracle.server.log import log
from oracle.server.metrics import Metrics
from oracle.server.settings import Tls

_OPEN_TO_ALL = "/grpc.health.v1.Health/"
"""Probes cannot send a token."""


def server_credentials(tls: Tls) -> grpc.ServerCredentials:
    authority = tls.client_authority
    return grpc.ssl_server_credentials([(tls.key, tls.certificate)], authority, authority is not None)


class TokenCheck(grpc.aio.ServerInterceptor):
    """Refuses a call without the token before any of its request is read."""

    def __init__(self, token: str, metrics: Metrics) -> None:
        self._token, self._metrics = token.encode(), metrics

    async def intercept_service(
        self, continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]], handler_call_details: Any
    ) -> Any:
        given = dict(handler_call_details.invocation_metadata).get("authorization", "")
        scheme, _, token = given.partition(" ")
        allowed = (
            hmac.compare_digest(token.encode(errors="replace"), self._token) and scheme.lower() == "bearer"
        )
        if allowed or handler_call_details.method.startswith(_OPEN_TO_ALL):
            return await continuation(handler_call_details)
        return grpc.stream_stream_rpc_method_handler(self._refuse)

    async def _refuse(self, requests: object, context: Any) -> None:
        code = grpc.StatusCode.UNAUTHENTICATED
        self._metrics.calls.labels("unknown", code.name).inc()
        request_id = request_id_of(context.invocation_metadata())
        log("call", level="warning", method="unknown", request_id=request_id, code=code.name)
        cause = 'the token is missing or wrong; send "authorization: Bearer TOKEN"'
        await context.abort(code, cause, ((REQUEST_ID, request_id),))
