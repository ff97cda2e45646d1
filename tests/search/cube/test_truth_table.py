import numpy as np
import pytest

import oracle
from oracle.base.arithmetic.transforms import degrees_of_masks, halves, walsh_values
from oracle.search.cube import truth_table as degree_search
from tests.support.concepts import plain_degree, points_of, random_table, scrambled, table_of


@pytest.mark.parametrize("n", [12, 16])
def test_a_random_table_of_even_size_has_half_the_degree(n):
    assert oracle.solve(random_table(np.random.default_rng(n), n)).degree == n // 2


def test_a_random_table_of_odd_size_is_settled():
    rng = np.random.default_rng(9)
    assert {oracle.solve(random_table(rng, 11)).degree for _ in range(6)} == {5, 6}


def test_a_partly_labelled_table_gets_an_exact_wide_witness():
    table = random_table(np.random.default_rng(10), 12, unlabelled=0.3)
    answer = oracle.solve(table)
    assert answer.degree == 5
    assert table.labels[answer.witness.points].all()


def test_a_limit_at_one_degree_leaves_the_best_bound_below_it(monkeypatch):
    def settle(trial, real=degree_search.settle):
        if trial.degree == 4:
            raise oracle.LimitError("too slow")
        return real(trial)

    monkeypatch.setattr(degree_search, "settle", settle)
    answer = oracle.solve(random_table(np.random.default_rng(10), 12, unlabelled=0.5))
    assert (answer.bounds, answer.reason) == ((4, 5), "too slow")


def test_a_planted_cubic_is_found():
    coefficients = np.random.default_rng(11).normal(size=1 << 14) * (degrees_of_masks(14) <= 3)
    assert oracle.solve(table_of(np.sign(walsh_values(coefficients)))).degree == 3


def test_a_few_points_of_a_large_cube_are_treated_as_rows():
    table = random_table(np.random.default_rng(12), 18, unlabelled=0.9995)
    assert oracle.solve(table).degree == plain_degree(table) == 2


def test_a_symmetric_concept_has_as_many_degrees_as_sign_changes():
    rng = np.random.default_rng(13)
    for n in range(2, 15):
        signs = rng.choice([-1, 1], n + 1)
        table = scrambled(rng, table_of(signs[degrees_of_masks(n)]))
        assert oracle.solve(table).degree == np.count_nonzero(np.diff(signs))


def test_groups_of_interchangeable_variables_keep_the_degree():
    rng = np.random.default_rng(14)
    for sizes in [(4, 5), (3, 3, 3), (5, 3, 1, 1), (3, 3, 3, 1)] * 3:
        counts = [part.sum(axis=1) for part in np.split(points_of(sum(sizes)), np.cumsum(sizes)[:-1], axis=1)]
        grid = rng.choice([-1, 1, 0], [size + 1 for size in sizes], p=[0.8, 0.1, 0.1])
        table = scrambled(rng, table_of(grid[tuple(counts)]))
        assert oracle.solve(table).degree == plain_degree(table)


def test_a_concept_that_is_not_unate_gets_a_four_point_witness():
    rng = np.random.default_rng(15)
    for _ in range(20):
        table = random_table(rng, 7, bias=0.1)
        steps = [np.subtract(*halves(table.labels, i)) for i in range(7)]
        assert any(step.min() < 0 < step.max() for step in steps)
        assert oracle.solve(table, degree=1).witness.weights.tolist() == [1, 1, 1, 1]


def test_a_long_decision_list_is_linear():
    formula = "x0"
    for i in range(1, 20):
        formula = f"x{i} {'&|'[i % 2]} ({formula})"
    answer = oracle.solve(formula)
    assert (answer.degree, answer.classifier.high_precision) == (1, False)
