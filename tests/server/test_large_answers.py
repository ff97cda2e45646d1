import grpc
import pytest

import oracle
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto
from oracle.answers.proto.concept import concept_to_proto
from oracle.answers.proto.stack import stack_from_proto
from oracle.server.calls import responses
from oracle.v1 import answer_pb2
from oracle.v1 import service_pb2 as pb
from tests.support.server import Server
from tests.support.slow_link import SlowLink
from tests.support.workloads import random_tables

PARITY = " ^ ".join(f"x{i}" for i in range(19))
"""Its proof takes over 4 MB."""


def test_a_stock_client_gets_every_answer_of_a_batch_or_a_file(plain):
    formulas = ["a & b", PARITY, "a ^ b"]
    request = pb.SolveBatchRequest(concepts=[{"formula": formula} for formula in formulas])
    with pytest.raises(grpc.RpcError, match="larger than max"):
        list(plain.SolveBatch(iter([request])))
    request.max_response_bytes = 4 << 20
    file = pb.SolveFileRequest(file={"name": "f.formulas", "text": "\n".join(formulas)})
    for received, number in ((list(plain.SolveBatch(iter([request]))), 1), (list(plain.SolveFile(file)), 2)):
        answers = {answer.degree: answer for each in received for answer in each.answers}
        assert [answer.HasField("polynomial") for _, answer in sorted(answers.items())] == [True, True, False]
        assert "sent at DETAIL_DEGREE" in answers[19].notes[-1]
        assert [each for response in received for each in response.shortened] == [number]


def test_an_answer_loses_its_classifier_then_its_proofs_and_last_becomes_an_error(plain):
    [table] = random_tables(1, 11)
    concept = concept_to_proto(table)

    def within(most):
        request = pb.SolveBatchRequest(concepts=[concept], options={"packed": True}, max_response_bytes=most)
        [response] = plain.SolveBatch(iter([request]))
        assert response.ByteSize() <= most
        return response.answers[0]

    whole = within(1 << 20)
    proof = within(whole.ByteSize())
    assert whole.HasField("classifier") and not proof.HasField("classifier")
    oracle.verify(answer_from_proto(proof), table)
    assert (within(1024).degree, within(1024).HasField("witness")) == (whole.degree, False)
    concept.name = "𝔵" * 2000
    error = within(1024)
    assert error.status == answer_pb2.STATUS_ERROR and f"at least {whole.degree} and at most" in error.message
    with pytest.raises(grpc.RpcError, match="max_response_bytes: must be at least 1,024"):
        within(1023)


@pytest.mark.parametrize(("stacks", "most"), [(True, 20_000), (True, 1024), (False, 20_000)])
def test_small_answers_are_spread_over_responses_that_fit(plain, stacks, most):
    tables = random_tables(120, 7)
    concepts = [*map(concept_to_proto, tables), {"formula": "𝔵 " * 3000, "name": "𝔵" * 3000}]
    request = pb.SolveBatchRequest(concepts=concepts, stacks=stacks, max_response_bytes=most)
    found = {}
    for response in plain.SolveBatch(iter([request])):
        assert response.ByteSize() <= most
        assert most == 1024 or not response.shortened
        answers = map(answer_from_proto, response.answers)
        if response.HasField("stack"):
            stack = stack_from_proto(response.stack, len(response.ids))
            answers = (stack.answer(row, "") for row in range(len(response.ids)))
        found |= zip(response.ids, answers, strict=True)
    assert found[120].status == "error"
    assert [found[i].degree for i in range(120)] == [
        a.degree for a in oracle.solve_many(tables, detail="degree")
    ]
    for i, table in enumerate(tables if most > 1024 else []):
        oracle.verify(found[i], table)


def test_with_no_limit_answers_share_4_mb_and_one_past_any_message_is_an_error(monkeypatch):
    monkeypatch.setattr(responses, "MESSAGE_BYTES", 6 << 20)
    notes = [oracle.Answer.error("", "x" * (size << 20)) for size in (3, 2, 1, 5, 7)]
    answers = [answer_to_proto(answer, packed=True).SerializeToString() for answer in notes]
    sent = responses.batch_responses(range(5), answers, responses.ResponseFormat(True, False))
    received = list(map(pb.SolveBatchResponse.FromString, sent))
    assert [each.ids for each in received] == [[0], [1, 2], [3], [4]]
    assert "ask for less detail" in received[3].answers[0].message


def test_a_watched_answer_is_shortened_to_fit(plain, client):
    *_, last = plain.Watch(pb.WatchRequest(concept={"formula": PARITY}, options={"detail": "DETAIL_PROOF"}))
    assert last.last and last.answer.degree == 19 and "sent at DETAIL_DEGREE" in last.answer.notes[-1]
    [table] = random_tables(1, 13)
    responses = list(plain.Watch(pb.WatchRequest(concept=concept_to_proto(table), max_response_bytes=1024)))
    assert len(responses) > 1 and all(response.ByteSize() <= 1024 for response in responses)
    *_, whole = client.watch(table)
    assert whole.degree == responses[-1].answer.degree
    oracle.verify(whole, table)


HASTY = """
from oracle.server.server import _OPTIONS
for name in ("keepalive_time_ms", "keepalive_timeout_ms", "http2.ping_timeout_ms"):
    _OPTIONS[f"grpc.{name}"] //= 20
"""


def test_a_large_answer_arrives_over_a_link_on_which_pings_wait():
    """The server's pings run 20 times as fast as usual, so the link crawls for what stands for 80 s."""
    with Server(prelude=HASTY) as server:
        with oracle.Client(server.address) as client:
            client.solve(PARITY, detail="proof")  # so that the server has it ready
        with SlowLink(server.port, 30_000, seconds=4) as link, oracle.Client(link.address) as client:
            assert len(client.solve(PARITY, detail="proof").witness.weights) == 1 << 19
    assert link.connections == 1
