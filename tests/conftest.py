import os
from pathlib import Path

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public data files, which is not part of the project."""
    folder = Path(os.environ.get("ORACLE_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no public data files: set ORACLE_TEST_DATA to their folder")
    return folder
