import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB

from oracle import InputError, ProofError, from_formula, from_rows, read, solve
from oracle.studies.estimators.export import to_sklearn
from tests.studies.learn.oracles import cube


@pytest.mark.parametrize(
    ("file", "model", "kind"),
    [
        ("agaricus-lepiota.data", "polynomial", CategoricalNB),
        ("house-votes-84.data", "polynomial", CategoricalNB),
        ("balance-scale.data", "polynomial", CategoricalNB),
        ("wine.data", "gaussian", GaussianNB),
    ],
)
def test_exports_make_no_error_on_public_data(public_data, file, model, kind):
    path, numeric = public_data / "tables" / file, "all" if model == "gaussian" else None
    (table,) = read(path, target=1, numeric=numeric, categorical_up_to=12)
    answer, frame = solve(table, model=model), pd.read_csv(path, header=None)
    rows, labels = frame.iloc[:, 1:], frame[0]

    bare = to_sklearn(answer, table)
    assert type(bare) is kind
    assert (bare.predict(rows.to_numpy() if numeric else table.values) == labels).all()

    pipeline = pickle.loads(pickle.dumps(to_sklearn(answer, table, encoder=True)))
    assert pipeline.score(rows, labels) == 1
    some = rows[:200]
    floor = answer.classifier.floor if numeric else 0
    floored = (1 - floor) * pipeline.predict_proba(some) + floor / len(answer.classes)
    assert np.allclose(floored, answer.classifier.predict_proba(some), atol=1e-7)
    assert list(map(str, pipeline.predict(some))) == answer.predict(some)


@pytest.mark.parametrize(
    "text", ["atleast(3, x1..x7)", "a & !b | c", "5*a - 3*b + 2*c + 2*d - e >= 3", "a | !a"]
)
def test_a_boolean_concept_becomes_a_bernoulli_model(text):
    answer = solve(text)
    model, points = to_sklearn(answer, text), cube(len(answer.variables))
    assert type(model) is BernoulliNB
    assert (model.predict(points) == (from_formula(text).truth_table().labels > 0)).all()
    assert np.allclose(model.predict_proba(points), answer.classifier.predict_proba(points))


def test_a_wide_concept_is_exported():
    model = to_sklearn(solve("atleast(218, h1..h435)"), "atleast(218, h1..h435)")
    assert model.predict(np.tri(436, 435, -1)).tolist() == [0] * 218 + [1] * 218


def test_a_pipeline_takes_columns_by_name():
    frame = pd.DataFrame({"sky": ["sun", "rain", "fog", "sun"], "floor": [1, 2, 2, 3]})
    table = from_rows(frame, ["go", "stay", "go", "stay"], categorical=["floor"])
    pipeline = to_sklearn(solve(table), table, encoder=True)
    assert pipeline.predict(frame[["floor", "sky"]]).tolist() == ["go", "stay", "go", "stay"]
    with pytest.raises(InputError, match="'sky' has the unseen level 'snow'"):
        pipeline.predict([["snow", 1]])


def test_what_float64_cannot_hold_is_refused():
    comparator = " + ".join(f"{2**i}*a{i} - {2**i}*b{i}" for i in range(60)) + " > 0"
    with pytest.raises(InputError, match="float64 cannot hold"):
        to_sklearn(solve(comparator), comparator)
    close = from_rows([["0"], ["1"], ["1.00000000000000000001"], ["2"]], [0, 0, 1, 1], numeric="all")
    with pytest.raises(InputError, match=r"float64 cannot hold.*line"):
        to_sklearn(solve(close, model="gaussian"), close)


def test_what_is_not_naive_bayes_is_refused():
    iris = from_rows(*load_iris(return_X_y=True))
    for concept, options, message in [
        ("a ^ b", {}, "order 2"),
        ("a & b", {"detail": "proof"}, "no classifier"),
        (iris, {"model": "gaussian"}, "full Gaussians"),
    ]:
        with pytest.raises(InputError, match=message):
            to_sklearn(solve(concept, **options), concept)


def test_an_answer_about_another_concept_is_refused():
    with pytest.raises(ProofError):
        to_sklearn(solve("a & b"), "a | b")
