import json
from itertools import product

import numpy as np
import pytest

import oracle
from oracle.base.arithmetic.integers import largest
from tests.support.command import oracle as command


def logistic(seed, rows, steepness=3):
    """Four numbers with no interaction, and noisy labels."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 4)).round(2)
    return x, (x @ [1, -1, 0.5, 0] * steepness > rng.logistic(size=rows)).astype(int)


def ring(seed, rows):
    x = np.random.default_rng(seed).normal(size=(rows, 3)).round(2)
    return x, ((x * x).sum(axis=1) > 2.4).astype(int)


def log_loss(answer, x, y):
    return -np.log(oracle.predict(answer, x).probabilities[np.arange(len(y)), y]).mean()


def test_the_boundary_lies_midway_and_has_small_weights():
    answer = oracle.solve(oracle.from_rows([[1], [2], [3], [21], [22], [23]], [0, 0, 0, 1, 1, 1]))
    assert answer.predict([[9], [15]]) == [0, 1] and largest(answer.polynomial.weights) < 100


def test_a_sparse_rule_is_taken_where_it_predicts_better():
    rng = np.random.default_rng(0)
    x = rng.integers(2, size=(250, 10))
    answer = oracle.solve(oracle.from_rows(x, x[:, [1, 4, 7]].sum(axis=1) % 2))
    assert {factor for term in answer.polynomial.terms for factor in term} == {1, 4, 7}
    assert answer.held_out.accuracy == 1 and answer.held_out.is_structure


def test_noise_is_memory_and_gets_modest_probabilities():
    answer, (x, y) = oracle.solve(oracle.from_rows(*logistic(0, 200, 2))), logistic(1, 2000, 2)
    assert answer.degree > 1 and answer.held_out.is_memory and not answer.held_out.is_structure
    assert answer.held_out.accuracy == pytest.approx(np.mean(np.array(answer.predict(x)) == y), abs=0.08)
    assert log_loss(answer, x, y) < np.log(2)
    assert "This is memory" in str(answer) and "oracle.fit" in str(answer)


def test_three_classes_in_a_row_with_a_little_overlap_are_not_called_structure():
    rng, y = np.random.default_rng(3), np.arange(150) % 3
    answer = oracle.solve(oracle.from_rows((rng.normal(size=(150, 3)) + 1.8 * y[:, None]).round(1), y))
    assert answer.degree > 1 and not answer.held_out.is_structure


def test_a_rule_is_structure_and_no_row_gets_certainty():
    x, y = ring(0, 200)
    answer, model = oracle.solve(oracle.from_rows(x, y)), oracle.MinimalOrderClassifier().fit(x, y)
    assert answer.degree == 2 and answer.held_out.is_structure and log_loss(answer, *ring(1, 1000)) < 0.15
    assert answer.held_out.commonest_accuracy == max(y.mean(), 1 - y.mean())
    far = np.array([[1e6, 0, 0], [0, 0, 0]])
    probabilities = answer.classifier.predict_proba(far)
    assert probabilities.argmax(axis=1).tolist() == [1, 0] and probabilities.max() < 0.999
    assert np.allclose(
        oracle.predict(oracle.from_json(oracle.to_json(answer)), far).probabilities, probabilities
    )
    assert np.allclose(model.predict_proba(far), probabilities)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_distributions_are_unsure_of_random_labels(classes):
    rng = np.random.default_rng(classes)
    x, y = rng.choice(list("abc"), (400, 8)).tolist(), rng.integers(classes, size=400)
    table = oracle.from_rows(x[:120], y[:120])
    answer = oracle.solve(table, conflicts="majority")
    oracle.verify(answer, table)
    assert isinstance(answer.classifier, oracle.LogLinearClassifier)
    assert log_loss(answer, x[120:], y[120:]) < 1.1 * np.log(classes)


@pytest.mark.parametrize("rates", [(0.2, 0.8), (0.2, 0.2)])
def test_rows_that_are_set_aside_still_count_for_the_probabilities(rates):
    x = np.repeat([[0], [1]], 200, axis=0)
    y = np.concatenate([np.arange(200) < 200 * rate for rate in rates]).astype(int)
    answer = oracle.solve(oracle.from_rows(x, y), conflicts="majority")
    assert answer.classifier.predict_proba([[0], [1]])[:, 1] == pytest.approx(rates, abs=0.04)


def test_the_choice_is_repeatable_and_made_only_at_the_full_detail():
    table = oracle.from_rows(*logistic(2, 80))
    full, proof, degree = (oracle.solve(table, detail=detail) for detail in ("full", "proof", "degree"))
    assert oracle.to_json(full) == oracle.to_json(oracle.solve(table))
    assert (proof.degree, proof.held_out, degree.held_out) == (full.degree, None, None)
    oracle.verify(proof, table)
    data = json.loads(oracle.to_json(full))
    data["held_out"]["accuracy"] = 1.5
    with pytest.raises(oracle.InputError, match=r"held_out\.accuracy must be from 0 to 1"):
        oracle.from_json(json.dumps(data))


def test_a_table_that_labels_every_point_holds_nothing_out():
    x = np.array(list(product([0, 1], repeat=5)))
    assert oracle.solve(oracle.from_rows(x, x.sum(axis=1) > 2)).held_out is None


@pytest.mark.parametrize("options", [{"method": "lp"}, {"terms": [["x0", "x0"], ["x1", "x1"], ["x2", "x2"]]}])
def test_a_separator_that_the_search_must_find_is_measured_too(options):
    answer = oracle.solve(oracle.from_rows(*ring(0, 150)), **options)
    assert answer.polynomial.method != "widest_margin" and answer.held_out.is_structure


def test_the_report_leads_with_the_degree_its_worth_and_the_next_command(tmp_path):
    x, y = logistic(0, 200, 2)
    np.savetxt(
        path := tmp_path / "a b.csv", np.column_stack([y, x]), "%g", ",", header="y,a,b,c,d", comments=""
    )
    lines = command("solve", path, "--target", "y", "--jobs", 1).out.splitlines()
    assert lines[3].startswith("k = ") and "This is memory" in lines[4] and len(lines) < 30
    assert f"    oracle fit '{path}' --target=y" in lines[:10]


def test_the_note_on_the_classes_heeds_the_counts(tmp_path):
    (path := tmp_path / "t.csv").write_text("a,class,n\n0,no,1200\n1,no,3\n0,yes,5\n1,yes,40\n")
    [table] = oracle.read(path, target="class", counts="n")
    assert "classes: 'no' (1,203), 'yes' (45); 'yes' is the positive one" in table.notes
