import pytest


@pytest.fixture(scope="package")
def address():
    """Of a server of today's code."""
    from tests.release_1.server import serving

    with serving() as address:
        yield address
