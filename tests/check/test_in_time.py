from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.check import in_time as salvage
from oracle.limits import Budget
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


def test_a_degree_that_was_asked_about_needs_no_witness(monkeypatch):
    monkeypatch.setattr(salvage, "proved_lower_bound", out_of_memory)
    assert oracle.solve("a ^ b", degree=2).status == "solved"


def test_the_check_gets_time_however_short_the_limit():
    proved = oracle.solve(TABLE, detail="proof")
    assert salvage.checked(proved, TABLE, Budget(1e-9)) == proved
