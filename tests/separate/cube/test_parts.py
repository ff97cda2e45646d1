import numpy as np
import pytest

import oracle
from oracle.separate.cube.parts import xor_parts
from tests.support.concepts import random_table, scrambled, table_of


@pytest.mark.parametrize("seed", range(8))
def test_degrees_add_under_exclusive_or(seed):
    rng = np.random.default_rng(seed)
    parts = [random_table(rng, n) for n in [(4, 4, 4), (5, 7)][seed % 2]]
    labels = np.ones(1, np.int8)
    for part in parts:
        labels = np.outer(part.labels, labels).ravel()
    whole = scrambled(rng, table_of(labels))
    assert len(xor_parts(whole.labels)) >= len(parts)
    degree = sum(oracle.solve(part).degree for part in parts)
    assert oracle.solve(whole).degree == degree
    assert oracle.solve(whole, degree=degree - 1).status == "inseparable"


def test_inner_product_on_20_variables():
    assert oracle.solve(" ^ ".join(f"(a{i} & b{i})" for i in range(10)), detail="proof").degree == 10


def test_a_concept_that_does_not_split_has_no_parts():
    rng = np.random.default_rng(9)
    assert xor_parts(random_table(rng, 8).labels) == []
    assert xor_parts(np.int8([1, -1, -1, 0])) == []
