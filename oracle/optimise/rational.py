"""The dual simplex method in rational arithmetic, for programs whose numbers floats cannot hold."""

from fractions import Fraction

import numpy as np
from flint import fmpq_mat, fmpz_mat

from oracle.concept.integers import Ints, integers
from oracle.limits import Budget


class RationalProgram:
    """Minimise costs·v over v ≥ 0 and a growing list of rows r·v ≥ b. Costs are not negative.

    The state is a vertex with as many tight rows as unknowns, the inverse of those rows, and their
    multipliers. The multipliers never go below 0, so `bound` is proved at every step.
    """

    def __init__(self, costs: Ints) -> None:
        width = len(costs)
        self._rows, self._lower = np.eye(width, dtype=np.int64), np.zeros(width, np.int64)
        self._costs = _matrix(costs[None])
        self._inverse = fmpq_mat(_matrix(self._rows))
        self._vertex = fmpq_mat(width, 1)
        self._tight = list(range(width))

    @property
    def bound(self) -> Fraction:
        value = (self._costs * self._vertex)[0, 0]
        return Fraction(int(value.p), int(value.q))

    def solve(self, rows: Ints, lower: Ints, budget: Budget) -> tuple[Ints, int]:
        """Add rows, which must leave a solution. Return the optimal vertex as numerators and a denominator."""
        self._rows, self._lower = np.vstack([self._rows, rows]), np.concatenate([self._lower, lower])
        matrix, limits = _matrix(self._rows), _matrix(self._lower[:, None])
        stalled = 0
        while True:
            budget.check()
            numerators, denominator = self._vertex.numer_denom()
            slacks = (matrix * numerators - limits * denominator).entries()
            broken = [row for row, slack in enumerate(slacks) if slack < 0]
            if not broken:
                return integers(map(int, numerators.entries())), int(denominator)
            before = self.bound
            # Bland's rule, the first broken row, is slow but cannot cycle.
            self._pivot(broken[0] if stalled > 5 * len(self._tight) else min(broken, key=slacks.__getitem__))
            stalled = stalled + 1 if self.bound == before else 0

    def _pivot(self, entering: int) -> None:
        row, width = _matrix(self._rows[[entering]]), len(self._tight)
        shares, multipliers = row * self._inverse, self._costs * self._inverse
        leaving = min(
            (i for i in range(width) if shares[0, i] > 0),
            key=lambda i: (multipliers[0, i] / shares[0, i], self._tight[i]),
        )
        edge = fmpq_mat(width, 1, [self._inverse[j, leaving] for j in range(width)]) / shares[0, leaving]
        self._vertex += edge * (int(self._lower[entering]) - (row * self._vertex)[0, 0])
        shares[0, leaving] -= 1
        self._inverse -= edge * shares
        self._tight[leaving] = entering


def _matrix(values: Ints) -> fmpz_mat:
    return fmpz_mat(values.tolist())
