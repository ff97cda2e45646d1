"""Through a proxy, over a link that keeps breaking, and from Node.js."""

import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import grpc
import pytest

import oracle
from oracle.client import attempts as retry
from oracle.client.endpoint import Endpoint
from tests.support.slow_link import SlowLink

ROOT = Path(__file__).parents[2]


def test_a_proxy_is_used_except_for_this_machine_and_exempt_names(server, monkeypatch):
    with SlowLink(server.port, proxy=True) as proxy:
        monkeypatch.setenv("grpc_proxy", f"http://{proxy.address}")
        monkeypatch.setenv("no_grpc_proxy", ".inside.test")
        for address in (server.address, "oracle.outside.test:50051"):
            with oracle.Client(address) as client:
                assert client.degree("a ^ b") == 2
        with Endpoint("oracle.inside.test:50051", None).open(replica=server.address) as channel:
            grpc.channel_ready_future(channel).result(30)
    assert proxy.asked == ["oracle.outside.test:50051"]


def test_a_call_that_always_breaks_after_a_long_time_is_given_up(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(retry, "time", clock)
    broken = SimpleNamespace(code=lambda: grpc.StatusCode.UNAVAILABLE, trailing_metadata=tuple)
    backoff, exhausted = retry.Backoff(retry.RetryPolicy(2, 60)), []
    for _ in range(5):
        clock.now += 45
        backoff.failed(broken, "a server")
        exhausted.append(backoff.exhausted)
    backoff.succeeded()
    assert exhausted == [False, False, False, False, True] and not backoff.exhausted


def test_the_javascript_example(server):
    if not shutil.which("node") or not (ROOT / "node_modules/@grpc/proto-loader").is_dir():
        pytest.skip("needs Node.js, with @grpc/grpc-js and @grpc/proto-loader")
    done = subprocess.run(
        ["node", ROOT / "examples/client.mjs", server.address], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    solved, first, second, *outputs = done.stdout.splitlines()
    assert solved == "picnic.csv needs degree 2" and first.startswith("row 1: yes, with probability 0.")
    assert second.startswith("row 2: column 'sky' has the unseen level 'snow'")
    local = oracle.solve_many(oracle.read(ROOT / "examples/adder.pla"))
    assert sorted(outputs) == sorted(f"{answer.name}: degree {answer.degree}" for answer in local)
