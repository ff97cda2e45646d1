import pytest

from tests.support.server import Server


@pytest.fixture(scope="session")
def server():
    with Server() as server:
        yield server
