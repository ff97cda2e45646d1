import tracemalloc

import numpy as np
from scipy.sparse import csr_array, random_array

from oracle.answers.classifiers import base
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.concepts.space import Column, Space
from oracle.concepts.terms import Terms


def random_classifier(columns, levels, order):
    names = tuple(f"x{i}" for i in range(columns))
    space = Space(names, tuple(Column(name, tuple(map(str, range(levels)))) for name in names))
    terms = Terms(space.terms_up_to(order))
    parameters = np.random.default_rng(0).normal(size=(2, len(terms)))
    return LogLinearClassifier(space, ("no", "yes"), np.log([0.5, 0.5]), terms, parameters)


def test_sparse_rows_have_the_likelihoods_of_dense_ones(monkeypatch):
    monkeypatch.setattr(base, "_BLOCK_CELLS", 500)
    model, source = random_classifier(8, levels=3, order=2), np.random.default_rng(1)
    rows = source.integers(3, size=(50, 8)) * (source.random((50, 8)) < 0.3)
    rows[:8] = 0
    assert np.allclose(model.log_likelihood(csr_array(rows)), model.log_likelihood(rows), rtol=0, atol=1e-12)


def test_sparse_rows_are_never_all_written_out():
    model = random_classifier(2000, levels=2, order=1)
    rows = (random_array((8000, 2000), density=0.0002, rng=2, format="csr") != 0).astype(int)
    tracemalloc.start()
    try:
        logs = model.log_likelihood(rows)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert np.allclose(logs, rows @ model.parameters[:, 1:].T + model.parameters[:, 0])
    assert peak < 8 * 8000 * 2000 / 4
