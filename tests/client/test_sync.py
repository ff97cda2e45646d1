import io
import itertools
import queue
import socket
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from oracle.answers.answer import Status
from oracle.api import solve_many
from oracle.base.errors import InputError, LimitError, ServiceError
from oracle.client.batch.stream import WINDOW_ITEMS
from oracle.client.sync import Client
from oracle.concepts.formats.read import read
from oracle.concepts.kinds import Unreadable
from tests.support.server import Server, wait_until
from tests.support.workloads import hard_table, random_tables


@pytest.fixture
def nobody():
    """An address that is ours, and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def test_the_client_loads_no_solver():
    script = "import sys, oracle.client.sync, oracle.client.aio; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, text=True).stdout
    assert not {"ortools", "scipy", "pandas", "flint", "oracle.api"} & set(loaded.split())


def test_the_shortcut_gives_k_and_never_guesses(client):
    assert client.degree("a ^ b ^ c") == 3
    assert client.degree(next(read(io.BytesIO(b"a,y\n1,0\n1,1\n0,0\n"), format="csv"))) is None
    with pytest.raises(LimitError, match="the degree is at least"):
        client.degree(hard_table(), time_limit=0.05)


def test_threads_can_share_a_client(client):
    formulas = [" ^ ".join("abcde"[: 1 + i % 5]) for i in range(40)]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(client.degree, formulas)) == [1, 2, 3, 4, 5] * 8


def test_an_endless_source_is_drawn_lazily_and_closing_cancels(server, client):
    drawn, tables = itertools.count(), random_tables(100)
    answers = client.solve_many((tables[next(drawn) % 100] for _ in itertools.count()), detail="degree")
    assert [next(answers).name for _ in range(5000)] == [str(i % 100) for i in range(5000)]
    assert next(drawn) <= 5000 + WINDOW_ITEMS
    answers.close()
    wait_until(lambda: server.metric("oracle_open_streams") == 0)


def test_progress_counts_the_answers_and_the_stream_ends_with_ok(server, client):
    counts, ended = [], 'oracle_calls_total{code="OK",method="SolveBatch"}'
    before = server.metric(ended)
    answers = list(client.solve_many(["a", Unreadable("x", "bad"), "b &", "b"], progress=counts.append))
    assert [answer.status for answer in answers] == [Status.SOLVED, Status.ERROR, Status.ERROR, Status.SOLVED]
    assert counts == [1, 2, 3, 4]
    assert server.metric(ended) == before + 1
    assert list(client.solve_many([])) == []


def test_a_source_stays_in_its_own_thread_and_its_fault_loses_nothing(client):
    def formulas():
        yield from (text for (text,) in sqlite3.connect(":memory:").execute("values ('a'), ('a ^ b')"))
        raise InputError("the file is cut short")

    answers = client.solve_many(formulas())
    assert [next(answers).degree, next(answers).degree] == [1, 2]
    with pytest.raises(InputError, match="cut short"):
        next(answers)


def test_a_batch_of_20000_loses_and_repeats_nothing_when_the_server_restarts():
    tables, restarted = random_tables(20_000), queue.Queue()
    with Server() as first, Client(first.address) as client:

        def source():
            yield from tables[:7000]
            wait_until(lambda: first.metric("oracle_batch_items_total"))
            yield from tables[7000:10_000]
            first.kill()
            threading.Thread(target=lambda: restarted.put(Server(port=first.port))).start()
            yield from tables[10_000:]

        try:
            answers = list(client.solve_many(source(), detail="degree", ordered=False))
        finally:
            with restarted.get(timeout=120) as second:
                assert 10_000 <= second.metric("oracle_batch_items_total") < 20_000
    assert sorted(answers, key=lambda answer: int(answer.name)) == list(solve_many(tables, detail="degree"))


def test_a_batch_is_spread_over_replicas_and_outlives_one(server, nobody, monkeypatch):
    tables = random_tables(6000)
    expected = list(solve_many(tables, detail="degree"))
    with Server("--host", "127.0.0.2", port=server.port) as other:

        def assert_spread(addresses):
            before = [each.metric("oracle_batch_items_total") for each in (server, other)]
            with Client(addresses) as client:
                assert list(client.solve_many(tables, detail="degree")) == expected
            shares = [
                each.metric("oracle_batch_items_total") - was
                for each, was in zip((server, other), before, strict=True)
            ]
            assert sum(shares) == len(tables)
            assert min(shares) > 0

        assert_spread(f"{server.address}, {nobody}, {other.address}")
        with monkeypatch.context() as patch:  # one name with two addresses, as a headless Service has
            real = socket.getaddrinfo
            both = [entry for host in ("127.0.0.1", "127.0.0.2") for entry in real(host, server.port)]
            patch.setattr(
                socket,
                "getaddrinfo",
                lambda host, *a, **k: both if host == "localhost" else real(host, *a, **k),
            )
            assert_spread(f"localhost:{server.port}")

        with Client([nobody, other.address, server.address]) as client:
            batch = client.solve_many(tables, detail="degree")
            first = next(batch)
            assert other.stop() == 0
            assert [first, *batch] == expected
            assert [client.degree("a") for _ in range(3)] == [1, 1, 1]


def test_no_server_is_a_clear_error(nobody):
    with Client(nobody, connect_timeout=0.1) as client:
        with pytest.raises(ServiceError, match=f"no answer from the server at {nobody}"):
            client.solve("a")
        with pytest.raises(ServiceError, match=f"no answer from the server at {nobody}"):
            list(client.solve_many(["a"]))
    for call in (lambda: client.solve("a"), lambda: list(client.solve_many(["a"]))):
        with pytest.raises(ServiceError, match="closed"):
            call()


@pytest.mark.parametrize("address", ["", "localhost", "http://localhost:1", "localhost:70000", []])
def test_a_bad_address_is_explained(address):
    with pytest.raises(InputError, match="HOST:PORT"):
        Client(address)


def test_the_example_runs(server):
    example = Path(__file__).parents[2] / "examples" / "client.py"
    output = subprocess.run(
        [sys.executable, example, server.address], capture_output=True, check=True, text=True
    )
    assert "{0: 2, 1: 102, 2: 150, 3: 2}" in output.stdout
