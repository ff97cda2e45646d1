import numpy as np
import pytest

import oracle
from oracle.base.limits import Budget
from oracle.check.polynomial import check_polynomial
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import list_if_narrow
from oracle.search.bounds import Bounds
from oracle.search.cube.truth_table import _as_bit_sets
from oracle.search.decision_list import search_decision_list
from tests.support.concepts import random_table


def random_list(rng, n, length, rules):
    """A formula of rules with so many literals, each on variables that lie near each other."""
    text = "0"
    for rule in range(rules):
        start = rule * (n - 4) // (rules - 1)
        variables = start + rng.permutation(4)[:length]
        cube = " & ".join(f"{'!' * int(rng.integers(2))}x{v}" for v in variables)
        text = f"({cube}) | ({text})" if rule % 2 else f"!({cube}) & ({text})"
    return text


def listed(labels, seconds=10.0):
    bounds = Bounds()
    search_decision_list(_as_bit_sets(labels), bounds, seconds, Budget())
    return bounds.polynomial


@pytest.mark.parametrize("length", [1, 2, 3])
def test_a_list_is_found_whenever_there_is_one(length):
    rng = np.random.default_rng(length)
    for _ in range(10):
        table = list_if_narrow(as_concept(random_list(rng, 9, length, 14)), Budget())
        polynomial = listed(table.labels)
        check_polynomial(table, table.space, polynomial, Budget())
        assert polynomial.degree <= length


def test_any_partly_labelled_table_has_some_list_unless_the_work_runs_out():
    rng = np.random.default_rng(4)
    for _ in range(30):
        table = random_table(rng, 5, unlabelled=rng.random())
        check_polynomial(table, table.space, listed(table.labels), Budget())
    assert listed(random_table(rng, 12).labels, seconds=0.001) is None


def test_a_wide_list_is_solved_with_its_classifier():
    """Three levels, each written in unary. The rule asks whether a is above both b and c."""
    above = (" & ".join([f"a{i}", *(f"!b{j} & !c{j}" for j in range(i, 11))]) for i in range(11))
    answer = oracle.solve(f"({' | '.join(above)}) & (p | q & r | s & t)")
    assert (answer.degree, answer.polynomial.method) == (2, "decision_list")
    assert answer.classifier is not None
