import numpy as np
import pytest

import oracle
from oracle.base.limits import Budget
from oracle.check.witness import check_witness
from oracle.search.bounds import Bounds
from oracle.search.rows.data import Rows
from oracle.search.rows.lines import search_lines
from oracle.search.steps import finish


def on_lines(table):
    bounds = Bounds()
    finish(search_lines(Rows.distinct(table, Budget()), bounds), Budget())
    return bounds


@pytest.mark.parametrize("seed", range(4))
def test_one_column_needs_a_degree_for_each_change_of_label(seed):
    rng = np.random.default_rng(seed)
    doses, labels = rng.permutation(np.arange(-300, 300))[:150] / 10, rng.integers(2, size=150)
    answer = oracle.solve(oracle.from_rows(doses[:, None], labels))
    assert answer.degree == np.count_nonzero(np.diff(labels[np.argsort(doses)])) > 50
    assert answer.classifier.predict(doses[:, None]) == labels.tolist()


@pytest.mark.parametrize("seed", range(12))
def test_one_column_has_a_polynomial_for_any_number_of_classes(seed):
    rng = np.random.default_rng(seed)
    doses, labels = rng.permutation(np.arange(-300, 300))[:80] / 10, rng.integers(3 + seed % 4, size=80)
    table = oracle.from_rows(doses[:, None], labels)
    polynomial = on_lines(table).polynomial
    changes = [np.count_nonzero(np.diff(labels[np.argsort(doses)] == label)) for label in set(labels)]
    assert polynomial.degree == sorted(changes)[-2]
    scores = polynomial.scores(table.space, table.values)
    own = scores[np.arange(80), table.labels]
    assert ((scores >= own[:, None]).sum(axis=1) == 1).all()


@pytest.mark.parametrize("classes", [2, 3])
def test_the_longest_run_among_several_columns_is_a_witness(classes):
    rng = np.random.default_rng(classes)
    scattered = rng.normal(size=(200, 3)).round(3)
    line = np.column_stack([np.full(12, 0.5), np.arange(12) ** 2 / 7, np.full(12, -1.5)]).round(3)
    labels = [*rng.integers(classes, size=200), *[classes - 1, 0, 0] * 4]
    table = oracle.from_rows(np.vstack([scattered, line]), labels)
    bounds = on_lines(table)
    assert (bounds.lower, bounds.upper) == (7, None)
    check_witness(table, table.space, bounds.witness, Budget())


def test_a_run_of_long_decimals_is_cut_short():
    values = np.random.default_rng(0).random(400)
    table = oracle.from_rows(np.sort(values)[:, None], np.arange(400) % 2)
    bounds = on_lines(table)
    assert 50 < bounds.lower < 100 and bounds.upper == 399
    check_witness(table, table.space, bounds.witness, Budget())


def test_scattered_rows_prove_nothing():
    rng = np.random.default_rng(0)
    assert on_lines(oracle.from_rows(rng.normal(size=(50, 2)), rng.integers(2, size=50))).witness is None
