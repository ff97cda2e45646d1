"""Results that record their reading still verify, resume and predict. The samples are never edited."""

import pickle
import shutil
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pytest

import oracle
from oracle.answers.proto.answer import answer_from_proto
from oracle.concepts.reading import Reading
from oracle.v1 import answer_pb2
from tests.support.command import oracle as command

SAVED = Path(__file__).with_name("with_readings")
FILES = {"shops": "shops.csv", "ages": "ages.xlsx", "bare": "bare.csv"}
NEW_ROWS = pd.DataFrame({"joined": pd.to_datetime(["2023-12-01", "2024-12-01"]), "plan": ["a", "b"]})


@pytest.fixture(autouse=True)
def in_the_folder(monkeypatch):
    monkeypatch.chdir(SAVED)


def copies(name):
    message = answer_pb2.Answer.FromString(Path(f"{name}.pb").read_bytes())
    return oracle.from_json(Path(f"{name}.jsonl").read_text("utf-8")), answer_from_proto(message)


def test_the_samples_use_every_field_of_a_reading():
    readings = [copies(name)[0].reading for name in (*FILES, "labels")]
    trials = Path("../regressions/trials.jsonl").read_text("utf-8")
    readings.append(oracle.separation_from_json(trials).space.reading)
    unused = [f.name for f in fields(Reading) if all(getattr(each, f.name) == f.default for each in readings)]
    assert unused == []


@pytest.mark.parametrize("name", FILES)
def test_an_answer_verifies_and_predicts_with_no_flags(name):
    assert command("verify", f"{name}.jsonl", FILES[name]).code == 0
    for answer in copies(name):
        (table,) = oracle.read(FILES[name], as_in=answer)
        oracle.verify(answer, table)
        found = oracle.predict(answer, FILES[name], sheet=answer.reading.sheet)
        classes = dict(zip(found.lines.tolist(), found.predicted, strict=True))
        assert [classes[line] for line in table.lines] == [table.classes[label] for label in table.labels]


def test_an_answer_keeps_the_callers_labels():
    assert [answer.predict(NEW_ROWS) for answer in copies("labels")] == [[3, 10]] * 2


def test_a_separation_verifies_with_no_flags():
    assert command("verify", "ports.jsonl", "ports.csv").code == 0


def test_an_unfinished_job_resumes(tmp_path):
    out = shutil.copytree(SAVED, tmp_path / "copy") / "job.jsonl"
    first, inputs = out.read_bytes().splitlines()[0], ["bare.csv", "ports.csv"]
    resumed = command("solve", *inputs, "--missing", "drop", "--detail", "proof", "-o", out, "--resume")
    assert resumed.code == 0 and out.read_bytes().splitlines()[0] == first
    assert [line["outcome"] for line in command("verify", out, *inputs, "--json").answers] == ["verified"] * 2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", ["minimal", "regularised"])
def test_a_pickled_estimator_reads_dates(name):
    assert pickle.loads(Path(f"{name}.pickle").read_bytes()).predict(NEW_ROWS).tolist() == [3, 10]
