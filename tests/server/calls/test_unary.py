import gzip
import json
import shutil
import subprocess
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import grpc
import pytest
from google.rpc import error_details_pb2
from grpc_status import rpc_status

from oracle.answers.answer import Status
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proto.answer import answer_from_proto
from oracle.api import solve
from oracle.base.errors import InputError, ProofError
from oracle.check.verify import verify
from oracle.concepts.formats.read import read
from oracle.v1 import answer_pb2
from oracle.v1 import service_pb2 as pb
from tests.support.workloads import formula_request, plain, random_tables

EXAMPLES = Path(__file__).parents[3] / "examples"
GROCERIES = b"size,colour,kind\n1.5,red,a\n2.5,green,b\n4,red,c\n0.5,green,a\n3,red,b\n"


@pytest.mark.parametrize(
    ("concept", "options"),
    [
        ("a ^ b", {}),
        ("maj(a, b, c)", {"detail": "degree"}),
        ("a ^ b", {"degree": 1}),
        ("a & b | c", {"terms": [["a", "b"], ["c"]]}),
        ("a & b | c & d", {"minimise": "weights"}),
        ("a & b | c & d", {"model": "tan"}),
        ("7*sum(p1..p5) + sum(e1..e30) >= 39", {}),
        ("1", {}),
        (EXAMPLES / "picnic.csv", {}),
        (EXAMPLES / "bolts.csv", {"model": "gaussian"}),
    ],
)
def test_the_answer_is_the_librarys_own(client, concept, options):
    concept = next(read(concept)) if isinstance(concept, Path) else concept
    assert plain(client.solve(concept, **options)) == plain(solve(concept, **options))


def test_a_table_of_20_variables_gets_its_whole_answer(client):
    [table] = random_tables(1, 20)
    answer = client.solve(table, time_limit=600)
    assert answer.degree == 10
    assert min(len(answer.polynomial.terms), len(answer.witness.points), len(answer.classifier.terms)) > 400_000
    verify(answer, table)


@pytest.mark.parametrize(
    ("concept", "degree"),
    [
        ({"truth": "0110"}, 2),
        ({"hex": "e8"}, 1),
        ({"truth_table": {"labels": b"\xff\x01\x01\x00"}}, 1),
        ({"file": {"text": "1000\n0110\n", "name": "two.truth", "concept_number": 2}}, 2),
        (
            {"file": {"data": gzip.compress(GROCERIES), "numeric": ["size"], "ignore": ["2"], "positive": "b"}},
            2,
        ),
        ({"file": {"data": GROCERIES, "format": "csv", "categorical": ["all"], "target": "kind"}}, 1),
    ],
)
def test_concepts_can_be_sent_as_people_write_them(stub, concept, degree):
    answer = stub.solve(pb.SolveRequest(concept=concept | {"name": "mine"})).answer
    assert (answer.name, answer.degree) == ("mine", degree)
    assert answer_from_proto(answer).status is Status.SOLVED


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not on PATH")
def test_grpcurl_alone_can_ask_and_read(server):
    def grpcurl(method, request):
        command = ["grpcurl", "-plaintext", "-d", json.dumps(request), server.address, method]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    answer = grpcurl("oracle.v1.OracleService/Solve", {"concept": {"formula": "a ^ b"}})["answer"]
    assert (answer["status"], answer["degree"]) == ("STATUS_SOLVED", 2)
    assert answer["polynomial"]["text"] == "-1 + 2·a + 2·b - 4·a·b"
    claim = {"concept": {"formula": "a ^ b"}, "answer": answer}
    assert grpcurl("oracle.v1.OracleService/Verify", claim) == {"verdict": "VERDICT_VALID"}
    assert grpcurl("grpc.health.v1.Health/Check", {}) == {"status": "SERVING"}


def test_verify_accepts_a_proof_and_rejects_a_corrupted_one(client):
    answer = solve("a ^ b")
    client.verify(answer, "a ^ b")
    wrong = replace(answer, polynomial=Polynomial(answer.polynomial.terms, -answer.polynomial.weights))
    with pytest.raises(ProofError):
        client.verify(wrong, "a ^ b")


def test_info_gives_the_version_and_limits(client):
    info = client.info()
    assert (info.version, info.workers) == (version("separability-oracle"), 2)
    assert info.max_message_bytes == 256 << 20


def test_a_settled_answer_is_remembered_and_an_undecided_one_is_not(server, client):
    def hits():
        return server.metric('oracle_cache_lookups_total{result="hit"}')

    [easy], [hard], before = random_tables(1, 7, seed=5), random_tables(1, 19), hits()
    first, again = client.solve(easy), client.solve(replace(easy, name="other"))
    assert plain(again) == plain(replace(first, name="other"))
    assert hits() == before + 1
    assert {client.solve(hard, time_limit=0.01).status for _ in range(2)} == {Status.UNDECIDED}
    assert hits() == before + 1


NESTED_GROUPS = b"\x7b" * 5000 + b"\x7c" * 5000


@pytest.mark.parametrize(
    ("request_", "field", "cause"),
    [
        (b"\xff\xff\xff", "", "not a valid SolveRequest"),
        (NESTED_GROUPS, "", "nested too deeply"),
        (b"", "concept", "give one of formula"),
        (formula_request("a & & b"), "concept.formula", "column 5"),
        (formula_request("(" * 100_001 + "a" + ")" * 100_001), "concept.formula", "100,000"),
        (formula_request("a", time_limit=float("nan")), "options.time_limit", "positive"),
        (formula_request("a", detail=9), "options.detail", "DETAIL_FULL"),
        (formula_request("a", question={"terms": {"products": [{"names": ["é" * 50_000]}]}}), "", "éé"),
        (
            pb.SolveRequest(concept={"file": {"text": "10\n01\n", "name": "x.truth"}}),
            "concept.file.concept_number",
            "several",
        ),
    ],
    ids=range(9),
)
def test_a_bad_request_is_refused_by_field_and_the_server_lives_on(stub, request_, field, cause):
    with pytest.raises(grpc.RpcError) as refusal:
        stub.solve(request_)
    assert refusal.value.code() is grpc.StatusCode.INVALID_ARGUMENT
    details = error_details_pb2.BadRequest()
    assert rpc_status.from_call(refusal.value).details[0].Unpack(details)
    assert details.field_violations[0].field == field
    assert cause in details.field_violations[0].description
    assert stub.solve(formula_request("a")).answer.status == answer_pb2.STATUS_SOLVED


def test_the_log_counts_calls_but_holds_nothing_that_was_sent(server, stub, client):
    before = len(server.events("call"))
    stub.solve(formula_request("secret_gene & b"))
    with pytest.raises(InputError, match="secret_column"):
        client.solve("a", terms=[["secret_column"]])
    assert "secret" not in server.log_text()
    assert server.events("call")[before]["code"] == "OK"
    assert server.metric('oracle_calls_total{code="OK",method="Solve"}') >= 1
