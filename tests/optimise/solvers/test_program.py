import math

import numpy as np
import pytest

from oracle.answer.question import Backend
from oracle.limits import Budget
from oracle.optimise.solvers.program import Kind, Program, solve_program

TRIANGLE = np.array([[1, 1, 0], [0, 1, 1], [1, 0, 1]])


@pytest.mark.parametrize("backend", Backend)
@pytest.mark.parametrize(("kind", "cost"), [(Kind.REAL, 1.5), (Kind.BINARY, 2), (Kind.INTEGER, 2)])
def test_optimum_and_infeasibility(backend, kind, cost):
    outcome = solve_program(Program(kind, np.ones(3), TRIANGLE, np.ones(3), np.ones(3)), backend, Budget())
    assert outcome.bound == outcome.values.sum() == pytest.approx(cost)
    assert outcome.whole_bound(10) == 2 and not outcome.timed_out
    none = solve_program(Program(kind, np.ones(3), TRIANGLE, np.full(3, 3), np.ones(3)), backend, Budget())
    assert (none.values, none.bound, none.whole_bound(10)) == (None, math.inf, 10)


@pytest.mark.parametrize("backend", Backend)
@pytest.mark.parametrize("seconds", [0.01, 0.3])
def test_a_run_that_is_cut_short_claims_no_more_than_is_true(backend, seconds):
    random = np.random.default_rng(0)
    matrix = random.random((500, 200)) < 0.03
    matrix[np.arange(500), random.integers(40, size=500)] = True  # so the first 40 columns are a solution
    program = Program(Kind.BINARY, np.ones(200), matrix, np.ones(500), np.ones(200))
    outcome = solve_program(program, backend, Budget(seconds))
    assert outcome.timed_out and outcome.whole_bound(200) < 40
    assert "time limit of 60 s" in str(outcome.fruitless(Budget(60)))
    assert outcome.values is None or (matrix @ outcome.values > 0.99).all()
