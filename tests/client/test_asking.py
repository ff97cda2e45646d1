"""A client that verifies need not trust the server. These servers lie."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import grpc
import pytest

import oracle
from oracle import from_truth_table
from oracle.answers.proto.answer import answer_to_proto
from oracle.answers.proto.stack import stack_to_proto
from oracle.answers.question import Options
from oracle.api import solve
from oracle.base.errors import ProofError, ServiceError
from oracle.client.sync import Client
from oracle.search.stack.settle import answer_stacks
from oracle.studies.learn.proto_form import learning_to_proto
from oracle.studies.teach.proto_form import teaching_to_proto
from oracle.studies.teach.result import Outcome
from oracle.v1 import answer_pb2
from oracle.v1 import service_pb2 as pb


@contextmanager
def server_that_always_says(answer, studies=(), **instead):
    """In a batch it answers every item twice, and one that was never asked."""

    def batch(requests, context):
        for request in requests:
            ids = [*request.ids, *request.ids, 10**9]
            fields = instead or {"answers": [answer] * len(ids)}
            yield pb.SolveBatchResponse(ids=ids, **fields).SerializeToString()

    def constant(message):
        return grpc.unary_unary_rpc_method_handler(lambda *_: message.SerializeToString())

    methods = {
        "Solve": constant(pb.SolveResponse(answer=answer)),
        "GetInfo": constant(pb.GetInfoResponse(max_message_bytes=1 << 20)),
        "SolveBatch": grpc.stream_stream_rpc_method_handler(batch, pb.SolveBatchRequest.FromString),
    }
    methods |= {method: constant(response) for method, response in studies}
    server = grpc.server(
        ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler("oracle.v1.OracleService", methods)]
    )
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(0)


@pytest.mark.parametrize(
    "lie",
    [
        lambda: solve("a & b"),
        lambda: solve("a ^ b", detail="degree"),
        lambda: solve("a ^ b", degree=1),
        lambda: replace(solve("a ^ b"), degree=3, bounds=(3, 3)),
    ],
)
def test_a_wrong_answer_is_caught(lie):
    with (
        server_that_always_says(answer_to_proto(lie(), True)) as address,
        Client(address, verify=True) as client,
    ):
        with pytest.raises(ProofError, match="the server's answer for 'a \\^ b' is wrong"):
            client.degree("a ^ b")
        with pytest.raises(ProofError):
            list(client.solve_many(["a ^ b"]))


@pytest.mark.parametrize(("asked", "options"), [("1000", {}), ("0110", {"degree": 2})])
def test_a_wrong_stack_is_caught(asked, options):
    xor = from_truth_table("0110")
    [(_, stack)] = answer_stacks([xor], Options())
    fields = {"stack": stack_to_proto(replace(stack, **three_times(stack)))}
    with server_that_always_says(None, **fields) as address, Client(address, verify=True) as client:
        assert [answer.degree for answer in client.solve_many([xor])] == [2]
        with pytest.raises(ProofError, match="is wrong"):
            list(client.solve_many([from_truth_table(asked)], **options))


def three_times(stack):
    """The mock server sends three ids for each."""
    arrays = ("polynomials", "witnesses", "parameters", "log_tables", "method_choices")
    return {"choices": stack.choices * 3} | {name: getattr(stack, name).repeat(3, axis=0) for name in arrays}


def test_a_malformed_answer_is_the_servers_fault():
    with (
        server_that_always_says(answer_pb2.Answer()) as address,
        Client(address) as client,
        pytest.raises(ServiceError, match="malformed: status"),
    ):
        client.solve("a")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"answers": []}, "3 ids came with 0 answers"), ({"stack": {"choices": [0]}}, "stack.verd")],
)
def test_a_malformed_batch_is_the_servers_fault(fields, cause):
    with (
        server_that_always_says(answer_pb2.Answer(), **fields) as address,
        Client(address) as client,
        pytest.raises(ServiceError, match=f"malformed: {cause}"),
    ):
        list(client.solve_many(["a"]))


def test_repeated_and_unasked_answers_are_dropped():
    with server_that_always_says(answer_to_proto(solve("a"), True)) as address, Client(address) as client:
        assert [answer.name for answer in client.solve_many(["a", "b"], ordered=False)] == ["a", "b"]


def test_a_checked_degree_comes_without_the_proof_that_was_fetched_for_it(server):
    with Client(server.address, verify=True) as client:
        assert client.solve("a ^ b", detail="degree") == solve("a ^ b", detail="degree")


def test_a_claim_that_has_no_proof_is_warned_of_once_in_a_batch(caplog):
    honest = solve("a & b", minimise="weights", detail="proof")
    answer = replace(honest, objective=replace(honest.objective, rests_on_solver=True))
    with (
        server_that_always_says(answer_to_proto(answer, True)) as address,
        Client(address, verify=True) as client,
    ):
        assert len(list(client.solve_many(["a & b"] * 3, minimise="weights"))) == 3
    assert caplog.messages == ["unchecked, and taken on trust from the server: objective.bound"]


def test_the_server_names_what_its_own_check_left_out(client, caplog):
    honest = solve("a & b", minimise="weights")
    client.verify(replace(honest, objective=replace(honest.objective, rests_on_solver=True)), "a & b")
    client.verify(solve("a & b"), "a & b")
    assert caplog.messages == ["unchecked, and taken on trust from the server: objective.bound"]


def learned(concept, change=lambda learning: {}, **options):
    learning = oracle.learn(concept, **options)
    return "Learn", pb.LearnResponse(learning=learning_to_proto(replace(learning, **change(learning)), True))


def taught(concept, **changes):
    return "Teach", pb.TeachResponse(
        teaching=teaching_to_proto(replace(oracle.teach(concept), **changes), True)
    )


@pytest.mark.parametrize(
    ("lie", "cause"),
    [
        (lambda: learned("a & b | c", smoothing=1), "another question"),
        (lambda: learned("a & b | c", lambda _: {"rows": 9}), "8 rows"),
        (lambda: learned("a & b | c", lambda it: {"bayesian": it.classical}), "other mistakes"),
        (lambda: learned("a & b | c", lambda _: {"fitted": oracle.learn("a | b & c").fitted}), "counts"),
        (lambda: taught("a & b | c", examples=oracle.teach("a | b & c").examples), "does not learn"),
        (lambda: taught("a & b | c", examples=(), status=Outcome.INSEPARABLE, answer=None), "nothing proves"),
    ],
)
def test_a_false_study_is_caught(lie, cause):
    method, response = lie()
    with (
        server_that_always_says(None, [(method, response)]) as address,
        Client(address, verify=True) as client,
        pytest.raises(ProofError, match=cause),
    ):
        getattr(client, method.lower())("a & b | c")
