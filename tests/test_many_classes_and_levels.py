"""Thousands of classes or levels must not make a study allocate their square."""

import tracemalloc

import pytest

import oracle
from oracle.base.limits import Budget
from oracle.studies.explain.table.examples import Examples
from oracle.studies.explain.table.structure import column_unateness

LIMIT = 40 << 20


def test_an_explanation_of_many_classes_leaves_out_what_does_not_fit():
    table = oracle.from_rows([[i + 0.5] for i in range(4000)], [f"k{i // 2}" for i in range(4000)])
    oracle.explain(oracle.from_rows([[0.5], [1.5], [2.5]], list("pqp")))  # its imports are not to be measured
    tracemalloc.start()
    try:
        found, peak = oracle.explain(table, memory_limit=LIMIT), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < LIMIT and any("memory limit" in each.reason for each in found.left_out)


def test_comparing_many_levels_stops_at_the_memory_limit():
    rows = [[f"l{i % 1000}", "uv"[i // 1000]] for i in range(2000)]
    table = oracle.from_rows(rows, [(i + i // 1000) % 2 for i in range(2000)], categorical="all")
    with pytest.raises(oracle.LimitError, match="comparing every two levels"):
        column_unateness(Examples.of(table, Budget()), Budget(memory=4 << 20))
