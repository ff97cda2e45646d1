"""The linear relaxation of an integer program at a node, and its duals as a leaf of a certificate."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from oracle.answers.certificate import Node
from oracle.base.arithmetic.integers import Floats, Ints, holding, integers, largest, product
from oracle.base.limits import Budget
from oracle.check.optimum.branching import IntegerProgram, Ranges, leaf_holds
from oracle.search.linear.program import Domain, Program, by_ortools
from oracle.search.linear.rounding import rounded

FLOAT_RANGE = 10**9
"""Beyond this a solver's tolerance may hide a difference of 1."""
_SCALES = (1, 2, 12, 840, 10**5, 10**8, 10**12)
"""Denominators for the duals. The first few suit exact fractions, and give the shortest leaves."""


@dataclass(frozen=True, slots=True)
class Relaxed:
    """A best fractional solution: the whole part of each unknown, what is left over, and its cost.

    `duals` are in floating point, one for each row. If the solution was found exactly, `leaf` stands in for
    them.
    """

    whole: Ints
    fractions: Floats
    cost: Fraction
    duals: Floats | None = None
    leaf: Node | None = None


def exact_leaf(multipliers: Ints, scale: int) -> Node:
    """From a multiplier for each row of the program."""
    rows = np.flatnonzero(multipliers)
    return Node(rows=tuple(rows.tolist()), multipliers=tuple(multipliers[rows].tolist()), scale=scale)


def rounded_leaf(
    program: IntegerProgram, narrowed: Ranges, duals: Floats, bound: int, unit: int = 1
) -> Node | None:
    """The coarsest rounding of `unit` times the duals that proves the bound. A unit of 0 ignores costs."""
    for scale in _SCALES:
        if scale > 840 or np.abs(duals * scale - np.rint(duals * scale)).max(initial=0) < 1e-6:
            leaf = scaled_leaf(duals, unit, scale)
            if leaf_holds(program, narrowed, leaf, bound):
                return leaf
    return None


def scaled_leaf(duals: Floats, unit: int, scale: int = _SCALES[-1]) -> Node:
    multipliers = rounded(np.maximum(duals, 0) * scale)
    return exact_leaf(multipliers.astype(object) * unit if unit > 1 else multipliers, scale if unit else 0)


class Relaxation:
    """Solvers want unknowns from 0 up, so each is written as a base, plus one *part*, minus another.

    The base is the value in its range that is nearest to 0. Parts that the ranges never allow are left out.
    """

    def __init__(self, program: IntegerProgram) -> None:
        self.program, self.unknowns = program, list(program.costs)
        self._place = {unknown: place for place, unknown in enumerate(self.unknowns)}
        self._ranges = integers(program.ranges[unknown] for unknown in self.unknowns).reshape(-1, 2).T
        self._costs = integers(program.costs.values())
        self._least = integers(least for _, least in program.rows)
        self._entries = integers(value for row, _ in program.rows for value in row.values())
        self._columns = np.array([self._place[j] for row, _ in program.rows for j in row], np.int64)
        self._sizes = np.array([len(row) for row, _ in program.rows], np.int64)
        rising, falling = np.flatnonzero(self._ranges[1] > 0), np.flatnonzero(self._ranges[0] < 0)
        self._parts = np.concatenate([rising, falling])
        self._directions = np.repeat([1, -1], [len(rising), len(falling)])
        self.unit = largest(self._costs) if largest(self._costs) > FLOAT_RANGE else 1
        """What the costs are divided by, in floating point."""

    def in_floats(self, narrowed: Ranges, budget: Budget) -> Relaxed | Node | None:
        """A solution; or a leaf that shows there is none; or None if floating point fails."""
        if largest(self._entries) > FLOAT_RANGE or largest(self._ranges) > FLOAT_RANGE**2:
            return None
        base, room = self._shifted(narrowed)
        matrix, on_parts, may_fall = self._floats
        least = self._least - matrix @ base.astype(float)
        rows, duals = np.flatnonzero((least > 0) | may_fall), np.zeros(len(least))
        costs = np.asarray(self._costs[self._parts] / self.unit, float)
        solved = by_ortools(Program(Domain.REAL, costs, on_parts[rows], least[rows], room), budget.remaining)
        if solved.values is not None:
            duals[rows] = solved.duals
            values = np.bincount(self._parts, solved.values * self._directions, len(base))
            whole = np.floor(values + 1e-6)
            cost = Fraction(solved.bound) * self.unit + int(product(self._costs, np.abs(base)))
            return Relaxed(base + rounded(whole), (values - whole) * (values - whole > 1e-6), cost, duals)
        if (shortfalls := _least_shortfall(on_parts[rows], least[rows], room, budget)) is None:
            return None
        duals[rows] = shortfalls
        return rounded_leaf(self.program, narrowed, duals, 1, unit=0)

    def exactly(self, narrowed: Ranges, budget: Budget) -> Relaxed | Node:
        """A solution with its leaf, or a leaf that shows there is none."""
        from oracle.search.optimise.solvers.rational import RationalProgram

        budget.reserve(200 * len(self._parts) * (len(self._least) + len(self._parts)), "the exact relaxation")
        base, room = self._shifted(narrowed)
        matrix = np.zeros((len(self._least), len(base)), self._entries.dtype)
        matrix[np.repeat(np.arange(len(matrix)), self._sizes), self._columns] = self._entries
        free = np.flatnonzero(room)
        parts, directions = self._parts[free], self._directions[free]
        simplex = RationalProgram(self._costs[parts])
        solved = simplex.solve(
            np.vstack([matrix[:, parts] * directions, -np.eye(len(free), dtype=np.int64)]),
            np.concatenate([self._least - product(matrix, base), -room[free]]),
            budget,
        )
        multipliers, scale = simplex.multipliers()
        leaf = exact_leaf(
            multipliers[: len(matrix)], scale
        )  # a leaf knows the ranges, and needs no rows for them
        if solved is None:
            return leaf
        numerators, denominator = np.zeros(len(base), object), solved[1]
        np.add.at(numerators, parts, solved[0].astype(object) * directions)
        rests = numerators % denominator
        fractions = np.where(rests > 0, np.clip((rests / denominator).astype(float), 1e-6, 1 - 1e-6), 0)
        cost = simplex.bound + int(product(self._costs, np.abs(base)))
        return Relaxed(base + numerators // denominator, fractions, cost, leaf=leaf)

    def _shifted(self, narrowed: Ranges) -> tuple[Ints, Ints]:
        """Each unknown's base, and how large each part may be."""
        low, high = ranges = holding(self._ranges, 2 * largest(self._ranges)).copy()
        for unknown, ends in narrowed.items():
            ranges[:, self._place[unknown]] = ends
        base = np.maximum(low, np.minimum(high, 0))
        return base, np.where(self._directions > 0, (high - base)[self._parts], (base - low)[self._parts])

    @cached_property
    def _floats(self) -> tuple[Any, Any, Any]:
        """The matrix on the unknowns and on the parts, and which rows a part can lower."""
        from scipy.sparse import csr_matrix

        data = self._entries.astype(float), self._columns, np.append(0, self._sizes.cumsum())
        matrix = csr_matrix(data, shape=(len(self._least), len(self.unknowns)))
        on_parts = matrix[:, self._parts].multiply(self._directions).tocsr()
        return matrix, on_parts, (on_parts < 0).getnnz(axis=1) > 0


def _least_shortfall(matrix: Any, least: Floats, room: Ints, budget: Budget) -> Floats | None:
    """The duals of the least total by which the rows fall short. They show why there is no solution."""
    from scipy.sparse import hstack, identity

    costs = np.append(np.zeros(len(room)), np.ones(len(least)))
    upper = np.append(room, np.full(len(least), np.inf))
    program = Program(Domain.REAL, costs, hstack([matrix, identity(len(least))]), least, upper)
    return by_ortools(program, budget.remaining).duals
