import runpy
import subprocess
import sys
from pathlib import Path

import grpc
import pytest

from tests.support.server import Server, wait_until
from tests.support.workloads import Stub


@pytest.fixture(scope="session")
def running_server():
    with Server(workers=2) as server:
        yield server


@pytest.fixture
def server(running_server):
    """Shared, so each test must leave it with nothing held: a leak fails the test that made it."""
    yield running_server
    for gauge in ("busy_workers", "waiting_jobs", "queue_bytes", "open_calls", "open_streams"):
        wait_until(lambda gauge=gauge: running_server.metric(f"oracle_{gauge}") == 0)
    assert not running_server.events("fault")
    assert "Traceback" not in running_server.log_text()
    assert '"logger"' not in running_server.log_text()


@pytest.fixture
def stub(server):
    with Stub(server.address) as stub:
        yield stub


@pytest.fixture(scope="session")
def stub_class(tmp_path_factory):
    """The stub that protoc generates, as a user would have it. OR-Tools cannot share a process with protoc."""
    folder, protos = tmp_path_factory.mktemp("stubs"), Path(__file__).parents[2] / "protos"
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{protos}", f"--grpc_python_out={folder}"]
    subprocess.run([*protoc, "oracle/v1/service.proto"], check=True)
    return runpy.run_path(folder / "oracle/v1/service_pb2_grpc.py")["OracleServiceStub"]


@pytest.fixture
def plain(server, stub_class):
    """On a channel with default settings."""
    with grpc.insecure_channel(server.address) as channel:
        yield stub_class(channel)
