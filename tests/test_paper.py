"""The examples in Jaeger (2003), and counts that are known."""

import math
from collections import Counter

import numpy as np
import pytest

import oracle
from oracle.base.limits import Budget
from oracle.check.classifier.log_linear import check_classifier
from oracle.concepts.space import Space
from oracle.concepts.terms import Terms
from tests.support.concepts import points_of, table_of


def independent(p):
    """Example 2.4: the parameters of independent variables with P(X_i = 1) = p[i]."""
    p = np.asarray(p)
    return [np.log(np.sqrt(np.prod(p * (1 - p)))), *np.log(np.sqrt(p / (1 - p)))]


@pytest.mark.parametrize(("m", "n"), [(2, 3), (3, 7), (2, 6), (8, 12)])
def test_example_2_2_m_of_n_is_recognised_by_naive_bayes(m, n):
    concept = oracle.from_formula(f"atleast({m}, x1..x{n})").truth_table()
    answer = oracle.solve(concept)
    assert answer.degree == 1
    assert answer.classifier.predict(points_of(n), classical=True) == list(points_of(n).sum(axis=1) >= m)

    parameters = np.array([independent([(m - 1) / n] * n), independent([m / n] * n)])
    terms = Terms([(), *((i,) for i in range(n))])
    papers = oracle.LogLinearClassifier(Space(concept.variables), (0, 1), np.log([0.5, 0.5]), terms, parameters)
    check_classifier(concept, papers, Budget())
    assert papers.predict(points_of(n)) == answer.classifier.predict(points_of(n))


def test_example_2_4_relates_the_tables_to_the_parameters():
    model = oracle.solve("3*a + 2*b + c - d >= 3").classifier
    for side in (0, 1):
        p = [table.probabilities[side, 0, 1] for table in model.tables]
        assert model.parameters[side] == pytest.approx(independent(p))


def test_example_4_3_unate_is_not_enough():
    answer = oracle.solve("x1 & x2 | x3 & x4")
    assert (answer.degree, answer.witness.degree, len(answer.witness.points)) == (2, 1, 4)
    a, b = oracle.solve("x1 & x2 | x3").polynomial.paper_form()
    for x in points_of(3):
        assert (sum(weight * x[i] for (i,), weight in a.items()) <= b) == bool(x[0] & x[1] | x[2])


@pytest.mark.parametrize(("k", "n"), [(1, 3), (2, 4), (3, 9), (8, 16)])
def test_example_4_5_exactly_k_has_degree_2(k, n):
    answer = oracle.solve(f"exactly({k}, x1..x{n})")
    assert answer.degree == 2
    assert sum(answer.classifier.predict(points_of(n))) == math.comb(n, k)


def test_example_4_6_parity_of_three_is_beyond_order_2():
    concept = oracle.from_points(["000", "110", "101", "011"])
    assert oracle.solve(concept).degree == 3
    refusal = oracle.solve(concept, degree=2)
    assert (refusal.status, refusal.witness.weights.tolist()) == ("inseparable", [1] * 8)


@pytest.mark.parametrize(
    ("n", "counts"),
    [(0, [2]), (1, [2, 2]), (2, [2, 12, 2]), (3, [2, 102, 150, 2]), (4, [2, 1880, 55692, 7960, 2])],
)
def test_counts_by_degree(n, counts):
    tables = (table_of(labels) for labels in 2 * points_of(1 << n) - 1)
    assert Counter(answer.degree for answer in oracle.solve_many(tables, detail="degree")) == dict(
        enumerate(counts)
    )


@pytest.mark.parametrize(
    ("formula", "degree"),
    [
        ("!(a & b)", 1),
        ("s & a | !s & b", 2),
        ("!s & !t & a | s & !t & b | !s & t & c | s & t & d", 3),
        ("a & b ^ c & d ^ e & f", 3),
        ("a & b ^ c & d ^ e & f ^ g & h", 4),
        ("maj(maj(a, b, c), maj(d, e, f), maj(g, h, i))", 3),
        ("maj(x1..x9) & maj(y1..y9)", 2),
        ("exactly(2, x1..x12) | exactly(5, x1..x12) | atleast(9, x1..x12)", 5),
    ],
)
def test_known_degrees(formula, degree):
    assert oracle.solve(formula).degree == degree


def test_a_variable_with_a_weight_can_still_be_irrelevant():
    answer = oracle.solve("1.1*a + 3.1*b - c - 2*d + 0.5*e > 1")
    assert (answer.degree, answer.variables[4]) == (1, "e")
    assert (4,) not in answer.polynomial.terms
