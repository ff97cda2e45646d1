import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB

from oracle import InputError, Status, from_formula, from_points, from_rows, read
from oracle.base.limits import Budget
from oracle.studies.learn.closed_form import fit_naive_bayes
from oracle.studies.learn.learn import sample_of_formula
from oracle.studies.learn.mistakes import count_mistakes
from oracle.studies.learn.result import Mistakes
from oracle.studies.learn.study import learn
from tests.studies.learn.oracles import cube, likelihood


def test_m_of_n_is_learned_from_its_enumeration_up_to_five_variables():
    for n in range(1, 6):
        for m in range(1, n + 1):
            assert learn(f"atleast({m}, x1..x{n})").bayesian.errors == 0


@pytest.mark.parametrize(("m", "n", "errors"), [(2, 6, 6), (3, 7, 21), (8, 25, 657_800)])
def test_the_known_m_of_n_failures(m, n, errors):
    learning = learn(f"atleast({m}, x1..x{n})")
    assert (learning.kind, learning.rows, learning.bayesian.errors) == ("enumeration", 2**n, errors)
    assert (learning.status, learning.constructed.degree) == (Status.SOLVED, 1)
    assert all(point.bit_count() < m for point in learning.bayesian.first_wrong)


@pytest.mark.parametrize(
    "text",
    [
        "atleast(3, a, !b, c, !d, e, f) & (g | h) & (z | !z)",
        "a ^ b ^ atleast(2, c, d, e)",
        "exactly(2, x1..x7)",
    ],
)
def test_counting_in_groups_agrees_with_listing(text):
    sample, kind = sample_of_formula(from_formula(text), Budget())
    assert sample.counts.shape[1] < 2 ** len(sample.space.variables)
    model, listed = fit_naive_bayes(sample, Fraction(0), Budget()), learn(text)
    assert kind is listed.kind
    assert np.array_equal(model.counts, listed.fitted.counts)
    for grouped, plain in zip(
        count_mistakes(model, sample, Budget()), (listed.bayesian, listed.classical), strict=True
    ):
        assert (grouped.errors, grouped.ties) == (plain.errors, plain.ties)


def test_a_wide_list_of_examples_is_learned_from():
    bits = np.random.default_rng(0).integers(0, 2, (60, 40))
    positive = bits[:, :3].sum(axis=1) > 1
    wide, table = learn(from_points(bits[positive], bits[~positive])), learn(from_rows(bits, positive))
    assert (wide.kind, wide.rows) == ("noise_free", 60)
    assert np.array_equal(wide.fitted.counts, table.fitted.counts)


def test_a_wide_concept_without_symmetry_is_undecided():
    learning = learn(" + ".join(f"{w}*v{w}" for w in range(1, 28)) + " >= 100")
    assert (learning.status, learning.fitted, learning.constructed.degree) == (Status.UNDECIDED, None, 1)
    assert "too many to count" in learning.reason


@pytest.mark.parametrize("smoothing", [0, 1, Fraction(1, 2)])
def test_decisions_ties_and_zeros_follow_the_definitions(smoothing):
    rng, ties = np.random.default_rng(0), 0
    for _ in range(40):
        classes, rows = rng.integers(2, 4), rng.integers(0, 3, (rng.integers(4, 9), 3))
        labels = np.arange(len(rows)) % classes
        table = from_rows(rows, labels, categorical="all")
        model, sizes = learn(table, smoothing=smoothing).fitted, table.space.sizes
        points = list(product(*(sorted(set(column)) for column in rows.T.tolist())))
        own = [rows[labels == c].tolist() for c in range(classes)]
        plain = [[likelihood(some, point, sizes, smoothing) for some in own] for point in points]
        joint = [[p * len(some) for p, some in zip(row, own, strict=True)] for row in plain]
        assert model.predict(points) == [row.index(max(row)) for row in joint]
        assert model.predict(points, classical=True) == [classes - 1 - r[::-1].index(max(r)) for r in plain]
        expected = [[p / sum(row) if any(row) else 1 / classes for p in row] for row in joint]
        assert np.allclose(model.predict_proba(points), np.array(expected, float))
        ties += sum(row.count(max(row)) > 1 for row in joint)
    assert ties > 20


def test_parity_is_one_big_tie():
    learning = learn("a ^ b ^ c")
    assert learning.bayesian == Mistakes(4, 8, (1, 2, 4, 7))
    assert learning.classical == Mistakes(4, 8, (0, 3, 5, 6))


def test_a_lead_that_float64_cannot_see_is_no_tie():
    big = 10**400
    learning = learn(from_rows([[0], [1], [0], [1]], [0, 0, 1, 1]), counts=[big + 1, big, big, big + 1])
    assert learning.fitted.predict(["0", "1"]) == learning.fitted.predict(["0", "1"], classical=True) == [0, 1]
    assert (learning.bayesian.ties, learning.bayesian.errors, learning.rows) == (0, 2 * big, 4 * big + 2)


def test_only_the_bayesian_rule_learns_the_empty_concept():
    learning = learn("a & !a")
    assert (learning.bayesian.errors, learning.classical.errors) == (0, 2)


@pytest.mark.parametrize(("levels", "theirs"), [(2, BernoulliNB), (4, CategoricalNB)])
@pytest.mark.parametrize("smoothing", [0, 0.3])
def test_naive_bayes_agrees_with_scikit_learn(levels, theirs, smoothing):
    rng = np.random.default_rng(levels)
    rows, labels, counts = rng.integers(0, levels, (300, 4)), rng.integers(0, 3, 300), rng.integers(0, 5, 300)
    learning = learn(from_rows(rows, labels, categorical="all"), smoothing=smoothing, counts=counts)
    model = theirs(alpha=smoothing, force_alpha=True).fit(rows, labels, counts)
    assert np.allclose(learning.fitted.predict_proba(rows), model.predict_proba(rows), atol=1e-12)
    assert learning.bayesian.errors == counts[model.predict(rows) != labels].sum()
    assert (learning.kind, learning.constructed.status) == ("noisy", Status.INSEPARABLE)


def test_the_fitted_mushroom_classifier_errs_and_the_constructed_one_does_not(public_data):
    (table,) = read(public_data / "tables" / "agaricus-lepiota.data", target=1)
    learning = learn(table, smoothing=1)
    theirs = CategoricalNB().fit(table.values, table.labels).predict(table.values)
    assert learning.bayesian.errors == (theirs != table.labels).sum() == 352
    unsmoothed = CategoricalNB(alpha=1e-30).fit(table.values, table.labels).predict(table.values)
    assert learn(table).bayesian.errors == (unsmoothed != table.labels).sum() == 23
    assert learning.bayesian.first_wrong == tuple(table.lines[theirs != table.labels][:10])
    assert (learning.rows, learning.constructed.degree) == (8124, 1)


def test_gaussians_agree_with_scikit_learn_and_scipy():
    rows, labels = load_iris(return_X_y=True)
    table, counts = from_rows(rows, labels), 1 + np.arange(150) % 3
    naive, theirs = learn(table, counts=counts), GaussianNB(var_smoothing=0).fit(rows, labels, counts)
    assert np.allclose(naive.fitted.predict_proba(rows), theirs.predict_proba(rows))
    assert naive.bayesian.errors == counts[theirs.predict(rows) != labels].sum()
    full = learn(table, order=2)
    own = [rows[labels == c] for c in range(3)]
    logs = [multivariate_normal(some.mean(axis=0), np.cov(some.T, bias=True)).logpdf(rows) for some in own]
    assert np.allclose(full.fitted.log_likelihood(rows), np.transpose(logs))
    assert (full.bayesian.errors, full.constructed.rung) == (3, "full_covariance")
    assert (naive.fitted.parameter_count, full.fitted.parameter_count) == (26, 44)


def test_mixed_columns_multiply_a_gaussian_by_a_table():
    rows = [[0.5, "a"], [1.5, "a"], [2.5, "b"], [4.5, "a"], [6.5, "b"]]
    model = learn(from_rows(rows, [0, 0, 0, 1, 1])).fitted
    density = math.exp(-((2.5 - 5.5) ** 2) / 2) / math.sqrt(math.tau)
    assert model.log_likelihood([[2.5, "b"]])[0, 1] == pytest.approx(math.log(density / 2))


@pytest.mark.parametrize("order", [1, 2])
def test_a_singular_covariance_is_mended_and_noted(order):
    learning = learn(
        from_rows([[0.5, 1.5], [0.5, 2.5], [1.5, 0.5], [2.5, 2.5], [4.5, 1.5]], list("aabbb")), order=order
    )
    assert learning.bayesian.errors == 0
    assert "singular (class a)" in learning.notes[0]


@pytest.mark.parametrize(
    ("rows", "labels", "counts", "kind"),
    [
        (cube(2), [0, 0, 0, 1], None, "enumeration"),
        (cube(2), [0, 0, 0, 1], [1, 1, 2, 1], "description"),
        (cube(2)[[0, 1, 2, 3, 3]], [0, 0, 0, 1, 1], None, "description"),
        (cube(2), [0, 0, 0, 1], [0, 1, 1, 1], "noise_free"),
        (cube(2)[[0, 1, 2, 3, 3]], [0, 0, 0, 1, 0], None, "noisy"),
        (cube(2)[[0, 1, 2, 3, 3]], [0, 0, 0, 1, 0], [1, 1, 1, 1, 0], "enumeration"),
    ],
)
def test_the_kind_of_data_set(rows, labels, counts, kind):
    assert learn(from_rows(rows, labels), counts=counts).kind == kind


def test_counts_from_a_column_a_list_or_repeated_rows_are_the_same():
    labels, counts = np.array([0, 1, 1, 0, 1, 0, 0, 1]), np.array([3, 1, 40, 1, 5, 9, 2, 6])
    results = [
        learn(from_rows(np.column_stack([cube(3), counts]), labels), counts="x3"),
        learn(from_rows(np.column_stack([cube(3), counts]), labels, numeric=[4]), counts="x3"),
        learn(from_rows(cube(3), labels), counts=counts.astype(float)),
        learn(from_rows(cube(3).repeat(counts, axis=0), labels.repeat(counts))),
    ]
    assert len({(r.rows, r.bayesian.errors, str(np.array(r.fitted.counts).tolist())) for r in results}) == 1


TWO = from_rows([[0, 1.5], [1, 2.5]], [0, 1])


@pytest.mark.parametrize(
    ("concept", "options", "message"),
    [
        ("a", {"order": 0}, "order must be"),
        ("a", {"smoothing": -1}, "smoothing must be"),
        ("a", {"smoothing": math.nan}, "smoothing must be"),
        ("a", {"smoothing": "1e999999999"}, "smoothing must be"),
        ("a", {"counts": [1, 1]}, "rows of a table"),
        (TWO, {"counts": [1]}, "2 rows, but there are 1 counts"),
        (TWO, {"counts": [1, 0.5]}, "row 2 must be a whole number"),
        (TWO, {"counts": [1, -1]}, "line 2: a count cannot be negative"),
        (TWO, {"counts": [0, 0]}, "every count is 0"),
        (TWO, {"counts": "n"}, "no column 'n'"),
        (TWO, {"counts": "x1"}, "line 1: the count in column 'x1'"),
        (TWO, {"order": 2}, "numeric columns"),
    ],
)
def test_bad_options_are_refused_by_name(concept, options, message):
    with pytest.raises(InputError, match=message):
        learn(concept, **options)


def test_a_time_limit_leaves_it_undecided():
    learning = learn("atleast(9, x1..x20)", time_limit=1e-9)
    assert (learning.status, learning.bayesian) == (Status.UNDECIDED, None)
    assert "time limit of 1e-09 s" in learning.reason
    assert "time limit of 1e-09 s" in learning.constructed.reason


@pytest.mark.parametrize("rows", [[[0.5], [1.5], [5.5], [7.5], [9.5]], [["u"], ["u"], ["v"], ["v"], ["w"]]])
def test_a_class_whose_counts_are_all_0_is_never_predicted(rows):
    learning = learn(from_rows(rows, list("aabbc")), counts=[1, 1, 1, 1, 0])
    assert (learning.status, learning.bayesian.errors) == (Status.SOLVED, 0)
    assert not learning.fitted.predict_proba(rows[:4])[:, 2].any()
