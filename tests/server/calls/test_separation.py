import asyncio
from dataclasses import replace
from pathlib import Path

import grpc
import pytest

import oracle
from oracle.answers.proto.concept import concept_to_proto
from oracle.client import studies
from oracle.server.calls.unary import give_up
from oracle.studies.separation.proto_form import separation_from_proto, separation_to_proto
from oracle.studies.separation.result import SeparationOptions
from oracle.studies.table import study_named
from oracle.v1 import question_pb2, separation_pb2
from oracle.v1 import service_pb2 as pb
from tests.support.command import oracle as command

FILE = Path(__file__).parents[2] / "saved" / "additions" / "separation.csv"
[TABLE] = oracle.read(FILE, prefer_numeric=True)


@pytest.mark.parametrize(
    "options",
    [{}, {"degree": 0}, {"degree": 2}, {"terms": [["site"]], "reference": "mid"}, {"time_limit": 1e-9}],
)
def test_the_service_gives_what_the_library_does(server, options):
    with oracle.Client(server.address, verify=True) as client:
        assert client.separation(TABLE, **options) == oracle.separation(TABLE, **options)


def test_the_asynchronous_client_and_the_command(server):
    async def ask():
        async with oracle.AsyncClient(server.address) as client:
            return await client.separation(TABLE)

    assert asyncio.run(ask()) == oracle.separation(TABLE)
    assert command("separation", FILE, "--server", server.address) == command("separation", FILE)


def test_the_server_verifies_a_diagnosis(client):
    found = oracle.separation(TABLE, reference="mid")
    client.verify(found, TABLE)
    with pytest.raises(oracle.ProofError, match="predicted lines"):
        client.verify(replace(found, predicted=()), TABLE)


def test_a_bare_request_asks_about_degree_one_and_a_bad_one_is_refused(server):
    with grpc.insecure_channel(server.address) as channel:
        call = channel.unary_unary(
            "/oracle.v1.OracleService/FindSeparation",
            pb.FindSeparationRequest.SerializeToString,
            pb.FindSeparationResponse.FromString,
        )
        request = pb.FindSeparationRequest(concept=concept_to_proto(TABLE))
        found = call(request).separation
        assert (found.separation, found.question.degree) == (separation_pb2.SEPARATION_KIND_QUASI, 1)
        request.options.question.model = question_pb2.MODEL_TAN
        with pytest.raises(grpc.RpcError, match="only a degree or terms") as refused:
            call(request)
        assert refused.value.code() == grpc.StatusCode.INVALID_ARGUMENT


def test_a_verifying_client_refuses_a_false_diagnosis_or_one_to_another_question():
    exchange, found = (
        studies.study_exchange(study_named("separation"), TABLE, SeparationOptions(), verify=True),
        oracle.separation(TABLE),
    )
    others = [oracle.separation(TABLE, degree=0), oracle.separation(TABLE, reference="mid")]
    for wrong in (replace(found, predicted=(2,)), *others):
        response = pb.FindSeparationResponse(separation=separation_to_proto(wrong, packed=True))
        with pytest.raises(oracle.ProofError, match="the server's answer"):
            exchange.read(response.SerializeToString())
    stopped = exchange.read(give_up(exchange.method, exchange.request, "the deadline came"))
    assert (stopped.status, stopped.reason) == ("undecided", "the deadline came")


BATCHES = FILE.parents[1] / "regressions" / "batches.csv"


@pytest.mark.parametrize(
    ("model", "order"),
    [
        ({"regression": "dead ~ 0 + dose + C(site, ref='b')", "family": "poisson"}, None),
        ({"regression": "dead ~ dose*site", "trials": "n"}, None),
        ({"regression": "grade ~ I(dose^2) + site", "family": "ordinal"}, ["low", "mid", "high"]),
    ],
)
def test_the_service_diagnoses_and_verifies_each_family(server, model, order):
    [table] = oracle.read(BATCHES, **model)
    with oracle.Client(server.address, verify=True) as client:
        found = client.separation(table, order=order, **model)
        assert found == oracle.separation(table, order=order, **model)
        client.verify(found, table)
        with pytest.raises(oracle.ProofError, match="lines claimed"):
            client.verify(replace(found, predicted=()), table)


def test_a_regression_settles_how_the_server_reads_a_file(server):
    options = {"regression": "dead ~ C(n)", "family": separation_pb2.REGRESSION_FAMILY_POISSON}
    request = pb.FindSeparationRequest(concept={"file": {"text": BATCHES.read_text()}}, options=options)
    with grpc.insecure_channel(server.address) as channel:
        data = channel.unary_unary("/oracle.v1.OracleService/FindSeparation")(request.SerializeToString())
    found = separation_from_proto(pb.FindSeparationResponse.FromString(data).separation)
    assert (found.space.variables, found.predicted) == (("n",), (9, 10))
