import asyncio
import io
from pathlib import Path

import grpc
import numpy as np
import pytest

import oracle
from oracle.v1 import service_pb2 as pb
from tests.support.workloads import plain as as_lists

PICNIC = Path(__file__).parents[3] / "examples" / "picnic.csv"


def test_a_parity_that_doubles_get_wrong_is_classified_exactly(plain):
    formula = " ^ ".join(f"x{i}" for i in range(80))
    points = np.random.default_rng(0).integers(2, size=(300, 80))
    bits = {"bits": ["".join(map(str, point)) for point in points]}
    answer = plain.Solve(pb.SolveRequest(concept={"formula": formula})).answer
    saved = oracle.to_json(oracle.solve(formula))
    for using in ({"answer": answer}, {"answer_json": saved}, {"concept": {"formula": formula}}):
        response = plain.Classify(pb.ClassifyRequest(**using, points=bits))
        assert response.classes == ["0", "1"]
        assert [int(row.predicted) for row in response.predictions] == (points.sum(axis=1) % 2).tolist()
        assert all(row.probabilities[int(row.predicted)] >= 0.5 for row in response.predictions)
    assert response.answer.degree == 80 and not response.answer.HasField("polynomial")


def test_numbers_are_given_as_the_user_has_them_and_a_bad_row_spoils_only_itself(plain):
    concept = {
        "file": {"name": "a.csv", "text": "width,depth,class\n1.25,0.5,low\n1.5,7.5,low\n2.75,0.5,high\n"}
    }
    rows = [
        {"values": ["0.5", "1.25", "low"]},
        {"values": ["0.5", "2.75", "low"]},
        {"values": ["0.5"]},
        {"values": ["", "1", "high"]},
    ]
    points = {"columns": ["depth", "width", "class"], "rows": rows}
    response = plain.Classify(pb.ClassifyRequest(concept=concept, points=points, why=2, keep=["width"]))
    assert [row.predicted for row in response.predictions] == ["low", "high", "", ""]
    assert "1 value, not 3" in response.predictions[2].error and response.errors == 2
    assert (response.score.accuracy, response.predictions[1].kept) == (0.5, ["2.75"])
    assert {(cell.actual, cell.predicted) for cell in response.score.confusion} == {
        ("low", "low"),
        ("low", "high"),
    }
    assert sum(term.lead for term in response.why.terms) == pytest.approx(response.why.lead)
    doubles = {"rows": [{"numbers": [1.25, 0.5]}, {"numbers": [2.75, 0.5]}]}
    again = plain.Classify(pb.ClassifyRequest(concept=concept, points=doubles)).predictions
    assert [row.probabilities for row in again] == [row.probabilities for row in response.predictions[:2]]


def test_a_concept_with_no_separator_is_an_ok_response_with_a_reason(plain):
    options = {"question": {"degree": 1}}
    response = plain.Classify(
        pb.ClassifyRequest(concept={"formula": "a ^ b"}, options=options, points={"bits": ["01"]})
    )
    assert "has no polynomial" in response.reason and not response.predictions


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"points": {}}, "give one of answer"),
        ({"concept": {"formula": "a"}}, "give the rows"),
        ({"answer_json": "{", "points": {}}, "answer_json: not valid JSON"),
        ({"answer": {"status": "STATUS_UNDECIDED"}, "points": {}}, "answer: no polynomial"),
        (
            {"concept": {"formula": "a & b"}, "points": {"columns": ["a"]}},
            "points: the answer needs the column 'b'",
        ),
        (
            {"concept": {"formula": "a"}, "file": {"text": "a\n1\n", "positive": "1"}},
            "file.positive: applies to",
        ),
        ({"concept": {"formula": "a"}, "points": {}, "unseen": 9}, "unseen: must be one of"),
    ],
)
def test_a_bad_request_names_its_field(plain, request_, cause):
    with pytest.raises(grpc.RpcError) as caught:
        plain.Classify(pb.ClassifyRequest(**request_))
    assert caught.value.code() is grpc.StatusCode.INVALID_ARGUMENT and cause in caught.value.details()


@pytest.mark.parametrize("verify", [False, True])
def test_the_clients_give_what_the_library_gives(server, verify):
    [table] = oracle.read(PICNIC)
    answer, text = oracle.solve(table), PICNIC.read_bytes() + b"snow,calm,alone,no\nrain,calm,alone,perhaps\n"
    rows = [
        {"sky": "rain", "wind": None, "company": "alone"},
        {"sky": "clear", "wind": "calm", "company": "alone"},
    ]

    def same(found, expected):
        arrays = [np.nan_to_num(each.probabilities).tolist() for each in (found, expected)]
        parts = [
            [
                as_lists(getattr(each, name))
                for name in ("lines", "choices", "labels", "errors", "kept", "notes", "why")
            ]
            for each in (found, expected)
        ]
        return arrays[0] == arrays[1] and parts[0] == parts[1]

    async def ask():
        async with oracle.AsyncClient(server.address, verify=verify) as client:
            return await client.classify(table, rows, unseen="average", time_limit=30)

    with oracle.Client(server.address, verify=verify) as client:
        found = client.classify(answer, io.BytesIO(text), keep=["sky"], why=3)
        assert same(found, oracle.predict(answer, io.BytesIO(text), keep=["sky"], why=3))
        assert (found.accuracy, list(found.errors)) == (1, [14, 15])
        assert client.classify("a & !b", ["10", "11"]).predicted == [1, 0]
        assert len(client.classify(answer, [])) == 0
        with pytest.raises(oracle.InputError, match="cannot predict"):
            client.classify(table, PICNIC, degree=1)
    assert same(asyncio.run(ask()), oracle.predict(answer, rows, unseen="average"))


def test_the_decimal_mark_reaches_the_server(client):
    answer = oracle.solve(oracle.from_rows([[0.5], [1.5], [2.5], [3.5]], ["low", "low", "high", "high"]))
    for mark, expected in (("comma", "low"), ("point", "high")):
        assert client.classify(answer, io.BytesIO(b'x0\n"1,234"\n'), decimal=mark).predicted == [expected]
