"""Request ids, and traces sent to a collector that the test runs."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

import oracle
from oracle.server.tracing import start_tracing
from oracle.v1 import service_pb2 as pb
from tests.support.server import Server, wait_until
from tests.support.workloads import formula_request


def logged(server, request_id):
    return wait_until(lambda: [call for call in server.events("call") if call["request_id"] == request_id])


def returned(call):
    return dict(call.trailing_metadata())["x-request-id"]


def test_an_id_is_logged_and_returned_however_the_call_ends(server, plain):
    _, call = plain.Solve.with_call(formula_request("a"), metadata=[("x-request-id", "good-1")])
    assert returned(call) == "good-1" and logged(server, "good-1")[0]["code"] == "OK"
    with pytest.raises(grpc.RpcError) as caught:
        plain.Solve(formula_request("a &"), metadata=[("x-request-id", "bad-1")])
    assert returned(caught.value) == "bad-1" and logged(server, "bad-1")[0]["code"] == "INVALID_ARGUMENT"
    stream = plain.SolveFile(pb.SolveFileRequest(file={"text": "a & b"}), metadata=[("x-request-id", "file-1")])
    assert len(list(stream)) == 1 and returned(stream) == "file-1"
    assert logged(server, "file-1")[0]["method"] == "SolveFile"


@pytest.mark.parametrize("metadata", [[], [("x-request-id", '"} oops')], [("x-request-id", "oops" * 40)]])
def test_a_call_with_no_usable_id_is_given_one(server, plain, metadata):
    _, call = plain.Solve.with_call(formula_request("a"), metadata=metadata)
    assert logged(server, returned(call)) and "oops" not in server.log_text()


def test_the_client_sends_ids_and_names_that_of_a_refusal(server):
    with oracle.Client(server.address, request_id=iter(["one", "many", "no good"]).__next__) as client:
        assert client.degree("a") == next(client.solve_many(["a"])).degree
        with pytest.raises(oracle.InputError, match="a request id is"):
            client.degree("a")
    assert [logged(server, name)[0]["method"] for name in ("one", "many")] == ["Solve", "SolveBatch"]
    with Server(environment={"ORACLE_TOKEN": "secret"}) as guarded:
        with (
            oracle.Client(guarded.address, request_id="stranger") as client,
            pytest.raises(oracle.ServiceError, match="request id stranger"),
        ):
            client.degree("a")
        assert logged(guarded, "stranger")[0]["code"] == "UNAUTHENTICATED"


@pytest.mark.parametrize("variable", ["ORACLE_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"])
def test_each_call_is_a_span_in_its_caller_s_trace(variable):
    sdk = pytest.importorskip("opentelemetry.sdk.trace")
    otlp = pytest.importorskip("opentelemetry.proto.collector.trace.v1.trace_service_pb2")
    exports = []

    def export(request, context):
        exports.append(request)
        return b""

    handler = grpc.unary_unary_rpc_method_handler(export, otlp.ExportTraceServiceRequest.FromString)
    service = grpc.method_handlers_generic_handler(
        "opentelemetry.proto.collector.trace.v1.TraceService", {"Export": handler}
    )
    collector = grpc.server(ThreadPoolExecutor(1), [service])
    port = collector.add_insecure_port("127.0.0.1:0")
    collector.start()
    try:
        with Server(environment={variable: f"http://127.0.0.1:{port}"}) as server:
            tracer = sdk.TracerProvider().get_tracer("test")
            with (
                oracle.Client(server.address, request_id="traced") as client,
                tracer.start_as_current_span("caller") as parent,
            ):
                assert client.degree("private ^ b") == 2
                assert [answer.degree for answer in client.solve_many(["a"])] == [1]
            assert server.stop() == 0
            trace_id = f"{parent.get_span_context().trace_id:032x}"
            assert [call["trace_id"] for call in logged(server, "traced")] == [trace_id] * 2
    finally:
        collector.stop(0)
    spans = [
        span
        for each in exports
        for part in each.resource_spans
        for scope in part.scope_spans
        for span in scope.spans
    ]
    assert [span.name for span in spans] == [
        f"oracle.v1.OracleService/{name}" for name in ("Solve", "SolveBatch")
    ]
    assert {(span.trace_id.hex(), int.from_bytes(span.parent_span_id)) for span in spans} == {
        (trace_id, parent.get_span_context().span_id)
    }
    attributes = {each.key: each.value.string_value for each in spans[0].attributes}
    assert (attributes["oracle.request_id"], attributes["oracle.code"]) == ("traced", "OK")
    assert (attributes["rpc.system.name"], attributes["rpc.response.status_code"]) == ("grpc", "OK")
    assert attributes["rpc.method"] == "oracle.v1.OracleService/Solve"
    assert "private" not in str(exports)


def test_traces_name_their_extra():
    hidden = (
        "import sys; sys.modules['opentelemetry'] = None; from oracle.cli.main import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", hidden, "serve", "--port", "0", "--otlp-endpoint", "http://127.0.0.1:1"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ, timeout=120)
    assert done.returncode == 2 and 'the "otel" extra' in done.stderr


@pytest.mark.parametrize(
    ("variable", "value", "logged"),
    [
        ("OTEL_TRACES_EXPORTER", "none", ""),
        ("OTEL_SDK_DISABLED", "true", ""),
        ("OTEL_TRACES_EXPORTER", "zipkin", "not zipkin"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf", "must be grpc"),
    ],
)
def test_variables_that_leave_tracing_off(variable, value, logged, monkeypatch, capsys):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:1")
    monkeypatch.setenv(variable, value)
    assert start_tracing(None) is None
    said = capsys.readouterr().err
    assert logged in said and bool(said) == bool(logged)
