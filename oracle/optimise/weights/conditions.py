"""What integer weights must satisfy: Σ a·x ≥ quota on the positive points, and below it on the negative ones.

There are too many points to hand to a solver, so each kind of concept offers those that matter most to
given weights. A point is the row of its terms' values, without the constant, all multiplied by `unit`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from oracle.arithmetic.integers import Ints, holding, integers, largest, product
from oracle.concept.kinds import Listed
from oracle.concept.space import Space
from oracle.concept.table import Table
from oracle.concept.terms import Term
from oracle.concept.truth_table import TruthTable
from oracle.limits import Budget
from oracle.optimise.systems import system_of
from oracle.optimise.weights.games import Game
from oracle.proof.polynomial import Polynomial


@dataclass(frozen=True, slots=True)
class Conditions:
    """`extremes(a)` gives the positive points lowest under a, and the negative points highest.

    The search may assume that a·r ≥ 0 for each row r of `assumed`, and that each weight has its sign in `signs`
    if that is not 0: some optimum does.
    """

    extremes: Callable[[Ints], tuple[Ints, Ints]]
    signs: Ints
    assumed: Ints
    unit: int = 1


def game_conditions(weights: Ints, quota: int, budget: Budget) -> Conditions:
    budget.reserve(200 * len(weights) ** 2, "the integer program")
    game = Game(weights, quota, budget)
    return Conditions(game.extremes, game.signs, game.assumed)


def listed_conditions(concept: Listed, terms: Sequence[Term], budget: Budget) -> Conditions:
    """For terms other than the constant."""
    most = max(len(terms), 20)
    budget.reserve(200 * most * len(terms), "the integer program")
    signs, assumed = np.zeros(len(terms), np.int64), np.zeros((0, len(terms)), np.int64)
    if isinstance(concept, TruthTable):
        cube = system_of(concept, terms, budget)
        positives, negatives = (np.flatnonzero(concept.labels == label) for label in (1, -1))

        def on_cube(weights: Ints) -> tuple[Ints, Ints]:
            values = Polynomial(cube.terms, weights).on_cube(len(concept.variables))
            low, high = (
                positives[_lowest(values[positives], most)],
                negatives[_lowest(-values[negatives], most)],
            )
            return cube.rows(low.tolist()), -cube.rows(high.tolist())

        return Conditions(on_cube, signs, assumed)
    design, unit = whole_design(concept, terms, budget)
    above, below = design[concept.labels == 1], design[concept.labels == 0]

    def on_rows(weights: Ints) -> tuple[Ints, Ints]:
        return above[_lowest(product(above, weights), most)], below[_lowest(-product(below, weights), most)]

    return Conditions(on_rows, signs, assumed, unit)


def whole_design(table: Table, terms: Sequence[Term], budget: Budget) -> tuple[Ints, int]:
    """The terms' values on each row, as the user wrote them, times a power of ten that makes all whole."""
    budget.reserve(32 * len(table.labels) * len(terms), "the values of the terms")
    unit = table.space.common_denominator(terms)
    design = table.space.design(table.values, terms)
    factors = integers(unit // table.space.denominator(term) for term in terms)
    return holding(design, largest(design) * unit) * factors, unit


def quota_polynomial(space: Space, terms: Sequence[Term], weights: Ints, quota: int) -> Polynomial:
    """2·(Σ a·x − quota) + 1, the inverse of `quota_form`."""
    used = {term: weight for term, weight in zip(terms, weights.tolist(), strict=True) if weight}
    step = 2 * space.common_denominator(used)
    return Polynomial.of({(): 1 - step * quota} | {term: step * weight for term, weight in used.items()})


def _lowest(values: Ints, most: int) -> Ints:
    return np.argpartition(values, most)[:most] if len(values) > most else np.arange(len(values))
