"""The families of terms that a question can be about, other than "all up to a degree"."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain

from oracle.answers.answer import Rung
from oracle.answers.question import Question
from oracle.base.errors import InputError, LimitError
from oracle.base.limits import Budget
from oracle.base.wording import listing
from oracle.concepts.space import Space
from oracle.concepts.terms import Term, in_order

_MOST_TERMS = 1 << 22


def family_on(space: Space, axis_sets: Iterable[Sequence[int]]) -> list[Term]:
    """The constant, and every term on each of these sets of axes."""
    return in_order({(), *(term for axes in axis_sets for term in space.terms_on(axes))})


def named_family(space: Space, products: Iterable[Sequence[str]]) -> list[Term]:
    """The family that a user lists by the names of variables or columns."""
    if space.grouped:
        raise InputError("a list of terms names variables, so it cannot be used with groups")
    axes = {name: axis for axis, name in enumerate(space.variables)}
    axis_sets = []
    for names in products:
        for name in names:
            if name not in axes:
                known = ", ".join(space.variables[:12]) + ", …" * (len(axes) > 12)
                raise InputError(
                    f"the term {'*'.join(map(str, names))} names {name!r}; the variables are {known}"
                )
            if space.sizes[axes[name]] and names.count(name) > 1:
                raise InputError(
                    f"the term {'*'.join(names)} repeats {name!r}; only numeric columns have powers"
                )
        axis_sets.append([axes[name] for name in names])
    if sum(math.prod(len(space.factors_by_axis[axis]) for axis in axes) for axes in axis_sets) > _MOST_TERMS:
        raise LimitError(
            f"the listed terms stand for more than the limit of {_MOST_TERMS:,} products of levels"
        )
    return family_on(space, axis_sets)


def family_of(space: Space, question: Question, degree: int, budget: Budget) -> list[Term]:
    """The terms that the question lists, or else all up to the degree or of all degrees.

    The constant comes first.
    """
    if question.terms is not None:
        return named_family(space, question.terms)
    if space.finite:
        degree = len(space.sizes) if question.all_degrees else min(degree, len(space.sizes))
    budget.reserve(100 * degree**2, f"degree {degree}")
    budget.reserve(20_000 * space.count_terms(degree), f"the terms of degree {degree}")
    return list(space.terms_up_to(degree))


def rung_family(space: Space, rung: Rung) -> list[Term]:
    """The terms in the log-odds of a Gaussian model."""
    if rung is Rung.NAIVE:
        return family_on(space, ([axis] * power for axis in range(len(space.sizes)) for power in (1, 2)))
    return list(space.terms_up_to({Rung.CONSTANT: 0, Rung.SHARED: 1, Rung.FULL: 2}[rung]))


def refuse_lost_rows(space: Space, products: Iterable[Sequence[str]] | None) -> None:
    """A question about some terms must not lose rows to gaps in other columns.

    One row can change the answer.
    """
    if products is None or space.reading is None:
        return
    used = set(chain.from_iterable(products))
    if unused := [name for name in space.reading.incomplete if name not in used]:
        raise InputError(
            f"rows were left out for gaps in {listing(unused)}, which no term uses;"
            " give `read` or `from_rows` the same terms, or ignore such columns"
        )
