"""Least weights for a threshold function of a few variables, straight from its truth table.

Setting up a solver costs several times more than this whole problem. Chow's parameters give the weights' signs
and order. The dual simplex method then solves the linear relaxation on all the points, in integers, and its
last tableau holds the certificate. The solution is nearly always whole; if not, the general search takes over.
"""

from functools import cache

import numpy as np

from oracle.answers.certificate import Certificate, Node
from oracle.base.arithmetic.integers import Ints
from oracle.concepts.truth_table import unpack_points

MOST_VOTERS = 11
"""A tableau's entries are minors of a small matrix of zeros and ones, so their products fit in int64."""
_MOST_PIVOTS = 100
"""Ties are broken by no rule that prevents cycling."""


def least_small_game(labels: Ints) -> tuple[list[int], int, Certificate] | None:
    """The weights, the quota and their certificate, for a fully labelled table that has both classes.

    Negate the voters whose weights are negative, and sort them. The unknowns are then the quota and the drops
    from each weight to the next, none of which is below 0. Drop k is a part of the first k weights, so it costs
    k.
    """
    n = len(labels).bit_length() - 1
    bits, start = _start(n)
    chow = (2 * (labels @ bits) - labels.sum()).tolist()
    order = sorted(range(n), key=lambda voter: -abs(chow[voter]))
    points = (bits @ [1 << voter for voter in order]) ^ sum(1 << voter for voter in order if chow[voter] < 0)
    tableau, count = start.copy(), len(labels)
    tableau[:, :count] *= labels[points]
    np.minimum(tableau[-1], 0, out=tableau[-1])
    if (solved := _dual_simplex(tableau, list(range(count, count + n + 1)))) is None:
        return None
    tight, scale = solved
    values = tableau[-1, count:-1].tolist()
    if any(value % scale for value in values):
        return None
    weights, size, quota = [0] * n, 0, values[n] // scale
    for k in reversed(range(n)):
        size += values[k] // scale
        weights[order[k]] = -size if chow[order[k]] < 0 else size
    # The certificate has a row for each drop but the last, which a range covers, then one for each example.
    duals = {row: dual for row, dual in zip(tight, tableau[:-1, -1].tolist(), strict=True) if dual}
    drops = [row for row in duals if count <= row < count + n - 1]
    examples = [row for row in duals if row < count]
    rows = (*(row - count for row in drops), *range(n - 1, n - 1 + len(examples)))
    leaf = Node(rows=rows, multipliers=tuple(duals[row] for row in drops + examples), scale=scale)
    certificate = Certificate(1, (leaf,), tuple(voter + 1 for voter in order), tuple(points[examples].tolist()))
    return weights, quota + sum(weight for weight in weights if weight < 0), certificate


def _dual_simplex(tableau: Ints, tight: list[int]) -> tuple[list[int], int] | None:
    """Pivot in place until no slack is negative. Return the tight slacks and the tableau's denominator.

    Each column is a slack, and the last is the cost. It is given as a multiple of each tight slack, and then a
    constant. As in Bareiss's elimination, each division by the previous pivot is exact.
    """
    scale, constants, costs = 1, tableau[-1], tableau[:-1, -1]
    for _ in range(_MOST_PIVOTS):
        entering = int(constants.argmin())
        shares = tableau[:, entering].tolist()
        if shares[-1] >= 0:
            return tight, scale
        ratios = [(cost / shares[k], -shares[k], k) for k, cost in enumerate(costs.tolist()) if shares[k] > 0]
        if not ratios:
            return None
        leaving = min(ratios)[2]
        pivot = shares[leaving]
        shares[leaving] -= scale
        change = np.multiply.outer(shares, tableau[leaving])
        if pivot > 1:
            tableau *= pivot
        tableau -= change
        if scale > 1:
            tableau //= scale
        tight[leaving], scale = entering, pivot
    return None


@cache
def _start(n: int) -> tuple[Ints, Ints]:
    """The points' bits; and a column for each point, for each unknown and for the cost, before any signs."""
    bits = unpack_points(np.arange(1 << n), n)
    points = np.column_stack([bits.cumsum(axis=1), np.full(len(bits), -1), np.ones(len(bits), np.int64)])
    columns = np.vstack([points, np.eye(n + 1, n + 2, dtype=np.int64), [*range(1, n + 1), 0, 0]])
    return bits, np.ascontiguousarray(columns.T)
