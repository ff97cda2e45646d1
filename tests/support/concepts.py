"""Seeded concepts, and a plain reference solver to compare with."""

import numpy as np

from oracle.base.limits import Budget
from oracle.concepts.space import Column
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable, default_variables, unpack_points
from oracle.search.bounds import Bounds
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.system import written_out


def table_of(labels):
    labels = np.asarray(labels, np.int8)
    return TruthTable(labels, default_variables(len(labels).bit_length() - 1))


def points_of(n):
    return unpack_points(np.arange(1 << n), n)


def random_table(rng, n, unlabelled=0.0, bias=0.5):
    labels = np.where(rng.random(1 << n) < bias, 1, -1)
    return table_of(labels * (rng.random(1 << n) >= unlabelled))


def structured_table(rng, n):
    """A random gate applied again and again, which gives every reduction something to find."""
    x = points_of(n)
    values = x[:, : max(1, n // 2)].sum(axis=1) % rng.integers(2, 5) == 0
    for i in range(max(1, n // 2), n):
        literal, other = x[:, i] == rng.integers(2), x[:, rng.integers(n)] == 1
        choices = [
            values & literal,
            values | literal,
            values ^ literal,
            values,
            np.where(literal, values, other),
        ]
        values = choices[rng.integers(len(choices))]
    return table_of(np.where(values, 1, -1))


def scrambled(rng, table):
    """The same concept with its variables permuted and some negated."""
    n = len(table.variables)
    source = (points_of(n) << rng.permutation(n)).sum(axis=1) ^ rng.integers(1 << n)
    return table_of(table.labels[source])


def random_rows(rng, rows, columns, classes=2, levels=3):
    values = np.unique(rng.integers(levels, size=(rows, columns)), axis=0)
    described = tuple(Column(f"c{i}", tuple("abcdefgh"[:levels])) for i in range(columns))
    labels = rng.integers(classes, size=len(values))
    return Table(described, values, tuple("stuvwxyz"[:classes]), labels, np.arange(len(values)) + 2)


def plain_degree(table):
    """One exact LP per degree on the listed points: no reductions, no spectral search."""
    bounds = Bounds()
    while not bounds.settled:
        bounds.record(written_out(Rows.of(table, Budget()), Family(bounds.lower), Budget()))
    return bounds.upper
