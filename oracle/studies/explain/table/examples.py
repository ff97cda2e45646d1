"""A table's distinct points, arranged so that it is quick to find those that differ in one column."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.limits import Budget
from oracle.concepts.missing import indicators
from oracle.concepts.table import Table

_MISSING = 0


@dataclass(frozen=True, eq=False)
class Examples:
    """Each array has an entry for each point, which stands for all the rows that have its values.

    Attributes:
        values: levels as in the table; numbers replaced by their ranks from 1, or by `_MISSING`. That makes an
            indicator redundant, so its column holds zeros: a number and its indicator change as one.
        contexts: two points have the same number in column j exactly if they agree in all other columns.
        sizes: the number of rows, with the table's counts.
        shares: equal for two points exactly if the classes have the same shares of their rows. With two
            classes, it rises with the share of the positive one.
        first_lines, last_lines: a line of the point's first class, and one of its last.
        indicated: for each indicator, the numeric column that it belongs to.
    """

    table: Table
    values: Ints
    contexts: Ints
    sizes: Ints
    shares: Ints
    first_lines: Ints
    last_lines: Ints
    indicated: dict[int, int]

    @classmethod
    def of(cls, table: Table, budget: Budget) -> Examples:
        budget.reserve(16 * table.values.size + 400 * len(table.labels), "comparing the rows")
        marks = indicators(table.columns)
        indicated = {indicator: j for j, indicator in marks.items()}
        values = np.zeros(table.values.shape, np.int32, order="F")
        before = [np.zeros(len(values), np.int32)]
        for j, column in enumerate(table.columns):
            budget.check()
            if j not in indicated:
                values[:, j] = ranks(table.values[:, j]) + 1 if column.numeric else table.values[:, j]
            if j in marks:
                values[table.values[:, marks[j]] == 1, j] = _MISSING
            before.append(paired(before[-1], values[:, j]))
        points = before.pop()
        kinds = paired(points, table.labels)
        firsts = np.unique(kinds, return_index=True)[1]
        bounds = np.flatnonzero(np.diff(points[firsts], prepend=-1, append=-1))
        counts = table.totals(kinds, len(firsts))
        shares = _shares(table.labels[firsts], counts, bounds, budget)
        rows = firsts[bounds[:-1]]
        values, after = np.asfortranarray(values[rows]), np.zeros(len(rows), np.int32)
        contexts = np.empty_like(values)
        for j in reversed(range(len(table.columns))):
            budget.check()
            contexts[:, j] = paired(before.pop()[rows], after)
            after = paired(after, values[:, j])
        lines = table.lines[rows], table.lines[firsts[bounds[1:] - 1]]
        return cls(table, values, contexts, np.add.reduceat(counts, bounds[:-1]), shares, *lines, indicated)

    def along(self, j: int) -> tuple[Ints, Ints, Ints]:
        """The points that have a value in column j, with those values and their contexts."""
        source = self.indicated.get(j, j)
        values, contexts = self.values[:, source], self.contexts[:, source]
        if j != source:
            return np.arange(len(values)), (values == _MISSING).astype(np.int32), contexts
        points = np.flatnonzero((values != _MISSING) | (not self.table.columns[j].numeric))
        return points, values[points], contexts[points]


def _shares(labels: Ints, counts: Ints, bounds: Ints, budget: Budget) -> Ints:
    """`Examples.shares`. Point p has the classes and counts from `bounds[p]` up to `bounds[p + 1]`."""
    starts, lengths = bounds[:-1], np.diff(bounds)
    ratios = counts // np.repeat(np.gcd.reduceat(counts, starts), lengths)
    mixes: dict[tuple[tuple[int, int], ...], int] = {((c, 1),): c for c in range(int(labels.max()) + 1)}
    found = labels[starts].astype(np.int64)
    for point, (start, end) in enumerate(pairwise(bounds.tolist())):
        if end - start > 1:
            budget.check()
            mix = tuple(zip(labels[start:end].tolist(), ratios[start:end].tolist(), strict=True))
            found[point] = mixes.setdefault(mix, len(mixes))
    means = [Fraction(sum(c * n for c, n in mix), sum(n for _, n in mix)) for mix in mixes]
    return np.argsort(sorted(range(len(means)), key=means.__getitem__))[found]


def varies(values: Ints, contexts: Ints) -> Bools:
    """Say for each point whether the points of its context have more than one of these values."""
    sample = np.zeros(int(contexts.max(initial=0)) + 1, values.dtype)
    sample[contexts] = values
    return np.asarray(np.bincount(contexts, sample[contexts] != values)[contexts] > 0)


def ranks(values: Ints) -> Ints:
    """Number the values from 0 in order, with equal numbers for equal values."""
    return np.unique(values, return_inverse=True)[1].astype(np.int32)


def paired(first: Ints, second: Ints) -> Ints:
    """The ranks of pairs of numbers below 2^31."""
    return ranks(first.astype(np.int64) << 32 | second.astype(np.int64))
