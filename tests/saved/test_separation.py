"""Diagnoses of separation that were saved once must always open whole and verify."""

import json
from pathlib import Path

import pytest

import oracle
from tests.support.command import oracle as command

SAVED = Path(__file__).parent / "additions"
LINES = (SAVED / "separation.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize(("number", "kind"), list(enumerate(["quasi", "quasi", "none", None])))
def test_a_saved_diagnosis_verifies_and_loses_nothing(number, kind):
    found = oracle.separation_from_json(line := LINES[number])
    [table] = oracle.read(SAVED / "separation.csv", prefer_numeric=True)
    oracle.verify(found, table)
    assert found.separation == kind
    assert json.loads(line).items() <= json.loads(oracle.separation_to_json(found)).items()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"status": "undecided"}, "status disagrees"),
        ({"separation": "some"}, "separation must be one of"),
        ({"coefficients": [{"term": "dose"}]}, r'coefficients\[0\] has no "label"'),
        ({"predicted": [-1]}, r"predicted\[0\]"),
        ({"format": 2}, "format"),
    ],
)
def test_a_malformed_line_names_its_field(changes, cause):
    with pytest.raises(oracle.InputError, match=cause):
        oracle.separation_from_json(json.dumps(json.loads(LINES[0]) | changes))


@pytest.mark.parametrize("family", ["poisson", "trials", "ordinal"])
def test_a_saved_regression_verifies_with_no_flags_and_loses_nothing(family):
    path = SAVED.with_name("regressions") / f"{family}.jsonl"
    assert command("verify", path, path.with_name("batches.csv")).code == 0
    found = oracle.separation_from_json(line := path.read_text("utf-8"))
    assert found.predicted[-2:] == (9, 10)
    assert json.loads(line).items() <= json.loads(oracle.separation_to_json(found)).items()
