"""The check of a polynomial keeps to its budget, however long the integers are."""

from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle import LimitError, Polynomial, ProofError
from oracle.base.limits import Budget
from oracle.check import polynomial as module
from oracle.check.polynomial import check_polynomial
from oracle.concepts.space import Space


def test_long_weights_on_a_cube_are_a_memory_limit():
    cube = oracle.from_formula("sum(x1..x12) >= 1").truth_table()
    polynomial = Polynomial.of({(): -1} | {(i,): 10**1000 for i in range(12)})
    check_polynomial(cube, Space(cube.variables), polynomial, Budget())
    with pytest.raises(LimitError, match="memory limit"):
        check_polynomial(cube, Space(cube.variables), polynomial, Budget(memory=1 << 20))


def test_every_block_of_rows_is_checked_while_there_is_time(monkeypatch):
    monkeypatch.setattr(module, "_BLOCK_BYTES", 100)
    table = oracle.from_rows(np.arange(20)[:, None], np.arange(20) > 9, numeric="all")
    polynomial = Polynomial.of({(): -19, (0,): 2})
    check_polynomial(table, table.space, polynomial, Budget())
    for row, line in enumerate(table.lines):
        flipped = replace(table, labels=table.labels ^ (np.arange(20) == row))
        with pytest.raises(ProofError, match=f"line {line} wrong"):
            check_polynomial(flipped, table.space, polynomial, Budget())
    with pytest.raises(LimitError, match="time limit"):
        check_polynomial(table, table.space, polynomial, Budget(0))
