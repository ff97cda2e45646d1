from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from oracle.base.limits import Budget
from oracle.studies.fit import features
from oracle.studies.fit.features import OrderFeatures
from oracle.studies.fit.sample import Sample
from oracle.studies.fit.validation import (
    cross_validate,
    errors_of,
    fit_all_rows,
    folds_of_copies,
    folds_of_points,
)


def noisy(classes, size=150):
    rng = np.random.default_rng(classes)
    rows = rng.normal(size=(size, 3))
    labels = (
        rows @ rng.normal(size=(3, classes)) + rows[:, :classes] ** 2 + rng.normal(size=(size, classes))
    ).argmax(1)
    return Sample.of(rows, labels, classes, np.ones(size))


@pytest.mark.parametrize("order", [1, 2])
def test_the_fit_is_logistic_regression_on_the_listed_terms(order):
    sample, penalty = noisy(3), 0.003
    terms = rows = sample.rows.matrix
    if order == 2:  # the terms of ((1 + x·z) / 2)², without the constant
        pairs = combinations_with_replacement(range(3), 2)
        products = [rows[:, i] * rows[:, j] * (1 if i == j else 2**0.5) for i, j in pairs]
        terms = np.column_stack([rows * 2**0.5, *products]) / 2
    theirs = LogisticRegression(C=1 / (penalty * len(rows)), tol=1e-10).fit(terms, sample.counts.argmax(axis=0))
    ours = fit_all_rows(OrderFeatures.of(sample, order, Budget()), penalty, Budget())
    assert np.allclose(softmax(ours.scores(sample.rows), axis=1), theirs.predict_proba(terms), atol=2e-3)


def test_folds_fitted_together_err_as_folds_fitted_alone():
    sample = noisy(2)
    held_out, shared, alone = folds_of_points(sample.counts, 4), OrderFeatures.of(sample, 2, Budget()), 0
    for held in held_out:
        part = replace(sample, counts=sample.counts - held)
        alone += errors_of(
            fit_all_rows(OrderFeatures.of(part, 2, Budget()), 0.01, Budget()).scores(sample.rows).T, held
        )
    assert cross_validate(shared, held_out, Budget(), [0.01]).errors == pytest.approx(alone, abs=1)


def test_few_anchors_are_enough_for_few_terms(monkeypatch):
    sample = noisy(2)
    whole = fit_all_rows(OrderFeatures.of(sample, 3, Budget()), 0.01, Budget())
    monkeypatch.setattr(features, "MOST_ANCHORS", 30)
    monkeypatch.setattr(features, "_BLOCK_ROWS", 64)
    monkeypatch.setattr(features, "_MOST_ROTATED", 0)
    few = fit_all_rows(OrderFeatures.of(sample, 3, Budget()), 0.01, Budget())
    assert len(few.anchors) == 20 and np.allclose(few.scores(sample.rows), whole.scores(sample.rows), atol=0.01)


def test_each_example_is_held_out_once_and_classes_are_spread_evenly():
    counts = np.random.default_rng(0).integers(0, 9, (3, 40)).astype(float)
    by_copy, by_point = folds_of_copies(counts, 5), folds_of_points(counts, 5)
    assert (by_copy.sum(axis=0) == counts).all() and (by_point.sum(axis=0) == counts).all()
    assert np.ptp(by_copy.sum(axis=2), axis=0).max() <= 1
    assert (by_point.any(axis=1).sum(axis=0) <= 1).all()
