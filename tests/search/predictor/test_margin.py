import numpy as np
import pytest
from scipy.optimize import nnls

import oracle
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.search.predictor.kernel import Kernel, KernelSum
from oracle.search.predictor.margin import Effort, leads, widest_margin


def kernel_of(rng, rows, degree):
    """Two numeric columns of whole numbers, between categorical ones."""
    cells = [
        [rng.choice(list("abc")), *rng.integers(-5, 6, 2).tolist(), rng.choice(list("wxyz"))]
        for _ in range(rows)
    ]
    table = oracle.from_rows(cells, np.arange(rows) % 2)
    factors = table.space.design(table.values, [(f,) for f in range(len(table.space.factors))])
    return table, Kernel(table.space, factors.astype(float), degree, np.arange(4))


@pytest.mark.parametrize("degree", [1, 2, 3, 5])
@pytest.mark.parametrize("axes", [[0, 1, 2, 3], [3, 0], [2]])
def test_the_terms_give_the_scores_of_the_kernel(degree, axes):
    rng = np.random.default_rng(degree)
    table, kernel = kernel_of(rng, 40, degree)
    fit = KernelSum(kernel.on(np.array(axes)), np.arange(9), rng.normal(size=(9, 3)))
    terms, weights = fit.expanded()
    assert terms == list(table.space.terms_up_to(degree, axes))
    assert np.allclose(table.space.design(table.values, terms) @ weights, fit.scores(np.arange(40)))


@pytest.mark.parametrize("classes", [2, 4])
def test_the_margin_is_that_of_the_whole_dual_problem(classes):
    rng = np.random.default_rng(classes)
    _, kernel = kernel_of(rng, 300, 2)
    rows = np.arange(300)
    labels = kernel.sums(rows, rows[:8], rng.normal(size=(8, classes)))
    labels = (labels - labels.mean(axis=0)).argmax(axis=1)
    margin = widest_margin(kernel, labels, classes, Effort(10, Budget()))
    assert margin.separates and leads(margin.scores(rows), labels).min() > 0.85

    own, rivals = np.nonzero(labels[:, None] != np.arange(classes))
    signs = np.eye(classes)[labels[own]] - np.eye(classes)[rivals]
    root = np.linalg.cholesky(kernel.between(own, own) * (signs @ signs.T) + 1e-7 * np.eye(len(own)))
    best = nnls(root.T, np.linalg.solve(root, np.ones(len(own))))[0].sum()
    assert np.vdot(margin.weights, margin.scores(margin.anchors)) == pytest.approx(best, rel=0.05)


def test_rows_that_overlap_are_not_called_separated_and_effort_is_limited():
    table, kernel = kernel_of(np.random.default_rng(0), 100, 1)
    assert not widest_margin(kernel, table.labels, 2, Effort(10, Budget())).separates
    with pytest.raises(LimitError, match="too large"):
        widest_margin(kernel, table.labels, 2, Effort(1e-4, Budget()))
