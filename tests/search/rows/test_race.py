import numpy as np
import pytest

import oracle
from oracle.base.limits import Budget
from oracle.search.rows import system as rows_module
from oracle.search.rows.data import Rows
from oracle.search.rows.system import RowSystem
from tests.support.concepts import random_rows


@pytest.mark.parametrize("classes", [1, 2, 3, 5])
def test_the_polynomial_and_the_classifier_get_every_row_right(classes):
    table = random_rows(np.random.default_rng(classes), 40, 4, classes)
    answer = oracle.solve(table)
    rows = np.array(list("abc"))[table.values]
    assert answer.predict(rows) == answer.classifier.predict(rows) == [table.classes[c] for c in table.labels]
    assert answer.witness is None or set(answer.witness.points) <= set(table.lines)


def test_all_classes_at_once_is_not_each_against_the_rest():
    x, y = [[0.5], [1.5], [2.5]], ["low", "middle", "high"]
    assert oracle.solve(oracle.from_rows(x, y)).degree == 1
    assert oracle.solve(oracle.from_rows(x, y, positive="middle")).degree == 2


def test_equal_rows_with_different_labels_are_named():
    answer = oracle.solve(oracle.from_rows([["a"], ["b"], ["a"], ["b"], ["a"]], [0, 1, 1, 1, 0]))
    assert (answer.status, answer.conflicts) == ("inseparable", ((1, 3, 5),))


def test_weights_apply_to_the_decimals_as_written():
    x = [[0.25, 10.5], [0.5, 10.5], [0.75, 10.5], [0.5, 300.5]]
    polynomial = oracle.solve(oracle.from_rows(x, [0, 1, 0, 0])).polynomial
    values = [sum(w * np.prod([row[i] for i in term]) for term, w in polynomial.items()) for row in x]
    assert np.sign(values).tolist() == [-1, 1, -1, -1]


def test_an_unseen_level_is_named_with_its_column():
    model = oracle.solve(random_rows(np.random.default_rng(0), 10, 2)).classifier
    with pytest.raises(oracle.InputError, match="column 'c1' has the unseen level 'purple'"):
        model.predict([["a", "purple"]])


def test_moving_the_columns_far_from_0_keeps_the_degree():
    rng = np.random.default_rng(22)
    x, y = rng.integers(1000, size=(40, 2)) / 8, rng.integers(3, size=40)
    assert oracle.solve(oracle.from_rows(x + 1.7e9, y)).degree == oracle.solve(oracle.from_rows(x, y)).degree


def test_powers_beyond_the_range_of_floats_are_solved():
    x = [[f"{i}.{'0' * 60}1"] for i in range(-4, 5)]
    assert oracle.solve(oracle.from_rows(x, [i % 2 for i in range(9)])).degree == 8


def long_numbers(count):
    rows = [[i, (-7) ** i] for i in range(count)]
    return Rows.of(oracle.from_rows(rows, [i % 2 for i in range(count)], numeric="all"), Budget())


@pytest.mark.parametrize(("count", "degree"), [(40, 2), (9, 5)])
def test_values_worked_out_in_blocks_are_exact_and_heed_the_clock(monkeypatch, count, degree):
    monkeypatch.setattr(rows_module, "_BLOCK_CELLS", 20)
    rows = long_numbers(count)
    terms = list(rows.space.terms_up_to(degree))
    design = RowSystem(rows, terms, Budget()).design
    assert design.tolist() == rows.space.design(rows.points, terms).tolist()
    assert {type(value) for value in design.flat} == {int}
    with pytest.raises(oracle.LimitError, match="time limit"):
        RowSystem(rows, terms, Budget(0))


def test_long_values_count_against_the_memory_limit(monkeypatch):
    monkeypatch.setattr(rows_module, "_BLOCK_CELLS", 20)
    rows = long_numbers(100)
    with pytest.raises(oracle.LimitError, match="values of the terms"):
        RowSystem(rows, rows.space.terms_up_to(3), Budget(memory=40 * 100 * 10))


def test_many_classes_count_against_the_memory_limit():
    table = oracle.from_rows([[i % 500 + 0.5] for i in range(4000)], [f"c{i % 500}" for i in range(4000)])
    assert "scores of the classes" in oracle.solve(table, memory_limit=10 << 20).reason
