"""The checker's own elimination gives what FLINT's does."""

import numpy as np
import pytest

from oracle.base.arithmetic import elimination as flint
from oracle.base.arithmetic.integers import integers
from oracle.base.limits import Budget
from oracle.studies.separation.audit.elimination import independent_columns, null_space


@pytest.mark.parametrize("scale", [1, 10**9, 7**60])
def test_null_spaces_agree(scale):
    rng = np.random.default_rng(0)
    for _ in range(25):
        rows, rank, columns = rng.integers(1, [80, 9, 12])
        left = rng.integers(-2, 3, (rows, rank)).astype(object)
        right = (rng.integers(-2, 3, (rank, columns)).astype(object) * scale + 1) * (rng.random(columns) < 0.8)
        matrix = integers(left @ right)
        assert np.array_equal(null_space(matrix, Budget()), flint.null_space(matrix, Budget()))
        assert np.array_equal(
            independent_columns(matrix, Budget()), flint.independent_columns(matrix, Budget())
        )


@pytest.mark.parametrize("rows", [[[2**19 - 1, 1]], [[1, 1], [1, 2**19]], [[2**19 - 1]], [[0, 0]]])
def test_a_prime_that_divides_a_minor_is_passed_over(rows):
    assert np.array_equal(null_space(integers(rows), Budget()), flint.null_space(integers(rows), Budget()))
