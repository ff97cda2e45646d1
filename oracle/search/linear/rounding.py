"""Round approximate weights to small integers."""

import math
from collections.abc import Callable

import numpy as np

from oracle.base.arithmetic.integers import INT64_SAFE, Floats, Ints, holding, integers, largest, primitive
from oracle.base.limits import Budget


def rounded(values: Floats) -> Ints:
    """The nearest integers, however large."""
    nearest = np.rint(values)
    if np.abs(nearest).max(initial=0) < INT64_SAFE:
        return np.asarray(nearest.astype(np.int64))
    return integers(map(int, nearest.tolist()))


def recognised(values: Floats) -> Ints | None:
    """The values times their common denominator, if they look like fractions with a small one."""
    multiples = np.arange(1, 61)[:, None] * values
    whole = np.flatnonzero(np.abs(multiples - np.rint(multiples)).max(axis=1, initial=0) < 1e-6)
    return rounded(multiples[whole[0]]) if len(whole) else None


def rescaled(weights: Ints, top: int) -> Ints:
    """Rounded so that the largest magnitude is `top`."""
    peak = largest(weights)
    return integers((holding(weights, 4 * peak * top) * (2 * top) + peak) // (2 * peak))


def simplified(weights: Ints, accepts: Callable[[Ints], bool], budget: Budget) -> Ints:
    """A coarse rounding that is still accepted, as the given weights are. It never uses up the budget."""
    reserve = budget.remaining / 2
    best = weights = primitive(weights)
    low, high = 0.0, math.log2(max(1, largest(weights)))
    while high - low > 0.5 and budget.remaining >= reserve:
        middle = (low + high) / 2
        candidate = rescaled(weights, round(2 ** (middle % 32)) << 32 * int(middle // 32))
        if accepts(candidate):
            best, high = candidate, middle
        else:
            low = middle
    return primitive(best)
