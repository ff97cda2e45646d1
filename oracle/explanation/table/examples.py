"""A table as a set of distinct labelled rows, in which it is quick to find those that differ in one column."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from oracle.arithmetic.integers import Ints
from oracle.concept.table import Table
from oracle.limits import Budget


@dataclass(frozen=True, eq=False)
class Examples:
    """A row that has two classes appears once for each.

    Attributes:
        values: levels as in the table; numbers replaced by their ranks.
        lines: the first line of the table that holds each example.
        contexts: two examples have the same number in column j exactly if they agree in all other columns.
    """

    table: Table
    values: Ints
    labels: Ints
    lines: Ints
    contexts: Ints

    @classmethod
    def of(cls, table: Table, budget: Budget) -> Examples:
        budget.reserve(16 * table.values.size, "comparing the rows")
        values = np.empty(table.values.shape, np.int32, order="F")
        before = [np.zeros(len(values), np.int32)]
        for j, column in enumerate(table.columns):
            budget.check()
            values[:, j] = ranks(table.values[:, j]) if column.numeric else table.values[:, j]
            before.append(paired(before[-1], values[:, j]))
        rows = np.sort(np.unique(paired(before.pop(), table.labels), return_index=True)[1])
        values, after = np.asfortranarray(values[rows]), np.zeros(len(rows), np.int32)
        contexts = np.empty_like(values)
        for j in reversed(range(len(table.columns))):
            budget.check()
            contexts[:, j] = paired(before.pop()[rows], after)
            after = paired(after, values[:, j])
        return cls(table, values, table.labels[rows], table.lines[rows], contexts)


def ranks(values: Ints) -> Ints:
    """Numbers from 0, in order, equal where the values are."""
    return np.unique(values, return_inverse=True)[1].astype(np.int32)


def paired(first: Ints, second: Ints) -> Ints:
    """The ranks of pairs of numbers below 2^31."""
    return ranks(first.astype(np.int64) << 32 | second.astype(np.int64))
