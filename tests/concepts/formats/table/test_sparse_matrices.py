"""A SciPy matrix is read as its dense twin is, without being made dense."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import oracle
from oracle.answers.proto.concept import concept_from_proto, concept_to_proto
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.errors import InputError
from oracle.concepts.formats.encoding import encode

POOLS = [
    [0],
    [1],
    [7],
    [0, 1],
    [0, 0, 0, 1, 2, 5],
    [-1, 0, 0, 1],
    [-3, -2],
    range(12),
    range(13),
    range(-20, 20),
    [0, 0, 0.1, 0.25, -3.5],
    [0, 1e-7, 1 / 3, 2.5e15, 1e16],
    [0, 1e22, 3e40],
    [0, 1, np.nan],
    [0, 0.5, 2, np.nan],
]
CHOICES = [
    {},
    {"categorical_up_to": 12},
    {"numeric": "all"},
    {"categorical": "all"},
    {"ignore": [2], "numeric": [1], "categorical": [3]},
]


def random_rows(seed, kind):
    random = np.random.default_rng(seed)
    pools = POOLS if np.dtype(kind).kind == "f" else POOLS[:10]
    rows = np.array([random.choice(pools[i], 60) for i in random.integers(len(pools), size=6)]).T
    with np.errstate(over="ignore"):
        return rows.astype(kind), random.choice(["a", "b", "c", None], 60, p=[0.4, 0.3, 0.25, 0.05])


def reading(rows, *y, **choices):
    try:
        table = oracle.from_rows(rows, *y, **choices)
    except InputError as error:
        return str(error)
    assert isinstance(table.values, SparseValues) == sparse.issparse(rows)
    counts = None if table.counts is None else table.counts.tolist()
    arrays = [array.tolist() for array in (table.values, table.labels, table.lines)]
    return table.columns, table.classes, table.notes, table.values.dtype, arrays, counts


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.int64, np.int8, bool])
@pytest.mark.parametrize("missing", ["refuse", "drop", "indicator"])
def test_a_matrix_gives_the_table_of_its_dense_twin(kind, missing):
    for seed in range(24):
        rows, y = random_rows(seed, kind)
        choices = CHOICES[seed % 5] | {"missing": missing, "counts": np.arange(60) % 5 if seed % 3 else None}
        matrix = [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.lil_matrix][seed // 6](rows)
        assert reading(matrix, y, **choices) == reading(rows, y, **choices)


def test_the_target_the_counts_and_an_id_may_be_columns_of_the_matrix():
    random = np.random.default_rng(0)
    rows = np.column_stack([np.arange(40), random.integers(3, size=(40, 4))])
    choices = {"columns": ["id", "a", "n", "b", "class"], "counts": "n"}
    found = reading(sparse.csr_array(rows), **choices)
    assert found == reading(rows, **choices)
    assert [column.name for column in found[0]] == ["a", "b"]


@pytest.mark.parametrize("seed", range(12))
def test_a_matrix_is_encoded_sent_and_solved_as_its_dense_twin(seed):
    rows, _ = random_rows(seed, np.float64)
    y = np.nan_to_num(rows[:, 0]) > np.nan_to_num(rows[:, 1])
    dense, table = (oracle.from_rows(given, y, missing="indicator") for given in (rows, sparse.csr_array(rows)))
    assert encode(table.space, sparse.csr_array(rows)).tolist() == dense.values.tolist()
    sent = concept_from_proto(concept_to_proto(table))
    assert isinstance(sent.values, SparseValues)
    assert (sent.columns, sent.values.tolist()) == (dense.columns, dense.values.tolist())
    answer = oracle.solve(table)
    assert answer.degree == oracle.solve(dense).degree
    assert answer.predict(sparse.csr_array(rows)) == y.tolist()
    if answer.classifier is not None:
        assert np.allclose(*map(answer.classifier.predict_proba, (sparse.csr_array(rows), rows)))


def test_new_rows_keep_their_decimals_and_need_known_levels():
    space = oracle.from_rows([[0.5, 1], [1.5, 2]], [0, 1], categorical=[2]).space
    rows = np.array([[0.125, 2], [0, 1]])
    assert encode(space, sparse.csr_array(rows)).tolist() == encode(space, rows).tolist()
    for bad, cause in [
        ([[1, 0]], "unseen level '0'"),
        ([[np.nan, 1]], "its value is missing"),
        ([[1]], "not 2"),
    ]:
        with pytest.raises(InputError, match=cause):
            encode(space, sparse.csr_array(bad))


def test_what_needs_dense_rows_takes_a_narrow_matrix_and_names_the_limit_for_a_wide_one():
    rows, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 0, 0, 1]
    table, wide = (oracle.from_rows(m, y) for m in (sparse.csr_array(rows), sparse.eye_array(4, 2001)))
    assert oracle.solve(table, minimise="weights").objective.value == 2
    assert oracle.solve(table, minimise="terms").objective.value == 3
    assert oracle.solve(table, minimise="errors", degree=0).objective.value == 1
    assert oracle.solve(table, model="tan").status == "solved"
    assert (
        oracle.solve(oracle.from_rows(sparse.csr_array(rows), y, numeric="all"), model="gaussian").degree == 1
    )
    assert oracle.learn(table).constructed.degree == oracle.to_pulp(table).degree == 1
    assert "<html" in oracle.explanation_page(oracle.explain(table), table)
    assert oracle.teach(table).rows
    assert oracle.to_sklearn(oracle.solve(table), table).predict(rows).tolist() == y
    for call in (oracle.learn, oracle.explain, oracle.teach, oracle.to_pulp):
        with pytest.raises(InputError, match="needs dense rows, which may have 2,000 columns"):
            call(wide)
    with pytest.raises(InputError, match="minimising terms needs dense rows"):
        oracle.solve(wide, minimise="terms")


def test_a_wide_matrix_takes_memory_for_its_entries_alone():
    random = np.random.default_rng(0)
    cells = random.integers([20_000, 20_000], size=(30_000, 2)).T
    matrix = sparse.coo_array((random.choice([-1, 1, 2], 30_000), tuple(cells)), shape=(20_000, 20_000))
    tracemalloc.start()
    table = oracle.from_rows(matrix, np.arange(20_000) % 2)
    sent = concept_from_proto(concept_to_proto(table))
    assert sent.point_ids.tolist() == table.point_ids.tolist()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 << 20
    only_bits = (matrix.min(axis=0).toarray() >= 0) & (matrix.max(axis=0).toarray() <= 1)
    assert [column.numeric for column in table.columns] == (~only_bits).ravel().tolist()


def test_too_many_columns_are_refused():
    with pytest.raises(InputError, match="a sparse table may have 1,000,000 columns; this one has 1,000,001"):
        oracle.from_rows(sparse.csr_array((2, 1_000_001)), [0, 1])


@pytest.mark.parametrize(
    ("field", "values", "cause"),
    [
        ("starts", [0, 3, 2], "must rise from 0"),
        ("starts", [0, 2], "expected 3 integers"),
        ("columns", [0, 1, 2], "indices below 2"),
        ("columns", [1, 0, 1], "must increase within each row"),
        ("entries", [1, 1, 9], "must hold indices"),
    ],
)
def test_a_faulty_sparse_message_is_refused(field, values, cause):
    message = concept_to_proto(oracle.from_rows(sparse.csr_array([[1, 1], [0, 1]]), [0, 1]))
    getattr(message.table.sparse, field).Clear()
    getattr(message.table.sparse, field).values.extend(map(str, values))
    with pytest.raises(InputError, match=cause):
        concept_from_proto(message)
