import random

import numpy as np
import pytest

from oracle.answers.answer import Answer, Status
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.limits import Budget
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.space import Space
from oracle.studies.explain.explain import structure
from oracle.studies.explain.result import Part


def linear(weights, quota, names=None):
    """The formula Σ weights · x ≥ quota, and an answer with that polynomial."""
    plain = tuple(f"x{i}" for i in range(len(weights)))
    text = " + ".join(f"{weight}*{name}" for weight, name in zip(weights, plain, strict=True))
    polynomial = Polynomial.of({(): 1 - 2 * quota} | {(i,): 2 * weight for i, weight in enumerate(weights)})
    answer = Answer("linear", Space(names or plain), Status.SOLVED, 1, (1, 1), polynomial)
    return from_formula(f"{text} >= {quota}", variables=plain), answer


def from_weights(weights, quota, names=None):
    return structure(*linear(weights, quota, names), Budget())


def test_random_weights_give_formulas_that_equal_the_concept():
    rng = random.Random(1)
    for _ in range(200):
        weights = [rng.randint(-5, 5) ** rng.choice([1, 3]) for _ in range(rng.randint(1, 11))]
        formula, answer = linear(weights, rng.randint(-30, 30))
        table = formula.truth_table()
        parsed = from_formula(structure(table, answer, Budget()).unate_formula, variables=formula.variables)
        assert np.array_equal(parsed.truth_table().labels, table.labels)


@pytest.mark.parametrize(
    ("weights", "quota", "expected"),
    [
        ([1, 1, 2], 2, "x2 | x0 & x1"),
        ([1, 1, 1], 2, "x0 & (x1 | x2) | x1 & x2"),
        ([9, -9, 1], 5, "x0 & !x1"),
        ([7] * 2 + [1] * 10, 18, "x0 & x1 & atleast(4, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11)"),
        ([1], 0, "1"),
        ([1], 2, "0"),
    ],
)
def test_formulas_are_short(weights, quota, expected):
    assert from_weights(weights, quota).unate_formula == expected


def test_a_comparison_of_wide_numbers_has_a_formula():
    weights = [sign << bit for bit in range(40) for sign in (1, -1)]
    parsed = from_formula(from_weights(weights, 1).unate_formula, variables=[f"x{i}" for i in range(80)])
    rng = np.random.default_rng(0)
    points = rng.integers(0, 2, (80, 2000)).astype(bool)
    points[1::2] = np.where(rng.random((40, 2000)) < 0.95, points[::2], points[1::2])
    assert np.array_equal(parsed.evaluate(list(points), 2000)[0], np.array(weights) @ points >= 1)


def test_odd_names_are_quoted_so_that_the_formula_parses():
    names = ("a b", "or", "1", "d[3]", "x|y #")
    formula = from_weights([1] * 5, 5, names).unate_formula
    assert formula == '"a b" & "or" & "1" & d[3] & "x|y #"'
    assert from_formula(formula).variables == names


@pytest.mark.parametrize(
    ("weights", "quota", "names", "reason"),
    [
        (list(range(1, 31)), 230, None, "20,000 literals"),
        ([1, 1], 2, ('5" nail', "b"), "cannot spell"),
        ([1, 1], 2, ("a", "a"), "one name"),
    ],
)
def test_a_formula_that_cannot_be_written_is_left_out(weights, quota, names, reason):
    found = from_weights(weights, quota, names)
    [omission] = found.left_out
    assert (found.unate, found.unate_formula, omission.part) == (True, None, Part.UNATE_FORMULA)
    assert reason in omission.reason
