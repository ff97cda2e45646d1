import itertools
from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.answers.question import Options
from oracle.api import answer_one
from oracle.base.limits import Budget
from oracle.check import in_time as salvage
from oracle.check.as_found import CheckAsFound, tightened
from tests.support.concepts import random_rows

TABLE = random_rows(np.random.default_rng(0), 30, 4)


def out_of_memory(*_):
    raise MemoryError


def test_a_polynomial_that_is_too_large_to_check_leaves_the_lower_bound():
    proved = replace(oracle.solve(TABLE, detail="proof"), chance=None)  # as the search leaves it
    answer = salvage.checked(proved, TABLE, Budget(memory=1))
    assert (answer.status, answer.bounds, answer.polynomial) == ("undecided", (proved.degree, None), None)
    assert "was found, but not checked" in answer.reason
    oracle.verify(answer, TABLE)


@pytest.mark.parametrize("keywords", [{}, {"minimise": "weights"}, {"minimise": "errors"}])
def test_a_witness_that_is_too_large_to_check_leaves_the_upper_bound(keywords, monkeypatch):
    monkeypatch.setattr(salvage, "proved_lower_bound", out_of_memory)
    table = oracle.from_rows([[0, 0], [0, 1], [1, 0], [1, 1]], list("pqqp"))
    answer = oracle.solve(table, **keywords)
    assert (answer.status, answer.bounds, answer.witness) == ("undecided", (0, 2), None)
    assert answer.classifier.predict(["00", "01"]) == ["p", "q"]
    oracle.verify(answer, table)


@pytest.mark.parametrize("listener", [None, lambda *_: None])
def test_a_witness_that_is_too_large_to_check_gives_way_to_the_one_before(listener, monkeypatch):
    points = list(itertools.product((0, 1), repeat=4))
    table = oracle.from_rows([(*point, 0.5) for point in points], [sum(point) % 2 for point in points])
    check = salvage.proved_lower_bound
    monkeypatch.setattr(
        salvage, "proved_lower_bound", lambda a, *rest: (out_of_memory if a.bounds[0] == 4 else check)(a, *rest)
    )
    answer = answer_one(table, Options(), listener=listener)
    assert (answer.status, answer.bounds) == ("undecided", (3, 4))
    oracle.verify(answer, table)


def test_an_earlier_polynomial_is_taken_only_if_it_is_true():
    best, other = (
        replace(oracle.solve(table, detail="proof"), chance=None)
        for table in (TABLE, replace(TABLE, labels=1 - TABLE.labels))
    )
    answer, checks = (
        salvage.checked(best, TABLE, Budget(memory=1)),
        CheckAsFound(TABLE, Budget(), lambda *_: None),
    )
    checks.found(other)
    assert tightened(answer, checks.best) == answer
    checks.found(best)
    answer = tightened(answer, checks.best)
    assert answer.polynomial == best.polynomial
    oracle.verify(answer, TABLE)


def test_a_degree_that_was_asked_about_needs_no_witness(monkeypatch):
    monkeypatch.setattr(salvage, "proved_lower_bound", out_of_memory)
    assert oracle.solve("a ^ b", degree=2).status == "solved"


def test_the_check_gets_time_however_short_the_limit():
    proved = oracle.solve(TABLE, detail="proof")
    assert salvage.checked(proved, TABLE, Budget(1e-9).with_overtime()) == proved


def test_an_undecided_answer_is_chosen_and_calibrated_like_a_solved_one(monkeypatch):
    table = oracle.from_rows([[i / 7, i % 5 / 3] for i in range(60)], [i > 25 for i in range(60)])
    solved = oracle.solve(table)
    monkeypatch.setattr(salvage, "proved_lower_bound", out_of_memory)
    answer = oracle.solve(table)
    assert (answer.status, answer.bounds, answer.held_out) == ("undecided", (0, 1), solved.held_out)
    assert (answer.classifier.scale, answer.classifier.floor) == (
        solved.classifier.scale,
        solved.classifier.floor,
    )
    assert answer.held_out.accuracy > 0.9
    oracle.verify(answer, table)
