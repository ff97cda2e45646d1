import re

import pytest

from oracle.answers.answer import Answer
from oracle.api import solve
from oracle.concepts.formats.table.frames import from_rows
from oracle.studies.explain.study import explain


def test_an_answer_prints_briefly():
    answer = solve("a ^ b")
    assert repr(answer) == "<Answer 'a ^ b': solved, degree=2>"
    assert "−1 + 2·a + 2·b − 4·a·b" in str(answer)
    assert "4 points against degree 1" in str(answer)
    assert len(str(solve(" ^ ".join(f"x{i}" for i in range(10))))) < 600


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"degree": 1}, "Degree 1 is not enough"),
        ({"detail": "degree"}, "k = 2"),
        ({"terms": [["a"]]}, "against these terms"),
        ({"model": "tan"}, "Tree-augmented naive Bayes can"),
        ({"minimise": "errors", "degree": 1}, "1 (optimal at degree 1)"),
        ({"time_limit": 1e-9}, "Proved so far"),
    ],
)
def test_every_kind_of_answer_displays(options, expected):
    answer = solve("a ^ b", **options)
    assert expected in str(answer) and expected in answer._repr_html_()


@pytest.mark.parametrize(
    ("formula", "options", "expected"),
    [
        ("a & (b | !c)", {"minimise": "weights"}, "Positive when    2·a + b − c ≥ 2"),
        ("a ^ b", {"minimise": "terms", "basis": "sign"}, "1 (optimal at degree 2)\n  In the ±1 basis  −a·b"),
        ("a ^ b", {"minimise": "errors"}, "2 at order 0; 1 at order 1; 0 at order 2"),
        ("a & b", {"minimise": "errors", "degree": 0}, "Wrong: 11"),
        ("exactly(1, a, b, c)", {"model": "tan"}, "{b–c}"),
    ],
)
def test_an_optimum_is_shown_in_the_form_that_was_asked_for(formula, options, expected):
    assert expected in str(solve(formula, **options))


def test_a_table_without_columns_still_names_its_lines():
    assert "lines 1, 2" in str(solve(from_rows([[], []], [0, 1])))


def test_names_stay_text():
    answer = Answer.error("<b>\x1b[31m", "<img src=x> & \udcff")
    assert "&lt;b&gt;\\x1b[31m" in (answer)._repr_html_() and "<img" not in (answer)._repr_html_()
    assert "\x1b" not in str(answer)
    assert (answer)._repr_html_().encode() and str(answer).encode()


def test_a_fragments_styles_reach_nothing_outside_it():
    explanation = explain("a & (b | !c)")
    fragment = explanation._repr_html_()
    assert fragment == (explanation)._repr_html_() and "<code>a &amp; (b | !c)</code>" in fragment
    rules = re.findall(r"([^{}]+)\{", re.search("<style>(.*)</style>", fragment, re.DOTALL)[1])
    assert rules and all(part.strip().startswith(".oracle-brief") for rule in rules for part in rule.split(","))
