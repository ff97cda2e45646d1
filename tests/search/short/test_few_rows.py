"""A table's witness has few rows, which differ in few columns."""

from itertools import combinations_with_replacement, product

import numpy as np
import pytest

import oracle
from oracle.base.limits import Budget
from oracle.search.rows.data import Rows
from oracle.search.short.few_rows import trade_in_rows
from tests.support.checkers import as_json, listed, reference_accepts


def differing(table, witness):
    values = table.values[np.searchsorted(table.lines, witness.points)]
    return np.flatnonzero((values != values[0]).any(axis=0)).tolist()


def as_table(values, labels, numeric=False):
    return oracle.from_rows(values.tolist() if numeric else [[f"v{v}" for v in row] for row in values], labels)


@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_the_witness_is_the_interaction_among_idle_columns(order, seed):
    random = np.random.default_rng(seed)
    values = random.permutation(np.array(list(product(range(2), repeat=7))))[:110]
    columns = sorted(random.permutation(7)[:order].tolist())
    table = as_table(values, values[:, columns].sum(axis=1) % 2)
    answer = oracle.solve(table, detail="proof")
    assert (answer.degree, len(answer.witness.points)) == (order, 2**order)
    assert differing(table, answer.witness) == columns
    assert reference_accepts(as_json(answer), listed(table))


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("classes", [2, 3])
def test_rows_have_a_trade_just_when_two_pairs_of_different_classes_have_one_sum(numeric, classes):
    random, found = np.random.default_rng(classes), 0
    for _ in range(25):
        values = np.unique(random.integers(3, size=(random.integers(8, 20), 3)), axis=0)
        table = as_table(values, random.permutation(len(values)) % classes, numeric)
        design, sums = table.space.design(table.values, table.space.terms_up_to(1)), {}
        for a, b in combinations_with_replacement(range(len(design)), 2):
            if table.labels[a] == table.labels[b]:
                sums.setdefault(tuple(design[a] + design[b]), set()).add(table.labels[a])
        trade = trade_in_rows(Rows.of(table, Budget()))
        assert (trade is not None) == any(len(labels) > 1 for labels in sums.values())
        answer = oracle.solve(table, degree=1, detail="proof")
        assert reference_accepts(as_json(answer), listed(table))
        if trade is not None:
            assert len(answer.witness.points) <= 4
            found += 1
    assert found >= 5
