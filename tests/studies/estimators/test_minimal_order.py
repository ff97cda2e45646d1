import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator
from sklearn.utils.validation import check_is_fitted

from oracle import InputError, LimitError, RegularisedOrderClassifier, Status, verify
from oracle.api import answer_one
from oracle.base.arithmetic.sparse import SparseValues
from oracle.studies.estimators import minimal_order
from oracle.studies.estimators.export import to_sklearn
from oracle.studies.estimators.minimal_order import MinimalOrderClassifier
from tests.studies.learn.oracles import cube


@pytest.mark.filterwarnings("ignore:.*overruled")
def test_it_passes_scikit_learns_checks():
    results = check_estimator(MinimalOrderClassifier(), on_skip=None)
    assert len(results) > 50
    assert {r["check_name"] for r in results if r["status"] != "passed"} <= {"check_array_api_input"}
    check_dataframe_column_names_consistency("MinimalOrderClassifier", MinimalOrderClassifier())


@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_weights_and_predictions_agree(classes):
    rng = np.random.default_rng(classes)
    rows, fresh = (rng.normal(50, 1, (size, 2)).round(3) for size in (25, 200))
    labels = rng.integers(0, classes, 25) * 10
    model = MinimalOrderClassifier().fit(rows, labels)
    assert (model.predict(rows) == labels).all()
    verify(model.answer_, model.concept_)
    assert model.answer_.bounds == (model.degree_, model.degree_)

    scores = model.decision_function(fresh)
    scores = np.column_stack([0 * scores, scores]) if classes == 2 else scores
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares, floor = shares / shares.sum(axis=1, keepdims=True), model.answer_.classifier.floor
    assert np.allclose(model.predict_proba(fresh), (1 - floor) * shares + floor / classes, atol=1e-6)
    assert (model.classes_[model.predict_proba(fresh).argmax(axis=1)] == model.predict(fresh)).all()


def test_the_weights_are_those_of_the_decision_function():
    rows = np.array([[0.5, 1.25], [1.5, 1.25], [2.5, 1.5], [1.5, 3.5], [1.25, -2.0]])
    model = MinimalOrderClassifier().fit(rows, [0, 1, 0, 0, 0])
    x, y = rows.T
    values = {"1": 1, "x0": x, "x1": y, "x0^2": x**2, "x0·x1": x * y, "x1^2": y**2}
    total = sum(weight * values[term] for term, weight in zip(model.terms_, model.weights_[0], strict=True))
    assert model.degree_ == 2
    assert np.allclose(total, model.decision_function(rows))


def test_on_binary_rows_it_is_the_constructed_naive_bayes_classifier():
    labels = cube(7).sum(axis=1) >= 3
    model = MinimalOrderClassifier().fit(cube(7).astype(float), labels)
    assert (model.degree_, model.score(cube(7), labels)) == (1, 1)
    exported = to_sklearn(model.answer_, model.concept_)
    assert np.allclose(model.predict_proba(cube(7)), exported.predict_proba(cube(7)))
    assert cross_val_score(model, cube(7), labels, cv=3).shape == (3,)


def test_a_data_frame_keeps_its_kinds_and_names():
    frame = pd.DataFrame(
        {
            "id": [1, 2, 3, 4, 5, 6],
            "sky": ["sun", "rain", None, "sun", "rain", None],
            "size": pd.Categorical([1, 2, 3, 3, 2, 1]),
            "windy": [True, False, True, False, True, False],
        }
    )
    labels = ["go", "stay", "stay", "go", "stay", "go"]
    model = pickle.loads(pickle.dumps(MinimalOrderClassifier(keep_rows=True).fit(frame, labels)))
    assert [(c.name, c.numeric) for c in model.concept_.columns] == list(zip(frame, [1, 0, 0, 0], strict=True))
    assert model.predict(frame).tolist() == labels
    with pytest.raises(InputError, match="'sky' has the unseen level 'fog'"):
        model.predict(frame.assign(sky="fog"))


@pytest.mark.parametrize("categorical", ["all", [0], ["x0"], [True]])
def test_numbers_can_be_declared_categorical(categorical):
    rows, labels = [[1], [2], [3], [4]], [0, 1, 0, 1]
    assert MinimalOrderClassifier().fit(rows, labels).degree_ == 3
    assert MinimalOrderClassifier(categorical=categorical).fit(rows, labels).degree_ == 1


@pytest.mark.parametrize("categorical", ["some", [5], ["z"], 3, [False, False], [False, 0]])
def test_a_bad_list_of_columns_is_refused(categorical):
    with pytest.raises(InputError, match="categorical"):
        MinimalOrderClassifier(categorical=categorical).fit([[1], [2]], [0, 1])


def test_conflicting_rows_keep_their_commonest_label():
    with pytest.warns(UserWarning, match="overruled 2 rows"):
        model = MinimalOrderClassifier().fit([[0], [0], [0], [1], [1]], ["a", "b", "b", "b", "a"])
    assert (model.predict([[0], [1]]).tolist(), model.n_overruled_) == (["b", "a"], 2)


def test_a_pickle_holds_the_rows_only_if_asked():
    rows = np.random.default_rng(0).integers(10**8, 10**9, (40, 2))
    labels = rows[:, 0] > rows[:, 1]
    for keep in (False, True):
        model = MinimalOrderClassifier(keep_rows=keep).fit(rows, labels)
        stored = pickle.dumps(model)
        assert {value.tobytes() in stored for value in rows.ravel()} == {keep}
        assert hasattr(model, "concept_") and hasattr(copy := pickle.loads(stored), "concept_") == keep
        assert (copy.predict_proba(rows) == model.predict_proba(rows)).all()


@pytest.mark.parametrize("estimator", [MinimalOrderClassifier, RegularisedOrderClassifier])
def test_a_fit_that_fails_leaves_it_unfitted(estimator):
    model = estimator().fit([[0.5], [1.5], [2.5], [3.5]], [0, 0, 1, 1])
    with pytest.raises(ValueError, match="inconsistent numbers of samples"):
        model.fit([[0.5], [1.5], [2.5]], [0, 1])
    with pytest.raises(NotFittedError):
        check_is_fitted(model)


def test_a_limit_without_a_polynomial_is_an_error():
    with pytest.raises(LimitError, match="time limit"):
        MinimalOrderClassifier(time_limit=1e-9).fit(cube(4), cube(4).sum(axis=1) % 2)


def test_a_limit_with_a_polynomial_is_a_warning(monkeypatch):
    def cut_short(table, options, sample):
        answer = answer_one(table, options, sample=sample)
        return replace(answer, status=Status.UNDECIDED, degree=None, classifier=None, reason="out of time")

    monkeypatch.setattr(minimal_order, "answer_one", cut_short)
    with pytest.warns(ConvergenceWarning, match="degree 2 makes no error"):
        assert MinimalOrderClassifier().fit(cube(2), [0, 1, 1, 0]).predict(cube(2)).tolist() == [0, 1, 1, 0]


def test_without_scikit_learn_the_extra_is_named():
    script = (
        "import sys; sys.modules['sklearn'] = None; import oracle.studies.learn.learn,"
        " oracle.studies.estimators.export"
    )
    failure = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert 'MissingExtraError: this needs the "sklearn" extra' in failure


@pytest.mark.parametrize("values", [[0, 1], [False, True], [0, 0, 1, 2, -3], [0, 0, 0.1, 1 / 3]])
@pytest.mark.parametrize("categorical", ["auto", [1]])
def test_a_sparse_matrix_is_fitted_as_its_dense_twin(values, categorical):
    X = np.unique(np.random.default_rng(0).choice(values, (25, 4)), axis=0)
    y = (X[:, 0] != 0) ^ (X[:, 1] != 0)
    dense, model = (MinimalOrderClassifier(categorical=categorical).fit(x, y) for x in (X, sparse.csc_array(X)))
    assert isinstance(model.concept_.values, SparseValues)
    assert (model.concept_.columns, model.degree_) == (dense.concept_.columns, dense.degree_)
    model = pickle.loads(pickle.dumps(model))
    assert model.score(sparse.coo_matrix(X), y) == dense.score(sparse.csr_array(X), y) == 1
    assert np.array_equal(model.predict_proba(sparse.csr_array(X)), model.predict_proba(X))


@pytest.mark.parametrize("form", [np.array, list, sparse.csr_array])
def test_one_error_names_every_column_with_a_gap(form):
    X = form([[0.5, 1, 0], [0, 2, np.inf], [np.nan, 3, np.nan]])
    with pytest.raises(InputError, match=r"columns 0 \(row 2\), 2 \(row 1\) of X are numeric but contain NaN"):
        MinimalOrderClassifier().fit(X, [0, 1, 1])
