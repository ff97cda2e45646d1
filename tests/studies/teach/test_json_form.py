import json

import pytest

from oracle import InputError
from oracle.studies.teach.json_form import teaching_from_json, teaching_to_json
from oracle.studies.teach.result import Example, Lesson, Outcome, Teaching
from oracle.studies.teach.study import teach


@pytest.mark.parametrize("formula", ["maj(a, b, !c)", "a ^ b", "a", "1"])
@pytest.mark.parametrize("kind", Lesson)
def test_a_saved_teaching_reads_back(formula, kind):
    teaching = teach(formula, kind=kind)
    assert teaching_from_json(teaching_to_json(teaching)) == teaching


def test_examples_have_a_point_a_label_and_a_count_of_any_size():
    teaching = Teaching("a", ("a",), Lesson.NOISY, Outcome.SOLVED, (Example("1", 1, 4), Example("0", 0, 2**60)))
    line = teaching_to_json(teaching)
    assert json.loads(line)["examples"] == [
        {"point": "1", "label": 1, "count": 4},
        {"point": "0", "label": 0, "count": str(2**60)},
    ]
    assert teaching_from_json(line) == teaching


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"point":"11"', '"point":"1"', r"examples\[0\].point must be 2 characters"),
        ('"label":1', '"label":2', "label must be"),
        ('"count":1', '"count":0', "count must be at least 1"),
        ('"rows":', '"rows":9', "rows disagrees"),
    ],
)
def test_a_damaged_line_names_its_field(old, new, message):
    with pytest.raises(InputError, match=message):
        teaching_from_json(teaching_to_json(teach("a & b")).replace(old, new, 1))
