import math

import numpy as np
import pytest

from oracle.answers.question import Backend
from oracle.base.limits import Budget
from oracle.search.linear.program import Domain, Program
from oracle.search.optimise.solvers.backends import solve_program

TRIANGLE = np.array([[1, 1, 0], [0, 1, 1], [1, 0, 1]])


@pytest.mark.parametrize("backend", Backend)
@pytest.mark.parametrize(("domain", "cost"), [(Domain.REAL, 1.5), (Domain.BINARY, 2), (Domain.INTEGER, 2)])
def test_optimum_and_infeasibility(backend, domain, cost):
    solution = solve_program(Program(domain, np.ones(3), TRIANGLE, np.ones(3), np.ones(3)), backend, Budget())
    assert solution.bound == solution.values.sum() == pytest.approx(cost)
    assert solution.whole_bound(10) == 2 and not solution.timed_out
    none = solve_program(Program(domain, np.ones(3), TRIANGLE, np.full(3, 3), np.ones(3)), backend, Budget())
    assert (none.values, none.bound, none.whole_bound(10)) == (None, math.inf, 10)


@pytest.mark.parametrize("backend", Backend)
@pytest.mark.parametrize("seconds", [0.01, 0.3])
def test_a_run_that_is_cut_short_claims_no_more_than_is_true(backend, seconds):
    random = np.random.default_rng(0)
    matrix = random.random((500, 200)) < 0.03
    matrix[np.arange(500), random.integers(40, size=500)] = True  # so the first 40 columns are a solution
    program = Program(Domain.BINARY, np.ones(200), matrix, np.ones(500), np.ones(200))
    solution = solve_program(program, backend, Budget(seconds))
    assert solution.timed_out and solution.whole_bound(200) < 40
    assert "time limit of 60 s" in str(solution.as_limit(Budget(60)))
    assert solution.values is None or (matrix @ solution.values > 0.99).all()
