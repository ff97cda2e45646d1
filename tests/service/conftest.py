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
