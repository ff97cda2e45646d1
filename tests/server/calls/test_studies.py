import asyncio
import json
import random
from pathlib import Path

import grpc
import numpy as np
import pytest

import oracle
from oracle.client import studies
from oracle.server.calls.unary import give_up
from oracle.studies.explain.proto_form import explanation_to_proto
from oracle.studies.explain.result import ExplainOptions
from oracle.studies.learn.proto_form import learning_to_proto
from oracle.studies.learn.result import LearnOptions
from oracle.studies.table import study_named
from oracle.studies.teach.proto_form import teaching_to_proto
from oracle.studies.teach.result import TeachOptions
from oracle.v1 import service_pb2 as pb
from tests.support.command import oracle as command
from tests.support.concepts import random_table

EXAMPLES = Path(__file__).parents[3] / "examples"
RNG = np.random.default_rng(0)
LEVELS, NUMBERS, LABELS = RNG.integers(0, 3, (20, 3)), RNG.normal(size=(20, 2)).round(2), np.arange(20) % 3
MIXED = [[*numbers, "abc"[level]] for numbers, level in zip(NUMBERS.tolist(), LEVELS[:, 0], strict=True)]
COUNTED = oracle.from_rows(
    {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "n": [3, 0, 2, 5]}, ["x", "x", "x", "y"], numeric=["n"]
)
WRITERS = {
    "learn": oracle.learning_to_json,
    "teach": oracle.teaching_to_json,
    "explain": oracle.explanation_to_json,
}


def rounded(line):
    """A worker's floats may differ in their last digits, as it has fewer BLAS threads."""
    return json.loads(line, parse_float=lambda text: round(float(text), 4))


@pytest.mark.parametrize(
    ("call", "concept", "options"),
    [
        ("learn", "a & b | c", {"smoothing": 0.1}),
        ("learn", "a & !a & b", {"order": 2}),
        ("learn", "atleast(20, x1..x60)", {}),
        ("learn", "atleast(20, x1..x60)", {"order": 2, "smoothing": 1}),
        (
            "learn",
            oracle.from_rows(LEVELS, LABELS, categorical="all"),
            {"order": 3, "counts": [10**30] * 20, "smoothing": 10**18},
        ),
        ("learn", oracle.from_rows(NUMBERS, LABELS), {"order": 2}),
        ("learn", oracle.from_rows(MIXED, LABELS), {"smoothing": 1}),
        ("learn", COUNTED, {"counts": "n", "order": 2}),
        ("teach", "maj(a, b, !c)", {}),
        ("teach", "maj(a, b, !c)", {"kind": "description"}),
        ("teach", "maj(a, b, !c)", {"kind": "misleading"}),
        ("teach", "a ^ b", {"kind": "noisy"}),
        ("teach", "a ^ b", {}),
        ("teach", "1", {}),
        ("teach", "atleast(20, x1..x70)", {}),
        ("teach", oracle.from_rows([["no", "no"], ["no", "yes"], ["yes", "yes"]], ["x", "x", "y"]), {}),
        ("explain", "1", {}),
        ("explain", oracle.from_rows(LEVELS, LABELS, categorical="all"), {"shuffles": 2, "folds": 3}),
        ("explain", "exactly(40, x1..x80)", {"folds": 3}),
        ("explain", "a & !b | 0 & c", {}),
        ("explain", "s & a | !s & b", {"model": "tan"}),
        ("explain", "exactly(40, x1..x80)", {}),
        ("explain", oracle.from_points(["000", "100", "110", "111", "011"], ["010", "001", "101"]), {}),
        ("explain", next(oracle.read(EXAMPLES / "picnic.csv")), {}),
        ("explain", next(oracle.read(EXAMPLES / "bolts.csv")), {"model": "gaussian"}),
    ],
)
def test_the_service_gives_what_the_library_does(server, call, concept, options):
    with oracle.Client(server.address, verify=True) as client:
        remote = getattr(client, call)(concept, **options)
    assert rounded(WRITERS[call](remote)) == rounded(WRITERS[call](getattr(oracle, call)(concept, **options)))


def test_the_asyncio_client_has_them_too(server):
    async def ask(text):
        async with oracle.AsyncClient(server.address) as client:
            return await asyncio.gather(client.learn(text), client.teach(text), client.explain(text))

    learning, teaching, explanation = asyncio.run(ask("atleast(3, x1..x7)"))
    assert (learning.bayesian.errors, teaching.rows, explanation.unate) == (21, 8, True)
    assert learning.fitted.predict(["1100000"]) == [1]


@pytest.mark.parametrize("call", WRITERS)
def test_the_command_prints_the_same_and_goes_on_past_a_bad_concept(server, call):
    arguments = call, "-e", "a &", "-e", "a & (b | c)"
    remote, local = command(*arguments, "--server", server.address, "--verify"), command(*arguments)
    assert (remote.code, remote.out) == (local.code, local.out) and remote.err.startswith(local.err)
    assert ("taken on trust from the server: irrelevant, " in remote.err) == (call == "explain")
    assert local.code == 2 and "a & (b | c)" in local.out


def test_a_page_is_drawn_from_the_services_explanation(server, tmp_path):
    for name, flags in (("here", ()), ("there", ("--server", server.address))):
        assert command("explain", EXAMPLES / "picnic.csv", "--html", tmp_path / name, *flags).code == 0
    assert (tmp_path / "here").read_text() == (tmp_path / "there").read_text()


def test_a_concept_that_cannot_be_taught_is_bad_input(client):
    with pytest.raises(oracle.InputError, match="teaching needs two classes, not 3"):
        client.teach(oracle.from_rows(LEVELS, LABELS, categorical="all"))


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("Learn", {"order": 0}, "options.order: the order must be"),
        ("Learn", {"smoothing": "-1"}, "options.smoothing: the smoothing must be"),
        ("Learn", {"row_counts": {"values": ["x"]}}, "options.row_counts: expected an integer"),
        ("Teach", {"kind": 9}, "options.kind: must be one of"),
        ("Explain", {"time_limit": -1}, "options.time_limit: the time limit"),
    ],
)
def test_a_bad_option_is_named(stub, method, options, message):
    with pytest.raises(grpc.RpcError) as refusal:
        getattr(stub, method.lower())(
            getattr(pb, f"{method}Request")(concept={"formula": "a"}, options=options)
        )
    assert refusal.value.code() is grpc.StatusCode.INVALID_ARGUMENT
    assert refusal.value.details().startswith(message)


def test_a_deadline_gives_an_undecided_explanation(stub):
    labels = random_table(np.random.default_rng(1), 17, unlabelled=0.3).labels.tobytes()
    found = stub.explain(pb.ExplainRequest(concept={"truth_table": {"labels": labels}}), timeout=2).explanation
    assert found.answer.reason and not found.answer.HasField("degree")


EXCHANGES = {
    "learn": studies.study_exchange(
        study_named("learn"), oracle.from_formula("a & b | c"), LearnOptions(order=2), verify=True
    ),
    "teach": studies.study_exchange(
        study_named("teach"), oracle.from_formula("a & b | c"), TeachOptions(), verify=True
    ),
    "explain": studies.study_exchange(
        study_named("explain"), oracle.from_formula("a & b | c"), ExplainOptions(), verify=True
    ),
}


@pytest.mark.parametrize("call", EXCHANGES)
def test_a_stopped_call_gives_its_reason_and_claims_nothing(call):
    exchange = EXCHANGES[call]
    result = exchange.read(give_up(exchange.method, exchange.request, "it was late"))
    stopped = result.answer if call == "explain" else result
    assert (stopped.status, stopped.reason, stopped.name) == ("undecided", "it was late", "a & b | c")


def response(call, result):
    write = {"learn": learning_to_proto, "teach": teaching_to_proto, "explain": explanation_to_proto}[call]
    return getattr(pb, f"{call.title()}Response")(**{type(result).__name__.lower(): write(result, False)})


@pytest.mark.parametrize("call", EXCHANGES)
def test_verifying_catches_an_answer_to_another_concept(call):
    with pytest.raises(oracle.ProofError, match=r"the server's answer for .* is wrong"):
        EXCHANGES[call].read(response(call, getattr(oracle, call)("a & b & c")).SerializeToString())


@pytest.mark.parametrize("call", EXCHANGES)
def test_a_damaged_response_is_refused_or_read_without_a_crash(call):
    original = response(call, getattr(oracle, call)("a & b | c")).SerializeToString()
    rng, refused = random.Random(2), 0
    for _ in range(500):
        data = bytearray(original)
        data[rng.randrange(len(data))] = rng.choice([0, 1, 2, 3, 127, rng.randrange(256)])
        try:
            EXCHANGES[call].read(bytes(data))
        except (oracle.ServiceError, oracle.ProofError):
            refused += 1
    assert refused > 150
