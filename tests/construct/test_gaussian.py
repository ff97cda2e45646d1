"""The lowest Gaussian rung, its classifier, and the check of that classifier."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import multivariate_normal

from oracle import predict
from oracle.answers.answer import Rung, Status
from oracle.answers.json.answer import from_json, to_json
from oracle.api import solve
from oracle.base.errors import InputError, ProofError
from oracle.check.verify import verify
from oracle.concepts.formats.read import read
from oracle.concepts.formats.table.frames import from_rows

CORNERS = [[0, 0], [1, 1], [0, 1], [1, 0]]
RING = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]]
LADDER = {
    Rung.CONSTANT: (CORNERS, "aaaa"),
    Rung.SHARED: ([[1.5, 2.5], [2.5, 1.5], [2.5, 2.5]], "aab"),
    Rung.NAIVE: (RING, "abbbb"),
    Rung.FULL: (CORNERS, "aabb"),
}


def table_of(rows, labels):
    return from_rows(rows, list(labels), numeric="all")


def checked(table):
    answer = solve(table, model="gaussian")
    verify(from_json(to_json(answer)), table)
    return answer


def plain_scores(model, rows):
    """log P(x, class) by SciPy, which shares no code with the classifier."""
    parts = zip(model.log_priors, model.means, model.covariances, strict=True)
    return np.array([prior + multivariate_normal(mean, spread).logpdf(rows) for prior, mean, spread in parts]).T


@pytest.mark.parametrize("rung", LADDER)
def test_each_rung(rung):
    rows, labels = LADDER[rung]
    answer = checked(table_of(rows, labels))
    assert answer.rung is rung
    assert answer.classifier.predict(rows) == list(labels)
    assert not answer.classifier.high_precision


@pytest.mark.parametrize(
    ("rule", "rung"),
    [
        (lambda x, y: x + y > 0, Rung.SHARED),
        (lambda x, y: x * x + y * y > 1.4, Rung.NAIVE),
        (lambda x, y: x * y > 0, Rung.FULL),
    ],
)
def test_probabilities_are_fitted_on_held_out_rows(rule, rung):
    rows, new = np.random.default_rng(0).normal(size=(2, 120, 2)).round(2)
    answer = from_json(to_json(checked(table_of(rows, rule(*rows.T).astype(int)))))
    assert answer.rung is rung and answer.held_out.accuracy > 0.9
    model = answer.classifier
    assert -model.predict_log_proba(new)[np.arange(120), rule(*new.T).astype(int)].mean() < 0.2
    assert model.floor > 0 and model.predict_proba([[1e6, 1e6]]).min() == pytest.approx(model.floor / 2)
    assert predict(answer, new).probabilities == pytest.approx(model.predict_proba(new))


def test_parameter_counts():
    counts = [checked(table_of(*LADDER[rung])).classifier.parameter_count for rung in list(LADDER)[1:]]
    assert counts == [1 + 4 + 3, 1 + 4 + 4, 1 + 4 + 6]


def test_no_rung_will_do():
    answer = checked(table_of([[0], [1], [2], [3]], "abab"))
    assert (answer.status, answer.witness.degree, answer.bounds) == (Status.INSEPARABLE, 2, (3, None))
    assert checked(table_of([[0.5], [1], [0.5]], "abb")).conflicts == ((1, 3),)


@pytest.mark.parametrize(("zeros", "precise"), [(9, False), (30, True), (200, True)])
def test_a_narrow_gap(zeros, precise):
    rows = [["0"], ["1"], ["1." + "0" * zeros + "1"], ["2"]]
    answer = checked(table_of(rows, "aabb"))
    assert (answer.rung, answer.classifier.high_precision) == (Rung.SHARED, precise)
    assert answer.classifier.predict(rows) == list("aabb")
    assert answer.classifier.predict_proba(rows).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("change", [lambda x: 10**25 + x, lambda x: f"{x}e-130", lambda x: f"{x}e130"])
@pytest.mark.parametrize("rung", [Rung.NAIVE, Rung.FULL])
def test_values_beyond_float64(rung, change):
    rows, labels = [[str(change(x)) for x in row] for row in LADDER[rung][0]], LADDER[rung][1]
    answer = checked(table_of(rows, labels))
    assert answer.rung is rung and answer.classifier.predict(rows) == list(labels)


def test_random_tables_agree_with_scipy():
    generator, rungs = np.random.default_rng(0), set()
    for _ in range(60):
        d = generator.integers(1, 4)
        rows = generator.normal(generator.normal(0, 50, d), 10.0 ** generator.integers(-1, 2, d), (8, d)).round(
            3
        )
        labels = generator.choice(list("abcd")[: generator.integers(2, 5)], 8)
        answer = checked(table_of(rows, labels))
        rungs.add(answer.rung)
        if (model := answer.classifier) is not None:
            scores = plain_scores(model, rows)
            assert (np.array(model.classes)[scores.argmax(axis=1)] == labels).all()
            assert model.log_likelihood(rows) + model.log_priors == pytest.approx(scores)
            assert model.priors.min() > 1e-3
            assert (np.abs(model.means - rows.mean(axis=0)) < 5 * rows.std(axis=0)).all()
    assert rungs >= {None, Rung.SHARED, Rung.NAIVE, Rung.FULL}


@pytest.mark.parametrize(("name", "rung"), [("iris.arff", Rung.FULL), ("wine.arff", Rung.SHARED)])
def test_public_tables(public_data, name, rung):
    table = next(read(public_data / "tables" / name, target="class"))
    answer = checked(table)
    rows = table.values / 10.0 ** np.array([column.places for column in table.columns])
    assert answer.rung is rung and len(answer.classes) == 3
    assert (plain_scores(answer.classifier, rows).argmax(axis=1) == table.labels).all()


def test_scikit_learn_makes_no_error_on_wine(public_data):
    naive_bayes = pytest.importorskip("sklearn.naive_bayes")
    table = next(read(public_data / "tables" / "wine.arff", target="class"))
    model, rows = checked(table).classifier, table.values / 10.0 ** np.array([c.places for c in table.columns])
    theirs = naive_bayes.GaussianNB().fit(rows, table.labels)
    theirs.theta_, theirs.class_prior_ = model.means, model.priors
    theirs.var_ = model.covariances.diagonal(axis1=1, axis2=2)
    assert theirs.score(rows, table.labels) == 1


def test_the_way_out_is_named():
    with pytest.raises(InputError, match=r"read 'x0', 'x1' with --numeric all"):
        solve(from_rows(CORNERS, list("aabb")), model="gaussian")
    with pytest.raises(InputError, match="tables of numbers"):
        solve("a & b", model="gaussian")


@pytest.mark.parametrize(
    ("rung", "part", "change", "fault"),
    [
        (Rung.SHARED, "means", lambda means: means[::-1], "gets line"),
        (Rung.SHARED, "means", lambda means: means * np.nan, "finite"),
        (Rung.SHARED, "means", lambda means: means[:, :1], "a mean and a covariance"),
        (Rung.SHARED, "means", np.frompyfunc(Decimal, 1, 1), "all floats"),
        (Rung.SHARED, "scale", lambda scale: -scale, "positive scale"),
        (Rung.SHARED, "floor", lambda _: 1.0, "a floor from"),
        (Rung.SHARED, "log_priors", lambda logs: logs + 0.1, "priors"),
        (Rung.SHARED, "covariances", lambda c: c * [[[1]], [[1.001]]], "share one covariance"),
        (Rung.SHARED, "covariances", lambda c: -c, "positive definite"),
        (Rung.NAIVE, "covariances", lambda c: c + 1e-9, "diagonal"),
        (Rung.FULL, "covariances", lambda c: c + np.array([[0, 1e-9], [0, 0]]), "symmetric"),
        (Rung.FULL, "covariances", lambda c: -c, "positive definite"),
        (Rung.FULL, "covariances", np.ones_like, "positive definite"),
    ],
)
def test_corrupted_classifiers_are_rejected(rung, part, change, fault):
    table = table_of(*LADDER[rung])
    answer = checked(table)
    model = replace(answer.classifier, **{part: change(getattr(answer.classifier, part))})
    with pytest.raises(ProofError, match=fault):
        verify(replace(answer, classifier=model), table)


def test_a_lead_within_rounding_error_is_not_enough():
    rows = [["-1"], ["-0.000000000000001"], ["1"]]
    table = table_of(rows, "aab")
    answer = checked(table)
    model = replace(
        answer.classifier,
        log_priors=np.log([0.5, 0.5]),
        means=np.array([[-1.0], [1.0]]),
        covariances=np.ones((2, 1, 1)),
    )
    assert model.predict(rows) == list("aab")
    with pytest.raises(ProofError, match="line 2"):
        verify(replace(answer, classifier=model), table)


def test_a_higher_rung_than_needed_is_rejected():
    table = table_of(*LADDER[Rung.NAIVE])
    with pytest.raises(ProofError, match="rung below"):
        verify(replace(checked(table), rung=Rung.FULL), table)


@pytest.mark.parametrize(
    ("rows", "labels", "rung"),
    [
        ([[0, 0], [0, 1], [1, 0], [1, 1]], "pppq", "shared_covariance"),
        ([[0, 0], [3, 0], [-3, 0], [0, 4]], "pqqq", "naive_bayes"),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], "pqqp", "full_covariance"),
    ],
)
def test_a_sparse_table_gets_a_gaussian_classifier_that_is_checked_on_its_rows(rows, labels, rung):
    matrix = sparse.csr_array(rows)
    table = from_rows(matrix, list(labels), numeric="all")
    answer = from_json(to_json(solve(table, model="gaussian")))
    verify(answer, table)
    assert (answer.rung, answer.classifier.predict(matrix)) == (rung, list(labels))
    swapped = replace(
        answer.classifier, means=answer.classifier.means[::-1], covariances=answer.classifier.covariances[::-1]
    )
    with pytest.raises(ProofError, match="gets line"):
        verify(replace(answer, classifier=swapped), table)
