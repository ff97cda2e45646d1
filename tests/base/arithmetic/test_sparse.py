"""Sparse rows behave as their dense twin does."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import oracle
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.errors import InputError, ProofError
from oracle.base.limits import Budget
from oracle.check.witness import check_witness
from oracle.concepts.kinds import conflicts_of, without
from oracle.concepts.space import Column
from oracle.concepts.sums import weighted_sums
from oracle.concepts.table import Table, dense_twin
from oracle.concepts.terms import Terms

COLUMNS = (Column("a", ("0", "1")), Column("b"), Column("c", ("p", "q", "r")), Column("d", places=1))


def twins(seed, scale=1, rows=30):
    random = np.random.default_rng(seed)
    values = random.integers([0, -3, 0, 0], [2, 4, 3, 5], (rows, 4)) * (random.random((rows, 4)) < 0.6)
    if scale > 1:
        values = (values.astype(object) * [1, scale, 1, 1]).astype(object if scale > 2**60 else np.int64)
    table = Table(COLUMNS, values, ("x", "y", "z"), random.integers(0, 3, rows), np.arange(2, rows + 2))
    return table, replace(table, values=SparseValues.of(values))


@pytest.mark.parametrize(
    "key", [slice(3, 9), slice(0, 0), slice(None, None, -2), [4, 4, -1], np.arange(30) > 20]
)
def test_selected_rows_stay_sparse(key):
    dense, table = twins(0)
    assert isinstance(table.values[key], SparseValues)
    assert np.array_equal(table.values[key], dense.values[key])


def test_sparse_values_can_be_used_as_an_array():
    dense, values = (table.values for table in twins(1))
    assert values.tolist() == [list(row) for row in values] == dense.tolist()
    assert (values == dense).all() and (2 * values.T == 2 * dense.T).all()
    assert (values[2, 1], values.sum(), values.shape) == (dense[2, 1], dense.sum(), dense.shape)
    assert np.array_equal(values[:, -1], dense[:, -1]) and np.array_equal(values[1:, :2], dense[1:, :2])
    assert np.array_equal(pickle.loads(pickle.dumps(values)), dense)


def test_a_scipy_matrix_is_made_canonical_and_left_as_it_was():
    matrix = sparse.csr_matrix(([1, 0, 2, 5], [2, 1, 2, 0], [0, 4, 4]), shape=(2, 3))
    values = SparseValues.of(matrix)
    assert (values.columns.tolist(), values.entries.tolist(), matrix.nnz) == ([0, 2], [5, 3], 4)


@pytest.mark.parametrize("scale", [1, 10**9, 10**30])
@pytest.mark.parametrize("weight", [1, 10**17, 10**40])
def test_terms_and_sums_are_those_of_the_dense_twin(scale, weight):
    dense, table = twins(2, scale)
    space = table.space
    for degree in range(4):
        terms = Terms(space.terms_up_to(degree))
        assert len(terms) == space.count_terms(degree)
        weights = np.random.default_rng(degree).integers(-9, 9, (3, len(terms))).astype(object) * weight
        weights = weights.astype(np.int64) if weight < 2**62 else weights
        design = space.design(dense.values, terms)
        assert np.array_equal(space.design(table.values, terms), design)
        assert np.array_equal(
            weighted_sums(space, table.values, terms, weights), design.astype(object) @ weights.T
        )


@pytest.mark.parametrize("seed", range(8))
def test_proofs_are_judged_as_on_the_dense_twin(seed):
    dense, table = twins(seed, 10**30 if seed == 7 else 1)
    assert conflicts_of(table) == conflicts_of(dense)
    oracle.verify(oracle.solve(dense), table)
    repeats = dense.lines[dense.point_ids != np.arange(30)]
    dense, table = without(dense, repeats), without(table, repeats)
    answer = oracle.solve(dense, detail="proof")
    oracle.verify(answer, table)
    for degree in (answer.degree, 10**9):
        with pytest.raises(ProofError, match="does not balance"):
            check_witness(table, table.space, replace(answer.witness, degree=degree), Budget())
    with pytest.raises(ProofError, match="wrong"):
        oracle.verify(
            replace(answer, polynomial=replace(answer.polynomial, weights=-answer.polynomial.weights)), table
        )


def test_a_code_that_is_no_level_is_refused():
    _, table = twins(0)
    with pytest.raises(InputError, match="column 'c' must hold indices from 0 to 1"):
        replace(table, columns=(*COLUMNS[:2], Column("c", ("p", "q")), COLUMNS[3]))


def test_the_dense_twin_keeps_to_the_dense_limits():
    dense, table = twins(0)
    assert dense_twin(table, "this").values.tolist() == dense.values.tolist()
    columns = tuple(Column(f"x{i}") for i in range(2001))
    wide = replace(table, columns=columns, values=SparseValues.of(np.eye(30, 2001, dtype=np.int64)))
    with pytest.raises(InputError, match="this needs dense rows, which may have 2,000 columns"):
        dense_twin(wide, "this")
