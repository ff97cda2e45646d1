import itertools
import subprocess
import sys

import numpy as np
import pytest

import oracle
from tests.support.concepts import plain_degree, points_of, random_table, scrambled, structured_table, table_of


@pytest.mark.parametrize(("labels", "predicted"), [([1], 1), ([-1], 0), ([1] * 8, 1), ([-1, 0, 0, -1], 0)])
def test_a_constant_concept_has_degree_0_and_no_witness(labels, predicted):
    table = table_of(labels)
    answer = oracle.solve(table)
    assert (answer.degree, answer.bounds, answer.witness) == (0, (0, 0), None)
    assert set(answer.classifier.predict(points_of(len(table.variables)))) == {predicted}


@pytest.mark.parametrize("n", [0, 3])
def test_a_wholly_unlabelled_concept_has_degree_0(n):
    assert oracle.solve(table_of([0] * 2**n)).degree == 0


def test_agreement_on_labelled_pairs_does_not_make_a_variable_irrelevant():
    answer = oracle.solve(oracle.from_points(["000", "110"], ["101", "011"]))
    assert answer.degree == 1
    assert (2,) in answer.polynomial.terms


def test_a_point_with_both_labels_is_inseparable():
    table = oracle.TruthTable(np.int8([1, -1, 0, 1]), ("a", "b"), conflicts=(2,))
    answer = oracle.solve(table)
    assert (answer.status, answer.conflicts) == ("inseparable", ((2,),))


def test_degree_agrees_with_the_plain_lp_and_survives_permuting_and_negating():
    rng = np.random.default_rng(1)
    for trial in range(150):
        n = int(rng.integers(1, 10))
        unlabelled = rng.choice([0, 0.3, 0.9])
        table = random_table(rng, n, unlabelled, rng.random()) if trial % 2 else structured_table(rng, n)
        answer = oracle.solve(table)
        assert answer.degree == plain_degree(table) == oracle.solve(scrambled(rng, table)).degree
        assert oracle.solve(table_of(-table.labels), detail="degree").degree == answer.degree


def test_each_degree_can_be_asked_about_alone():
    rng = np.random.default_rng(2)
    for trial in range(30):
        n = int(rng.integers(1, 9))
        table = structured_table(rng, n) if trial % 2 else random_table(rng, n, 0.2)
        least = oracle.solve(table).degree
        for degree in [*range(n + 1), 1000]:
            answer = oracle.solve(table, degree=degree)
            assert answer.status == ("solved" if degree >= least else "inseparable")
            oracle.verify(answer, table)


def test_a_family_of_terms_can_be_asked_about():
    assert oracle.solve("a & b | c & d", terms=[["a", "b"], ["c", "d"]]).status == "solved"
    assert oracle.solve("a & b | c & d", terms=[["a"], ["b"], ["c"], ["d"], ["a", "c"]]).status == "inseparable"
    with pytest.raises(oracle.InputError, match="names 'z'"):
        oracle.solve("a & b", terms=[["z"]])


@pytest.mark.parametrize("limit", [{"time_limit": 1e-3}, {"memory_limit": 1 << 20}])
def test_a_limit_gives_proved_bounds(limit):
    table = random_table(np.random.default_rng(3), 19)
    answer = oracle.solve(table, **limit)
    assert (answer.status, answer.degree) == ("undecided", None)
    assert next(iter(limit)).replace("_", " ") in answer.reason
    assert answer.bounds[0] >= 1
    oracle.verify(answer, table)


def test_detail_decides_what_is_kept():
    kept = {
        detail: [part is not None for part in (answer.polynomial, answer.witness, answer.classifier)]
        for detail in ("degree", "proof", "full")
        for answer in [oracle.solve("a ^ b", detail=detail)]
    }
    assert kept == {"degree": [False] * 3, "proof": [True, True, False], "full": [True] * 3}


def test_solve_many_gives_a_bad_item_its_own_error():
    answers = list(oracle.solve_many(["a & b", "a &", 7, "a ^ b"]))
    assert [answer.degree for answer in answers] == [1, None, None, 2]
    assert [answer.status for answer in answers[1:3]] == ["error", "error"]


def test_solve_many_is_lazy_and_keeps_what_came_before_a_fault():
    assert next(oracle.solve_many(itertools.repeat(table_of([1, -1])), detail="degree")).degree == 1

    def failing():
        yield "a | b"
        raise OSError

    answers = oracle.solve_many(failing())
    assert next(answers).degree == 1
    with pytest.raises(OSError):
        next(answers)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"degree": -1}, "whole number"),
        ({"degree": 1.5}, "whole number"),
        ({"detail": "all"}, "one of degree, proof, full"),
        ({"time_limit": 0}, "positive"),
        ({"terms": ["ab"]}, "list of names"),
        ({"model": "tan", "degree": 2}, "cannot be combined"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(oracle.InputError, match=message):
        oracle.solve("a", **options)


def test_every_public_name_loads():
    assert all(getattr(oracle, name) is not None for name in dir(oracle))
    assert not hasattr(oracle, "no_such_name")


def test_the_verifier_loads_no_solver():
    solvers = {"ortools", "scipy", "pulp", "oracle.search"}
    script = f"import sys, oracle; oracle.verify; print({solvers} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
