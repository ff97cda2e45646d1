import json
import math
from dataclasses import replace
from pathlib import Path

import pytest

from oracle.answers.answer import Answer
from oracle.base.errors import InputError
from oracle.concepts.formats.read import read
from oracle.studies.explain.json_form import explanation_from_json, explanation_to_json
from oracle.studies.explain.result import Explanation
from oracle.studies.explain.study import explain

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.mark.parametrize(
    "source", ["1", "a & !b | 0 & c", "s & a | !s & b", "exactly(40, x1..x80)", "picnic.csv", "bolts.csv"]
)
def test_an_explanation_reads_back_as_it_was(source):
    found = explain(next(read(EXAMPLES / source)) if source.endswith(".csv") else source)
    back = explanation_from_json(explanation_to_json(found))
    assert replace(back, answer=None) == replace(found, answer=None)
    assert explanation_to_json(back) == explanation_to_json(found)


def test_an_error_reads_back():
    found = Explanation(Answer.error("f", "no such file"))
    assert explanation_from_json(explanation_to_json(found)) == found


def test_points_are_spelt_as_in_answers_and_large_counts_as_strings():
    data = json.loads(explanation_to_json(explain("a ^ b")))
    assert (data["format"], data["name"], data["answer"]["degree"]) == (1, "a ^ b", 2)
    assert data["unateness"][0] == {"trend": "binate", "counterexample": [["00", "10"], ["11", "01"]]}
    wide = json.loads(explanation_to_json(explain("exactly(40, x1..x80)")))
    assert wide["regions"][1]["components"] == str(math.comb(80, 40))


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("format", 2, "format 2"),
        ("general", [2], r"general\[0\] must be a whole number from 0 to 1"),
        ("unateness", [{"trend": "flat"}], "unateness must have 2 entries"),
        ("regions", [{}, {"detour": ["00"]}], r"regions\[1\].detour must have 2 entries"),
        ("left_out", [{"part": "all", "reason": ""}], r"left_out\[0\].part must be one of"),
        ("dependences", [{"columns": [0, 1], "bits": "1", "chance": 0}], "bits must be a number"),
        ("answer", None, 'has no "answer"'),
    ],
)
def test_a_malformed_field_is_named(key, value, message):
    data = json.loads(explanation_to_json(explain("a & b")))
    with pytest.raises(InputError, match=message):
        explanation_from_json(json.dumps(data | {key: value}))
