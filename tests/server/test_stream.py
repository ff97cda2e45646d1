import queue
from dataclasses import replace

import grpc
import numpy as np
import pytest

from oracle.answers.answer import Status
from oracle.answers.proto import envelope
from oracle.answers.proto.answer import answer_from_proto
from oracle.answers.proto.concept import concept_to_proto
from oracle.answers.proto.stack import stack_from_proto
from oracle.api import solve_many
from oracle.check.verify import verify
from oracle.client.sync import Client
from oracle.v1 import answer_pb2
from oracle.v1 import service_pb2 as pb
from tests.support.server import wait_until
from tests.support.workloads import hard_table, random_tables


def by_id(responses):
    pairs = [pair for response in responses for pair in zip(response.ids, response.answers, strict=True)]
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def test_each_item_has_its_id_and_its_own_result(stub):
    concepts = [pb.SolveRequest(concept={"formula": text}).concept for text in ("a ^ b", "a &", "a")]
    items = [*(concept.SerializeToString() for concept in concepts), b"\xff\xff"]
    answers = by_id(stub.batch(iter([envelope.SolveBatchRequest(ids=[7, 2**63, 0, 9], concepts=items)])))
    assert (answers[7].degree, answers[0].degree) == (2, 1)
    assert answers[2**63].status == answers[9].status == answer_pb2.STATUS_ERROR
    assert answers[2**63].message.startswith("concept.formula: column 3")
    assert "not a valid Concept" in answers[9].message


def test_ids_default_to_positions_and_options_belong_to_a_message(stub):
    concepts = [{"truth": "0110"}, {"truth": "1000"}]
    requests = [
        pb.SolveBatchRequest(concepts=concepts, options={"question": {"degree": 1}}),
        pb.SolveBatchRequest(),
        pb.SolveBatchRequest(concepts=concepts),
    ]
    answers = by_id(stub.batch(iter(requests)))
    assert answers[0].status == answer_pb2.STATUS_INSEPARABLE
    assert [answers[i].degree for i in (1, 2, 3)] == [1, 2, 1]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (b"\x12\xff", "not a valid SolveBatchRequest"),
        (pb.SolveBatchRequest(ids=[1, 2], concepts=[{"truth": "10"}]), "ids: expected"),
        (b"\x12\x00" * 70_000, "concepts: there may be 65,536"),
        (b"\x12\x00" * 3_000_000, "concepts: there may be 65,536"),
        (pb.SolveBatchRequest(options={"memory_limit": 0}), "options.memory_limit"),
    ],
    ids=range(5),
)
def test_a_bad_message_ends_its_stream_with_the_cause(stub, request_, cause):
    with pytest.raises(grpc.RpcError) as refusal:
        list(stub.batch(iter([request_])))
    assert refusal.value.code() is grpc.StatusCode.INVALID_ARGUMENT
    assert cause in refusal.value.details()


def test_a_mixed_batch_agrees_with_the_library(client):
    tables = [table for n in (0, 3, 9, 12, 14, 3) for table in random_tables(20 if n < 12 else 2, n, seed=n)]
    items = ["a ^ b", *tables, "a & (", 17, "sum(x1..x40) >= 20"]

    def gist(answers):
        return [(each.name, each.status, each.degree, each.message, bool(each.classifier)) for each in answers]

    assert gist(client.solve_many(items)) == gist(solve_many(items))


@pytest.mark.parametrize("options", [{}, {"detail": "proof"}, {"detail": "degree"}, {"degree": 2}], ids=str)
def test_answers_that_come_in_stacks_are_whole_and_in_their_places(server, options):
    rng = np.random.default_rng(0)
    items = [*random_tables(300, 5), *random_tables(150, 10), *random_tables(40, 1)]
    items += [replace(table, variables=(f"v{i}", "b", "c")) for i, table in enumerate(random_tables(40, 3))]
    items += [f"a{i} ^ b & c" for i in range(40)]
    items += [items[i] for i in rng.permutation(len(items))]
    with Client(server.address, verify=True) as client:
        answers = list(client.solve_many(items, **options))

    def gist(answer):
        parts = answer.polynomial, answer.classifier
        return answer.name, answer.variables, answer.status, answer.degree, [part is None for part in parts]

    assert list(map(gist, answers)) == list(map(gist, solve_many(items, **options)))


@pytest.mark.parametrize("concept", [{"truth": "1110"}, {"truth_table": {"labels": b"\xff\1\1\1"}}])
def test_stacks_come_only_if_they_are_asked_for(stub, concept):
    concepts = [{"name": "or", **concept}] * 40
    answers = by_id(stub.batch(iter([pb.SolveBatchRequest(concepts=concepts)])))
    assert [(each.name, each.degree) for each in answers.values()] == [("or", 1)] * 40
    verify(answer_from_proto(answers[39]), "x0 | x1")
    [response] = stub.batch(iter([pb.SolveBatchRequest(concepts=concepts, stacks=True)]))
    assert (list(response.ids), list(response.answers)) == (list(range(40)), [])
    verify(stack_from_proto(response.stack, 40).answer(39, ""), "x0 | x1")


def test_a_time_limit_is_each_items_own(client):
    answers = list(client.solve_many([hard_table(), "a ^ b"], time_limit=0.5))
    assert [answer.status for answer in answers] == [Status.UNDECIDED, Status.SOLVED]


def test_a_sender_that_runs_ahead_is_made_to_wait(server, stub):
    request = pb.SolveBatchRequest(concepts=[concept_to_proto(hard_table())]).SerializeToString()
    sent = queue.Queue()

    def requests():
        for _ in range(500):
            sent.put(None)
            yield request

    call = stub.batch(requests())
    wait_until(lambda: server.metric("oracle_queue_bytes") >= 16 << 20)
    wait_until(lambda: server.metric("oracle_busy_workers") == 3)  # the spare starts half a second later
    assert server.metric("oracle_queue_bytes") < 20 << 20
    assert sent.qsize() < 50
    call.cancel()
