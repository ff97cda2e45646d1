"""Small truth tables, which an idle server answers without a worker."""

from pathlib import Path

import pytest

import oracle
from oracle.answers.proto.concept import concept_to_proto
from oracle.server.calls.small import small_response
from oracle.v1 import service_pb2 as pb
from tests.support.workloads import plain, random_tables


@pytest.mark.parametrize("keywords", [{}, {"detail": "degree"}, {"degree": 2}, {"minimise": "weights"}])
def test_the_answers_are_the_library_s(client, keywords):
    for table in [*random_tables(3, 3), *random_tables(3, 4)]:
        assert plain(client.solve(table, **keywords)) == plain(oracle.solve(table, **keywords))


def test_one_that_needs_a_solver_is_left_to_a_worker(server, client):
    tables = random_tables(1000, 7)
    requests = (pb.SolveRequest(concept=concept_to_proto(table)).SerializeToString() for table in tables)
    stalled = next(table for table, data in zip(tables, requests, strict=True) if not small_response(data))
    oracle.verify(client.solve(stalled), stalled)
    loaded = Path(f"/proc/{server.process.pid}/maps").read_text()
    assert "numpy" in loaded and "ortools" not in loaded
