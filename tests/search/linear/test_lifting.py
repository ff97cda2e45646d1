import random

import numpy as np
import pytest

from oracle.base.arithmetic.integers import integers
from oracle.base.limits import Budget
from oracle.search.linear.lifting import combination
from oracle.search.steps import finish


@pytest.mark.parametrize(("size", "bits"), [(1, 3), (2, 700), (7, 20), (12, 63), (25, 130)])
def test_the_combination_is_exact(size, bits):
    rng = random.Random(size)
    square = [[rng.getrandbits(bits) - (1 << bits - 1) or 1 for _ in range(size)] for _ in range(size + 1)]
    *rows, target = [[0, row[0], *row] for row in square]  # a column of zeros, and one that is repeated
    numerators, denominator = finish(combination(integers(rows), integers(target)), Budget())
    assert denominator > 0
    assert (numerators @ np.array(rows, object)).tolist() == [denominator * value for value in target]


@pytest.mark.parametrize(
    ("rows", "target"), [([[1, 2], [2, 4]], [1, 2]), ([[1, 2], [2, 4]], [0, 1]), ([[1, 2, 3]], [1, 2, 4])]
)
def test_there_is_none_from_dependent_rows_or_for_a_target_outside_their_span(rows, target):
    assert finish(combination(integers(rows), integers(target)), Budget()) is None
