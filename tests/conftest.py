import os
import signal
from pathlib import Path

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A background job ignores Ctrl-C, and so would the processes that the tests start and then interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data files, which is not part of the project."""
    if not (folder := os.environ.get("ORACLE_TEST_DATA")):
        pytest.skip("no public data files: set ORACLE_TEST_DATA to their folder")
    return Path(folder)


@pytest.fixture
def client(server):
    """Of the folder's own `server`."""
    from oracle.client.sync import Client  # NumPy must load after its threads are set above

    with Client(server.address) as client:
        yield client
