"""Poisson, ordinal, binomial and multinomial regressions, against HiGHS; and forged certificates."""

import io
from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.concepts.regression import RegressionFamily
from oracle.studies.separation.result import Estimate, SeparationKind
from tests.studies.separation.reference import by_definition

FORMULAS = ["x + z", "x*z", "x + C(g)", "x + C(g) + C(h)", "C(g) + C(h)", "1", "C(g)*x", "x + I(x^2)"]
WITHOUT_INTERCEPT = ["0 + x + z", "0 + C(g) + x", "C(g):C(h) - 1"]


def diagnosed(rows, regression, **model):
    reading = {key: value for key, value in model.items() if key in ("family", "trials")}
    table = oracle.from_rows(rows, regression=regression, **reading)
    return table, oracle.separation(table, regression=regression, **model)


def design_by_name(rows, names):
    def column(factor):
        if factor.startswith("["):
            name, level = factor[1:-1].split("=")
            return rows[name] == int(level)
        name, _, power = factor.partition("^")
        return np.ones(len(rows["y"])) if name == "(intercept)" else rows[name] ** int(power or 1)

    return np.array([np.prod([column(each) for each in name.split("·")], axis=0) for name in names], float).T


def small_table(rng, family):
    size = rng.integers(4, 24)
    rows = {name: rng.integers(-2, 3, size) / 2 for name in "xz"} | {
        name: rng.integers(2, 6, size) for name in "gh"
    }
    score = (
        rows["x"] * rng.integers(-2, 3)
        + rng.integers(-2, 3, 6)[rows["g"]]
        + rng.choice([0.01, 1]) * rng.normal(size=size)
    )
    rows["n"] = rng.integers(1, 4, size)
    if family == "poisson":
        rows["y"] = np.maximum(0, score - rng.integers(0, 3)).round(2)
    elif family == "trials":
        rows["y"] = np.clip(score.round(), 0, rows["n"]).astype(int)
    else:
        rows["y"] = np.unique(
            np.r_[-1, 1, np.clip(score[2:].round(), -1, rng.integers(1, 3))], return_inverse=True
        )[1]
    return rows


@pytest.mark.parametrize("family", ["poisson", "trials", "ordinal", "multinomial"])
def test_small_tables_agree_with_a_linear_program(family):
    rng, kinds = np.random.default_rng(len(family)), set()
    formulas = FORMULAS + WITHOUT_INTERCEPT * (family != "ordinal")
    for formula in formulas * 2:
        rows = small_table(rng, family)
        model = {"trials": "n"} if family == "trials" else {"family": family}
        table, found = diagnosed(rows, f"y ~ {formula}", **model)
        names = list(
            dict.fromkeys("(intercept)" if "|" in each.term else each.term for each in found.coefficients)
        )
        expected = by_definition(design_by_name(rows, names), rows["y"], family, rows["n"])
        assert (
            found.predicted,
            found.partly_predicted,
            [each.estimate for each in found.coefficients],
        ) == expected
        saved = oracle.separation_from_json(oracle.separation_to_json(found))
        assert saved == found and oracle.audit(saved, table) == ()
        assert "regression" in str(found)
        kinds.add(found.separation)
    assert {"quasi", "none"} <= kinds


@pytest.mark.parametrize(("effects", "share"), [(2, 0.3), (2, 0.7), (3, 0.5)])
def test_many_fixed_effects_agree_with_a_linear_program(effects, share):
    rng = np.random.default_rng(effects)
    rows = {name: rng.integers(2, 28, 130) for name in "ghk"[:effects]}
    rows |= {"x": rng.integers(-9, 9, 130), "y": rng.integers(1, 5, 130) * (rng.random(130) < share)}
    _, found = diagnosed(
        rows, "y ~ x + " + " + ".join(f"C({name})" for name in "ghk"[:effects]), family="poisson"
    )
    predicted, _, estimates = by_definition(
        design_by_name(rows, [c.term for c in found.coefficients]), rows["y"], "poisson"
    )
    assert (found.predicted, [each.estimate for each in found.coefficients]) == (predicted, estimates)


def test_a_thousand_fixed_effects_need_no_dense_design():
    rng = np.random.default_rng(0)
    ids = np.repeat(np.arange(1000), 8)
    y = rng.integers(1, 9, 8000) * (ids % 100 != 7)
    rows = {"y": y, "id": ids, "t": np.tile(np.arange(8), 1000), "x": rng.normal(size=8000).round(3)}
    _, found = diagnosed(rows, "y ~ x + C(id) + C(t)", family="poisson", memory_limit=30 << 20)
    assert found.predicted == tuple(np.flatnonzero(y == 0) + 1)
    assert {(each.term, each.estimate) for each in found.infinite} == {
        (f"[id={i}]", "minus_infinity") for i in range(7, 1000, 100)
    }


COUNTS = {
    "y": [0, 0, 0, 0, 0, 1.5, 2, 3],
    "x": [1, -1, 0, 0, 0, 0, 0, 0],
    "g": ["a", "a", "b", "c", "c", "a", "a", "a"],
    "h": ["u", "u", "u", "u", "v", "u", "u", "u"],
}


def _with_estimate(found, term, **changes):
    return {"coefficients": tuple(replace(c, **changes) if c.term == term else c for c in found.coefficients)}


def _first_direction(found, **changes):
    return {"sparse_directions": (replace(found.sparse_directions[0], **changes), *found.sparse_directions[1:])}


FORGERIES = {
    "a row more": lambda f: {"predicted": (1, *f.predicted)},
    "a row fewer": lambda f: {"predicted": f.predicted[1:]},
    "the kind": lambda f: {"separation": SeparationKind.COMPLETE},
    "no separation": lambda f: {"separation": SeparationKind.NONE, "predicted": (), "sparse_directions": ()},
    "no overlap": lambda f: {"overlaps": ()},
    "unbalanced": lambda f: {"overlaps": (replace(f.overlaps[0], weights=np.array([1, 2])),)},
    "negative": lambda f: {"overlaps": (replace(f.overlaps[0], weights=np.array([-1, -1])),)},
    "a positive row": lambda f: {"overlaps": (replace(f.overlaps[0], points=np.array([1, 6])),)},
    "reversed": lambda f: _first_direction(f, weights=tuple(-w for w in f.sparse_directions[0].weights)),
    "moves the fit": lambda f: _first_direction(f, coefficients=(0,), weights=(-1,)),
    "no such coefficient": lambda f: _first_direction(f, coefficients=(99,), weights=(-1,)),
    "one direction": lambda f: {"sparse_directions": f.sparse_directions[:1]},
    "a sign": lambda f: _with_estimate(f, "[g=b]", estimate=Estimate.PLUS_INFINITY),
    "another's proof": lambda f: _with_estimate(f, "[g=b]", proof=f.coefficients[3].proof),
    "finite": lambda f: _with_estimate(f, "[g=b]", estimate=Estimate.FINITE, proof=None),
    "indeterminate": lambda f: _with_estimate(f, "[g=b]", estimate=Estimate.INDETERMINATE, proof=None),
    "aliased": lambda f: _with_estimate(f, "x", estimate=Estimate.ALIASED),
    "the family": lambda f: {"family": RegressionFamily.BINOMIAL},
    "trials": lambda f: {"family": RegressionFamily.BINOMIAL, "trials": "x"},
    "the terms": lambda f: {"regression": replace(f.regression, effects=f.regression.effects[1:])},
    "the target": lambda f: {"regression": replace(f.regression, target="x")},
    "no regression": lambda f: {"regression": None},
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forged_diagnosis_fails(forgery):
    table, found = diagnosed(COUNTS, "y ~ x + g + h", family="poisson")
    assert found.predicted == (3, 4, 5)
    assert [each.estimate for each in found.coefficients] == ["finite"] * 2 + ["minus_infinity"] * 2 + [
        "indeterminate"
    ]
    with pytest.raises(oracle.ProofError):
        oracle.verify(replace(found, **FORGERIES[forgery](found)), table)


def test_an_ordinal_outcome_of_words_needs_its_order_and_is_checked_in_it():
    rows = {"x": [1, 2, 3, 4, 5, 6], "y": ["low", "low", "mid", "mid", "high", "high"]}
    with pytest.raises(oracle.InputError, match="order is not known"):
        diagnosed(rows, "y ~ x", family="ordinal")
    table, found = diagnosed(rows, "y ~ x", family="ordinal", order=["low", "mid", "high"])
    assert found.separation == "complete" and [c.term for c in found.infinite] == ["low|mid", "mid|high", "x"]
    with pytest.raises(oracle.ProofError):
        oracle.verify(replace(found, classes=("mid", "low", "high")), table)


@pytest.mark.parametrize(
    ("y", "model", "cause"),
    [
        ([0, -1, 2], {"family": "poisson"}, "line 2.*must be a number from 0"),
        ([0, 4, 2], {"trials": "n"}, "more than its trials"),
        ([0, 0.5, 1], {"trials": "n"}, "must be a whole number"),
        ([0, 1, 2], {}, "family='poisson'.*trials='COL'"),
        ([0, 1, 2], {"family": "binomial"}, "has two classes"),
        ([0, 1, 2], {"family": "poisson", "trials": "n"}, "only the binomial family"),
        ([1, 1, 1], {"family": "ordinal"}, "needs two classes"),
    ],
)
def test_an_outcome_that_does_not_fit_its_family_is_refused(y, model, cause):
    with pytest.raises(oracle.InputError, match=cause):
        diagnosed({"x": [1, 2, 4], "n": [3, 3, 3], "y": y}, "y ~ x", **model)


@pytest.mark.parametrize(
    ("y", "formula", "predicted"),
    [([0, 0, 0], "1", (1, 2, 3)), ([1, 2, 3], "x", ()), ([0, 1, 0], "0", ()), ([0, 1, 0], "C(x)", (1, 3))],
)
def test_degenerate_poisson_models(y, formula, predicted):
    assert diagnosed({"x": [1, 2, 4], "y": y}, f"y ~ {formula}", family="poisson")[1].predicted == predicted


def test_a_row_of_no_trials_says_nothing_and_trials_are_no_term():
    rows = {"x": [1, 2, 5, 7], "n": [2, 2, 2, 0], "y": [0, 1, 2, 0]}
    found = oracle.separation(oracle.from_rows(rows, target="y", trials=2), trials=2)
    assert (found.predicted, found.trials, str(found.regression)) == ((1, 3), "n", "y ~ x")


def test_only_gaps_in_the_model_cost_rows():
    text = b"y,x,id,other\n0,1,k1,\n0,2,NA,1\n1,,k2,1\n,3,k2,1\n2.5,4,k2,\n3,5,k2,1\n"
    model = {"regression": "y ~ x + C(id)", "family": "poisson"}
    [table] = oracle.read(io.BytesIO(text), missing="drop", **model)
    found = oracle.separation(table, **model)
    assert (table.lines.tolist(), found.predicted) == ([2, 6, 7], (2,))
    oracle.verify(found, *oracle.read(io.BytesIO(text), as_in=found))
    with pytest.raises(oracle.InputError, match="add x_missing"):
        oracle.separation(*oracle.read(io.BytesIO(text), missing="indicator", **model), **model)


def test_a_fixed_effect_is_one_level_however_its_number_is_written():
    model = {"regression": "y ~ C(id)", "family": "poisson"}
    [table] = oracle.read(io.BytesIO(b"y,id\n0,1.0\n2,1\n0,2\n0,2.0\n"), **model)
    found = oracle.separation(table, **model)
    assert (found.predicted, [each.term for each in found.infinite]) == ((4, 5), ["[id=2]"])


def test_a_limit_claims_nothing():
    table, found = diagnosed(COUNTS, "y ~ x + g", family="poisson", time_limit=1e-9)
    assert (found.status, found.predicted) == ("undecided", ()) and "time limit" in found.reason
    oracle.verify(found, table)


def test_a_rounded_copy_of_a_column_is_noted():
    rows = {
        "a": [0.1, 0.2, 0.3, 0.6, 0.9],
        "c": [0.333333333333, 0.666666666666, 1, 2, 3],
        "y": [0, 0, 1, 2, 3],
    }
    found = diagnosed(rows, "y ~ a + c", family="poisson")[1]
    assert found.predicted == (1, 2) and "but for the last digits, 'c' would be aliased" in found.notes[-1]
