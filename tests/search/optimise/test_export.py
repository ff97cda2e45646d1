import json
import re
import shutil
import subprocess

import numpy as np
import pulp
import pytest

import oracle
from oracle.check.optimum.measures import quota_form
from oracle.search.optimise.pulp_export import to_pulp
from tests.search.optimise.other_solvers import by_cbc, by_scip
from tests.support.concepts import points_of, random_rows, random_table

pytestmark = pytest.mark.filterwarnings("ignore:PULP_CBC_CMD is deprecated")

ODD_NAMES = [
    "a b",
    "a-b",
    "A_B",
    "größe",
    "温度",
    "湿度",
    "1",
    "e1",
    "End\nMinimize *\\",
    "x" * 3000,
    "a b·a-b",
    "constant",
]


def solved(model):
    model.problem.solve(pulp.PULP_CBC_CMD(msg=False))
    return model.problem.objective.value()


def read_back(model, folder):
    """What CBC makes of both files, and SCIP of the MPS file."""
    for extension in ("lp", "mps"):
        (folder / f"model.{extension}").write_text(model.text(extension), encoding="ascii")
    return [by_cbc(folder / "model.lp"), by_cbc(folder / "model.mps"), by_scip(folder / "model.mps")]


def test_other_solvers_find_the_same_least_weights_in_the_files(tmp_path):
    random = np.random.default_rng(0)
    concepts = [random_table(random, 4, unlabelled) for unlabelled in (0, 0, 0.4, 0.4)]
    concepts += [oracle.from_array(points_of(6) @ random.integers(-9, 9, 6) >= -2) for _ in range(4)]
    concepts += [oracle.from_rows([[0.1, 2], [0.4, 1], [0.5, 2], [0.9, 7]], [0, 0, 1, 1], numeric="all")]
    for concept in [
        *concepts,
        oracle.from_formula("sum(p1..p5) >= 5 & sum(e1..e10) >= 4"),
        oracle.from_formula("0"),
    ]:
        model, least = to_pulp(concept, minimise="weights"), oracle.solve(concept, minimise="weights").objective
        for optimum, values in read_back(model, tmp_path):
            weights, _ = quota_form(concept.space, model.polynomial(values))
            assert optimum == pytest.approx(least.value) == sum(map(abs, weights.values()))


@pytest.mark.parametrize("classes", [2, 3])
def test_the_linear_program_has_a_solution_just_from_the_least_degree(tmp_path, classes):
    table = oracle.from_rows(points_of(4), np.random.default_rng(classes).integers(classes, size=16))
    model, answer = to_pulp(table), oracle.solve(table)
    optimum = solved(model)
    assert model.degree == answer.degree == model.polynomial().degree
    for other, values in read_back(model, tmp_path):
        assert other == pytest.approx(optimum)
        assert model.polynomial(values).degree == answer.degree
    assert read_back(to_pulp(table, degree=answer.degree - 1), tmp_path) == [None] * 3


def test_a_solution_with_no_simple_fractions_is_still_made_exact():
    """With free variables, CBC calls about a quarter of these infeasible."""
    for seed in range(12):
        rows = np.random.default_rng(seed).normal(size=(30, 3)).round(3)
        model = to_pulp(oracle.from_rows(rows, rows @ [1, -2, 3] > 0.5))
        solved(model)
        assert model.polynomial().degree == 1


def test_users_add_constraints():
    game = "7*a + 6*b + 6*c + 4*d + 4*e + 4*f + 3*g + 2*h >= 12"
    model = to_pulp(game, minimise="weights")
    assert solved(model) == 36
    model.problem += model.weights["g"] == model.weights["h"], "alike"
    assert solved(model) > 36
    weights = dict(model.polynomial().items())
    assert weights[(6,)] == weights[(7,)] and "alike" in model.text("lp")


def test_leaving_out_dominated_points_holds_under_any_constraint():
    model = to_pulp("a & (b | !c) & (d | !d)", minimise="weights")
    model.problem += model.weights["d"] <= -3
    solved(model)
    assert dict(model.polynomial().items())[(3,)] == -6


def test_odd_names_survive(tmp_path):
    rows = np.vstack([np.zeros(len(ODD_NAMES), int), np.eye(len(ODD_NAMES), dtype=int), [1] * len(ODD_NAMES)])
    table = oracle.from_rows(rows, [0] + [1] * (len(rows) - 1), columns=ODD_NAMES, name="*\\ End\n" * 99)
    model = to_pulp(table, terms=[*([name] for name in table.variables), ["a b", "a-b"]])
    assert len(model.weights) == len({name.lower() for name in model.legend}) == len(ODD_NAMES) + 2
    assert all(re.fullmatch(r"\w{1,80}", name, re.ASCII) for name in model.legend)
    assert (model.legend["a_b"], model.legend["a_b__2"]) == ("a b", "a-b")
    assert [optimum for optimum, _ in read_back(model, tmp_path)] == [2 * len(ODD_NAMES)] * 3
    for extension, mark in (("lp", "\\ "), ("mps", "* ")):
        comments = "".join(line[2:] for line in model.text(extension).splitlines() if line.startswith(mark))
        assert all(f" = {json.dumps(name)}" in comments for name in table.variables)


def test_a_wrong_or_missing_solution_is_refused():
    model = to_pulp("a & b", minimise="weights")
    with pytest.raises(oracle.InputError, match="not solved"):
        model.polynomial()
    with pytest.raises(oracle.ProofError, match="wrong sign"):
        model.polynomial({"pos_a": 1, "pos_b": 1, "pos_quota": 1})
    with pytest.raises(oracle.InputError, match="finite"):
        model.polynomial({"pos_a": float("nan")})
    model.problem += model.quota <= 1
    solved(model)
    with pytest.raises(oracle.InputError, match="infeasible"):
        model.polynomial()


@pytest.mark.parametrize(
    ("concept", "options", "message"),
    [
        ("a", {"minimise": "terms"}, "only least weights"),
        ("atleast(3, a1..a30)", {}, "at most 24 variables"),
        (random_rows(np.random.default_rng(0), 9, 3, 3), {"minimise": "weights"}, "two classes"),
        (oracle.from_rows([[0], [0], [1]], [0, 1, 1]), {}, "give a degree"),
        (oracle.from_rows([[1.0000000000001], [1.0]], [0, 1]), {}, "12 digits"),
    ],
)
def test_refusals(concept, options, message):
    with pytest.raises(oracle.InputError, match=message):
        to_pulp(concept, **options)


def test_a_model_past_the_memory_limit_is_refused():
    with pytest.raises(oracle.LimitError, match="memory"):
        to_pulp("exactly(8, x1..x16)", memory_limit=1 << 26)


@pytest.mark.skipif(not shutil.which("glpsol"), reason="glpsol is not on PATH")
@pytest.mark.parametrize(("format", "flag"), [("mps", "--freemps"), ("lp", "--lp")])
@pytest.mark.parametrize("minimise", ["weights", None])
def test_glpk_finds_the_same_optimum(tmp_path, format, flag, minimise):
    model = to_pulp("5*a - 3*b + 2*c + 2*d + e >= 4", minimise=minimise)
    (tmp_path / "model").write_text(model.text(format))
    subprocess.run(["glpsol", flag, "model", "-o", "report"], cwd=tmp_path, check=True, capture_output=True)
    report = (tmp_path / "report").read_text()
    model.problem.solve(pulp.PULP_CBC_CMD(msg=False))
    assert re.search(r"Status: +(INTEGER )?OPTIMAL", report)
    assert float(re.search(r"Objective:.* = (\S+)", report)[1]) == pytest.approx(
        model.problem.objective.value()
    )
