"""Prove bounds from rows that differ in just one numeric column, and so lie on a line.

Along it a polynomial of degree d changes its sign at most d times. So m + 1 rows whose labels alternate are a
witness against degree m − 1, with the weights of a divided difference. If the table has no other column,
polynomials with a root wherever a class begins or ends separate it.
"""

import math
from itertools import combinations

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.arithmetic.sparse import SparseValues
from oracle.concepts.terms import Terms
from oracle.search.bounds import Bounds
from oracle.search.rows.data import Rows
from oracle.search.steps import Steps, cost

_MOST_CLASSES = 4
"""Only the pairs among so many of the commonest classes are looked at."""
_MOST_ROOTS = 500
_MOST_BITS = 1 << 17
"""A longer run is cut short, so that no weight can have more bits than this."""


def search_lines(rows: Rows, bounds: Bounds) -> Steps[None]:
    """Record what the longest such run of rows proves."""
    points, longest, along = rows.points, np.zeros(0, np.int64), 0
    if isinstance(points, SparseValues) or rows.space.finite:
        return
    yield cost(cells=200 * points.size)
    ranks = np.array([np.unique(column, return_inverse=True)[1] for column in points.T])
    hashes = np.random.default_rng(0).integers(1 << 63, size=(len(ranks), 1)) * ranks
    whole, commonest = hashes.sum(axis=0), np.argsort(-np.bincount(rows.labels), kind="stable")[:_MOST_CLASSES]
    for axis in np.flatnonzero(np.equal(rows.space.sizes, 0)).tolist():
        yield cost(cells=400 * len(rows))
        order = np.lexsort((ranks[axis], lines := whole - hashes[axis]))
        for pair in combinations(commonest, 2):
            run = _longest_run(order[np.isin(rows.labels[order], pair)], lines, rows.labels)
            if len(run) > len(longest) and np.count_nonzero(np.ptp(ranks[:, run], axis=1)) == 1:
                longest, along = run, axis
    if len(longest) > 2:
        values = points[longest, along].tolist()
        bounds.record(_divided_difference(rows, longest, values))
    if len(ranks) == 1 and (polynomial := _with_roots_at_changes(rows)):
        bounds.record(polynomial)


def _longest_run(order: Ints, lines: Ints, labels: Ints) -> Ints:
    """Of rows in `order` along their `lines`: those on one line at which the label changes most often."""
    new_line = np.diff(lines[order], prepend=lines[order[:1]] + 1) != 0
    kept = new_line | (np.diff(labels[order], prepend=0) != 0)
    numbers = new_line.cumsum()[kept]
    return np.asarray(order[kept][numbers == np.bincount(numbers, minlength=1).argmax()])


def _divided_difference(rows: Rows, run: Ints, values: list[int]) -> Witness:
    # Each weight divides the product of all the differences, and also the factorial of the greatest.
    span = values[-1] - values[0]
    if span * span.bit_length() > _MOST_BITS:
        values = values[: max(3, math.isqrt(2 * _MOST_BITS // span.bit_length()))]
    run = run[: len(values)]
    products = [math.prod(abs(x - y) for y in values if y != x) for x in values]
    common, labels = math.lcm(*products), rows.labels[run]
    rivals = labels[:2].sum() - labels if rows.classes > 2 else None
    return Witness(len(run) - 2, rows.names[run], integers(common // each for each in products), rivals)


def _with_roots_at_changes(rows: Rows) -> Polynomial | None:
    """For one column. The class with the most changes scores 0; each other is above 0 just on its own rows."""
    values = np.asarray(rows.points)[:, 0]
    order = np.argsort(values)
    members = rows.labels[order] == np.arange(rows.classes)[:, None]
    changes = [values[order[1:][np.diff(member)]].tolist() for member in members]
    *others, _ = sorted(range(rows.classes), key=lambda label: len(changes[label]))
    if (degree := len(changes[others[-1]])) > _MOST_ROOTS:
        return None
    weights = np.zeros((rows.classes, degree + 1), object)
    for label in others:
        weights[label, : len(changes[label]) + 1] = _with_roots_below(changes[label], members[label, -1])
    terms = Terms((0,) * power for power in range(degree + 1))
    weights = (weights - weights[0]) * np.array(list(map(rows.space.denominator, terms)), object)
    return Polynomial.sparse(terms, weights if rows.classes > 2 else weights[1])


def _with_roots_below(values: list[int], positive_last: bool) -> list[int]:
    """The weight of each power in ± Π (2x − 2v + 1), for x in the column's integer units."""
    weights = [1 if positive_last else -1]
    for value in values:
        weights = [
            2 * lower + (1 - 2 * value) * own for lower, own in zip([0, *weights], [*weights, 0], strict=True)
        ]
    return weights
