import json
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

import oracle
from oracle.answers.answer import blank_answer
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto
from oracle.answers.question import Options
from oracle.base.arithmetic.integers import integers
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.limits import Budget
from oracle.concepts.space import Column
from oracle.concepts.table import Table
from oracle.concepts.terms import Terms
from oracle.construct.choice import with_classifier
from oracle.v1 import answer_pb2 as pb
from tests.support.concepts import random_rows


def linear_rows(seed, classes, offset=0):
    """Three numeric columns and two categorical ones, labelled by a hidden linear rule."""
    rng = np.random.default_rng(seed)
    numbers, levels = rng.integers(-400, 400, size=(60, 3)) / 100, rng.integers(3, size=(60, 2))
    scores = np.column_stack([numbers, levels == 1, levels == 2]) @ rng.normal(size=(7, classes))
    rows = [
        [*(str(offset + Decimal(str(x))) for x in own), *("abc"[i] for i in codes)]
        for own, codes in zip(numbers.tolist(), levels, strict=True)
    ]
    labels = [f"k{label}" for label in scores.argmax(axis=1)]
    return oracle.from_rows(rows, labels), rows, labels


def answer_with(table, terms, weights, status="solved"):
    """The answer for a polynomial that is given, and so may have any weights."""
    polynomial = oracle.Polynomial(Terms(terms), integers(weights))
    question, degree = Options.of(degree=polynomial.degree).question, polynomial.degree
    answer = replace(blank_answer(table, question), polynomial=polynomial, bounds=(0, degree))
    if status == "solved":
        answer = replace(answer, status=oracle.Status.SOLVED, degree=degree)
    answer = with_classifier(answer, table, Budget())
    oracle.verify(oracle.from_json(oracle.to_json(answer)), table)
    return answer


@pytest.mark.parametrize("seed", range(12))
def test_at_degree_1_naive_bayes_has_the_same_posterior(seed):
    table, rows, labels = linear_rows(seed, classes=2 + seed % 3, offset=[0, 10**6][seed % 2])
    answer = oracle.solve(table)
    model, naive = answer.classifier, answer.classifier.naive_bayes
    probabilities = model.predict_proba(rows)
    assert (model.order, model.predict(rows)) == (1, labels)
    assert [model.classes[best] for best in probabilities.argmax(axis=1)] == labels
    assert 0.7 < np.median(probabilities.max(axis=1)) < 1 - model.floor / 2
    assert model.priors.min() > 0.01

    # The textbook's formula, from the published parts alone.
    joint = np.tile(model.log_priors, (len(rows), 1))
    for name, cells in zip(table.variables, zip(*rows, strict=True), strict=True):
        if name in naive.tables:
            assert np.allclose(naive.tables[name].sum(axis=1), 1)
            joint += np.log(naive.tables[name][:, ["abc".index(cell) for cell in cells]]).T
        else:
            means, variance = naive.gaussians[name]
            offsets = np.array(cells, float)[:, None] - means
            joint -= offsets**2 / variance / 2 + np.log(2 * np.pi * variance) / 2
    assert np.allclose(joint, model.log_likelihood(rows) + model.log_priors)
    weights = np.exp(joint - joint.max(axis=1, keepdims=True))
    k, shares = len(model.classes), weights / weights.sum(axis=1, keepdims=True)
    assert np.allclose((1 - model.floor) * shares + model.floor / k, probabilities, atol=1e-6)
    assert model.parameter_count == k - 1 + k * (3 + 2 * 2) + 3


@pytest.mark.parametrize("packed", [False, True])
def test_it_travels_in_a_field_of_its_own(packed):
    table, rows, _ = linear_rows(1, classes=3)
    answer = oracle.solve(table)
    message, data = answer_to_proto(answer, packed), json.loads(oracle.to_json(answer))
    assert not message.HasField("classifier") and "classifier" not in data
    assert data["posterior"].keys() == {"scale", "floor", "parameter_count", "naive_bayes"}
    for copy in (
        answer_from_proto(pb.Answer.FromString(message.SerializeToString())),
        oracle.from_json(json.dumps(data)),
    ):
        oracle.verify(copy, table)
        assert (copy.classifier.predict_proba(rows) == answer.classifier.predict_proba(rows)).all()
        assert (copy.classifier.log_likelihood(rows) == answer.classifier.log_likelihood(rows)).all()
    message.ClearField("polynomial")
    with pytest.raises(oracle.InputError, match="posterior: needs a polynomial"):
        answer_from_proto(message)
    data["posterior"]["floor"] = 1
    with pytest.raises(oracle.InputError, match=r"posterior\.floor must be from 0 to 0\.9"):
        oracle.from_json(json.dumps(data))
    data["posterior"]["scale"] = "-1"
    with pytest.raises(oracle.InputError, match=r"posterior\.scale must be positive"):
        oracle.from_json(json.dumps(data))


def test_above_degree_1_there_is_only_the_posterior():
    model = oracle.solve(oracle.from_rows([[0.5], [1.5], [2.5]], ["p", "q", "p"])).classifier
    assert (model.order, model.naive_bayes, model.priors, model.parameter_count) == (2, None, None, 3)
    assert model.predict([[0.5], [1.5], ["1e900"]]) == ["p", "q", "p"]
    assert model.predict_proba([["1e900"]]).tolist() == [[0.75, 0.25]]
    with pytest.raises(oracle.InputError, match="no model of x"):
        model.log_likelihood([[1]])


def test_the_likeliest_class_is_the_exact_one_however_small_its_lead():
    rows = [["-5.5"], ["-4.5"], ["1"], [f"1.{2:040}"], ["7.5"], ["8.5"]]
    table = oracle.from_rows(rows, list("pppqqq"))
    model = answer_with(table, [(), (0,)], [-(10**440) - 10**400, 10**440]).classifier
    assert model.predict_proba(rows).argmax(axis=1).tolist() == [0, 0, 0, 1, 1, 1]
    assert model.naive_bayes is not None and len(model.scale.as_tuple().digits) <= 2


@pytest.mark.parametrize("start", [10**18, 10**400])
def test_naive_bayes_is_left_out_if_float64_cannot_hold_it(start):
    table = Table(
        (Column("x"),),
        integers([[start + i] for i in range(4)]),
        ("p", "q"),
        np.arange(4) // 2,
        np.arange(4) + 1,
    )
    answer = answer_with(table, [(), (0,)], [-2 * start - 3, 2])
    assert answer.classifier.naive_bayes is None
    assert "float64 cannot hold it" in answer.notes[-1]
    assert answer.classifier.predict([[start + 1], [start + 2]]) == ["p", "q"]


def test_one_class_is_certain():
    model = oracle.solve(oracle.from_rows([[0.5, "a"], [1.5, "b"]], ["p", "p"])).classifier
    assert (model.order, model.predict([[9, "a"]]), model.predict_proba([[9, "a"]]).tolist()) == (
        0,
        ["p"],
        [[1]],
    )


def test_a_limit_leaves_a_categorical_table_its_posterior():
    table = random_rows(np.random.default_rng(0), 30, 4, classes=3)
    proved = oracle.solve(table, detail="proof")
    undecided = replace(proved, status=oracle.Status.UNDECIDED, degree=None, reason="time")
    rows = [["abc"[code] for code in row] for row in table.values]
    for answer, budget in ((undecided, Budget()), (proved, Budget(memory=1))):
        complete = with_classifier(answer, table, budget)
        assert isinstance(complete.classifier, oracle.PosteriorClassifier)
        assert complete.classifier.predict(rows) == [table.classes[label] for label in table.labels]
        oracle.verify(complete, table)
    assert "distributions are left out" in complete.notes[-1]


@pytest.mark.parametrize("formula", ["a ^ b ^ c", "sum(x1..x20) - sum(y1..y10) >= 7 & sum(z1..z3) >= 2"])
def test_an_undecided_boolean_answer_predicts(formula):
    concept = oracle.from_formula(formula)
    concept = concept.truth_table() if len(concept.variables) < 25 else concept
    undecided = replace(oracle.solve(concept, detail="proof"), status=oracle.Status.UNDECIDED, degree=None)
    answer = oracle.from_json(oracle.to_json(with_classifier(undecided, concept, Budget())))
    oracle.verify(answer, concept)
    points = np.random.default_rng(0).random((50, len(concept.variables))) < 0.6
    assert answer.classifier.predict_proba(points).argmax(axis=1).tolist() == answer.predict(points)


@pytest.mark.parametrize("levels", [(), ("0", "1")])
def test_sparse_rows_are_never_all_written_out(levels, monkeypatch):
    rng, width = np.random.default_rng(0), 3000
    matrix = (rng.random((400, width)) < 0.01).astype(np.int64)
    weights = 2 * rng.integers(-9, 10, size=width)
    columns = tuple(Column(f"w{i}", levels) for i in range(width))
    table = Table(columns, SparseValues.of(matrix), ("p", "q"), (matrix @ weights >= 0) * 1, np.arange(400) + 1)
    dense = SparseValues.dense
    monkeypatch.setattr(
        SparseValues, "dense", lambda rows: dense(rows) if len(rows) < 20 else pytest.fail("dense")
    )
    model = answer_with(table, [(), *((i,) for i in range(width))], [1, *weights.tolist()]).classifier
    assert model.predict(matrix[:5]) == ["pq"[label] for label in table.labels[:5]]
    assert model.log_likelihood(matrix[:5]).shape == (5, 2)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda naive: {"means": naive.means * 1.001}, "log-odds may differ"),
        (lambda naive: {"variances": naive.variances * 1.001}, "log-odds may differ"),
        (lambda naive: {"log_priors": np.log([0.2, 0.8])}, "log-odds may differ"),
        (lambda naive: {"log_probabilities": naive.log_probabilities[:, ::-1]}, "log-odds may differ"),
        (lambda naive: {"log_priors": naive.log_priors + 0.01}, "priors"),
        (lambda naive: {"log_probabilities": naive.log_probabilities + 0.01}, "sum to 1"),
        (lambda naive: {"variances": -naive.variances}, "not positive"),
        (lambda naive: {"means": naive.means * np.nan}, "finite"),
        (lambda naive: {"means": naive.means + 1e300}, "beyond the range"),
        (lambda naive: {"means": naive.means[:, 1:]}, "each class and column"),
    ],
)
def test_a_forged_naive_bayes_model_is_rejected(change, fault):
    table, _, _ = linear_rows(0, classes=2)
    answer = oracle.solve(table)
    naive = answer.classifier.naive_bayes
    forged = replace(answer.classifier, naive_bayes=replace(naive, **change(naive)))
    with pytest.raises(oracle.ProofError, match=fault):
        oracle.verify(replace(answer, classifier=forged), table)


def test_a_forged_posterior_is_rejected():
    table, _, _ = linear_rows(0, classes=2)
    answer = oracle.solve(table)
    opposite = replace(answer.polynomial, weights=-answer.polynomial.weights)
    for change, fault in (
        ({"scale": Decimal(-1)}, "positive"),
        ({"polynomial": opposite}, "answer's polynomial"),
    ):
        with pytest.raises(oracle.ProofError, match=fault):
            oracle.verify(replace(answer, classifier=replace(answer.classifier, **change)), table)
