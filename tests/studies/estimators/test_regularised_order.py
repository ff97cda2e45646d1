import json
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import oracle
from oracle import InputError, RegularisedOrderClassifier

SAVED = Path(__file__).parents[2] / "saved" / "additions"


def noisy(order, size=400, seed=0):
    """The sign of a product of so many columns, with a tenth of the labels flipped."""
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(size, 3))
    return rows, (rows[:, :order].prod(axis=1) > 0) ^ (rng.random(size) < 0.1)


def frame(size=200):
    rng = np.random.default_rng(0)
    sky, heat = rng.choice(["sun", "rain", "fog"], size), rng.normal(20, 5, size)
    columns = {"sky": sky, "heat": heat, "floor": pd.Categorical(rng.integers(1, 4, size))}
    columns |= {"age": pd.array(rng.integers(9, 90, size), "Int64"), "flag": rng.random(size) < 0.5}
    return pd.DataFrame(columns), np.where((sky == "sun") ^ (heat > 20), "go", "stay")


def test_it_passes_scikit_learns_checks():
    results = check_estimator(RegularisedOrderClassifier(), on_skip=None)
    assert "check_sample_weight_equivalence_on_sparse_data" in {r["check_name"] for r in results}
    assert {r["check_name"] for r in results if r["status"] != "passed"} <= {"check_array_api_input"}
    check_dataframe_column_names_consistency("RegularisedOrderClassifier", RegularisedOrderClassifier())


@pytest.mark.parametrize("order", [1, 2, 3])
def test_it_finds_the_order_through_noise(order):
    model = RegularisedOrderClassifier().fit(*noisy(order))
    assert (model.order_, list(model.held_out_errors_)[:3]) == (order, [1, 2, 3])
    assert model.score(*noisy(order, seed=1)) > 0.7


def test_a_parity_is_learned_although_strong_penalties_do_worse_than_a_constant():
    cube = (np.arange(256)[:, None] >> np.arange(8)) & 1
    model = RegularisedOrderClassifier(max_order=4).fit(cube, cube[:, :4].sum(axis=1) % 2)
    assert model.order_ == 4 and model.held_out_errors_[4] < 0.05


def test_an_order_past_the_memory_limit_is_not_tried(monkeypatch):
    monkeypatch.setattr("oracle.base.limits.default_memory_limit", lambda: 200_000)
    rows, labels = np.random.default_rng(0).normal(size=(100, 30)), np.arange(100) % 2
    with pytest.warns(UserWarning, match="only orders below 2"):
        assert list(RegularisedOrderClassifier().fit(rows, labels).held_out_errors_) == [1]
    with pytest.raises(oracle.LimitError, match="memory limit"):
        RegularisedOrderClassifier(order=2).fit(rows, labels)


def test_a_given_order_and_penalty_are_kept():
    model = RegularisedOrderClassifier(order=1, penalty=0.5).fit(*noisy(2))
    assert (model.order_, model.penalty_, model.held_out_errors_) == (1, 0.5, {})
    assert model.score(*noisy(2, seed=1)) < 0.6


def test_units_origins_and_the_scale_of_the_weights_do_not_matter():
    rows, labels = noisy(2)
    plain = RegularisedOrderClassifier(order=2, penalty=0.01).fit(rows, labels).predict_proba(rows)
    moved = rows * [1e-200, 1e200, 1] + [0, 0, 1.7e9]
    model = RegularisedOrderClassifier(order=2, penalty=0.01).fit(moved, labels, np.full(len(rows), 1e-9))
    assert np.allclose(model.predict_proba(moved), plain, atol=1e-3)


def test_heavy_weights_do_not_leak_into_the_held_out_errors():
    rng = np.random.default_rng(0)
    model = RegularisedOrderClassifier().fit(rng.normal(size=(200, 20)), np.arange(200) % 2, np.full(200, 50))
    assert min(model.held_out_errors_.values()) > 0.35


@pytest.mark.parametrize("weight", [None, 0.37])
def test_rows_of_few_levels_that_repeat_are_separate_observations(weight):
    square, parity = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    model = RegularisedOrderClassifier().fit(square * 25, parity * 25, weight)
    assert model.order_ == 2 and model.predict_proba(square)[range(4), parity].min() > 0.99

    rng = np.random.default_rng(0)
    rule, rows = rng.integers(2, size=(6, 6)), rng.integers(6, size=(1000, 2))
    truth = rule[tuple(rows.T)]
    model = RegularisedOrderClassifier().fit(rows.astype(str), truth ^ (rng.random(1000) < 0.1), weight)
    assert model.order_ == 2 and model.score(rows.astype(str), truth) == 1


def test_resampled_rows_of_many_bits_do_not_leak_into_the_held_out_errors():
    rng = np.random.default_rng(0)
    rows, drawn = rng.integers(2, size=(200, 30)), rng.integers(200, size=1000)
    assert min(RegularisedOrderClassifier().fit(rows[drawn], drawn % 2).held_out_errors_.values()) > 0.35


def test_a_few_integers_serve_as_codes_and_as_amounts():
    codes = np.arange(300)[:, None] % 6
    model = RegularisedOrderClassifier(order=1).fit(codes, codes[:, 0] % 2)
    assert model.score(codes, codes[:, 0] % 2) == model.score(sparse.csr_array(codes), codes[:, 0] % 2) == 1
    model.fit(codes, codes[:, 0] > 2)
    assert model.predict([[-20], [25.5]]).tolist() == [False, True]


@pytest.mark.parametrize("order", [1, 2])
def test_an_unseen_level_is_an_equal_mix_of_the_known_ones(order):
    rows, labels = frame()
    model = RegularisedOrderClassifier(order=order).fit(rows, labels)
    known = [model.decision_function(rows.assign(sky=sky)) for sky in ("sun", "rain", "fog")]
    unseen = model.decision_function(rows.assign(sky="hail"))
    assert np.allclose(unseen, np.mean(known, axis=0), atol=1e-4)


@pytest.mark.parametrize("column", ["sky", "heat", "floor", "age"])
def test_a_gap_can_carry_the_signal(column):
    rows, _ = frame()
    gaps = np.arange(len(rows)) % 3 == 0
    complete = RegularisedOrderClassifier(order=1).fit(rows, gaps)
    rows.loc[gaps, column] = None
    assert RegularisedOrderClassifier().fit(rows, gaps).score(rows, gaps) == 1
    assert np.isfinite(complete.predict_proba(rows)).all()


def test_lists_and_frames_give_one_model_and_whole_floats_are_the_same_level():
    rows, labels = frame()
    model = RegularisedOrderClassifier().fit(rows, labels)
    cells = rows.to_numpy(object).tolist()
    listed = RegularisedOrderClassifier(categorical=[2]).fit(cells, labels)
    assert model.order_ == 2 and np.allclose(listed.predict_proba(cells), model.predict_proba(rows))
    assert np.allclose(model.predict_proba(rows.astype({"floor": float})), model.predict_proba(rows))


@pytest.mark.parametrize("order", [1, 2])
def test_a_sparse_matrix_is_fitted_as_its_dense_twin(order):
    rows, labels = noisy(order)
    rows[abs(rows) < 0.5], rows[::9, 2] = 0, np.nan
    dense, thin = (
        RegularisedOrderClassifier(order=order).fit(x, labels) for x in (rows, sparse.csc_matrix(rows))
    )
    for model, given in ((thin, rows), (thin, sparse.coo_array(rows)), (dense, sparse.csr_array(rows))):
        assert np.allclose(model.predict_proba(given), dense.predict_proba(rows), atol=5e-3)


def test_a_sparse_matrix_is_never_made_dense():
    rng, size, width = np.random.default_rng(0), 300, 200_000
    labels = np.arange(size) % 2
    columns = np.column_stack([labels, rng.integers(2, width, (size, 9))]).ravel()
    rows = sparse.csr_array((np.ones(10 * size), (np.repeat(np.arange(size), 10), columns)), (size, width))
    tracemalloc.start()
    try:
        scores = [
            RegularisedOrderClassifier(order=k, keep_rows=k > 1).fit(rows, labels).score(rows, labels)
            for k in (1, 2)
        ]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert scores == [1, 1] and peak < 2 * size * width  # a dense copy takes 8 bytes a cell


def test_rows_that_are_all_alike_give_the_class_shares():
    for size in (1, 3):
        model = RegularisedOrderClassifier().fit([["a", np.nan, 5]] * 4 * size, [0, 0, 0, 1] * size)
        assert np.allclose(model.predict_proba([["b", 1, 2]]), [[0.75, 0.25]], atol=1e-3)


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"order": 0}, 'order must be "auto" or a whole number from 1, not 0'),
        ({"max_order": 1.5}, "max_order must be a whole number"),
        ({"penalty": 0}, "penalty must be"),
        ({"folds": 1}, "folds must be a whole number from 2"),
        ({"categorical": ["wind"]}, "categorical names 'wind'"),
    ],
)
def test_bad_options_are_named(options, fault):
    with pytest.raises(InputError, match=fault):
        RegularisedOrderClassifier(**options).fit(*frame(20))


def test_bad_cells_and_weights_are_named():
    rows, labels = frame(50)
    model = RegularisedOrderClassifier(order=3).fit(rows, labels)
    for value, fault in [
        (np.inf, "row 1: column 'heat' .* 'inf'"),
        ("hot", "'heat' .* 'hot'"),
        (1e300, "row 0"),
    ]:
        with pytest.raises(InputError, match=fault):
            model.predict(rows.assign(heat=value))
    with pytest.raises(InputError, match="negative"):
        model.fit(rows, labels, -np.ones(50))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_saved_models_predict_as_they_did():
    models = pickle.loads((SAVED / "regularised_order.pickle").read_bytes())
    expected = json.loads((SAVED / "regularised_order.json").read_text("utf-8"))
    assert [model.order_ for model in models] == [1, 2, 2]
    for model, (rows, probabilities) in zip(models, expected, strict=True):
        assert np.allclose(model.predict_proba(rows), probabilities)


@pytest.mark.parametrize(
    ("name", "least"), [("heart_statlog", 0.839), ("diabetes", 0.755), ("credit_g", 0.731)]
)
def test_public_tables(public_data, name, least):
    rows = pd.read_csv(public_data / f"pmlb/{name}.tsv.gz", sep="\t")
    labels, model = rows.pop("target"), RegularisedOrderClassifier(max_order=2)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    assert cross_val_score(model, rows, labels, cv=folds).mean() >= least
