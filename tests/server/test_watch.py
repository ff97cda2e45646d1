"""The `Watch` call, through the generated messages on a default channel and through both clients."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import replace
from itertools import pairwise

import grpc
import psutil
import pytest

from oracle.answers.answer import Status
from oracle.answers.proto.answer import answer_from_proto
from oracle.base.errors import InputError
from oracle.check.as_found import improves
from oracle.check.verify import verify
from oracle.client.aio import AsyncClient
from oracle.client.attempts import Attempts
from oracle.client.sync import Client
from oracle.v1 import service_pb2 as pb
from tests.support.server import Server, wait_until
from tests.support.slow_link import SlowLink
from tests.support.workloads import hard_table, random_tables

FORMULA = "maj(x1..x9) ^ maj(y1..y7)"


def test_each_improvement_comes_and_then_the_answer(server):
    with grpc.insecure_channel(server.address) as channel:
        watch = channel.unary_stream(
            "/oracle.v1.OracleService/Watch", pb.WatchRequest.SerializeToString, pb.WatchResponse.FromString
        )
        responses = list(watch(pb.WatchRequest(concept={"formula": FORMULA})))
    *interim, final = answers = [answer_from_proto(response.answer) for response in responses]
    assert [response.last for response in responses] == [False] * len(interim) + [True]
    assert len(interim) >= 2 and {answer.status for answer in interim} == {Status.UNDECIDED}
    assert all(improves(new.bounds, old.bounds) for old, new in pairwise(interim))
    assert final.degree == 2 and final.classifier
    for answer in answers:
        verify(answer, FORMULA)


def test_a_caller_who_cancels_keeps_the_last_and_frees_the_worker(server):
    with Client(server.address, verify=True) as client:
        answers = client.watch(hard_table())
        last = next(answer for answer in answers if answer.bounds[0] > 1)
        answers.close()
        wait_until(lambda: server.metric("oracle_busy_workers") == 0, seconds=5)
    assert last.name == "hard"
    verify(last, hard_table())


def test_the_asyncio_client_watches_and_cancels(server):
    async def watch():
        async with AsyncClient(server.address) as client:
            assert [answer.degree async for answer in client.watch("a ^ b")] == [2]
            async with aclosing(client.watch(hard_table())) as answers:
                return await anext(answers)

    assert asyncio.run(watch()).bounds == (1, None)
    wait_until(lambda: server.metric("oracle_busy_workers") == 0, seconds=5)


def test_a_bad_question_is_refused(client):
    with pytest.raises(InputError, match="nothing"):
        list(client.watch("a", terms=[["nothing"]]))


def test_a_worker_that_hangs_keeps_its_bounds(server, client):
    answers = client.watch(hard_table(), time_limit=3)
    first, workers = next(answers), server.workers()
    for worker in workers:
        worker.suspend()
    *_, last = answers
    for worker in server.workers():
        with suppress(psutil.NoSuchProcess):
            worker.resume()
    assert (last.status, last.reason) == (Status.UNDECIDED, "the time limit of 3 s was reached")
    assert last.bounds[0] >= first.bounds[0] > 0
    verify(last, hard_table())


def test_a_watch_outlives_its_server_which_may_have_a_long_tmpdir(server, tmp_path):
    (long := tmp_path / ("long" * 40)).mkdir()
    with (
        Server(environment={"TMPDIR": str(long)}) as doomed,
        Client([doomed.address, server.address]) as client,
    ):
        answers = client.watch(hard_table())
        first = next(answers)
        doomed.kill()
        assert improves(next(answers).bounds, first.bounds)
        answers.close()


def test_a_watch_loses_no_bound_on_a_server_that_has_no_time_to_find_it_again(server, monkeypatch):
    [table], sent, stream = random_tables(1, 17), [], Attempts.stream
    monkeypatch.setattr(Attempts, "stream", lambda *given: sent.append(given[-1]) or stream(*given))
    with Server("--max-time-limit", 0.01) as hurried:
        link = SlowLink(server.port, 10**9, seconds=60)
        with Client([link.address, hurried.address]) as client:
            with link:
                answers = client.watch(table, detail="degree")
                before = next(answer for answer in answers if answer.bounds[1])
            *_, last = answers
        with Client(hurried.address) as client:
            assert improves(before.bounds, client.solve(table).bounds)
    assert not improves(before.bounds, last.bounds) and last.witness is None
    carried = answer_from_proto(pb.WatchRequest.FromString(sent[-1]).earlier)
    assert not improves(before.bounds, carried.bounds)
    verify(carried, table)


def test_the_search_starts_from_the_earlier_answer_and_a_false_one_is_refused(client):
    whole = client.solve(FORMULA, detail="proof")
    doubled = replace(whole.polynomial, weights=2 * whole.polynomial.weights)
    *_, again = client.watch(FORMULA, earlier=replace(whole, polynomial=doubled), detail="proof")
    assert (again.degree, again.polynomial) == (2, doubled)
    with pytest.raises(InputError, match="earlier: it does not hold"):
        client.solve(f"!({FORMULA})", earlier=whole)
