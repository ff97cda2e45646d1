import numpy as np
import pytest

import oracle
from tests.search.optimise import exhaustive
from tests.support.concepts import random_rows, random_table

MULTIPLEXER = "!s & !t & a | s & !t & b | !s & t & c | s & t & d"


def fewest(concept, **options):
    objective = oracle.solve(concept, minimise="terms", **options).objective
    assert objective.optimal and not objective.rests_on_solver
    return objective.value


@pytest.mark.parametrize(
    ("formula", "binary", "sign"),
    [
        ("a ^ b", 4, 1),
        ("a & b | c & d", 3, 5),
        ("a & b ^ c & d", 9, 9),
        ("a", 2, 1),
        ("1", 1, 1),
    ],
)
def test_known_counts(formula, binary, sign):
    assert (fewest(formula), fewest(formula, basis="sign")) == (binary, sign)


def test_the_multiplexer_of_six_inputs():
    assert fewest(MULTIPLEXER) == 8


def test_cbc_agrees():
    assert [fewest("a & b | c & d", basis=basis, backend="cbc") for basis in ("binary", "sign")] == [3, 5]


def test_the_sign_polynomial_is_the_one_that_was_counted():
    answer = oracle.solve("a ^ b ^ c", minimise="terms", basis="sign")
    assert answer.sign_polynomial.items() == [((0, 1, 2), 1)]
    assert len(answer.polynomial.terms) == 8 and not answer.objective.rests_on_solver


@pytest.mark.parametrize("basis", ["binary", "sign"])
def test_exhaustive_search_agrees(basis):
    random, compared = np.random.default_rng(0), 0
    concepts = [random_table(random, 3, unlabelled=0.2) for _ in range(8)]
    for concept in concepts + [random_rows(random, 5, 2, classes) for classes in (2, 3) * 5]:
        if degree := oracle.solve(concept, detail="degree").degree:
            assert fewest(concept, basis=basis) == exhaustive.fewest_terms(concept, degree, basis == "sign")
            compared += 1
    assert compared > 10


def test_a_higher_degree_or_a_family():
    assert (fewest("a & b & c"), fewest("a & b & c", degree=3)) == (4, 2)
    assert fewest("a & b & c", terms=[["a"], ["b"], ["c"], ["a", "b"]]) == 3
    assert fewest("a ^ b", terms=[["a"], ["b"], ["a", "b"]], basis="sign") == 1


def test_numeric_columns_are_selected():
    random = np.random.default_rng(1)
    rows = random.normal(size=(80, 6)).round(2)
    answer = oracle.solve(oracle.from_rows(rows, rows[:, 1] - 2 * rows[:, 4] > 1), minimise="terms")
    assert answer.objective.optimal and list(answer.polynomial.terms) == [(), (1,), (4,)]


def test_a_concept_with_no_labels_needs_no_terms():
    assert fewest(oracle.from_array([None] * 4)) == 0


def test_the_time_limit_leaves_the_best_so_far_and_a_bound(hurry):
    hurry(60)
    answer = oracle.solve(random_table(np.random.default_rng(2), 7), minimise="terms")
    assert answer.status == "solved" and 0 < answer.objective.bound < answer.objective.value


@pytest.mark.parametrize(
    ("concept", "options", "message"),
    [
        (oracle.from_rows([[0.5], [1.5]], [0, 1]), {"basis": "sign"}, "'x0' is numeric"),
        ("a ^ b", {"basis": "sign", "terms": [["a"], ["a", "b"]]}, "includes b"),
        ("atleast(3, a1..a30)", {}, "at most 24 variables"),
    ],
)
def test_refusals(concept, options, message):
    with pytest.raises(oracle.InputError, match=message):
        oracle.solve(concept, minimise="terms", **options)
