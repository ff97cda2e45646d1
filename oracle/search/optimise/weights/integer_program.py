"""Least weights: the integers a and quota with the least Σ|a| such that Σ a·x ≥ quota just on the positives.

Both the linear relaxation and the integer program start from a few points and add those that their
solution gets wrong. Leaving points out can only lower the optimum, so every bound on the way holds.
The relaxation's bound is recomputed from its duals in integers, and usually settles the matter. Those duals
are the certificate; where they leave a gap, a branching tree is grown on the points that the solvers needed.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oracle.answers.certificate import Certificate, Node
from oracle.answers.proof.finder import Finder
from oracle.answers.question import Backend
from oracle.base.arithmetic.integers import Floats, Ints, holding, integers, largest, primitive, product, total
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.check.optimum.branching import IntegerProgram
from oracle.check.optimum.objective import QUOTA
from oracle.search.linear.program import Domain, Program, Solution
from oracle.search.linear.rounding import rescaled, rounded
from oracle.search.optimise.optimum import NO_BOUND, Bound
from oracle.search.optimise.solvers.backends import solve_program
from oracle.search.optimise.solvers.branching import proof_of
from oracle.search.optimise.solvers.relaxation import exact_leaf
from oracle.search.optimise.weights.conditions import Conditions

_RANGE = {Backend.ORTOOLS: 1 << 40, Backend.CBC: 10**6}
"""The largest row sum that each is trusted with. CP-SAT reasons in integers; CBC has a tolerance."""
_FLOAT_LP_RANGE = 10**7
_DENOMINATOR = 1 << 32
"""Floating-point solutions are read as fractions with this denominator."""


@dataclass(frozen=True, slots=True)
class LeastWeights:
    """The best weights found, and a bound on any others. `limit` says what kept the two apart.

    `method` is None if the weights are still those of the start, up to a common factor.
    """

    weights: Ints
    quota: int
    bound: Bound = NO_BOUND
    limit: str | None = None
    method: Finder | None = None


def least_weights(
    conditions: Conditions, weights: Ints, quota: int, backend: Backend, budget: Budget
) -> LeastWeights:
    """Improve on valid weights, for a concept that has points of both classes."""
    search, limit = _Search(conditions, weights, quota, backend), None
    try:
        search.start()
        try:
            search.relax(budget.share(0.8))
        except (LimitError, MemoryError):
            budget.check()
        while search.bound < total(search.weights):
            budget.check()
            search.narrow(budget)
    except (LimitError, MemoryError) as reached:
        limit = limit_reason(reached)
    method = None if np.array_equal(primitive(search.weights), primitive(weights)) else Finder.INTEGER_PROGRAM
    return LeastWeights(search.weights, search.quota, Bound(search.bound, search.certificate), limit, method)


class _Points(NamedTuple):
    rows: Ints
    examples: Ints


class _Search:
    """A row r over (a, quota) stands for r·(a, quota) ≥ 1 if it is a negative point's, and ≥ 0 otherwise.

    Solvers get each unknown as the difference of two that are not negative, less those that signs rule out.
    """

    def __init__(self, conditions: Conditions, weights: Ints, quota: int, backend: Backend) -> None:
        self.conditions, self.backend = conditions, backend
        self.weights, self.quota, self.bound = weights, quota, 1
        signs = np.append(conditions.signs, 0)
        magnitudes = np.zeros((len(conditions.order), len(signs)), np.int64)
        magnitudes[range(len(magnitudes)), conditions.order] = signs[list(conditions.order)]
        origin = np.eye(int(conditions.origin_is_negative), len(signs), len(signs) - 1, np.int64)
        self.rows = self._assumed = np.vstack([magnitudes[:-1] - magnitudes[1:], origin])
        self._origin = set(map(tuple, origin.tolist()))
        self._examples: dict[tuple[int, ...], int] = {}
        """The example behind each of the rows that follow the assumed ones."""
        self._root: Node | Floats | None = None
        self._unknowns = np.concatenate([np.flatnonzero(signs >= 0), np.flatnonzero(signs <= 0)])
        self._directions = np.repeat([1, -1], [(signs >= 0).sum(), (signs <= 0).sum()])
        self._costs = (self._unknowns < len(weights)).astype(np.int64)

    def start(self) -> None:
        self._add(self._offer(primitive(self.weights)))

    def relax(self, budget: Budget) -> None:
        """Solve the linear relaxation, and round its solution."""
        solution = self._relax_in_floats(budget) or self._relax_exactly(budget)
        self._round(*solution, budget)

    def narrow(self, budget: Budget) -> None:
        """Improve the bound or the weights, or add points; `LimitError` if no round of the solver does any.

        Sums near the bound come first: where the relaxation is weak, as on decimals, the solver is lost
        among large weights but soon finds small ones or rules them out. Short rounds gather points sooner,
        so only when they bring nothing is one given all the time.
        """
        before, best = self._progress(), total(self.weights)
        near = min(best, 2 * self.bound + 1)
        for ceiling, share in dict.fromkeys([(near, 0.25), (best, 0.25), (near, 1.0)]):
            solved = self._branch(ceiling, budget.share(share))
            if self._progress() != before:
                return
        raise solved.as_limit(budget)

    def certificate(self, degree: int, budget: Budget) -> tuple[int, Certificate]:
        """Its unknowns are numbered as the terms are, with the quota in the constant's place."""
        top, signs = self.bound - 1, self.conditions.signs.tolist()
        reach = largest(self.rows) * top // self.conditions.unit + 1
        ranges = {j: (-top * (sign <= 0), top * (sign >= 0)) for j, sign in enumerate(signs, 1)}
        rows = [
            ({j: value for j, value in enumerate(row) if value}, int(row[QUOTA] > 0))
            for row in np.roll(self.rows, 1, axis=1).tolist()
        ]
        program = IntegerProgram(rows, {QUOTA: 0} | dict.fromkeys(ranges, 1), {QUOTA: (-reach, reach)} | ranges)
        proved, used = proof_of(program, self.bound, self._root, budget, kept=len(self._assumed))
        examples, order = list(self._examples.values()), tuple(j + 1 for j in self.conditions.order)
        named = tuple(examples[row - len(self._assumed)] for row in used)
        return proved.bound, Certificate(degree, proved.tree, order, named)

    def _progress(self) -> tuple[int, int, int]:
        return self.bound, total(self.weights), len(self.rows)

    def _branch(self, ceiling: int, budget: Budget) -> Solution:
        """One round of the integer program, asked only for sums below the ceiling."""
        peak = largest(self.rows)
        cap = min(ceiling - 1, _RANGE[self.backend] // (2 * peak))
        if cap < self.bound:
            raise LimitError("the numbers are beyond the range in which the integer solver can be trusted")
        matrix, lower = self._split(self.rows)
        program = Program(
            Domain.INTEGER,
            self._costs,
            np.vstack([matrix, -self._costs, self._costs]).astype(float),
            np.append(lower, [-cap, self.bound]),
            np.where(self._costs, cap, cap * peak // self.conditions.unit + 1),
        )
        solved = solve_program(program, self.backend, budget)
        self.bound = max(self.bound, solved.whole_bound(cap + 1))
        if solved.values is not None:
            solution = self._joined(rounded(solved.values))
            self._add(self._violated(self._offer(solution[:-1]), solution, 1))
        return solved

    def _relax_in_floats(self, budget: Budget) -> tuple[Ints, int] | None:
        while largest(self.rows) < _FLOAT_LP_RANGE:
            matrix, lower = self._split(self.rows)
            program = Program(
                Domain.REAL, self._costs, matrix.astype(float), lower, np.full(len(self._costs), np.inf)
            )
            solved = solve_program(program, self.backend, budget)
            if solved.values is None or solved.duals is None or solved.bound > _FLOAT_LP_RANGE:
                break
            if (bound := self._dual_bound(rounded(np.maximum(solved.duals, 0) * _DENOMINATOR))) >= self.bound:
                self.bound, self._root = bound, solved.duals
            solution = self._joined(rounded(solved.values * _DENOMINATOR))
            if not self._add(
                self._violated(self._points(solution[:-1]), solution, _DENOMINATOR, _DENOMINATOR >> 14)
            ):
                return solution[:-1], _DENOMINATOR
        return None

    def _relax_exactly(self, budget: Budget) -> tuple[Ints, int]:
        from oracle.search.optimise.solvers.rational import RationalProgram

        program, held = RationalProgram(self._costs), 0
        while True:
            try:
                vertex = program.solve(*self._split(self.rows[held:]), budget)
            finally:
                if program.bound > self.bound:
                    self.bound, self._root = math.ceil(program.bound), exact_leaf(*program.multipliers())
            assert vertex is not None, "the best weights so far satisfy every row"
            numerators, denominator = vertex
            solution, held = self._joined(numerators), len(self.rows)
            if not self._add(self._violated(self._points(solution[:-1]), solution, denominator)):
                return solution[:-1], denominator

    def _dual_bound(self, duals: Ints) -> int:
        """Any multipliers y ≥ 0 that cancel the quota give Σ|a| · max|yA| ≥ yA·a ≥ Σ y over the negatives."""
        duals, side = duals.astype(object), np.sign(self.rows[:, -1])
        negative, positive = int(duals[side > 0].sum()), int(duals[side < 0].sum())
        duals[side > 0] *= positive
        duals[side <= 0] *= negative
        steepest = int(product(self._split(self.rows)[0].T, duals).max())
        return -(-negative * positive // steepest) if steepest > 0 else 0

    def _round(self, numerators: Ints, denominator: int, budget: Budget) -> None:
        """Try ever larger multiples of a fractional solution, while they would beat the best weights."""
        peak = largest(numerators)
        top = max(1, (2 * peak + denominator) // (2 * denominator))
        for multiple in (1, 2, 3, 4):
            if self.bound < total(self.weights) > multiple * total(numerators) // denominator:
                self._offer(
                    integers((numerators.astype(object) * 2 * multiple + denominator) // (2 * denominator))
                )
        while peak and self.bound < total(self.weights) > total(candidate := rescaled(numerators, top)):
            budget.check()
            self._offer(candidate)
            top += 1 + top // 16

    def _points(self, weights: Ints) -> _Points:
        """The points that are nearest to being wrong under these weights, or most wrong."""
        positives, negatives, examples = self.conditions.extremes(weights)
        quota = integers([-self.conditions.unit] * len(positives) + [self.conditions.unit] * len(negatives))
        return _Points(np.column_stack([np.vstack([positives, -negatives]), quota]), examples)

    def _offer(self, weights: Ints) -> _Points:
        """Keep the weights, with their least quota, if they are valid and no worse. Return their `_points`."""
        points, unit = self._points(weights), self.conditions.unit
        sums, negative = product(points.rows[:, :-1], weights), points.rows[:, -1] > 0
        quota = -int(sums[negative].min()) // unit + 1
        valid = quota * unit <= int(sums[~negative].min())
        if valid and total(weights) <= total(self.weights) and self._as_assumed(weights):
            self.weights, self.quota = weights, quota
        return points

    def _as_assumed(self, weights: Ints) -> bool:
        """The checker takes the signs and the order from the final weights, and rounding might upset them."""
        sizes = (weights * self.conditions.signs)[list(self.conditions.order)]
        return bool((np.diff(sizes, append=0) <= 0).all())

    @staticmethod
    def _violated(points: _Points, solution: Ints, denominator: int, tolerance: int = 0) -> _Points:
        """The points that solution / denominator gets wrong."""
        sums = product(points.rows, solution)
        wrong = np.where(points.rows[:, -1] > 0, sums < denominator - tolerance, sums < -tolerance)
        return _Points(points.rows[wrong], points.examples[wrong])

    def _add(self, points: _Points) -> bool:
        """Add the rows that are new, and tell whether any was."""
        pairs = zip(map(tuple, points.rows.tolist()), points.examples.tolist(), strict=True)
        if new := {
            row: example for row, example in pairs if row not in self._examples and row not in self._origin
        }:
            self._examples |= new
            self.rows = np.vstack([self.rows, integers(new)])
        return bool(new)

    def _split(self, rows: Ints) -> tuple[Ints, Ints]:
        """The rows over the solvers' unknowns, and their right-hand sides."""
        return rows[:, self._unknowns] * self._directions, (rows[:, -1] > 0).astype(np.int64)

    def _joined(self, parts: Ints) -> Ints:
        """From a solver's unknowns back to (a, quota)."""
        parts = holding(parts, 2 * largest(parts))
        solution = np.zeros(len(self.weights) + 1, parts.dtype)
        np.add.at(solution, self._unknowns, parts * self._directions)
        return solution
