"""Where to concentrate a classifier whose space is too large to sum over.

Such a classifier holds some axes at one value each. They are *pinned*: every other value is so unlikely that it
can be left out of the sum. Two classes can have equal priors only if the polynomial changes sign where the
probability lies. So bisection finds two points that differ on one axis and have opposite signs, and the other
axes are pinned to the values that those points share.
"""

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Ints
from oracle.base.limits import Budget
from oracle.concepts.formula import Formula
from oracle.concepts.space import Space
from oracle.concepts.table import Table


def pin(
    concept: Table | Formula, space: Space, polynomial: Polynomial, axes: list[int], budget: Budget
) -> tuple[Polynomial, dict[int, int]]:
    """A separator that is nowhere 0, and a value for each of `axes` except the one where its sign changes."""
    ends = _one_of_each_class(concept, space, budget)
    if polynomial.weights.ndim == 2 or len(ends) < 2:
        return polynomial, {axis: int(ends[0, axis]) if len(ends) else 0 for axis in axes}
    doubled = {term: 2 * weight for term, weight in polynomial.items()}
    polynomial = Polynomial.of(doubled | {(): doubled.get((), 0) - 1})

    def walked(steps: int) -> Ints:
        return np.concatenate([ends[1, :steps], ends[0, steps:]])

    negative, positive = 0, ends.shape[1]
    while positive - negative > 1:
        middle = (negative + positive) // 2
        if polynomial.scores(space, walked(middle)[None])[0, 1] > 0:
            positive = middle
        else:
            negative = middle
    start = walked(negative)
    return polynomial, {axis: int(start[axis]) for axis in axes if axis != negative}


def _one_of_each_class(concept: Table | Formula, space: Space, budget: Budget) -> Ints:
    """A labelled point of each class that has one, in the order of the classes."""
    if isinstance(concept, Table):
        return np.asarray(concept.values[np.unique(concept.labels, return_index=True)[1]])
    from oracle.concepts.wide.sampling import labelled_points

    rows = labelled_points(concept, budget)
    return space.points_of(rows)
