import pytest

import oracle
from tests.support.server import Server

CONCEPT = "exactly(2, a, b, c, d)"


@pytest.fixture(scope="module")
def client():
    with Server() as server, oracle.Client(server.address) as client:
        yield client


@pytest.mark.parametrize(
    "options",
    [
        {"minimise": "weights", "backend": "cbc"},
        {"minimise": "terms", "basis": "sign"},
        {"minimise": "errors", "degree": 1},
        {"minimise": "errors"},
        {"model": "tan"},
    ],
)
def test_a_service_gives_the_same_optimum_with_a_valid_proof(client, options):
    remote, local = client.solve(CONCEPT, **options), oracle.solve(CONCEPT, **options)
    oracle.verify(remote, CONCEPT)
    assert (remote.status, remote.objective) == (local.status, local.objective)
    assert remote.errors_by_degree == local.errors_by_degree
    assert (remote.classifier is None) == (remote.status == "inseparable")
