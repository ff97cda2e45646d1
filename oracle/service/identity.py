"""What ties a call to its caller's records: the request id, and a span in the caller's trace."""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from oracle.errors import MissingExtraError
from oracle.installed import version
from oracle.wire.proto.envelope import REQUEST_ID, REQUEST_ID_PATTERN, SERVICE

_SERVER_FAULTS = ("UNKNOWN", "DEADLINE_EXCEEDED", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS")
"""The codes for which OpenTelemetry's conventions mark a server's span as failed."""
_FLUSH_SECONDS = 3


def request_id_of(metadata: Iterable[Any] | None) -> str:
    """The caller's own, unless there is none or it would not be safe in a log."""
    given: str = dict(metadata or ()).get(REQUEST_ID, "")
    return given if re.fullmatch(REQUEST_ID_PATTERN, given) else secrets.token_hex(8)


class Tracer:
    """Sends a span for each call to an OTLP collector, over gRPC. With no endpoint it does nothing."""

    def __init__(self, endpoint: str | None) -> None:
        self._provider: Any = None if endpoint is None else _provider(endpoint)

    @contextmanager
    def span(self, method: str, metadata: Iterable[Any] | None, facts: dict[str, Any]) -> Iterator[None]:
        """`facts` gains the `trace_id`. It has the `request_id`, and by the span's end the `code`."""
        if self._provider is None:
            yield
            return
        from opentelemetry.trace import SpanKind, StatusCode
        from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

        span = self._provider.get_tracer("oracle.service").start_span(
            f"{SERVICE.full_name}/{method}",
            TraceContextTextMapPropagator().extract(dict(metadata or ())),
            SpanKind.SERVER,
            {"rpc.system": "grpc", "rpc.service": SERVICE.full_name, "rpc.method": method},
        )
        facts["trace_id"] = f"{span.get_span_context().trace_id:032x}"
        try:
            yield
        finally:
            span.set_attributes({"oracle.request_id": facts["request_id"], "oracle.code": facts["code"]})
            if facts["code"] in _SERVER_FAULTS:
                span.set_status(StatusCode.ERROR)
            span.end()

    def close(self) -> None:
        """Sends the spans that are still waiting."""
        if self._provider is not None:
            self._provider.shutdown()


def _provider(endpoint: str) -> Any:
    try:
        from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import OTELResourceDetector, Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        raise MissingExtraError("otel") from None
    own = Resource.create({"service.name": "separability-oracle", "service.version": version()})
    provider = TracerProvider(resource=own.merge(OTELResourceDetector().detect()))  # OTEL_SERVICE_NAME wins
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(endpoint, timeout=_FLUSH_SECONDS)))
    return provider
