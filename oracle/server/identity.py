"""What ties a call to its caller's records: the request id, and a span in the caller's trace."""

import re
import secrets
from collections.abc import Iterable
from typing import Any

import grpc

from oracle.answers.proto.envelope import REQUEST_ID, REQUEST_ID_PATTERN, SERVICE
from oracle.base.errors import MissingExtraError
from oracle.base.machine import version

_SERVER_FAULTS = ("UNKNOWN", "DEADLINE_EXCEEDED", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS")
"""The codes for which OpenTelemetry's conventions mark a server's span as failed."""
_FLUSH_SECONDS = 3


def request_id_of(metadata: Iterable[Any] | None) -> str:
    """The caller's own, unless there is none or it would not be safe in a log."""
    given: str = dict(metadata or ()).get(REQUEST_ID, "")
    return given if re.fullmatch(REQUEST_ID_PATTERN, given) else secrets.token_hex(8)


class Tracer:
    """Sends a span for each call to an OTLP collector, over gRPC."""

    def __init__(self, endpoint: str) -> None:
        try:
            from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.resources import OTELResourceDetector, Resource
            from opentelemetry.sdk.trace import TracerProvider
            from opentelemetry.sdk.trace.export import BatchSpanProcessor
        except ImportError:
            raise MissingExtraError("otel") from None
        own = Resource.create({"service.name": "separability-oracle", "service.version": version()})
        self._provider = TracerProvider(
            resource=own.merge(OTELResourceDetector().detect())
        )  # OTEL_ variables win
        self._provider.add_span_processor(
            BatchSpanProcessor(OTLPSpanExporter(endpoint, timeout=_FLUSH_SECONDS))
        )

    def start(self, method: str, metadata: Iterable[Any] | None, request_id: str) -> Any:
        """A span in the caller's trace, for `end_span`."""
        from opentelemetry.trace import SpanKind
        from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

        rpc = {"rpc.system": "grpc", "rpc.service": SERVICE.full_name, "rpc.method": method}
        return self._provider.get_tracer("oracle.service").start_span(
            f"{SERVICE.full_name}/{method}",
            TraceContextTextMapPropagator().extract(dict(metadata or ())),
            SpanKind.SERVER,
            rpc | {"oracle.request_id": request_id},
        )

    def close(self) -> None:
        """Sends the spans that are still waiting."""
        self._provider.shutdown()


def end_span(span: Any, code: grpc.StatusCode) -> str:
    """Gives the id of its trace."""
    from opentelemetry.trace import StatusCode

    span.set_attribute("oracle.code", code.name)
    if code.name in _SERVER_FAULTS:
        span.set_status(StatusCode.ERROR)
    span.end()
    return f"{span.get_span_context().trace_id:032x}"
