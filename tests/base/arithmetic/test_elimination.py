import numpy as np
import pytest

from oracle.base.arithmetic.elimination import independent_columns, null_space
from oracle.base.limits import Budget


@pytest.mark.parametrize("seed", range(20))
def test_the_null_space_has_a_vector_for_each_dependent_column(seed):
    rng = np.random.default_rng(seed)
    rows, rank, width = rng.integers(1, 8), rng.integers(5), rng.integers(1, 8)
    small = rng.integers(-2, 3, (rows, rank)) @ rng.integers(-1, 2, (rank, width))
    grows = np.diff([0, *(np.linalg.matrix_rank(small[:, : j + 1]) for j in range(width))])
    matrix = small.astype(object) * 10**30 if seed % 2 else small
    basis = null_space(matrix, Budget())
    assert independent_columns(matrix, Budget()).tolist() == np.flatnonzero(grows).tolist()
    assert [np.flatnonzero(vector)[-1] for vector in basis.T] == np.flatnonzero(grows == 0).tolist()
    assert not (small @ basis).any()


def test_a_minor_that_the_prime_divides_does_not_mislead_the_null_space():
    matrix = np.array([[1, 1], [1, 1 << 61]])
    assert len(independent_columns(matrix, Budget())) == 1
    assert null_space(matrix, Budget()).shape == (2, 0)
    assert null_space(np.array([[(1 << 61) - 1]]), Budget()).shape == (1, 0)
