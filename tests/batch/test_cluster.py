import socket
import sys

import psutil
import pytest

from tests.support.command import oracle, started, write_tables
from tests.support.server import wait_until

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster


def test_a_census_runs_on_a_cluster(cluster):
    result = oracle("census", 4, "--json", "--scheduler", cluster.scheduler_address)
    assert result.answers[0]["classes"] == [1, 14, 166, 40, 1]


def test_a_worker_killed_half_way_loses_nothing(cluster, tmp_path):
    arguments = ("solve", write_tables(tmp_path / "t.hex", 20_000, variables=3), "--detail", "degree", "--json")
    with started(*arguments, "--scheduler", cluster.scheduler_address) as process:
        lines = [process.stdout.readline() for _ in range(1000)]
        victim = psutil.Process(cluster.workers[0].pid)
        victim.kill()
        lines += process.stdout.readlines()
        assert process.wait() == 0
    wait_until(lambda: not victim.is_running())
    assert b"".join(lines).decode() == oracle(*arguments, "--jobs", 1).out


def test_no_scheduler_exits_with_2(monkeypatch):
    monkeypatch.setattr("oracle.batch.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = oracle("solve", "-e", "a", "--scheduler", f"127.0.0.1:{unused.getsockname()[1]}")
    assert result.code == 2 and "cannot reach a Dask scheduler" in result.err


def test_a_missing_extra_is_named_with_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "oracle.batch.cluster", raising=False)
    result = oracle("solve", "-e", "a", "--scheduler", "127.0.0.1:1")
    assert result.code == 2 and 'pip install "separability-oracle[dask]"' in result.err
