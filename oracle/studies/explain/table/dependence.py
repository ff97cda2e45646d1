"""Which pairs of columns depart most from naive Bayes's assumption: independence given the class.

The measure is conditional mutual information. With S the sum of n·ln n over a table of counts,
N · I(A; B | C) = S(A, B, C) + S(C) − S(A, C) − S(B, C).
"""

import math
from heapq import nlargest
from itertools import combinations

import numpy as np

from oracle.base.arithmetic.integers import FLOAT_EXACT, Floats, Ints, total
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.concepts.missing import indicators
from oracle.concepts.table import Table
from oracle.studies.explain.result import Dependence
from oracle.studies.explain.table.examples import ranks

PAIRS_LISTED = 10
_BINS = 4
_DECIMALS = 9
"""Bits are rounded to this, so that independent columns give 0 and equal pairs keep the columns' order."""


def dependences(table: Table, budget: Budget) -> tuple[Dependence, ...]:
    """The most dependent pairs, most first. Pairs that are exactly independent are not listed.

    Nor is a number with its own indicator, which depends on it by construction.
    """
    budget.reserve(12 * table.values.size, "measuring dependence")
    rows, labels = len(table.labels), table.labels.astype(np.int64)
    if table.counts is not None and total(table.counts) >= FLOAT_EXACT:
        raise LimitError("the counts are too large to measure dependence in floating point")
    weights = None if table.counts is None else table.counts.astype(float)
    marks = indicators(table.columns)
    codes, within, sums, freedom = [], [], [], []
    for j, (values, column) in enumerate(zip(table.values.T, table.columns, strict=True)):
        budget.check()
        if column.numeric:
            known = table.values[:, marks[j]] == 0 if j in marks else True
            codes.append(_quartiles(values, np.where(known, labels, -1), weights))
        else:
            codes.append(values.astype(np.int32))
        cells, places = np.unique(labels << 32 | codes[-1], return_inverse=True)
        within.append(places)
        sums.append(_log_sum(np.bincount(places, weights)))
        freedom.append(np.maximum(np.bincount(cells >> 32, minlength=len(table.classes)) - 1, 0))
    by_class, sizes = np.bincount(labels, weights), [int(c.max()) + 1 for c in codes]
    base, unit = _log_sum(by_class), float(by_class.sum()) * math.log(2)

    def measured(a: int, b: int) -> Dependence:
        budget.check()
        keys = within[a] * sizes[b] + codes[b]
        dense = len(table.classes) * sizes[a] * sizes[b] <= 8 * rows
        counts = np.bincount(keys if dense else np.unique(keys, return_inverse=True)[1], weights)
        bits = (_log_sum(counts) + base - sums[a] - sums[b]) / unit
        chance = int(freedom[a] @ freedom[b]) / (2 * unit)  # 2·N·I is about χ² under independence
        return Dependence((a, b), round(bits, _DECIMALS), round(chance, _DECIMALS))

    own = {tuple(sorted(pair)) for pair in marks.items()}
    pairs = (measured(*pair) for pair in combinations(range(len(codes)), 2) if pair not in own)
    return tuple(pair for pair in nlargest(PAIRS_LISTED, pairs, key=lambda pair: pair.bits) if pair.bits > 0)


def _log_sum(counts: Ints) -> float:
    return float(counts @ np.log(np.maximum(counts, 1)))


def _quartiles(values: Ints, labels: Ints, weights: Floats | None) -> Ints:
    """Each value's quartile within its class; or its rank, where the class has no more values than that.

    The label −1 marks a missing number. Those get a bin of their own.
    """
    codes = np.full(len(values), _BINS, np.int32)
    for label in np.unique(labels[labels >= 0]):
        rows = labels == label
        order = ranks(values[rows])
        counts = np.bincount(order, None if weights is None else weights[rows]).astype(np.int64)
        middles = 2 * counts.cumsum() - counts
        codes[rows] = order if len(counts) <= _BINS else (_BINS * middles // (2 * counts.sum()))[order]
    return codes
