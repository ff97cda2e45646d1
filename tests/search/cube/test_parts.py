from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.search.cube.parts import xor_parts
from oracle.search.grid.grid import Grid
from tests.support.concepts import random_table, scrambled, table_of


@pytest.mark.parametrize("seed", range(8))
def test_degrees_add_under_exclusive_or(seed):
    rng = np.random.default_rng(seed)
    parts = [random_table(rng, n) for n in [(4, 4, 4), (5, 7)][seed % 2]]
    labels = np.ones(1, np.int8)
    for part in parts:
        labels = np.outer(part.labels, labels).ravel()
    whole = scrambled(rng, table_of(labels))
    assert len(xor_parts(Grid.cube(whole.labels))) >= len(parts)
    degree = sum(oracle.solve(part).degree for part in parts)
    assert oracle.solve(whole).degree == degree
    assert oracle.solve(whole, degree=degree - 1).status == "inseparable"


def test_inner_product_on_20_variables():
    assert oracle.solve(" ^ ".join(f"(a{i} & b{i})" for i in range(10)), detail="proof").degree == 10


def test_a_concept_that_does_not_split_has_no_parts():
    rng = np.random.default_rng(9)
    assert xor_parts(Grid.cube(random_table(rng, 8).labels)) == []
    assert xor_parts(Grid.cube(np.int8([1, -1, -1, 0]))) == []


@pytest.mark.parametrize("seed", range(6))
def test_a_grid_of_counts_splits_into_the_axes_that_were_joined(seed):
    first, second = np.random.default_rng(seed).choice(np.int8([-1, 1]), (2, 5, 6))
    labels = np.einsum("ca,db->dcba", first, second).ravel()
    assert [part.axes for part in xor_parts(Grid((6, 6, 5, 5), labels))] == [(0, 2), (1, 3)]


@pytest.mark.parametrize(
    "others",  # the first witness fills its box of counts, and the second does not
    [["exactly(2, b1..b6)", "or(c1..c3)", "maj(d1..d3)"], ["exactly(2, b1..b6)", "(c & !d | e & f)"]],
)
def test_degrees_add_on_groups_above_24_variables(others):
    parts = [f"and(a{i}_1..a{i}_3)" for i in range(5)] + others
    formula = "!(" + " ^ ".join(parts) + ")"
    answer = oracle.solve(formula, detail="proof")
    assert answer.degree == sum(oracle.solve(part).degree for part in parts) == 9
    weights = answer.witness.weights.copy()
    weights[len(weights) // 2] += 1
    for forged in (
        replace(answer, witness=replace(answer.witness, weights=weights)),
        replace(answer, witness=replace(answer.witness, degree=9)),
    ):
        with pytest.raises(oracle.ProofError, match="does not balance"):
            oracle.verify(forged, formula)
