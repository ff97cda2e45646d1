"""Decide a tall table on a growing set of the rows that matter, and only scan the others.

A witness on the working set holds for the whole table. A polynomial that separates the set is tried on every
row, and those that it gets wrong or nearly wrong join the set. So time and memory go by the number of terms,
and the rows that lie far from the boundary cost one scan in each round.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.sparse import SparseValues
from oracle.concepts.terms import Term
from oracle.search.linear.system import worst
from oracle.search.rows.data import Family, Rows, balanced_sample
from oracle.search.rows.scan import Scanner
from oracle.search.steps import Steps, cost

_Found = TypeVar("_Found", bound=Polynomial | Witness | None)

_ROWS_PER_TERM = 3
"""By Cover's count, so many rows with labels that are close to random hold a witness."""
_FEWEST_ROWS, _MOST_FIRST_ROWS = 600, 3000
_TALL = 25_000
"""With fewer rows, one fit of them all is quicker than the rounds."""
_MOST_PRUNINGS = 12
"""Rows with wide margins leave the set in so many rounds. After that it only grows, so the rounds end."""


def on_working_set(
    rows: Rows, family: Family, decide: Callable[[Rows, Sequence[Term]], Steps[_Found]]
) -> Steps[_Found]:
    """What `decide` would find on all the rows. None if it fails on some of them.

    `decide` is given some rows, and the terms of the polynomial that it found last.
    """
    if len(rows) < _TALL or isinstance(rows.points, SparseValues):
        return (yield from decide(rows, ()))
    size = min(max(_ROWS_PER_TERM * family.size(rows.space) + 100, _FEWEST_ROWS), _MOST_FIRST_ROWS)
    yield cost(cells=100 * len(rows))
    working, scanner, prunings = balanced_sample(rows.labels, size), None, 0
    terms: Sequence[Term] = ()
    while 2 * len(working) < len(rows):
        if not isinstance(found := (yield from decide(rows.select(working), terms)), Polynomial):
            return found
        scanner = scanner or Scanner(rows, family)
        margins = yield from scanner.margins(found)
        if margins.min() > 0:
            return found
        yield cost(cells=100 * len(rows))
        terms = found.terms
        size = max(size, min(_ROWS_PER_TERM * len(terms), len(working)))
        joining = _joining(margins, working, size)
        if prunings < _MOST_PRUNINGS and len(working) > (most := 2 * size):
            working, prunings = working[np.argsort(margins[working], kind="stable")[:most]], prunings + 1
        working = np.union1d(working, joining)
    return (yield from decide(rows, terms))


def _joining(margins: Floats, working: Ints, count: int) -> Ints:
    """So many new rows: some of the wrong ones if they are many, or else all of them and the closest others."""
    if len(wrong := worst(margins, count)) == count:
        return np.array(wrong)
    outside = np.delete(np.arange(len(margins)), working)
    return np.asarray(outside[np.argsort(margins[outside], kind="stable")[:count]])
