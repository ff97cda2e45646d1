"""The fast routes for long integers, against Python's own arithmetic."""

import random
from decimal import Decimal

import numpy as np
import pytest

from oracle.base.arithmetic.integers import from_digits, integers, product, to_digits
from oracle.concepts.modular import modular_sums
from oracle.concepts.space import Column, Space
from oracle.concepts.terms import Terms


def signed(rng, bits, rows, columns):
    """With the extremes of two's complement among them."""
    extremes = [-(1 << bits), (1 << bits) - 1, -1, 0]
    draws = [
        rng.choice([*extremes, rng.getrandbits(bits), -rng.getrandbits(bits)]) for _ in range(rows * columns)
    ]
    return integers(draws).reshape(rows, columns)


@pytest.mark.parametrize("bits", [1, 64, 2047, 2049, 4096, 30_001])
def test_digits_go_both_ways(bits):
    for number in signed(random.Random(bits), bits, 1, 12).ravel().tolist():
        assert to_digits(number) == str(Decimal(number))
        assert from_digits(to_digits(number)) == number


def test_a_few_rows_times_very_long_integers_are_exact():
    rng = random.Random(0)
    left, right = signed(rng, 1000, 5, 60), signed(rng, 70_000, 60, 1)
    assert product(left, right).tolist() == (left @ right).tolist()


@pytest.mark.parametrize(("left_bits", "right_bits"), [(15, 62), (16, 300), (61, 61), (64, 5), (200, 1000)])
def test_a_product_of_long_integers_is_exact(left_bits, right_bits):
    rng = random.Random(left_bits)
    left, right = signed(rng, left_bits, 70, 60), signed(rng, right_bits, 60, 2)
    expected = left.astype(object) @ right.astype(object)
    assert product(left, right).tolist() == expected.tolist()
    assert product(left, right[:, 0]).tolist() == expected[:, 0].tolist()


@pytest.mark.parametrize(("point_bits", "weight_bits"), [(3, 2), (30, 40), (90, 400)])
def test_sums_by_residues_are_exact(point_bits, weight_bits):
    rng, space = random.Random(point_bits), Space(tuple("abc"), tuple(map(Column, "abc")))
    terms = Terms(rng.sample(list(space.terms_up_to(5)), 30))
    points, weights = signed(rng, point_bits, 40, 3), signed(rng, weight_bits, 3, 30)
    values = [[np.prod([int(row[i]) for i in term], dtype=object) for term in terms] for row in points]
    expected = np.array(values, object) @ weights.T.astype(object)
    assert modular_sums(space, points, terms, weights).tolist() == expected.tolist()
