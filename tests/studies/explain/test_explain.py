import math

import pytest

from oracle import from_rows
from oracle.answers.answer import Rung, Status
from oracle.base.errors import InputError
from oracle.check.verify import verify
from oracle.concepts.formats.read import read
from oracle.concepts.space import Group
from oracle.report.terminal.answer import Reports
from oracle.report.terminal.layout import Screen
from oracle.studies.explain.findings import needed_model
from oracle.studies.explain.json_form import explanation_from_json, explanation_to_json
from oracle.studies.explain.page.document import explanation_page
from oracle.studies.explain.proto_form import explanation_from_proto, explanation_to_proto
from oracle.studies.explain.result import TESTS, Part, Trend
from oracle.studies.explain.study import explain
from oracle.studies.explain.terminal import explanation_sections


def test_an_explanation_holds_a_checked_answer_and_the_errors_below_it():
    found = explain("a ^ b ^ c", time_limit=math.inf)
    verify(found.answer, "a ^ b ^ c")
    assert [(entry.degree, entry.value, entry.optimal) for entry in found.errors] == [
        (0, 4, True),
        (1, 2, True),
        (2, 1, True),
        (3, 0, True),
    ]
    assert (needed_model(found).model, needed_model(found).parameters) == ("full table", 15)


def test_the_parameter_count_is_the_classifiers_own():
    found = explain("a & b | c & d")
    assert needed_model(found).parameters == found.answer.classifier.parameter_count


def test_with_no_time_nothing_is_claimed():
    found = explain("maj(x1..x21)", time_limit=1e-9)
    assert found.answer.status is Status.UNDECIDED
    assert {omission.part for omission in found.left_out} == set(Part) - {*TESTS, Part.INTERACTIONS}
    assert "Undecided" in explanation_page(found, "maj(x1..x21)")


def test_a_part_that_is_left_out_names_the_limit_that_was_set():
    found = explain(from_rows([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]), time_limit=1e-9)
    assert {omission.reason for omission in found.left_out} == {"the time limit of 1e-09 s was reached"}


def test_bad_options_and_mismatched_concepts_are_refused():
    with pytest.raises(TypeError, match="unknown option 'degree'"):
        explain("a", degree=1)
    with pytest.raises(InputError, match="time limit"):
        explain("a", time_limit=0)
    with pytest.raises(InputError, match="other variables"):
        explanation_page(explain("a"), "b")
    with pytest.raises(InputError, match="another concept"):
        explanation_page(explain("a ^ b"), "a & b")
    rows, labels = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    with pytest.raises(InputError, match="another concept"):
        explanation_page(explain(from_rows(rows, labels)), from_rows(rows[:3], labels[:3]))


def test_a_trend_in_a_sample_says_how_many_rows_it_rests_on():
    rows = [["a", "x", "p"], ["b", "x", "p"], ["b", "y", "p"], ["a", "z", "q"]]
    found = explain(from_rows(rows, [0, 1, 1, 0], columns=["first", "second", "third"]))
    assert [(entry.trend, entry.compared) for entry in found.unateness] == [
        (Trend.INCREASING, 2),
        (Trend.UNKNOWN, 2),
        (Trend.UNKNOWN, 0),
    ]
    assert "rises with [first=b] (2 of 4 rows)" in str(found)
    assert "No evidence either way for second, third" in str(found)
    message = explanation_to_proto(found, packed=False)
    assert [entry.unknown for entry in message.unateness.values] == [False, True, True]
    assert explanation_from_proto(message).unateness == found.unateness
    assert explanation_from_json(explanation_to_json(found)).unateness == found.unateness


def test_a_missing_number_in_a_witness_is_called_missing():
    table = from_rows([[float("nan")], [2.5]], ["a", "b"], columns=["age"], missing="indicator")
    text = Screen().text(explanation_sections(explain(table), table, Reports(Screen())))
    assert ["1", "missing", "1", "a"] in [line.split() for line in text.splitlines()]


def test_monk_1_is_a1_equals_a2_or_a5_is_1(public_data):
    [full] = read(public_data / "tables/monks-1.data", target="1", ignore=["8"], categorical_up_to=12)
    found = explain(full, time_limit=5)
    assert (found.irrelevant, found.interchangeable) == ((2, 3, 5), (Group((0, 1)),))
    assert (found.unateness[0].trend, found.unateness[4].order[-1]) == (Trend.BINATE, "1")
    assert found.dependences[0].columns == (0, 1)


def test_iris_needs_the_largest_gaussian_model(public_data):
    [table] = read(public_data / "tables/iris.arff")
    found = explain(table, model="gaussian")
    assert (found.answer.rung, needed_model(found).parameters) == (Rung.FULL, 44)
    assert [entry.value for entry in found.errors] == [100, 1, 0]
