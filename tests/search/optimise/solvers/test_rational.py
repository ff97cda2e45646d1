import numpy as np
import pytest
from scipy.optimize import linprog

from oracle.base.limits import Budget
from oracle.search.optimise.solvers.rational import RationalProgram


def test_it_agrees_with_highs_as_rows_are_added():
    random = np.random.default_rng(0)
    for _ in range(40):
        costs, matrix = random.integers(0, 3, 6), random.integers(-2, 3, (20, 6))
        lower = matrix @ random.integers(0, 4, 6) - random.integers(0, 2, 20)
        program = RationalProgram(costs)
        for end in (10, 20):
            numerators, denominator = program.solve(matrix[end - 10 : end], lower[end - 10 : end], Budget())
            assert (matrix[:end] @ numerators >= lower[:end] * denominator).all() and numerators.min() >= 0
            assert program.bound * denominator == costs @ numerators
            assert float(program.bound) == pytest.approx(
                linprog(costs, -matrix[:end], -lower[:end]).fun, abs=1e-7
            )
