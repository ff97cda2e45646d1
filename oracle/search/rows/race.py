"""Find the least degree of labelled rows, proving a lower and an upper bound as early as possible.

Two searches share the time. One works on the lowest degree still open. The other works on a higher degree,
where terms are plentiful and a polynomial comes easily, and moves down each time that it finds one.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Method
from oracle.base.limits import Budget
from oracle.concepts.terms import Terms
from oracle.search.bounds import Bounds
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.lines import search_lines
from oracle.search.rows.system import is_small, written_out, written_out_cost, written_out_in_turn
from oracle.search.steps import Race, Steps, finish

_HEAD_START = 1.5
"""Most tables are settled within so many seconds, and never need the search from above."""
_QUICK = 0.02
"""A written-out program that should take fewer seconds than this is worth a try beside the fit."""
_HIGH_DEGREE = 3
"""A table that needs less is settled without a look at the rows that lie on a line."""
_PLENTY = 10
"""With this many terms for each row, a degree is expected to have a polynomial that is easy to find."""


def search_rows(rows: Rows, bounds: Bounds, budget: Budget, method: Method = Method.AUTO) -> None:
    """Record proofs until the bounds are settled. Rows without a conflict are separable at some degree."""
    if method is Method.LP:
        while not bounds.settled:
            bounds.record(written_out(rows, Family(bounds.lower), budget, method))
    else:
        bounds.record(_at_degree_zero(rows))
        finish(_from_both_sides(rows, bounds, budget), budget)


def separate_rows(
    rows: Rows, family: Family, budget: Budget, method: Method = Method.AUTO, allowance: float = math.inf
) -> Polynomial | Witness:
    """A polynomial in the family, or a witness against it. `allowance` is as in `finish`."""
    if method is Method.LP:
        return written_out(rows, family, budget, method)
    return finish(_settle(rows, family, budget), budget, allowance)


def _at_degree_zero(rows: Rows) -> Polynomial | Witness:
    """A constant for one class, or two rows of different classes."""
    if len(others := np.flatnonzero(rows.labels != rows.labels[:1])):
        pair = np.array([0, others[0]])
        rivals = rows.labels[pair[::-1]] if rows.classes > 2 else None
        return Witness(0, rows.names[pair], np.ones(2, np.int64), rivals, Finder.STRUCTURE)
    scores = (np.arange(rows.classes) == rows.labels.max(initial=0)).astype(np.int64)[:, None]
    return Polynomial(Terms([()]), scores if rows.classes > 2 else scores[1] - scores[0], Finder.STRUCTURE)


def _from_both_sides(rows: Rows, bounds: Bounds, budget: Budget) -> Steps[None]:
    race: Race[Polynomial | Witness] = Race()
    searches: dict[int, Steps[Polynomial | Witness]] = {}
    lines_are_due = True
    while not bounds.settled:
        if lines_are_due and bounds.lower >= _HIGH_DEGREE:
            lines_are_due = False
            yield from search_lines(rows, bounds)
            continue
        lower, higher = bounds.lower, _degree_from_above(rows, bounds)
        # Once the lowest degree has a term for each row, it is itself likely to have a polynomial.
        share = 1.0 if rows.space.count_terms(lower) < len(rows) else 0.25
        for degree in searches.keys() - {lower, higher}:
            race.withdraw(searches.pop(degree))
        for degree in sorted({lower, higher} - searches.keys()):
            searches[degree] = _settle(rows, Family(degree), budget, partial(_needs_witness, bounds, degree))
            race.enter(searches[degree], start=0 if degree == lower else _HEAD_START)
        race.set_share(searches[higher], share)
        race.set_share(searches[lower], 1)
        proof = yield from race.next_result()
        assert proof is not None
        bounds.record(proof)


def _degree_from_above(rows: Rows, bounds: Bounds) -> int:
    if bounds.upper is not None:
        degree = bounds.upper - 1 - (bounds.upper - bounds.lower) // 4
    else:
        degree, count = bounds.lower, rows.space.count_terms
        while degree < len(rows) - 1 and count(degree) < count(degree + 1):
            if count(degree := degree + 1) >= _PLENTY * len(rows):
                break
    return degree if bounds.asked is None else min(degree, bounds.asked)


def _needs_witness(bounds: Bounds, degree: int) -> bool:
    return degree in (bounds.lower, bounds.asked)


def _settle(
    rows: Rows, family: Family, budget: Budget, refuting: Callable[[], bool] = lambda: True
) -> Steps[Polynomial | Witness]:
    """Decide one family of terms. A small program goes to OR-Tools whole, and any other to a fit.

    The written-out program is the surer way, so it joins in if the fit is slow, and takes over if that fails.
    """
    if is_small(rows, family) or not family.degree or len(np.unique(rows.labels)) < 2:
        return (yield from written_out_in_turn(rows, family, budget))
    from oracle.search.rows.attempt import by_fitting
    from oracle.search.rows.working_set import on_working_set

    written = on_working_set(rows, family, lambda some, _: written_out_in_turn(some, family, budget))
    race: Race[Polynomial | Witness] = Race()
    race.enter(by_fitting(rows, family, budget, refuting))
    if (seconds := written_out_cost(rows, family)) < _QUICK:
        race.enter(written, share=0.5, start=10 * seconds)
    return (yield from race.next_result()) or (yield from written)
