"""Workers under strain: busy, cancelled, killed, out of time and out of memory."""

import itertools
import queue
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from oracle.answers.answer import Status
from oracle.answers.proto.answer import answer_from_proto
from oracle.api import solve_many
from oracle.check.verify import verify
from oracle.v1 import answer_pb2
from tests.support.server import Server, wait_until
from tests.support.workloads import Stub, formula_request, hard_request, hard_table, random_tables


def wait_for_busy(server, count):
    wait_until(lambda: server.metric("oracle_busy_workers") == count)


def all_workers(server):
    """Once those that an earlier test killed have been replaced."""
    wait_until(lambda: server.metric("oracle_idle_workers") == 4)
    return wait_until(lambda: len(found := server.workers()) == 4 and found)


def kill_workers(server):
    for worker in server.workers():
        with suppress(psutil.NoSuchProcess):
            worker.kill()


def test_health_and_a_small_call_answer_while_all_is_busy_and_50_streams_idle(server, stub):
    never = queue.Queue()
    idle = [stub.batch(iter(never.get, None)) for _ in range(50)]
    hard = [stub.solve.future(hard_request(seed)) for seed in range(5)]
    wait_until(lambda: server.metric("oracle_open_calls") == 5 and server.metric("oracle_open_streams") == 50)
    wait_for_busy(server, 3)

    health = health_pb2_grpc.HealthStub(stub.channel).Check(health_pb2.HealthCheckRequest())
    assert health.status == health.SERVING
    assert stub.solve(formula_request("p ^ q ^ r")).answer.degree == 3
    assert not any(call.done() for call in hard + idle)
    for _ in idle:
        never.put(None)
    assert [list(stream) for stream in idle] == [[]] * 50


def test_a_cancel_frees_the_worker(server, stub):
    replaced = server.metric('oracle_workers_replaced_total{cause="cancelled"}')
    call = stub.solve.future(hard_request())
    wait_for_busy(server, 1)
    call.cancel()
    wait_until(lambda: server.metric("oracle_busy_workers") == 0, seconds=1)
    assert server.metric('oracle_workers_replaced_total{cause="cancelled"}') == replaced + 1
    assert len(all_workers(server)) == 4


def test_a_client_that_vanishes_frees_its_workers(server):
    script = (
        "from oracle.client.sync import Client; from tests.support.workloads import hard_table;"
        f"list(Client({server.address!r}).solve_many(map(hard_table, range(2))))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", f"import sys; sys.path[:] = {sys.path!r}; {script}"]
    ) as caller:
        try:
            wait_for_busy(server, 2)
        finally:
            caller.kill()
    wait_until(lambda: server.metric("oracle_busy_workers") == 0, seconds=1)


def test_a_deadline_gives_the_bounds_so_far(stub):
    answer = answer_from_proto(stub.solve(hard_request(), timeout=3).answer)
    assert answer.status is Status.UNDECIDED
    assert "time limit" in answer.reason or "deadline" in answer.reason
    assert answer.bounds[0] > 0 or "deadline" in answer.reason  # on a starved machine the worker is stopped
    verify(answer, hard_table())


def test_a_deadline_is_met_even_if_the_worker_hangs(server, stub):
    before = {worker: worker.cpu_times().user for worker in all_workers(server)}
    call = stub.solve.future(hard_request(), timeout=4)
    [busy] = wait_until(lambda: [each for each, was in before.items() if each.cpu_times().user > was + 0.1])
    busy.suspend()
    answer = call.result().answer
    assert answer.status == answer_pb2.STATUS_UNDECIDED
    assert "time limit" in answer.reason or "deadline" in answer.reason  # if its search had not begun
    assert len(answer.space.variables) == 21


def test_a_batch_of_20000_loses_and_repeats_nothing_when_workers_are_killed(server, client):
    tables = random_tables(20_000)
    workers = all_workers(server)
    crashed = server.metric('oracle_workers_replaced_total{cause="crashed"}')

    def source():
        answered = server.metric("oracle_batch_items_total")
        yield from tables[:10_000]
        wait_until(lambda: server.metric("oracle_batch_items_total") > answered + 7000)
        for worker in workers:
            worker.suspend()  # so that they are sure to die with work in hand
        yield from tables[10_000:13_000]
        wait_until(lambda: server.metric("oracle_busy_workers") >= 2)
        kill_workers(server)
        yield from tables[13_000:]

    answers = list(client.solve_many(source(), detail="degree"))
    assert answers == list(solve_many(tables, detail="degree"))
    assert server.metric('oracle_workers_replaced_total{cause="crashed"}') >= crashed + 2


def test_an_item_that_keeps_crashing_its_worker_fails_alone(server, client):
    tables, over = random_tables(200), threading.Event()
    answers = client.solve_many([*tables[:100], hard_table(), *tables[100:]], detail="degree", ordered=False)
    small = [next(answers) for _ in tables]

    def keep_killing():
        while not over.wait(0.3):
            kill_workers(server)

    killer = threading.Thread(target=keep_killing)
    killer.start()
    try:
        [last] = answers
    finally:
        over.set()
        killer.join()
    assert {answer.status for answer in small} == {Status.SOLVED}
    assert (last.name, last.status) == ("hard", Status.ERROR)
    assert "crashed" in last.message


def test_a_call_outlives_one_crash(server, stub):
    request = hard_request()
    request.options.time_limit = 1
    call = stub.solve.future(request)
    wait_for_busy(server, 1)
    kill_workers(server)
    assert call.result().answer.status == answer_pb2.STATUS_UNDECIDED
    assert call.code() is grpc.StatusCode.OK


def test_a_call_is_not_blamed_for_workers_that_die_before_reading_it(server, stub):
    for worker in all_workers(server):
        worker.suspend()
    call = stub.solve.future(formula_request("u ^ v ^ w"))
    wait_for_busy(server, 1)
    kill_workers(server)
    assert call.result().answer.degree == 3


@pytest.mark.parametrize("hard_items", [2, 6])
def test_slow_items_hold_up_no_other(client, hard_items):
    tables = random_tables(300)
    answers = client.solve_many([*map(hard_table, range(hard_items)), *tables], detail="degree", ordered=False)
    assert {next(answers).name for _ in tables} == {table.name for table in tables}
    answers.close()


def test_a_flood_of_unary_calls_does_not_starve_a_batch(client):
    over, answered = threading.Event(), []

    def flood(seed):
        for table in itertools.cycle(random_tables(500, 9, seed)):
            if over.is_set():
                return
            answered.append(client.degree(table, time_limit=100 + len(answered)))  # never from the cache

    with ThreadPoolExecutor(12) as threads:
        callers = [threads.submit(flood, seed) for seed in range(12)]
        try:
            wait_until(lambda: len(answered) > 24)
            batch = client.solve_many(random_tables(200), detail="degree")
            before, waiter = len(answered), threading.Thread(target=list, args=(batch,))
            waiter.start()
            wait_until(lambda: not waiter.is_alive() or len(answered) > before + 1000, 120)
            assert not waiter.is_alive()
        finally:
            over.set()
    assert [caller.result() for caller in callers] == [None] * 12


def test_a_busy_worker_ends_when_its_server_is_killed():
    with Server() as doomed, Stub(doomed.address) as stub:
        call = stub.solve.future(hard_request())
        wait_for_busy(doomed, 1)
        workers = doomed.workers()
        doomed.kill()
        assert call.code() is grpc.StatusCode.UNAVAILABLE

    def has_ended(worker):
        with suppress(psutil.NoSuchProcess):
            return worker.status() == psutil.STATUS_ZOMBIE
        return True

    assert len(workers) == 3 and wait_until(lambda: all(map(has_ended, workers)), seconds=5)
