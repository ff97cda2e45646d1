"""A concept's inequalities written out in full, with a name for each, for a model that others will solve."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oracle.base.arithmetic.integers import Ints, largest
from oracle.base.arithmetic.transforms import halves
from oracle.base.errors import InputError
from oracle.base.limits import Budget
from oracle.concepts.kinds import Listed
from oracle.concepts.space import Space
from oracle.concepts.table import distinct_rows
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import TruthTable, point_text, unpack_points
from oracle.search.optimise.weights.conditions import whole_design

_DIGITS = 12
"""PuLP writes this many, and would round a longer coefficient without a word."""
_BYTES_PER_COEFFICIENT = 300


@dataclass(frozen=True, slots=True)
class Inequalities:
    """Each distinct row's name, its class, and its terms' values times `unit`.

    A sign that is not 0 is that of the term's weight in every separator, and the rows rely on it.
    """

    names: list[str]
    labels: Ints
    design: Ints
    unit: int
    signs: Ints


def inequalities_of(concept: Listed, family: Sequence[Term], budget: Budget) -> Inequalities:
    if isinstance(concept, TruthTable):
        return _of_points(concept, family, budget)
    design, unit = whole_design(concept, family, budget)
    if largest(design) >= 10**_DIGITS:
        raise InputError(
            f"a coefficient needs more than the {_DIGITS} digits that an exported model holds; "
            "round or rescale the numeric columns",
            concept.name,
        )
    rows = np.sort(distinct_rows(concept)[0])
    budget.reserve(
        _BYTES_PER_COEFFICIENT * int(np.count_nonzero(design[rows])) * len(concept.classes), "the model"
    )
    names = [f"line_{line}" for line in concept.lines[rows].tolist()]
    return Inequalities(names, concept.labels[rows], design[rows], unit, np.zeros(len(family), np.int64))


def _of_points(concept: TruthTable, family: Sequence[Term], budget: Budget) -> Inequalities:
    n, labels, signs = len(concept.variables), concept.labels, np.zeros(len(family), np.int64)
    if labels.all() and all(len(term) <= 1 for term in family):
        directions = [_direction(labels, variable) * ((variable,) in family) for variable in range(n)]
        labels, signs = _critical(labels, directions), np.array([directions[t[0]] if t else 0 for t in family])
    conflicts = np.array(concept.conflicts, np.int64)
    positives, negatives = (np.union1d(np.flatnonzero(labels == label), conflicts) for label in (1, -1))
    points = np.concatenate([positives, negatives])
    budget.reserve(_BYTES_PER_COEFFICIENT * len(points) * len(family) / 2, "the model")
    sides = np.repeat([1, 0], [len(positives), len(negatives)])
    names = [
        f"{'positive' if s else 'negative'}_{point_text(p, n)}"
        for p, s in zip(points.tolist(), sides, strict=True)
    ]
    return Inequalities(
        names, sides, Space(concept.variables).design(unpack_points(points, n), family), 1, signs
    )


def _direction(labels: Ints, variable: int) -> int:
    """1 if raising the variable sometimes wins and never loses, −1 for the reverse, and otherwise 0."""
    low, high = halves(labels, variable)
    return int((high > low).any()) - int((high < low).any())


def _critical(labels: Ints, directions: list[int]) -> Ints:
    """Only the minimal positive and the maximal negative points: given the weights' signs, the rest follow."""
    kept = labels.copy()
    for variable, direction in enumerate(directions):
        if direction:
            low, high = halves(labels, variable)[::direction]
            kept_low, kept_high = halves(kept, variable)[::direction]
            kept_high[low > 0] = 0
            kept_low[high < 0] = 0
    return kept
