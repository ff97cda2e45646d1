"""Certificates of optimality, as they were first saved, still open and still prove their bounds."""

from pathlib import Path

import oracle
from oracle.answers.proto.answer import answer_from_proto
from oracle.v1 import answer_pb2 as pb

SAVED = Path(__file__).parent / "additions"


def test_they_verify_from_json_and_from_protobuf():
    lines = (SAVED / "certificates.jsonl").read_text("utf-8").splitlines()
    messages = (SAVED / "certificates.protobuf.hex").read_text("utf-8").splitlines()
    (table,) = oracle.read(SAVED / "three_classes.csv")
    answers = list(map(oracle.from_json, lines))
    assert [answer.objective.value for answer in answers] == [4, 24, 5, 2]
    for answer, message in zip(answers, messages, strict=True):
        assert answer.certificates and not answer.objective.rests_on_solver
        assert answer_from_proto(pb.Answer.FromString(bytes.fromhex(message))) == answer
        oracle.verify(answer, table if answer.space.tabular else answer.name)
