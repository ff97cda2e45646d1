"""Ties a call to its caller's records, by a request id and by a span in the caller's trace."""

import os
import re
import secrets
from collections.abc import Iterable
from typing import Any

import grpc

from oracle.answers.proto.envelope import REQUEST_ID, REQUEST_ID_PATTERN, SERVICE
from oracle.base.errors import MissingExtraError
from oracle.base.machine import version
from oracle.server.log import log

_SERVER_FAULTS = ("UNKNOWN", "DEADLINE_EXCEEDED", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS")
"""The codes for which OpenTelemetry's conventions mark a server's span as failed."""
_FLUSH_SECONDS = 3


def request_id_of(metadata: Iterable[Any] | None) -> str:
    """Return the caller's id for a call, or a random one if it has none that is safe in a log."""
    given: str = dict(metadata or ()).get(REQUEST_ID, "")
    return given if re.fullmatch(REQUEST_ID_PATTERN, given) else secrets.token_hex(8)


def start_tracing(endpoint: str | None) -> "Tracer | None":
    """Start the tracer that `--otlp-endpoint` or OpenTelemetry's variables ask for, if they ask for one.

    A platform may set those variables for all its programs. So what cannot be followed in them is logged, as
    OpenTelemetry prescribes, and the server still starts.
    """
    named = {name.strip() for name in os.environ.get("OTEL_TRACES_EXPORTER", "").lower().split(",")} - {""}
    exporters = named or ({"otlp"} if endpoint or _otlp_variable("ENDPOINT") else set())
    if not exporters or "none" in exporters or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return None
    if unknown := exporters - {"otlp", "console"}:
        cause = f"OTEL_TRACES_EXPORTER may be otlp, console or none, not {min(unknown)}"
    elif "otlp" in exporters and not endpoint and _otlp_variable("PROTOCOL") not in ("", "grpc"):
        cause = f"OTEL_EXPORTER_OTLP_PROTOCOL must be grpc, not {_otlp_variable('PROTOCOL')}"
    else:
        try:
            return Tracer(exporters, endpoint)
        except MissingExtraError as missing:
            if endpoint:
                raise
            cause = str(missing)
    log("not_tracing", level="warning", cause=cause)
    return None


def _otlp_variable(name: str) -> str:
    return os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.environ.get(
        f"OTEL_EXPORTER_OTLP_{name}", ""
    )


class Tracer:
    """Sends a span for each call to the `exporters`. Without an `endpoint`, the SDK reads its own variables."""

    def __init__(self, exporters: set[str], endpoint: str | None) -> None:
        try:
            from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.resources import OTELResourceDetector, Resource
            from opentelemetry.sdk.trace import TracerProvider
            from opentelemetry.sdk.trace.export import BatchSpanProcessor, ConsoleSpanExporter
        except ImportError:
            raise MissingExtraError("otel") from None
        own = Resource.create({"service.name": "separability-oracle", "service.version": version()})
        resource = own.merge(OTELResourceDetector().detect())  # OTEL_ variables win
        self._provider = TracerProvider(resource=resource)
        if "otlp" in exporters:
            timeout = None if _otlp_variable("TIMEOUT") else _FLUSH_SECONDS
            self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(endpoint, timeout=timeout)))
        if "console" in exporters:
            self._provider.add_span_processor(BatchSpanProcessor(ConsoleSpanExporter()))

    def start(self, method: str, metadata: Iterable[Any] | None, request_id: str) -> Any:
        """Start a span in the caller's trace, for `end_span`."""
        from opentelemetry.trace import SpanKind
        from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

        name = f"{SERVICE.full_name}/{method}"
        return self._provider.get_tracer("oracle.service").start_span(
            name,
            TraceContextTextMapPropagator().extract(dict(metadata or ())),
            SpanKind.SERVER,
            {"rpc.system.name": "grpc", "rpc.method": name, "oracle.request_id": request_id},
        )

    def close(self) -> None:
        """Send the spans that are still waiting."""
        self._provider.shutdown()


def end_span(span: Any, code: grpc.StatusCode) -> str:
    """End a span with the call's status, and return the id of its trace."""
    from opentelemetry.trace import StatusCode

    span.set_attributes({"rpc.response.status_code": code.name, "oracle.code": code.name})
    if code.name in _SERVER_FAULTS:
        span.set_attribute("error.type", code.name)
        span.set_status(StatusCode.ERROR)
    span.end()
    return f"{span.get_span_context().trace_id:032x}"
