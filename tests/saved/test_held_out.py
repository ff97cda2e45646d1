"""Answers with a held-out accuracy and a floor still open and predict. The samples are never edited."""

import pickle
from pathlib import Path

import pytest

import oracle
from oracle.answers.proto.answer import answer_from_proto
from oracle.v1 import answer_pb2

SAVED = Path(__file__).with_name("held_out")
ROWS, SHARES = [[0.5, 0.1], [-90, 0]], [0.92593334, 0.03100000]
GAUSSIAN_SHARES = [0.92650251, 0.031]


def test_both_forms_verify_and_predict_as_they_did():
    [table] = oracle.read(SAVED / "doses.csv")
    message = answer_pb2.Answer.FromString((SAVED / "doses.pb").read_bytes())
    for answer in (oracle.from_json((SAVED / "doses.jsonl").read_bytes()), answer_from_proto(message)):
        oracle.verify(answer, table)
        assert answer.held_out == oracle.HeldOut(30, 0.933333, 0.566667, 0.566667, 0)
        assert oracle.predict(answer, ROWS).probabilities[:, 1] == pytest.approx(SHARES)


def test_an_estimator_without_its_rows_predicts_as_it_did():
    model = pickle.loads((SAVED / "minimal.pickle").read_bytes())
    assert model.predict_proba(ROWS)[:, 1] == pytest.approx(SHARES)


def test_a_gaussian_classifier_keeps_its_scale_and_floor():
    [table] = oracle.read(SAVED / "doses.csv")
    message = answer_pb2.Answer.FromString((SAVED / "gaussian.pb").read_bytes())
    for answer in (oracle.from_json((SAVED / "gaussian.jsonl").read_bytes()), answer_from_proto(message)):
        oracle.verify(answer, table)
        assert oracle.predict(answer, ROWS).probabilities[:, 1] == pytest.approx(GAUSSIAN_SHARES)
        assert answer.classifier.predict_proba(ROWS)[:, 1] == pytest.approx(GAUSSIAN_SHARES)
