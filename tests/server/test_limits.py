"""A server with tight limits, set through the environment."""

import gzip
import queue

import grpc
import pytest
from google.rpc import error_details_pb2
from grpc_status import rpc_status

from oracle.answers.answer import Status
from oracle.base.errors import ServiceError
from oracle.client.sync import Client
from oracle.v1 import answer_pb2
from oracle.v1 import service_pb2 as pb
from tests.support.server import Server, wait_until
from tests.support.workloads import formula_request, random_tables

LIMITS = {"MAX_CALLS": 1, "MAX_STREAMS": 1, "MAX_MESSAGE": 1, "MEMORY_LIMIT": 100, "MAX_TIME_LIMIT": 20}


@pytest.fixture(scope="module")
def running_server():
    with Server(environment={f"ORACLE_{name}": str(value) for name, value in LIMITS.items()}) as server:
        yield server


def assert_overloaded(call):
    with pytest.raises(grpc.RpcError) as refusal:
        call()
    assert refusal.value.code() is grpc.StatusCode.RESOURCE_EXHAUSTED
    assert rpc_status.from_call(refusal.value).details[0].Is(error_details_pb2.RetryInfo.DESCRIPTOR)


def test_past_its_quotas_the_server_refuses_and_the_client_tries_again(server, stub, client):
    never = queue.Queue()
    stream = stub.batch(iter(never.get, None))
    call = stub.channel.stream_unary("/oracle.v1.OracleService/Solve").future(iter(never.get, None))
    wait_until(lambda: server.metric("oracle_open_calls") == server.metric("oracle_open_streams") == 1)
    assert_overloaded(lambda: stub.solve(formula_request("a")))
    assert_overloaded(lambda: list(stub.batch(iter([]))))
    with Client(server.address, retry_timeout=0.1) as hasty, pytest.raises(ServiceError, match="overloaded"):
        hasty.degree("a")

    def after_a_refusal():
        refused = server.metric('oracle_calls_total{code="RESOURCE_EXHAUSTED"')
        yield from ["a"] * 2048  # enough to be sent
        wait_until(lambda: server.metric('oracle_calls_total{code="RESOURCE_EXHAUSTED"') > refused)
        never.put(None)
        never.put(None)

    assert [answer.degree for answer in client.solve_many(after_a_refusal(), detail="degree")] == [1] * 2048
    assert list(stream) == []
    assert call.code() is grpc.StatusCode.INVALID_ARGUMENT


def test_an_oversized_request_is_refused_and_in_a_batch_fails_alone(client):
    [big] = random_tables(1, 21)
    with pytest.raises(ServiceError, match=r"RESOURCE_EXHAUSTED.*larger than max"):
        client.solve(big)
    first, second, third = client.solve_many(["a", big, "a ^ b"])
    assert (first.degree, second.status, third.degree) == (1, Status.ERROR, 2)
    assert "the server accepts" in second.message


def test_work_that_would_pass_the_memory_limit_is_undecided(client):
    answer = client.solve(" | ".join(f"x{i} & x{(i * 7 + 1) % 24} & !x{(i * 5 + 2) % 24}" for i in range(24)))
    assert answer.status is Status.UNDECIDED
    assert "memory limit of 100 MB" in answer.reason


def test_a_file_that_would_pass_the_memory_limit_is_not_read_and_only_its_item_fails(stub):
    large = {"file": {"data": gzip.compress((b"0.25," * 999 + b"1\n") * 1000) * 60, "format": "csv"}}
    request = pb.SolveBatchRequest(concepts=[{"truth": "0110"}, large, {"truth": "1000"}])
    answers = {
        i: answer for got in stub.batch(iter([request])) for i, answer in zip(got.ids, got.answers, strict=True)
    }
    assert (answers[0].degree, answers[1].status, answers[2].degree) == (2, answer_pb2.STATUS_ERROR, 1)
    assert "memory limit of 100 MB" in answers[1].message


@pytest.mark.parametrize("call", ["Solve", "Explain"])
def test_the_callers_own_memory_limit_covers_reading(stub, call):
    file = {"data": b"aig 2000000 2000000 0 1 0\n2\n"}
    request = getattr(pb, f"{call}Request")(concept={"file": file}, options={"memory_limit": 50 << 20})
    with pytest.raises(grpc.RpcError, match=r"(?s)RESOURCE_EXHAUSTED.*memory limit of 50 MB"):
        getattr(stub, call.lower())(request)


def test_the_limits_are_reported(client):
    info = client.info()
    assert (info.max_time_limit, info.memory_limit, info.max_message_bytes) == (20, 100 << 20, 1 << 20)


def test_the_cache_stays_within_its_bound():
    with Server("--cache", "1") as server, Client(server.address) as client:
        for table in random_tables(60, 10):
            client.solve(table)
        assert 2**19 < server.metric("oracle_cache_bytes") <= 2**20
