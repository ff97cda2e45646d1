"""Files, missing numbers, counts and sparse rows mean the same to the service as to the library."""

import io
from pathlib import Path

import grpc
import pandas
import pytest
from scipy import sparse

import oracle
from oracle.answers.proto.answer import answer_from_proto
from oracle.v1 import service_pb2 as pb
from tests.support.netlists import Aig
from tests.support.networks import apply, level, sbml, transition
from tests.support.workbooks import xlsx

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


def test_a_file_may_be_in_any_format(stub):
    xor = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "class": [0, 1, 1, 0]}
    book = xlsx({"Empty": [], "XOR": [list(xor), *zip(*xor.values(), strict=True)]})
    gates = Aig(2, [], [(4, 2), (5, 3), (9, 7)], [10])
    files = [
        {"data": book, "sheet": "XOR"},
        {"data": pandas.DataFrame(xor).to_parquet()},
        {"text": "0\n1 2:1\n1 1:1\n0 1:1 2:1\n"},
        {"data": gates.aig()},
        {"data": gates.aig(), "cuts": 2, "concept_number": 3},
        {"text": "a -? t\nb -? t\n$t: a ^ b\n"},
        {"text": sbml(transition("c", (1, apply("xor", level("a"), level("b")))))},
    ]
    for file in files:
        assert answer_from_proto(stub.solve(pb.SolveRequest(concept={"file": file})).answer).degree == 2


DOSES = b"dose\tclass\n" + b"1,250\tno\n2,250\tyes\n300\tno\n" * 20


def test_a_doubt_is_an_error_in_place_of_the_answer(stub, client):
    with pytest.raises(grpc.RpcError) as refusal:
        stub.solve(pb.SolveRequest(concept={"file": {"data": DOSES}}))
    assert refusal.value.code() is grpc.StatusCode.INVALID_ARGUMENT and "--decimal" in refusal.value.details()
    (table,) = oracle.read(io.BytesIO(DOSES), decimal="comma")
    answers = list(client.solve_many([table, "a & b", "x1x2 | x3"]))
    assert [answer.status for answer in answers] == ["solved", "solved", "error"]
    assert (answers[0].degree, answers[0].reading) == (2, table.reading)


def test_a_formula_may_nest_100_000_deep(stub, client):
    text = "(" * 96_000 + "(a & !(b ^ " * 2_000 + "c" + ")" * 100_000
    answer = answer_from_proto(stub.solve(pb.SolveRequest(concept={"formula": text})).answer)
    assert answer.degree == 1  # where a is true, the b's cancel in pairs, which leaves a & c
    client.verify(answer, text)
