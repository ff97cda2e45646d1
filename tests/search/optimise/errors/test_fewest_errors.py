from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import oracle
from oracle.base.arithmetic.integers import integers
from oracle.search.optimise.errors import cores as fewest_errors
from oracle.search.optimise.errors import descent
from tests.search.optimise import exhaustive
from tests.support.concepts import random_rows, random_table


def fewest(concept, **options):
    answer = oracle.solve(concept, minimise="errors", **options)
    assert answer.objective.optimal and answer.objective.value == len(answer.wrong)
    assert not any(entry.rests_on_solver for entry in (answer.objective, *answer.errors_by_degree))
    return answer


@pytest.mark.parametrize(
    ("file", "reading", "errors"),
    [
        ("tables/monks-3.train", {"target": 1}, 4),
        ("tables/monks-1.train", {"target": 1}, 13),
        ("tables/SPECT.train", {"target": 1}, 5),
        ("tables/iris.arff", {"positive": "Iris-virginica"}, 1),
        ("tables/tic-tac-toe.data", {}, 12),
        ("pla/9sym.pla", {}, 46),
    ],
)
def test_public_data_at_degree_one(public_data, file, reading, errors):
    (concept,) = oracle.read(public_data / file, **reading, categorical_up_to=12)
    assert len(fewest(concept, degree=1).wrong) == errors


def test_the_table_ends_at_the_least_degree_with_its_proof():
    answer = fewest("sum(x1..x9) >= 3 & sum(x1..x9) <= 6")
    table = [
        (entry.degree, entry.value, entry.optimal, entry.rests_on_solver) for entry in answer.errors_by_degree
    ]
    assert table == [(0, 92, True, False), (1, 46, True, False), (2, 0, True, False)]
    assert (answer.degree, answer.bounds, answer.wrong) == (2, (2, 2), ())


@pytest.mark.parametrize(("backend", "classes"), [("ortools", 2), ("ortools", 3), ("cbc", 2)])
def test_exhaustive_search_agrees_on_rows_that_repeat_and_conflict(backend, classes):
    random = np.random.default_rng(classes)
    for _ in range(2):
        table = oracle.from_rows(random.integers(2, size=(8, 3)), np.arange(8) % classes)
        answer = fewest(table, backend=backend)
        values = [entry.value for entry in answer.errors_by_degree]
        assert values == [exhaustive.fewest_errors(table, degree) for degree in range(answer.degree + 1)]
        assert values[-1] == exhaustive.fewest_errors(table, 3) and values.count(values[-1]) == 1


def test_exhaustive_search_agrees_on_truth_tables_and_numbers():
    random = np.random.default_rng(0)
    concepts = [random_table(random, 4, unlabelled=0.3) for _ in range(3)]
    concepts += [oracle.from_rows(random.normal(size=(9, 2)).round(1), np.arange(9) % 2) for _ in range(2)]
    for concept in concepts:
        assert len(fewest(concept, degree=1).wrong) == exhaustive.fewest_errors(concept, 1)


def test_the_classifier_errs_on_just_the_rows_listed():
    random = np.random.default_rng(5)
    for classes in (2, 3) * 4:
        rows, labels = random.integers(3, size=(25, 3)), random.integers(classes, size=25)
        answer = fewest(oracle.from_rows(rows, labels, categorical="all"), degree=1)
        for predictions in (answer.classifier.predict(rows), answer.predict(rows)):
            assert tuple(1 + np.flatnonzero(np.array(predictions) != labels)) == answer.wrong


def test_a_tie_among_some_of_the_classes_is_broken_the_cheaper_way():
    rows = [[0, 0], [0, 1], [1, 0], [1, 1], [1, 1]]
    answer = fewest(oracle.from_rows(rows, ["a", "b", "b", "a", "c"]))
    assert (answer.degree, answer.wrong) == (1, (4,))


def test_a_point_with_both_labels_is_one_error():
    xor = oracle.from_array([0, 1, 1, 0, None, None, None, None])
    answer = fewest(replace(xor, conflicts=(7,)))
    assert [entry.value for entry in answer.errors_by_degree] == [3, 2, 1]
    assert (answer.wrong, answer.bounds) == ((7,), (2, None))


@pytest.mark.parametrize("large", [10**13, 2 * 10**18, 10**400], ids=["1e13", "2e18", "1e400"])
@pytest.mark.parametrize("classes", [2, 3])
def test_counts_of_any_size_are_told_apart_to_the_last_row(large, classes):
    random = np.random.default_rng(classes)
    table = oracle.from_rows(random.integers(3, size=(9, 2)), np.arange(9) % classes, numeric="all")
    counts = integers(large * (row % 4 > 0) + int(random.integers(1, 9)) for row in range(9))
    objective = oracle.solve(replace(table, counts=counts), minimise="errors", degree=1).objective
    design = exhaustive.design_of(table, 1)[1]
    choices = sorted(map(np.array, product([False, True], repeat=9)), key=lambda out: sum(counts[out].tolist()))
    best = next(out for out in choices if exhaustive.separable(design[~out], table.labels[~out], classes))
    assert objective == oracle.Objective(*[sum(counts[best].tolist())] * 2, False, 1)


def test_a_family_of_terms():
    assert len(fewest("a & b | c", terms=[["c"]]).wrong) == 1
    assert len(fewest("a & b | c", terms=[]).wrong) == 3
    assert len(fewest("a & b | c", terms=[["a", "b"], ["c"]]).wrong) == 0
    assert fewest("a | !a | b", terms=[["a", "b"]]).degree == 0


@pytest.mark.parametrize("cells", [10**6, 12_000], ids=["whole", "sampled"])
def test_a_large_noisy_table_gets_a_good_classifier_and_a_bound(monkeypatch, hurry, cells):
    hurry(60)
    monkeypatch.setattr(fewest_errors, "_MOST_CELLS", cells)
    random = np.random.default_rng(0)
    rows, flipped = random.integers(2, size=(1200, 12)), random.random(1200) < 0.1
    table = oracle.from_rows(rows, ((rows - 0.5) @ random.normal(size=12) > 0) ^ flipped)
    objective = oracle.solve(table, minimise="errors", degree=1).objective
    assert 0 < objective.bound < objective.value < 1.1 * flipped.sum()
    assert not objective.rests_on_solver  # the relaxation's duals need no more time


def test_a_search_on_a_sample_ends_when_the_sample_is_settled(monkeypatch):
    monkeypatch.setattr(fewest_errors, "_MOST_CELLS", 9 * 6)
    answer = oracle.solve("exactly(4, x1..x8)", minimise="errors", degree=1, time_limit=float("inf"))
    assert answer.objective.bound < answer.objective.value <= 70


@pytest.mark.parametrize("limit", [{"time_limit": 1e-6}, {"memory_limit": 3000}])
@pytest.mark.parametrize("degree", [None, 2])
def test_with_no_time_or_memory_the_commonest_class_is_the_answer(limit, degree):
    table = random_rows(np.random.default_rng(0), 60, 6)
    answer = oracle.solve(table, minimise="errors", degree=degree, detail="proof", **limit)
    assert answer.objective.value == np.bincount(table.labels).min() and "limit" in answer.notes[-1]


@pytest.mark.parametrize("shape", [(30, 7), (7, 30)])
def test_whitening_factorises_only_the_smaller_side(monkeypatch, shape):
    eigh, sizes = np.linalg.eigh, []
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: sizes.append(len(matrix)) or eigh(matrix))
    features = np.random.default_rng(0).normal(size=shape)
    white = features @ descent._whitening(features)
    assert sizes == [7] and np.allclose(white.T @ white / len(white), np.eye(7))


def test_a_descent_that_could_not_start_in_time_is_skipped(monkeypatch):
    monkeypatch.setattr(fewest_errors, "whitening_cost", lambda features: 10**15)
    monkeypatch.setattr(fewest_errors, "Descent", None)
    assert len(fewest("a ^ b ^ c", degree=1).wrong) == 2
