"""What integer weights must satisfy: Σ a·x ≥ quota on the positive points, and below it on the negative ones.

There are too many points to hand to a solver, so each kind of concept offers those that matter most to
given weights. A point is the row of its terms' values, without the constant, all multiplied by `unit`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Ints, holding, integers, largest, product
from oracle.base.limits import Budget
from oracle.concepts.kinds import Listed
from oracle.concepts.space import Space
from oracle.concepts.table import Table
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import TruthTable, pack_points
from oracle.search.optimise.systems import system_of
from oracle.search.optimise.weights.games import Game


class Extremes(NamedTuple):
    """Some points of each class, and the `examples` that they are: the positives', then the negatives'."""

    positives: Ints
    negatives: Ints
    examples: Ints


@dataclass(frozen=True, slots=True)
class Conditions:
    """`extremes(a)` gives the positive points lowest under a, and the negative points highest.

    The search may assume that each weight has its sign in `signs` if that is not 0, and that the magnitudes
    fall along `order`: some optimum does both.
    """

    extremes: Callable[[Ints], Extremes]
    signs: Ints
    order: Sequence[int] = ()
    unit: int = 1


def game_conditions(voters: list[int], weights: Ints, quota: int, budget: Budget) -> Conditions:
    """`voters` are the variables that have the weights. Any others are irrelevant, and 0 in the examples."""
    budget.reserve(200 * len(weights) ** 2, "the integer program")
    game = Game(weights, quota, budget)

    def in_game(weights: Ints) -> Extremes:
        low, high = game.extremes(weights)
        points = np.zeros((len(low) + len(high), voters[-1] + 1), np.int64)
        points[:, voters] = np.vstack([low, high])
        return Extremes(low, high, pack_points(points))

    return Conditions(in_game, game.signs, game.order.tolist())


def listed_conditions(concept: Listed, terms: Sequence[Term], budget: Budget) -> Conditions:
    """For terms other than the constant."""
    most = max(len(terms), 20)
    budget.reserve(200 * most * len(terms), "the integer program")
    signs = np.zeros(len(terms), np.int64)
    if isinstance(concept, TruthTable):
        cube = system_of(concept, terms, budget)
        positives, negatives = (np.flatnonzero(concept.labels == label) for label in (1, -1))

        def on_cube(weights: Ints) -> Extremes:
            values = Polynomial(cube.terms, weights).on_cube(len(concept.variables))
            low, high = (
                positives[_lowest(values[positives], most)],
                negatives[_lowest(-values[negatives], most)],
            )
            return Extremes(cube.rows(low.tolist()), -cube.rows(high.tolist()), np.append(low, high))

        return Conditions(on_cube, signs)
    design, unit = whole_design(concept, terms, budget)
    above, below = (np.flatnonzero(concept.labels == label) for label in (1, 0))

    def on_rows(weights: Ints) -> Extremes:
        values = product(design, weights)
        low, high = above[_lowest(values[above], most)], below[_lowest(-values[below], most)]
        return Extremes(design[low], design[high], concept.lines[np.append(low, high)])

    return Conditions(on_rows, signs, unit=unit)


def whole_design(table: Table, terms: Sequence[Term], budget: Budget) -> tuple[Ints, int]:
    """The terms' values on each row, as the user wrote them, times a power of ten that makes all whole."""
    budget.reserve(32 * len(table.labels) * len(terms), "the values of the terms")
    unit = table.space.common_denominator(terms)
    design = table.space.design(table.values, terms)
    factors = integers(unit // table.space.denominator(term) for term in terms)
    return holding(design, largest(design) * unit) * factors, unit


def quota_polynomial(
    space: Space, terms: Sequence[Term], weights: Ints, quota: int, method: str | None = None
) -> Polynomial:
    """2·(Σ a·x − quota) + 1, the inverse of `quota_form`."""
    used = {term: weight for term, weight in zip(terms, weights.tolist(), strict=True) if weight}
    step = 2 * space.common_denominator(used)
    polynomial = Polynomial.of({(): 1 - step * quota} | {term: step * weight for term, weight in used.items()})
    return Polynomial(polynomial.terms, polynomial.weights, method)


def _lowest(values: Ints, most: int) -> Ints:
    return np.argpartition(values, most)[:most] if len(values) > most else np.arange(len(values))
