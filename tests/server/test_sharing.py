"""Callers who share a server with one worker. Each `Stub` and `Client` is a connection, and so a caller."""

import io
import queue

import grpc
import psutil
import pytest

from oracle.client.sync import Client
from oracle.v1 import answer_pb2
from oracle.v1 import service_pb2 as pb
from tests.support.server import Server, wait_until
from tests.support.workloads import Stub, formula_request, hard_cnf

SHORT_PATIENCE = "from oracle.batch.workers import turns; turns._FIRST_PATIENCE = 1.5"


@pytest.fixture(scope="module")
def running_server():
    limits = "--max-calls 8 --max-streams 8 --queue 16 --cache 0 --max-message 24"
    with Server(*limits.split(), prelude=SHORT_PATIENCE) as server:
        yield server


def hard(seconds=3600, padding=0):
    """A question that takes all of its time."""
    concept = {"file": {"text": hard_cnf()}, "notes": ["x" * padding]}
    return pb.SolveRequest(concept=concept, options={"time_limit": seconds, "detail": "DETAIL_DEGREE"})


def test_a_caller_with_every_call_and_stream_leaves_room_for_another(server, stub):
    never = queue.Queue()
    calls = [stub.solve.future(hard()) for _ in range(12)]
    streams = [stub.batch(iter(never.get, None)) for _ in range(12)]
    wait_until(lambda: sum(each.done() for each in calls + streams) == 8)
    with Client(server.address, retry_timeout=0) as other:
        assert other.degree("a & b") == 1
        assert [answer.degree for answer in other.solve_file(io.BytesIO(b"a & b\na ^ b\n"))] == [1, 2]
    wait_until(lambda: sum(each.done() for each in calls + streams) == 10)
    assert {each.code() for each in calls + streams if each.done()} == {grpc.StatusCode.RESOURCE_EXHAUSTED}
    assert sum("needs its share" in each.details() for each in calls + streams if each.done()) == 2
    for _ in streams:
        never.put(None)


def test_a_caller_who_fills_the_queue_leaves_room_for_another(server, stub):
    calls = [stub.solve.future(hard(padding=5 << 20)) for _ in range(3)]
    wait_until(lambda: server.metric("oracle_queue_bytes") > 15 << 20)
    with Stub(server.address) as other:
        assert other.solve(formula_request("a ^ b" + " " * (2 << 20))).answer.degree == 2
    [pushed_out] = wait_until(lambda: [call for call in calls if call.done()])
    assert "bytes of unanswered requests, and another caller" in pushed_out.details()


def test_a_question_of_seconds_is_answered_beside_two_that_may_take_an_hour(server, stub):
    first = stub.solve.future(hard())
    wait_until(lambda: server.metric("oracle_busy_workers") == 1)
    with Stub(server.address) as second_caller, Stub(server.address) as third_caller:
        second = second_caller.solve.future(hard())
        wait_until(lambda: server.metric("oracle_busy_workers") == 2)
        answer = third_caller.solve(hard(seconds=1.2)).answer
        assert answer.status == answer_pb2.STATUS_UNDECIDED and "time limit of 1.2 s" in answer.reason
        assert not first.done() and not second.done()


def test_large_requests_leave_no_memory_behind_whether_refused_or_ended(server, stub):
    process, request = psutil.Process(server.process.pid), b"\xff" * (23 << 20)
    before = process.memory_info().rss
    for _ in range(6):
        assert stub.solve.future(request).code() is grpc.StatusCode.INVALID_ARGUMENT
    calls = [stub.solve.future(request) for _ in range(16)]
    assert grpc.StatusCode.RESOURCE_EXHAUSTED in {call.code() for call in calls}
    assert server.events("memory_short")
    wait_until(lambda: process.memory_info().rss < before + (70 << 20))
