"""Wide concepts that need a group peeled at a middle count, or proofs carried between variables and counts."""

import numpy as np
import pytest

import oracle
from oracle.base.limits import Budget
from oracle.check.polynomial import check_polynomial
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.space import Group, Space
from oracle.search.grid.counts import averaged_polynomial, sampled_orbits


@pytest.mark.parametrize(("b", "outside"), [("b", ""), ("!b", ""), ("b", "!")])
def test_a_carry_or_a_comparison_is_a_threshold_function(b, outside):
    carry = f"a0 & {b}0"
    for i in range(1, 40):
        carry = f"a{i} & {b}{i} | (a{i} | {b}{i}) & ({carry})"
    assert oracle.solve(f"{outside}({carry})").degree == 1


def test_digits_that_decide_first_add_nothing_to_the_degree():
    text = "(p ^ q) & (r | s)"
    for i in range(14):
        text = f"atleast(3, a{i}, b{i}, c{i}) | atleast(2, a{i}, b{i}, c{i}) & ({text})"
    assert oracle.solve(text).degree == 2


def test_the_average_of_a_separator_separates_on_the_counts():
    formula = as_concept("a & !b & c | d & e | z & !z")
    space = Space(formula.variables, groups=(Group((0, 1, 2), (1,)), Group((3, 4))))
    lopsided = {(): -9, (0, 2): 30, (0, 1, 2): -30, (3, 4): 20, (3,): 2, (1,): -1, (5,): 3}
    check_polynomial(formula, space, averaged_polynomial(space, oracle.Polynomial.of(lopsided)), Budget())


def test_sampled_points_have_the_given_counts():
    space = Space(tuple("abcdefg"), groups=(Group((0, 2, 4, 6), (2,)), Group((1, 3))))
    counts = np.array([[1, 0], [3, 1], [2, 2]])
    points = sampled_orbits(space, counts, 300)
    assert set(map(tuple, space.points_of(points))) == set(map(tuple, counts))
    assert len(points) == 1 + 2 + 2
