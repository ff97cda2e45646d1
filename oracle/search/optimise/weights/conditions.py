"""What integer weights must satisfy: Σ a·x ≥ quota on the positive points, and below it on the negative ones.

There are too many points to hand to a solver, so each kind of concept offers those that matter most to
given weights. A point is the row of its terms' values, without the constant, all multiplied by `unit`.

A weighted game's coalitions are never listed: the critical ones are shortest paths in its decision diagram.
Some representation of least weight sum has the signs of any other, and magnitudes in the same order, as
`check.optimum.objective` proves. The search assumes both. Interchangeable voters are *not* given equal weights,
since from eight voters on that can cost more.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Ints, holding, integers, largest, product, total
from oracle.base.limits import Budget
from oracle.concepts.kinds import Listed
from oracle.concepts.space import Space
from oracle.concepts.table import Table
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import TruthTable, pack_points
from oracle.search.optimise.optimum import sign_expansion, system_of

_MOST_SUMS = 1 << 14
_SORTING_OPERATIONS = 4e5
"""The cost of a node whose weight is too long for int64, in a layer that cannot be interrupted."""


class Game:
    """The points with Σ weights[i]·x_i ≥ quota. Both classes must have some."""

    def __init__(self, weights: Ints, quota: int, budget: Budget) -> None:
        self.signs = np.where(weights < 0, -1, 1)
        self.order = np.argsort(-np.abs(weights), kind="stable")
        sizes = holding(np.abs(weights), 2 * total(weights) + 2)[self.order]
        self._layers = _diagram(sizes, quota + total(weights[weights < 0]), budget)

    def extremes(self, weights: Ints) -> tuple[Ints, Ints]:
        """Light winning and heavy losing points under other weights, the lightest and heaviest among them."""
        steps = (holding(weights, 8 * total(weights) + 8) * self.signs)[self.order]
        return self._cheapest(steps, 0), self._cheapest(-steps, 1)

    def _cheapest(self, steps: Ints, terminal: int) -> Ints:
        """The cheapest path to a terminal, and for each voter the cheapest that leaves it there."""
        n, barred = len(steps), 3 * total(steps) + 1
        costs = np.array([barred * terminal, barred * (1 - terminal)], steps.dtype)
        choices = []
        for step, (low, high) in zip(steps[::-1], self._layers[::-1], strict=True):
            without, within = costs[low], costs[high] + step
            choices.append(within < without)
            costs = np.minimum(without, within)
        nodes, paths = np.zeros(n + 1, np.int64), np.zeros((n + 1, n), np.int64)
        for level, voter in enumerate(self.order):
            taken = choices[n - 1 - level][nodes].astype(np.int64)
            taken[level] ^= 1
            paths[:, voter] = taken
            nodes = self._layers[level][taken, nodes]
        return np.asarray(paths[nodes == terminal] ^ (self.signs < 0))


def _diagram(sizes: Ints, quota: int, budget: Budget) -> list[Ints]:
    """For each voter, each node's successors without and with them. The last lead to 0 (won) or 1 (lost).

    A node is the weight still needed, raised to the next that the remaining voters can have together.
    """
    layers, nodes, rest = [], 0, total(sizes)
    node_bytes = 200 + rest.bit_length() // 2
    needs = integers([quota]).astype(sizes.dtype)
    for size, sums in zip(sizes, _later_sums(sizes), strict=True):
        budget.check()
        nodes += len(needs)
        budget.reserve(node_bytes * nodes, "the game's decision diagram")
        budget.expect(_SORTING_OPERATIONS * len(needs) * (sizes.dtype == object))
        rest -= int(size)
        following = np.minimum(np.maximum(np.concatenate([needs, needs - size]), 0), rest + 1)
        if sums is not None:
            following = np.append(sums, sums[-1:] + 1)[np.searchsorted(sums, following)]
        needs, successors = np.unique(following, return_inverse=True)
        layers.append(successors.reshape(2, -1))
    return layers


def _later_sums(sizes: Ints) -> list[Ints | None]:
    """For each voter, the sorted weights of the coalitions of later voters, where those are few."""
    found = [np.zeros(1, sizes.dtype)]
    while len(found) < len(sizes) and len(found[-1]) <= _MOST_SUMS:
        found.append(np.union1d(found[-1], found[-1] + sizes[-len(found)]))
    return [*[None] * (len(sizes) - len(found)), *found[::-1]]


class Extremes(NamedTuple):
    """Some points of each class, and the `examples` that they are: the positives', then the negatives'."""

    positives: Ints
    negatives: Ints
    examples: Ints


@dataclass(frozen=True, slots=True)
class Conditions:
    """`extremes(a)` gives the positive points lowest under a, and the negative points highest.

    The search may assume that each weight has its sign in `signs` if that is not 0, and that the magnitudes
    fall along `order`: some optimum does both. With `origin_is_negative`, the point whose terms are all 0 is a
    negative one that is no example.
    """

    extremes: Callable[[Ints], Extremes]
    signs: Ints
    order: Sequence[int] = ()
    unit: int = 1
    origin_is_negative: bool = False


def game_conditions(voters: list[int], weights: Ints, quota: int, budget: Budget) -> Conditions:
    """The conditions of a weighted game among these `voters`. Other variables are 0 in the examples."""
    budget.reserve(200 * len(weights) ** 2, "the integer program")
    game = Game(weights, quota, budget)

    def in_game(weights: Ints) -> Extremes:
        low, high = game.extremes(weights)
        points = np.zeros((len(low) + len(high), voters[-1] + 1), np.int64)
        points[:, voters] = np.vstack([low, high])
        return Extremes(low, high, pack_points(points))

    return Conditions(in_game, game.signs, game.order.tolist())


def listed_conditions(concept: Listed, terms: Sequence[Term], budget: Budget) -> Conditions:
    """The conditions of a truth table or a table, on terms other than the constant."""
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


def sign_conditions(binary: Conditions, family: Sequence[Term], budget: Budget) -> Conditions:
    """The conditions on weights of ±1 products, with the constant's weight last. `family` has it first.

    Every example becomes a positive point: its terms' values times its label. The origin is the only negative
    one, so the quota is at least 1, and that is the margin by which each example must have the right sign.
    """
    expansion = np.roll(sign_expansion(family, len(family), budget), -1, axis=1)
    origin = np.zeros((1, len(family)), np.int64)

    def extremes(weights: Ints) -> Extremes:
        low, high, examples = binary.extremes(product(expansion[1:], weights))
        signed = product(np.vstack([low, high]), expansion[1:]) + expansion[0]
        signed[len(low) :] *= -1
        return Extremes(signed, origin, np.append(examples, 0))

    return Conditions(extremes, np.append(binary.signs, 0), binary.order, origin_is_negative=True)
