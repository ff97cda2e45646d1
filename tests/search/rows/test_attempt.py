"""The fit must agree with the written-out program, and reach its verdicts without that program's help."""

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

import oracle
from oracle.base.limits import Budget
from oracle.check.majority import apply_majority
from oracle.check.polynomial import check_polynomial
from oracle.check.witness import check_witness
from oracle.search.rows.attempt import by_fitting
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.system import written_out
from oracle.search.steps import finish
from tests.support.concepts import random_rows
from tests.support.tables import awkward_table


def fitted(table, family):
    """The fit's proof, checked."""
    proof = finish(by_fitting(Rows.distinct(table, Budget()), family, Budget(), lambda: True), Budget())
    if isinstance(proof, oracle.Polynomial):
        check_polynomial(table, table.space, proof, Budget())
    else:
        check_witness(table, table.space, proof, Budget(), family.listed)
    return proof


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_the_fit_and_the_written_out_program_agree(classes):
    rng, kinds = np.random.default_rng(classes), set()
    for degree in (1, 2, 3):
        for _ in range(4):
            table = random_rows(rng, int(rng.integers(20, 90)), 5, classes)
            kind = type(fitted(table, Family(degree)))
            assert kind is type(written_out(Rows.of(table, Budget()), Family(degree), Budget()))
            kinds.add(kind)
    assert kinds == {oracle.Polynomial, oracle.Witness}


@pytest.mark.parametrize("seed", range(12))
def test_awkward_columns_get_a_degree_and_a_classifier(seed):
    rng = np.random.default_rng([11, seed])
    table = awkward_table(rng, 100, int(rng.integers(5, 12)), int(rng.integers(2, 5)))
    answer = oracle.solve(table, conflicts="majority")
    assert answer.status == "solved" and answer.classifier is not None


def test_many_classes_are_refuted_on_two():
    rng = np.random.default_rng(1)
    labels = rng.integers(12, size=1500)
    x = np.round(rng.normal(size=(1500, 12)) + 20 * np.eye(12)[np.minimum(labels, 10)], 2)
    table = oracle.from_rows(x, labels)
    witness = fitted(table, Family(1))
    assert set(labels[np.searchsorted(table.lines, witness.points)]) == {10, 11}
    assert len(witness.points) <= 14


def test_a_separator_is_grown_from_a_few_of_the_terms():
    x = np.random.default_rng(2).integers(2, size=(1500, 40))
    table = oracle.from_rows(x, (x[:, 3] & x[:, 7] & x[:, 9]) ^ x[:, 20])
    assert len(fitted(table, Family(4)).terms) < table.space.count_terms(4) / 50


@pytest.mark.parametrize("rounded", [True, False])
def test_a_column_that_is_a_rounded_sum_keeps_its_small_difference(rounded):
    """The label is the sign of the rounding error, which is a millionth of the columns' size."""
    rng = np.random.default_rng(3)
    x, error = 3 * rng.integers(10**6, size=(600, 12)), rng.choice([-1, 1], 600)
    table = oracle.from_rows(np.column_stack([x, x.sum(axis=1) // 3 + rounded * error]), error, numeric="all")
    assert isinstance(fitted(table, Family(1)), oracle.Polynomial) == rounded


def test_classes_that_overlap_widely_get_a_witness_on_a_fraction_of_the_rows():
    rng = np.random.default_rng(4)
    x = rng.integers(256, size=(900, 100)) * (rng.random((900, 100)) < np.geomspace(0.002, 1, 100))
    assert len(fitted(oracle.from_rows(x, rng.integers(2, size=900), numeric="all"), Family(1)).points) <= 101


def test_a_named_family_is_fitted_as_it_is_listed():
    x = np.random.default_rng(5).integers(-50, 50, size=(300, 3))
    table = oracle.from_rows(x, (x[:, 0] * x[:, 1] > 20).astype(int), numeric="all")
    assert set(fitted(table, Family.of([(), (0, 1)])).terms) == {(), (0, 1)}
    assert fitted(table, Family.of([(), (0,), (1,), (0, 0), (1, 1)])).degree is None


def test_a_class_with_no_rows_never_wins():
    table = random_rows(np.random.default_rng(6), 60, 6, 2)
    table = oracle.Table(table.columns, table.values, tuple("stuv"), 2 * table.labels + 1, table.lines)
    assert fitted(table, Family(3)).weights.shape[0] == 4
    assert set(fitted(table, Family(1)).rivals) == {1, 3}


def test_more_columns_than_rows_are_separated_linearly():
    rng = np.random.default_rng(7)
    table = oracle.from_rows(rng.integers(2, size=(520, 900)), rng.integers(3, size=520))
    assert fitted(table, Family(1)).degree == 1


@pytest.mark.parametrize("twisted", [False, True])
def test_a_sparse_table_is_solved_in_less_memory_than_its_dense_form(twisted):
    rng = np.random.default_rng(8)
    x = csr_array(random_array((1500, 6000), density=0.003, rng=rng) > 0).astype(int).tolil()
    y = rng.integers(2, size=1500)
    if twisted:  # an exclusive or of two words
        x[:4], y[:4] = 0, [0, 1, 1, 0]
        x[[1, 3], 0] = x[[2, 3], 1] = 1
    answer = oracle.solve(oracle.from_rows(x.tocsr(), y), detail="degree", memory_limit=8 * 1500 * 6000 - 1)
    assert answer.degree == 1 + twisted


@pytest.mark.parametrize(("seed", "degree"), [(5, 9), (7, 11), (10, 9)])
def test_near_twins_beside_outliers_get_a_polynomial_that_does_not_lean_on_rounding(seed, degree):
    rng, prices = np.random.default_rng(seed), [7.25, 7.2292, 7.8958, 7.925, 8.05, 13, 26, 71.3, 263, 512.33]
    x = np.column_stack([rng.integers(1, 70, 150), rng.choice(prices, 150), rng.integers(2, size=150)])
    table = apply_majority(oracle.from_rows(x, rng.random(150) < 0.4, numeric=[1, 2]), Budget()).rest
    assert isinstance(fitted(table, Family(degree)), oracle.Polynomial)
