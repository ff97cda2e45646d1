from fractions import Fraction
from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest

from oracle import LimitError, Status, from_formula, from_rows
from oracle.base import limits
from oracle.base.limits import Budget
from oracle.studies.learn import iterative, newton
from oracle.studies.learn.iterative import fit_log_linear
from oracle.studies.learn.learn import sample_of_formula
from oracle.studies.learn.sample import sample_of_table, sample_of_truth_table
from oracle.studies.learn.study import learn
from tests.studies.learn.oracles import cube, table_of


def margins(table, order):
    others = combinations(range(table.ndim), table.ndim - order)
    return [(axes, table.sum(axis=axes, keepdims=True)) for axes in others]


def proportional_fitting(data, order):
    model = np.full(data.shape, 1 / data.size)
    for _ in range(300):
        for axes, wanted in margins(data, order):
            model *= wanted / np.maximum(model.sum(axis=axes, keepdims=True), 1e-300)
    return model


def fitted(counts, **options):
    cells = list(product(*map(range, counts.shape[1:])))
    labels = np.arange(len(counts)).repeat(len(cells))
    learning = learn(
        from_rows(cells * len(counts), labels, categorical="all"), counts=counts.ravel(), **options
    )
    assert learning.convergence.converged
    return np.exp(learning.fitted.log_likelihood(cells)).T.reshape(counts.shape)


@pytest.mark.parametrize(("sizes", "order"), [((2, 2, 2), 2), ((3, 2, 4), 2), ((2, 3, 2, 2), 3), ((3, 3), 5)])
def test_the_fit_is_that_of_proportional_fitting(sizes, order):
    counts = np.random.default_rng(order).integers(1, 30, (3, *sizes))
    for model, data in zip(fitted(counts, order=order), counts, strict=True):
        assert np.allclose(model, proportional_fitting(data / data.sum(), min(order, len(sizes))), atol=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_sparse_data_keep_their_margins_and_their_exact_zeros(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(1, 9, (2, 2, 3, 2, 3)) * (rng.random((2, 2, 3, 2, 3)) < 0.3)
    for model, data in zip(fitted(counts, order=2), counts, strict=True):
        possible = np.ones(data.shape, bool)
        for axes, wanted in margins(data / data.sum(), 2):
            assert np.allclose(model.sum(axis=axes, keepdims=True), wanted, atol=1e-9)
            possible &= wanted > 0
        assert not model[~possible].any()
        assert model[data > 0].all()


def test_conjugate_gradients_reach_the_same_fit(monkeypatch):
    counts = np.random.default_rng(0).integers(0, 5, (2, 3, 2, 4, 2))
    direct = fitted(counts, order=3)
    monkeypatch.setattr(iterative, "_DIRECT_TERMS", 0)
    assert np.allclose(fitted(counts, order=3), direct, atol=1e-8)


def test_smoothing_adds_to_each_cell_of_the_margins():
    counts = np.array([[[5, 0], [1, 2]], [[0, 0], [3, 1]]])
    expected = (counts + 0.5) / (counts + 0.5).sum(axis=(1, 2), keepdims=True)
    assert np.allclose(fitted(counts, order=2, smoothing=0.5), expected)


def test_the_full_order_learns_any_concept_from_its_enumeration():
    positive = np.random.default_rng(0).random(32) < 0.3
    learning = learn(table_of(positive), order=5)
    assert learning.bayesian.errors == learning.classical.errors == 0
    assert (learning.fitted.predict_proba(cube(5))[:, 1] == positive).all()


def test_parity_ties_below_the_full_order():
    assert learn("a ^ b ^ c ^ d", order=3).bayesian.ties == 16


@pytest.mark.parametrize("order", [2, 3])
def test_fitting_in_groups_agrees_with_fitting_on_the_cube(order):
    concept = from_formula("atleast(2, a, !b, c, d) ^ atleast(2, e, f, g, h, i) & (z | !z)")
    models = [
        fit_log_linear(sample, order, Fraction(0), Budget())[0]
        for sample, _ in (sample_of_formula(concept, Budget()), sample_of_truth_table(concept.truth_table()))
    ]
    assert models[0].space.groups
    grouped, plain = (np.exp(model.log_likelihood(cube(10))) for model in models)
    assert np.allclose(grouped, plain, atol=1e-9)
    assert np.allclose(plain.sum(axis=0), 1)


@pytest.mark.parametrize("text", ["atleast(100, h1..h435)", "atleast(3, x1..x60)", "exactly(10, x1..x40)"])
@pytest.mark.parametrize("order", [2, 3])
def test_a_class_far_out_in_a_groups_tail_is_fitted(text, order):
    assert learn(text, order=order).convergence.converged


def test_a_fit_that_runs_out_of_time_says_so():
    sample, _ = sample_of_truth_table(from_formula("atleast(3, x1..x7)").truth_table())
    model, report = fit_log_linear(sample, 2, Fraction(1), Budget(0))
    assert (report.converged, report.iterations) == (False, 0)
    assert report.gap > 0.1
    assert np.allclose(np.exp(model.log_likelihood(cube(7))).sum(axis=0), 1)


@pytest.mark.parametrize(("seconds", "reason"), [(30, None), (60, "the fit reached the time limit of 60 s")])
def test_a_class_that_is_cut_short_gets_the_time_that_is_left(monkeypatch, seconds, reason):
    whole = learn("atleast(3, x1..x7)", order=2, smoothing=1).fitted
    clock, delays, direction = SimpleNamespace(now=0), [seconds], newton._newton_direction

    def slow_at_first(*arguments):
        clock.now += delays.pop() if delays else 0
        return direction(*arguments)

    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(newton, "_newton_direction", slow_at_first)
    learning = learn("atleast(3, x1..x7)", order=2, smoothing=1)
    assert learning.reason == (reason and f"{reason} before it converged")
    assert np.allclose(learning.fitted.log_likelihood(cube(7)), whole.log_likelihood(cube(7))) == (not reason)


def test_a_column_with_too_many_levels_for_the_time_is_not_begun():
    table = from_rows([[f"u{i}", "ab"[i % 2]] for i in range(3000)], np.arange(3000) % 2, categorical="all")
    sample, _ = sample_of_table(table, np.ones(3000, int), Budget())
    with pytest.raises(LimitError, match="would pass the time limit of 2 s"):
        fit_log_linear(sample, 2, Fraction(0), Budget(2))


def test_a_space_that_is_too_large_is_named():
    rng = np.random.default_rng(0)
    learning = learn(from_rows(rng.integers(0, 2, (30, 40)), rng.integers(0, 2, 30)), order=2)
    assert (learning.status, learning.fitted, learning.constructed.degree) == (Status.UNDECIDED, None, 1)
    assert "too large to fit order 2" in learning.reason
