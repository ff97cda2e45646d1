"""The constructed classifiers, checked by brute force rather than by the project's own checker."""

import itertools

import numpy as np
import pytest

import oracle
from tests.support.concepts import points_of, random_rows, random_table, structured_table


def test_distributions_sum_to_1_and_their_log_odds_are_a_multiple_of_the_polynomial():
    rng = np.random.default_rng(19)
    for n in range(2, 9):
        for table in (random_table(rng, n), structured_table(rng, n)):
            answer, points = oracle.solve(table), points_of(n)
            if answer.degree:
                logs = answer.classifier.log_likelihood(points)
                assert np.exp(logs).sum(axis=0) == pytest.approx([1, 1], abs=1e-9)
                ratios = (logs[:, 1] - logs[:, 0]) / answer.polynomial.scores(answer.space, points)[:, 1]
                assert ratios.min() > 0
                assert ratios == pytest.approx(ratios[0], rel=1e-6)
                assert answer.classifier.priors.tolist() == [0.5, 0.5]


@pytest.mark.parametrize("classes", [2, 3])
def test_distributions_on_levels_sum_to_1(classes):
    model = oracle.solve(random_rows(np.random.default_rng(20), 50, 4, classes)).classifier
    everywhere = list(itertools.product("abc", repeat=4))
    assert np.exp(model.log_likelihood(everywhere)).sum(axis=0) == pytest.approx(1, abs=1e-9)
    assert model.predict_proba(everywhere).sum(axis=1) == pytest.approx(1)


def test_a_space_too_large_to_sum_still_gets_its_classifier():
    table = random_rows(np.random.default_rng(21), 150, 22)
    answer = oracle.solve(table)
    assert (answer.degree, answer.classifier.priors.tolist()) == (2, [0.5, 0.5])
    assert answer.classifier.predict(np.array(list("abc"))[table.values]) == [
        table.classes[c] for c in table.labels
    ]


def test_naive_bayes_tables_multiply_out_to_the_distributions():
    model, points = oracle.solve("3*a - 2*b + c + 0*d > 1").classifier, points_of(4)
    logs = sum(
        table.log_probabilities[:, 0, column] for table, column in zip(model.tables, points.T, strict=True)
    )
    assert pytest.approx(model.log_likelihood(points)) == logs.T


def test_weights_beyond_float64_give_decimals_that_still_classify():
    """Each row is its predecessor plus a higher bit of the other label, so the weights double or more."""
    n = 90
    rows = [[int(j == i or (j < i and (i - j) % 2 == 1)) for j in range(n)] for i in range(n)]
    labels = [i % 2 for i in range(n)]
    answer = oracle.solve(oracle.from_rows([[0] * n, *rows], [1, *labels]))
    assert (answer.degree, answer.classifier.high_precision) == (1, True)
    assert answer.classifier.predict(rows) == labels


def test_parameters_are_counted_as_for_the_whole_model():
    assert oracle.solve("a & b & c").classifier.parameter_count == 1 + 2 * 3
    assert oracle.solve("a ^ b ^ c").classifier.parameter_count == 1 + 2 * (2**3 - 1)


def test_only_the_bayesian_rule_recognises_the_empty_concept():
    model = oracle.solve("a & !a").classifier
    assert (model.predict(["0", "1"]), model.predict(["0", "1"], classical=True)) == ([0, 0], [1, 1])


def test_distributions_beyond_the_memory_limit_give_way_to_the_posterior():
    answer = oracle.solve(" & ".join(f"x{i}" for i in range(16)), memory_limit=50 << 16)
    assert answer.degree == 1 and answer.classifier.polynomial == answer.polynomial
    assert answer.classifier.predict(["1" * 16, "0" + "1" * 15]) == [1, 0]
    assert "memory limit" in answer.notes[-1]
