"""Finds which inequalities of a sparse cone can have a positive lead.

Inequalities that are shown to overlap become equations, which leave fewer unknowns, until none overlaps. With
fixed effects, nearly all are settled by inspection: an unknown that has one sign in all its inequalities makes
them lead, and two opposite inequalities overlap. The rest fall into blocks that share no unknown, and each
block goes to the dense search.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.limits import Budget
from oracle.concepts.space import Column
from oracle.concepts.table import Table
from oracle.search.linear.system import Dependency
from oracle.studies.separation.audit.cone import Cone
from oracle.studies.separation.audit.pairs import Pairs
from oracle.studies.separation.audit.sparse import Matrix, Row, null_space
from oracle.studies.separation.overlap import split_from

_FIRST_WIDTH = 64
"""A wider block is first searched for an overlap on so many of its unknowns, and then on twice as many."""

Weights = dict[int, int]
"""Positive weights on some inequalities, by index."""


@dataclass(frozen=True)
class Reduced:
    """What the `overlaps` leave of a cone. The unknowns weigh the columns of `free`.

    `leads` has the inequalities in those unknowns. The `direction` gives a positive lead to each that is not 0.
    """

    overlaps: list[Weights]
    free: Matrix
    leads: Matrix
    direction: Ints


def reduced(cone: Cone, budget: Budget) -> Reduced:
    free, overlaps = null_space(cone.equations, budget), list[Weights]()
    leads = cone.inequalities.times(free, budget)
    while True:
        rounds, rest = _one_signed(leads, budget)
        distinct, direction = distinct_rows(leads, rest), np.zeros(leads.width, object)
        if not (overlap := _opposites(distinct)):
            rows = np.array([row for row, _ in distinct.values()], np.int64)
            for block, columns in connected_blocks(leads.take(rows)):
                found, direction[columns] = _searched(leads, rows[block], columns, budget)
                overlap |= found
        if not overlap:
            return Reduced(overlaps, free, leads, _completed(direction, leads, rounds))
        overlaps.append(overlap)
        step = null_space(leads.take(np.array(list(overlap))), budget)
        free, leads = free.times(step, budget), leads.times(step, budget)


def _one_signed(leads: Matrix, budget: Budget) -> tuple[list[tuple[Ints, Ints]], Ints]:
    """Set aside, round by round, the inequalities with an unknown that has one sign in all that are left.

    Returns each round's inequalities with the signs of its unknowns, and the inequalities that remain.
    """
    rounds, rest = list[tuple[Ints, Ints]](), np.flatnonzero(leads.lengths)
    while True:
        budget.check()
        left = leads.take(rest)
        signs = np.zeros(leads.width, np.int8)
        signs[left.columns[left.values > 0]] += 1
        signs[left.columns[left.values < 0]] -= 1
        if not len(settled := np.unique(left.rows[signs[left.columns] != 0])):
            return rounds, rest
        rounds.append((rest[settled], signs))
        rest = np.delete(rest, settled)


def _completed(direction: Ints, leads: Matrix, rounds: list[tuple[Ints, Ints]]) -> Ints:
    """Return the direction with each round's unknowns made large enough for its inequalities to lead."""
    for rows, signs in reversed(rounds):
        own = leads.take(rows)
        size = 1 + max(0, int((-own.dot(direction) // own.dot(signs)).max()))
        direction = direction + size * signs.astype(object)
    return integers(direction)


def distinct_rows(leads: Matrix, rows: Ints) -> dict[Row, tuple[int, int]]:
    """Return each inequality in lowest terms, with one of these rows and the multiple of it that the row is."""
    pairs = zip(rows.tolist(), leads.take(rows).primitive_rows(), strict=True)
    return {entries: (row, multiple) for row, (entries, multiple) in pairs}


def negated(row: Row) -> Row:
    return row[0], tuple(-value for value in row[1])


def _opposites(distinct: dict[Row, tuple[int, int]]) -> Weights:
    return {
        row: other[1] for entries, (row, _) in distinct.items() if (other := distinct.get(negated(entries)))
    }


def connected_blocks(matrix: Matrix) -> Iterator[tuple[Ints, Ints]]:
    """Yield the rows and the columns of each connected part. No row may be 0."""
    size = matrix.height + matrix.width
    links = coo_array(
        (np.ones(len(matrix.rows), bool), (matrix.rows, matrix.height + matrix.columns)), (size, size)
    )
    parts = connected_components(links, directed=False)[1]
    order = np.argsort(parts, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(parts[order])) + 1):
        if len(members) > 1:
            yield members[members < matrix.height], members[members >= matrix.height] - matrix.height


def as_pairs(matrix: Ints, budget: Budget) -> Pairs:
    """Return a table's pairs whose leads are the matrix's rows. Row r is line r, and has the key 2r."""
    height, width = matrix.shape
    columns = tuple(Column(str(j)) for j in range(width))
    table = Table(columns, matrix, ("0", "1"), np.ones(height, np.int64), np.arange(height))
    return Pairs(table, [(j,) for j in range(width)], budget)


def _searched(leads: Matrix, rows: Ints, columns: Ints, budget: Budget) -> tuple[Weights, Ints | int]:
    """Return an overlap among a block's inequalities, or else a direction in which they all lead."""
    block, width = leads.take(rows), _FIRST_WIDTH
    ranks = np.argsort(-np.bincount(block.columns, minlength=block.width), kind="stable").argsort()
    needed = np.maximum.reduceat(ranks[block.columns], block.starts[:-1])
    while 2 * width < len(columns):
        some = rows[needed < width]
        some = some[_one_signed(leads.take(some), budget)[1]]
        if len(some) and (overlap := _split(leads, some, budget)[0]):
            return overlap, 0
        width *= 2
    return _split(leads, rows, budget)


def _split(leads: Matrix, rows: Ints, budget: Budget) -> tuple[Weights, Ints | int]:
    block = leads.take(rows)
    pairs = as_pairs(block.dense(np.unique(block.columns), budget), budget)
    found = split_from(pairs, Dependency([], np.zeros(0, np.int64)))
    assert found.overlap is not None
    weights = zip(found.overlap.keys, found.overlap.weights.tolist(), strict=True)
    overlap = {int(rows[key // 2]): weight for key, weight in weights}
    return overlap, 0 if found.direction is None else found.direction
