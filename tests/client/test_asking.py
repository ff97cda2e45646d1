"""A client that verifies need not trust the server. These servers lie."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import grpc
import pytest

from oracle.api import solve
from oracle.client.sync import Client
from oracle.errors import ProofError, ServiceError
from oracle.v1 import answer_pb2
from oracle.v1 import service_pb2 as pb
from oracle.wire.proto.answer import answer_to_proto


@contextmanager
def server_that_always_says(answer, **instead):
    """In a batch it answers every item twice, and one that was never asked."""

    def batch(requests, context):
        for request in requests:
            ids = [*request.ids, *request.ids, 10**9]
            fields = instead or {"answers": [answer] * len(ids)}
            yield pb.SolveBatchResponse(ids=ids, **fields).SerializeToString()

    def constant(message):
        return grpc.unary_unary_rpc_method_handler(lambda *_: message.SerializeToString())

    methods = {
        "Solve": constant(pb.SolveResponse(answer=answer)),
        "GetInfo": constant(pb.GetInfoResponse(max_message_bytes=1 << 20)),
        "SolveBatch": grpc.stream_stream_rpc_method_handler(batch, pb.SolveBatchRequest.FromString),
    }
    server = grpc.server(
        ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler("oracle.v1.OracleService", methods)]
    )
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(0)


@pytest.mark.parametrize(
    "lie",
    [
        lambda: solve("a & b"),
        lambda: solve("a ^ b", detail="degree"),
        lambda: solve("a ^ b", degree=1),
        lambda: replace(solve("a ^ b"), degree=3, bounds=(3, 3)),
    ],
)
def test_a_wrong_answer_is_caught(lie):
    with (
        server_that_always_says(answer_to_proto(lie(), True)) as address,
        Client(address, verify=True) as client,
    ):
        with pytest.raises(ProofError, match="the server's answer for 'a \\^ b' is wrong"):
            client.degree("a ^ b")
        with pytest.raises(ProofError):
            list(client.solve_many(["a ^ b"]))


def test_a_malformed_answer_is_the_servers_fault():
    with (
        server_that_always_says(answer_pb2.Answer()) as address,
        Client(address) as client,
        pytest.raises(ServiceError, match="malformed: status"),
    ):
        client.solve("a")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"answers": []}, "3 ids came with 0 answers"), ({"stack": {"choices": [0]}}, "stack.verd")],
)
def test_a_malformed_batch_is_the_servers_fault(fields, cause):
    with (
        server_that_always_says(answer_pb2.Answer(), **fields) as address,
        Client(address) as client,
        pytest.raises(ServiceError, match=f"malformed: {cause}"),
    ):
        list(client.solve_many(["a"]))


def test_repeated_and_unasked_answers_are_dropped():
    with server_that_always_says(answer_to_proto(solve("a"), True)) as address, Client(address) as client:
        assert [answer.name for answer in client.solve_many(["a", "b"], ordered=False)] == ["a", "b"]


def test_a_checked_degree_comes_without_the_proof_that_was_fetched_for_it(server):
    with Client(server.address, verify=True) as client:
        assert client.solve("a ^ b", detail="degree") == solve("a ^ b", detail="degree")
