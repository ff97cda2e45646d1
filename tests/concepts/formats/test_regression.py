"""R's formulas stand for the same models as in formulaic, and whatever else is refused by name."""

import re
from itertools import product

import formulaic
import numpy as np
import pandas
import pytest

import oracle
from oracle.answers.families import named_family
from oracle.base.limits import Budget
from oracle.concepts.formats.regression import regression_on
from oracle.studies.separation.audit.design import design_of

_RNG = np.random.default_rng(0)
FRAME = pandas.DataFrame(list(product("pqr", "uv", (3, 5, 8))) * 4, columns=["a", "b", "site"]).assign(
    x=_RNG.integers(-9, 9, 72), z=_RNG.integers(-9, 9, 72), d=_RNG.integers(0, 2, 72), y=_RNG.integers(0, 2, 72)
)
rank = np.linalg.matrix_rank


def _design(text):
    table = oracle.from_rows(FRAME, regression=text)
    design = design_of(table, regression_on(table, text), Budget())
    return table, design.names, design.matrix.dense(np.arange(len(design.names)), Budget())


@pytest.mark.parametrize(
    "terms",
    [
        *(
            "a*b",
            "a:b",
            "a + a:b",
            "a:x",
            "x + a:x",
            "a + a:x",
            "a:x + b:x",
            "x:z + x:a",
            "a:b:x",
            "d:x",
            "d:a",
        ),
        *(
            "0 + a",
            "0 + a + b",
            "a:b - 1",
            "0 + x + a",
            "0 + x:a + b",
            "0 + a*b",
            "0 + x",
            "0 + d",
            "0 + C(d):x",
        ),
        *(
            "(a + b + x)^2",
            "(a + b + C(site))^3 - a:b",
            "a:b + a:C(site)",
            ". - z",
            ".^2",
            "x + I(x**2):a",
            "1",
        ),
    ],
)
def test_a_formula_spans_what_formulaics_model_matrix_does(terms):
    table, _, ours = _design(text := f"y ~ {terms}")
    theirs = np.array(formulaic.model_matrix(text, FRAME).rhs, float)
    assert rank(ours) == rank(theirs) == rank(np.hstack([ours, theirs]))
    if rank(np.hstack([theirs, np.ones((72, 1))])) > rank(theirs):
        with pytest.raises(oracle.InputError, match="must keep its intercept"):
            oracle.regression_terms(table, text)
    else:
        listed = table.space.design(
            table.values, named_family(table.space, oracle.regression_terms(table, text))
        )
        assert rank(listed) == rank(theirs) == rank(np.hstack([listed, theirs]))


@pytest.mark.parametrize(
    "level",
    ["ref=5", "ref='5'", 'contr.treatment("5")', "Treatment(reference=5)", "contr.treatment(base=5)", "base=2"],
)
def test_a_reference_level_has_no_coefficient(level):
    assert _design(f"y ~ C(site, {level})")[1] == ["(intercept)", "[site=3]", "[site=8]"]


def test_coefficients_come_in_rs_order():
    assert _design("y ~ a:b + I(x^2) + a + b - 1")[1] == [
        "x^2",
        "[a=p]",
        "[a=q]",
        "[a=r]",
        "[b=v]",
        "[a=q]·[b=v]",
        "[a=r]·[b=v]",
    ]


def test_names_may_be_keywords_or_quoted_and_a_fixed_effect_is_no_id():
    rows = {
        "id": range(20),
        "class": [0, 1] * 10,
        "a b": [1, 2, 3, 4] * 5,
        "n.x": [2, 3] * 10,
        "other": range(20),
    }
    text = "n.x ~ C(id) + C(class) + I(`a b`^2)"
    table = oracle.from_rows(rows, regression=text)
    assert (table.variables, str(regression_on(table, text))) == (("id", "class", "a b"), text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("y ~ log(x)", "log(x)"),
        ("y ~ I(x + 1)", "I(x + 1)"),
        ("y ~ {x}", "'x'"),
        ("y ~ C(a, contr.sum)", "contr.sum"),
        ("y ~ C(print(1))", "print"),
        ("y ~ x | a", "+ C(a)"),
        ("y ~ a/b", "a + a:b"),
        ("y ~ a %in% b", "%in%"),
        ("y ~ 2:x", "'2'"),
        ("y ~ x^z", "whole number"),
        ("cbind(y, d) ~ x", "--trials"),
        ("~ x", "must open with one column"),
        ("", "must open with one column"),
        ("y + d ~ x", "must open with one column"),
        ("y ~ x +", "cannot be read"),
        ("y ~ (x", "cannot be read"),
        ("y ~ x z", "cannot be read"),
        ("y ~ w", "names 'w'"),
        ("y ~ x + y", "both in the model and the target"),
        ("y ~ I(a^2)", "holds levels"),
        ("y ~ C(a, ref='k')", "reference level 'k'"),
        ("y ~ C(site, base=3)", "may be the level 3"),
        ("y ~ (" + " + ".join(f"v{i}" for i in range(400)) + ")^9", "too many terms"),
    ],
    ids=lambda text: text[:24],
)
def test_anything_else_is_refused_by_name(text, cause):
    with pytest.raises(oracle.InputError, match=re.escape(cause)):
        _design(text)
