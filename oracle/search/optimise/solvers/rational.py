"""The dual simplex method in rational arithmetic, for programs whose numbers floats cannot hold."""

from fractions import Fraction

import numpy as np
from flint import fmpq_mat

from oracle.base.arithmetic.elimination import flint_matrix
from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.limits import Budget


class RationalProgram:
    """Minimise costs·v over v ≥ 0 and a growing list of rows r·v ≥ b. Costs are not negative.

    The state is a vertex with as many tight rows as unknowns, and the inverse of those rows. Their
    multipliers never go below 0, so `bound` is proved at every step.
    """

    def __init__(self, costs: Ints) -> None:
        width = len(costs)
        self._rows, self._lower = np.eye(width, dtype=np.int64), np.zeros(width, np.int64)
        self._blocks = [(0, flint_matrix(self._rows), flint_matrix(self._lower[:, None]))]
        self._costs = flint_matrix(costs[None])
        self._inverse = fmpq_mat(flint_matrix(self._rows))
        self._vertex = fmpq_mat(width, 1)
        self._tight = list(range(width))
        self._unreachable: int | None = None

    @property
    def bound(self) -> Fraction:
        value = (self._costs * self._vertex)[0, 0]
        return Fraction(int(value.p), int(value.q))

    def solve(self, rows: Ints, lower: Ints, budget: Budget) -> tuple[Ints, int] | None:
        """Add rows. Return the optimal vertex as numerators and a denominator, or None if there is none."""
        self._blocks.append((len(self._rows), flint_matrix(rows), flint_matrix(lower[:, None])))
        self._rows, self._lower = np.vstack([self._rows, rows]), np.concatenate([self._lower, lower])
        stalled = 0
        while (entering := self._broken_row(first=stalled > 5 * len(self._tight))) is not None:
            budget.check()
            before = self.bound
            if not self._pivot(entering):
                self._unreachable = entering
                return None
            stalled = stalled + 1 if self.bound == before else 0
        numerators, denominator = self._vertex.numer_denom()
        return integers(map(int, numerators.entries())), int(denominator)

    def multipliers(self) -> tuple[Ints, int]:
        """For the rows that were added, over a denominator. That is 0 if there is no solution."""
        broken, multipliers = self._unreachable, np.zeros(len(self._rows), object)
        pulled = self._costs if broken is None else -flint_matrix(self._rows[[broken]])
        numerators, denominator = (pulled * self._inverse).numer_denom()
        multipliers[self._tight] = list(map(int, numerators.entries()))
        if broken is not None:
            multipliers[broken] = int(denominator)
        return multipliers[len(self._tight) :], int(denominator) if broken is None else 0

    def _broken_row(self, first: bool) -> int | None:
        """The worst of the newest rows; or the very first, by Bland's rule, which is slow but cannot cycle."""
        numerators, denominator = self._vertex.numer_denom()
        for offset, matrix, lower in self._blocks if first else reversed(self._blocks):
            slacks = (matrix * numerators - lower * denominator).entries()
            if broken := [row for row, slack in enumerate(slacks) if slack < 0]:
                return offset + (broken[0] if first else min(broken, key=slacks.__getitem__))
        return None

    def _pivot(self, entering: int) -> bool:
        """False if no edge from the vertex moves towards the row."""
        row, width = flint_matrix(self._rows[[entering]]), len(self._tight)
        shares, multipliers = row * self._inverse, self._costs * self._inverse
        leaving = min(
            (i for i in range(width) if shares[0, i] > 0),
            key=lambda i: (multipliers[0, i] / shares[0, i], self._tight[i]),
            default=None,
        )
        if leaving is None:
            return False
        edge = fmpq_mat(width, 1, [self._inverse[j, leaving] for j in range(width)]) / shares[0, leaving]
        self._vertex += edge * (int(self._lower[entering]) - (row * self._vertex)[0, 0])
        shares[0, leaving] -= 1
        self._inverse -= edge * shares
        self._tight[leaving] = entering
        return True
