import math

import numpy as np
import pytest

import oracle
from oracle.search import gaussian
from oracle.search.cube import truth_table as cube
from oracle.search.optimise.solvers import backends
from oracle.search.wide import formula as wide
from tests.support.concepts import random_table

PAIRS = " | ".join(f"x{i} & x{i + 1}" for i in range(1, 40, 2))


def exhausted(*_):
    raise MemoryError


@pytest.mark.parametrize(
    ("module", "step", "concept"), [(cube, "find_reduction", "a ^ b"), (wide, "search_windows", PAIRS)]
)
def test_running_out_of_memory_leaves_the_proved_bounds(monkeypatch, module, step, concept):
    monkeypatch.setattr(module, step, exhausted)
    answer = oracle.solve(concept)
    assert (answer.bounds[0], answer.reason) == (1, "memory ran out")


def test_running_out_of_memory_leaves_the_rungs_ruled_out(monkeypatch):
    def separate(rows, family, *others, real=gaussian.separate_rows):
        return exhausted() if family.listed else real(rows, family, *others)

    monkeypatch.setattr(gaussian, "separate_rows", separate)
    answer = oracle.solve(oracle.from_rows([[0.5], [1.5], [2.5]], [0, 1, 0]), model="gaussian")
    assert (answer.bounds, answer.reason) == ((2, None), "memory ran out")


@pytest.mark.parametrize("minimise", ["weights", "terms", "errors"])
def test_running_out_of_memory_leaves_the_best_separator_so_far(monkeypatch, minimise):
    monkeypatch.setattr(backends, "by_ortools", exhausted)
    answer = oracle.solve(random_table(np.random.default_rng(2), 6), minimise=minimise)
    assert answer.status == "solved" and answer.objective is not None


def test_a_wide_search_may_have_no_limit_at_all():
    answer = oracle.solve(PAIRS, terms=[["x1"]], time_limit=math.inf, memory_limit=math.inf)
    assert answer.status == "inseparable"
