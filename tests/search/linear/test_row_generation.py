"""Every method is held to the same standard: its result must check in integers."""

import numpy as np
import pytest

from oracle.base.arithmetic.integers import integers
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.search.linear.exact import dependency_among, nearest_point
from oracle.search.linear.interior import Dense, by_interior_point
from oracle.search.linear.proposals import by_simplex
from oracle.search.linear.repair import repaired
from oracle.search.linear.row_generation import decide
from oracle.search.linear.system import MatrixSystem, Separator


def separable(matrix, result):
    exact = matrix.astype(object)
    if isinstance(result, Separator):
        assert (exact @ result.weights.astype(object) > 0).all()
        return True
    assert result.weights.min() > 0
    assert not (result.weights.astype(object) @ exact[result.keys]).any()
    return False


def test_floats_and_rationals_agree_on_degenerate_systems():
    rng = np.random.default_rng(16)
    verdicts = set()
    for _ in range(200):
        width = rng.integers(1, 9)
        matrix = rng.integers(-1, 2, (rng.integers(1, 3 * width + 1), width)) * rng.choice([1, 1, 7], width)
        verdict = separable(matrix, decide(MatrixSystem(matrix), Budget()))
        assert verdict == separable(matrix, nearest_point(matrix, [], Budget())[0])
        assert verdict == (by_simplex(matrix.astype(float), Budget()).weights is not None)
        assert verdict == (by_interior_point(Dense(matrix.astype(float)), Budget()).weights is not None)
        verdicts.add(verdict)
    assert verdicts == {True, False}


@pytest.mark.parametrize("digits", [10, 30, 400])
@pytest.mark.parametrize("gap", [1, 0, -1])
def test_a_margin_below_float_precision_is_decided_exactly(digits, gap):
    one = 10**digits
    matrix = integers([[-1, 0], [-1, -one], [1, one + gap], [1, 2 * one]])
    assert separable(matrix, decide(MatrixSystem(matrix), Budget())) == (gap > 0)


def test_rows_are_generated_from_a_tall_system():
    rng = np.random.default_rng(17)
    points = rng.integers(-1000, 1000, (20_000, 12))
    matrix = points * np.where(points @ rng.normal(size=12) > 0, 1, -1)[:, None]
    assert separable(matrix, decide(MatrixSystem(matrix), Budget()))
    matrix[-1] = -matrix[0] - matrix[1]
    assert not separable(matrix, decide(MatrixSystem(matrix), Budget()))


def test_a_rough_dependency_is_made_exact_despite_dependent_columns():
    matrix = np.random.default_rng(18).choice([-1, 1], (400, 120))
    matrix = np.hstack([matrix, matrix[:, :10]])
    rough = by_interior_point(Dense(matrix.astype(float)), Budget()).multipliers
    assert not separable(matrix, repaired(matrix, rough, Budget()))


def test_limits_are_errors_not_verdicts():
    system = MatrixSystem(np.ones((100, 100), np.int64))
    for budget in (Budget(seconds=0), Budget(memory=1000)):
        with pytest.raises(LimitError):
            decide(system, budget)


def test_an_elimination_that_cannot_finish_in_time_is_not_begun():
    matrix = np.random.default_rng(19).integers(-99, 99, (301, 300)).astype(object) << 4000
    with pytest.raises(LimitError, match="would pass the time limit"):
        dependency_among(matrix, Budget(20))
    with pytest.raises(LimitError, match="would pass the time limit"):
        nearest_point(matrix[:, :250], list(range(250)), Budget(12))
