"""The dual simplex method on a stack of unate truth tables: which are threshold functions, and their weights.

Chow's parameters give each table's signs and the order of its weights. Negate the variables whose weights are
negative, and sort them. The unknowns are then the quota and the *gaps* from each weight to the next, or from
the last to 0. The program minimises the sum of the weights, of which gap k is a part k + 1 times, subject to
Σ weight·x ≥ quota on the positive points and Σ weight·x ≤ quota − 1 on the negative ones.

Where two parameters differ, some pair of points forces their gap to be at least 1. The origin does the same for
the quota. These *floors* are a dual feasible basis, from which a table needs about as many pivots as it has
variables.

As in Bareiss's elimination, the tableau holds whole numbers over a common denominator. They are small minors,
which float32 holds exactly. So a table's course does not depend on the order in which BLAS adds.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from oracle.answers.stack import StackCertificates
from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.concepts.truth_table import unpack_points

_MOST_PIVOTS = 60
"""No rule for ties prevents cycling, so a table is given up after so many."""
_NEVER = np.float32(np.inf)


@dataclass(frozen=True, slots=True)
class Relaxations:
    """The last basis of each table's linear program. The rest has a meaning only where it is `feasible`.

    Attributes:
        labels: with the variables negated and sorted.
        order: each table's variables, by falling weight.
        negated: in that order, whether each has a negative weight.
        floors: for each gap, whether it must be at least 1.
        solutions: the gaps, the quota, and the denominator of these and of the duals.
        tight: the constraints of the basis: a point's index, or the number of points plus that of a gap.
        duals: the multiplier of each tight constraint.
    """

    feasible: Bools
    labels: Ints
    order: Ints
    negated: Bools
    floors: Bools
    solutions: Ints
    tight: Ints
    duals: Ints

    def polynomials(self) -> Floats:
        """The multiples of 2·(Σ weight·x − quota) + 1 that are whole, by bit mask in the original variables."""
        count, n = self.order.shape
        solutions = self.solutions // np.gcd.reduce(self.solutions, axis=1, keepdims=True)
        doubled = 2 * solutions[:, n - 1 :: -1].cumsum(axis=1)[:, ::-1]
        polynomials = np.zeros(self.labels.shape)
        polynomials[np.arange(count)[:, None], 1 << self.order] = np.where(self.negated, -doubled, doubled)
        polynomials[:, 0] = solutions[:, -1] - 2 * solutions[:, n] + (doubled * self.negated).sum(axis=1)
        return polynomials

    def certificates(self) -> StackCertificates:
        """The duals as multipliers of the order's rows and of the original points.

        A floor of 1 is no such row, so its multiplier goes to the two points that force it.
        """
        (count, size), n = self.labels.shape, self.order.shape[1]
        rows = np.arange(count)[:, None]
        duals = np.zeros((count, size + n), np.int64)
        duals[rows, self.tight] = self.duals
        on_gaps, on_points = duals[:, size:], duals[:, :size]
        for gap, (lighter, heavier) in enumerate(_neighbours(n)):
            (forced,) = (on_gaps[:, gap] * self.floors[:, gap]).nonzero()
            labels = self.labels[forced]
            pairs = (labels[:, heavier] - labels[:, lighter]).argmax(axis=1)
            for points in (lighter, heavier):
                on_points[forced, points[pairs]] += on_gaps[forced, gap]
        multipliers = np.zeros((count, n - 1 + size), np.int64)
        multipliers[:, : n - 1] = (on_gaps * ~self.floors)[:, :-1]
        multipliers[rows, n - 1 + _original_points(self.order, self.negated)] = on_points
        return StackCertificates(self.order, multipliers, self.solutions[:, -1])


def relax(labels: Ints) -> Relaxations:
    """Solve the programs of tables that are fully labelled and unate, and have both classes."""
    count, size = labels.shape
    n = size.bit_length() - 1
    rows = np.arange(count)[:, None]
    chow = labels.astype(np.float32) @ _program(n).signs
    order = np.argsort(-np.abs(chow), axis=1, kind="stable")
    chow = chow[rows, order]
    negated, floors = chow < 0, chow != 0
    floors[:, :-1] = np.abs(chow[:, :-1]) > np.abs(chow[:, 1:])
    points = _original_points(order, negated)
    points += rows * size
    labels = labels.take(points)
    feasible, solutions, tight, duals = _dual_simplex(labels, floors)
    return Relaxations(feasible, labels, order, negated, floors, solutions, tight, duals)


def _dual_simplex(labels: Ints, floors: Bools) -> tuple[Bools, Ints, Ints, Ints]:
    """Pivot until each table has no violated constraint, or has one that no pivot can mend.

    `tableau[k, j, table]` is how much unknown j grows with the slack of tight constraint k. The last k is the
    unknown's value, and the last j is the cost. Tables lie along the last axis, where NumPy's loops are long.
    """
    count, size = labels.shape
    n = floors.shape[1]
    program, rows = _program(n), np.arange(count)
    tableau = np.repeat(program.start[:, :, None], count, axis=2)
    tableau[-1, :n] = floors.T
    tight = np.repeat(np.append(size + np.arange(n), 0)[:, None], count, axis=1)
    signs, scales = np.ones((count, size + n), np.float32), np.ones(count, np.float32)
    signs[:, :size] = labels
    feasible = np.zeros(count, bool)
    solutions, bases, duals = np.ones((count, n + 2), np.int64), *np.zeros((2, count, n + 1), np.int64)
    for _ in range(_MOST_PIVOTS):
        # A margin is twice the constraint's slack, plus 1.
        values = tableau[-1].copy()
        values[-1] = scales
        margins = values.T @ program.margins
        margins *= signs
        entering = margins.argmin(axis=1)
        places = entering + np.arange(0, margins.size, size + n)
        slacks = (margins.take(places) - scales) / 2
        shares = np.einsum("kjt,jt->kt", tableau[:, :-1], program.rows.take(entering, axis=1))
        shares *= signs.take(places)
        shares[-1] = slacks
        (solved,) = (slacks >= 0).nonzero()
        if len(solved):
            done = rows[solved]
            feasible[done], solutions[done] = True, values.T[solved]
            bases[done], duals[done] = tight.T[solved], tableau[:-1, -1].T[solved]
        (going,) = ((slacks < 0) & (shares.max(axis=0) > 0)).nonzero()
        if not len(going):
            break
        if len(going) < len(rows):
            rows, scales, entering, signs = (each.take(going, 0) for each in (rows, scales, entering, signs))
            tableau, shares, tight = (each.take(going, -1) for each in (tableau, shares, tight))
        leaving, scales = _pivot(tableau, shares, scales)
        tight[leaving, np.arange(len(rows))] = entering
    return feasible, solutions, bases, duals


def _pivot(tableau: Floats, shares: Floats, scales: Floats) -> tuple[Ints, Floats]:
    """Bring in the constraints whose slacks have these `shares`.

    Return those that leave, and the new scales.
    """
    tables, mending = np.arange(len(scales)), shares[:-1] > 0
    ratios = np.divide(tableau[:-1, -1], shares[:-1], out=np.full(mending.shape, _NEVER), where=mending)
    leaving = ratios.argmin(axis=0)
    pivots = shares[leaving, tables]
    shares[leaving, tables] -= scales
    change = shares[:, None] * np.ascontiguousarray(tableau[leaving, :, tables].T)
    tableau *= pivots
    tableau -= change
    tableau /= scales
    return leaving, pivots


class _Program(NamedTuple):
    """What the programs of all tables of one size share. The constraints are the points', then the gaps'.

    Attributes:
        signs: each point's variables as ±1.
        rows: by unknown and constraint, the coefficient before it is multiplied by a label.
        margins: the same for the margins, with a last row for the denominator.
        start: the first tableau, without the gaps' floors.
    """

    signs: Floats
    rows: Floats
    margins: Floats
    start: Floats


@cache
def _program(n: int) -> _Program:
    bits = unpack_points(np.arange(1 << n), n)
    rows = np.hstack([np.vstack([bits.cumsum(axis=1).T, np.full(len(bits), -1)]), np.eye(n + 1, n)])
    start = np.eye(n + 2)
    start[:n, -1], start[-1, n] = np.arange(1, n + 1), 1
    parts = 2 * bits - 1, rows, np.vstack([2 * rows, np.ones(len(bits) + n)]), start
    return _Program(*(np.ascontiguousarray(part, np.float32) for part in parts))


def _original_points(order: Ints, negated: Bools) -> Ints:
    """For each table and each point of its negated and sorted variables, that point's original index."""
    bits = (1 << order).astype(np.float32)
    steps = np.column_stack([np.where(negated, -bits, bits), (bits * negated).sum(axis=1)])
    return np.asarray(steps @ _bits_and_one(order.shape[1])).astype(np.intp)


@cache
def _bits_and_one(n: int) -> Floats:
    return np.ascontiguousarray(unpack_points(np.arange(1 << n, 2 << n), n + 1).T, np.float32)


@cache
def _neighbours(n: int) -> list[tuple[Ints, Ints]]:
    """For each gap, the pairs of points whose sums differ by just that gap: the lighter and the heavier."""
    points, pairs = np.arange(1 << n), []
    for gap in range(n):
        moved = 3 << gap & (1 << n) - 1
        heavier = points[points & moved == 1 << gap]
        pairs.append((heavier ^ moved, heavier))
    return pairs
