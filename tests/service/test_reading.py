"""Missing numbers, counts and sparse rows mean the same to the service as to the library."""

from pathlib import Path

import pytest
from scipy import sparse

import oracle
from oracle.v1 import service_pb2 as pb
from oracle.wire.proto.answer import answer_from_proto

GAPS = Path(__file__).parents[1] / "saved" / "additions" / "gaps.csv"


@pytest.mark.parametrize("missing", ["drop", "indicator"])
def test_a_file_and_its_table_get_the_librarys_answer(stub, client, missing):
    (table,) = oracle.read(GAPS, missing=missing, counts="people")
    file = {"data": GAPS.read_bytes(), "missing": missing, "counts": "people"}
    request = pb.SolveRequest(concept={"file": file}, options={"question": {"minimise": "MINIMISE_ERRORS"}})
    for answer in (answer_from_proto(stub.solve(request).answer), client.solve(table, minimise="errors")):
        oracle.verify(answer, table)
        assert (answer.space, answer.objective.value) == (table.space, 4)


def test_a_sparse_table_may_have_more_columns_than_any_other_concept(client):
    matrix = sparse.csr_array(([1.5, 2.5, 0.5], ([0, 1, 2], [7, 11_000, 7])), shape=(3, 12_000))
    table = oracle.from_rows(matrix, ["a", "b", "a"], numeric="all")
    answer = client.solve(table, degree=1, detail="proof")
    oracle.verify(answer, table)
    assert answer.predict(matrix) == ["a", "b", "a"]
