"""Arrays of exact integers: int64 where a bound shows that nothing overflows, else Python integers."""

import math
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[np.bool_]

FLOAT_EXACT = 1 << 53
INT64_SAFE = 1 << 62


def integers(values: Iterable[Any]) -> Ints:
    """A list, or list of lists, of integers as an array of the narrower of the two kinds."""
    array = values if isinstance(values, np.ndarray) else np.array(list(values), dtype=object)
    return holding(array, largest(array))


def largest(values: Ints) -> int:
    """The largest magnitude, or 0 if there are no values."""
    return max(int(values.max()), -int(values.min())) if values.size else 0


def total(values: Ints) -> int:
    """The sum of the magnitudes."""
    return int(np.abs(holding(values, largest(values) * values.size)).sum())


def holding(values: Ints, bound: int) -> Ints:
    """The same values, in a type in which results up to `bound` are exact."""
    return values.astype(np.int64 if bound < INT64_SAFE else object, copy=False)


def product(left: Ints, right: Ints) -> Ints:
    """The exact matrix product. Sums of integers below 2^53 are exact in float64, so BLAS may do those."""
    bound = max(largest(left), 1) * max(total(right), 1)
    if bound < FLOAT_EXACT:
        return np.asarray(left.astype(np.float64) @ right.astype(np.float64)).astype(np.int64)
    return np.asarray(holding(left, bound) @ holding(right, bound))


def primitive(values: Ints) -> Ints:
    """The values divided by their greatest common divisor."""
    divisor = math.gcd(*values.ravel().tolist()) if values.dtype == object else np.gcd.reduce(values.ravel())
    return integers(values // divisor if divisor > 1 else values)
