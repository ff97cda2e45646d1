"""Starting and stopping."""

import os
import queue
import signal
import subprocess
import sys
from contextlib import suppress

import grpc
import psutil
import pytest

from oracle.v1 import answer_pb2
from oracle.v1 import service_pb2 as pb
from tests.support.server import Server, wait_until
from tests.support.workloads import Stub, formula_request, hard_request


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_sigterm_finishes_what_was_accepted_and_exits_0():
    with Server(workers=2) as server, Stub(server.address) as stub:
        assert server.listening["host"] == "127.0.0.1"
        request, requests, workers = hard_request(), queue.Queue(), server.workers()
        request.options.time_limit = 1.5
        call, stream = stub.solve.future(request), stub.batch(iter(requests.get, None))
        requests.put(pb.SolveBatchRequest(concepts=[request.concept], options=request.options))
        wait_until(lambda: server.metric("oracle_busy_workers") == 2)
        server.process.send_signal(signal.SIGTERM)
        wait_until(lambda: server.events("draining"))

        assert call.result().answer.status == next(stream).answers[0].status == answer_pb2.STATUS_UNDECIDED
        for refused in (lambda: next(stream), lambda: stub.solve(formula_request("a"))):
            with pytest.raises(grpc.RpcError) as refusal:
                refused()
            assert refusal.value.code() is grpc.StatusCode.UNAVAILABLE
        requests.put(None)
        assert server.process.wait(20) == 0
        assert all(line.startswith("{") for line in server.log_text().splitlines())
        wait_until(lambda: all(map(gone, workers)))


def test_work_that_outlasts_the_grace_is_dropped():
    with Server("--grace", 0.1) as server, Stub(server.address) as stub:
        call = stub.solve.future(hard_request())
        wait_until(lambda: server.metric("oracle_busy_workers"))
        assert server.stop() == 0
        assert call.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
        assert '"error"' not in server.log_text()


def test_a_server_that_is_killed_leaves_no_process_behind():
    with Server() as server, Stub(server.address) as stub:
        call = stub.solve.future(hard_request())
        wait_until(lambda: server.metric("oracle_busy_workers"))
        family = psutil.Process(server.process.pid).children(recursive=True)
        server.kill()
        assert call.code() is grpc.StatusCode.UNAVAILABLE
        wait_until(lambda: all(map(gone, family)), seconds=10)


def refusal_to_start(*flags, **environment):
    command = [sys.executable, "-m", "oracle", "serve", *map(str, flags)]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=60)
    assert result.returncode == 2
    assert "Traceback" not in result.stderr
    return result.stderr


def test_a_port_in_use_is_not_shared(server):
    assert f"cannot listen on {server.address}" in refusal_to_start("--port", server.port)


def test_bad_settings_are_named():
    assert "--workers: expected a whole number from 1" in refusal_to_start("--workers", 0)
    assert "from ORACLE_PORT" in refusal_to_start(ORACLE_PORT="tcp://somewhere:1")
    assert "needs --tls-cert" in refusal_to_start("--tls-client-ca", "ca.pem")
    assert "a token must be" in refusal_to_start(ORACLE_TOKEN="")
