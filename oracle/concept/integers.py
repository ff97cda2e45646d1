"""Arrays of exact integers: int64 where a bound shows that nothing overflows, else Python integers."""

import math
from collections.abc import Iterable, Iterator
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
    if bound >= INT64_SAFE and left.size > 4096 and largest(left) * len(right) < FLOAT_EXACT >> 16:
        return _product_by_digits(left, right)
    return np.asarray(holding(left, bound) @ holding(right, bound))


def _product_by_digits(left: Ints, right: Ints) -> Ints:
    """Long integers on the right are cut into digits short enough for BLAS to sum exactly."""
    bits = 53 - (largest(left) * len(right)).bit_length()
    shifts = np.arange(0, largest(right).bit_length(), bits).astype(object)
    signs, magnitudes = np.sign(right).astype(float), np.abs(right.astype(object))
    digits = (magnitudes[..., None] >> shifts & (1 << bits) - 1).astype(float) * signs[..., None]
    sums = np.tensordot(left.astype(float), digits, 1).astype(np.int64).astype(object)
    return np.asarray((sums << shifts).sum(axis=-1))


def binomials(m: int) -> Iterator[int]:
    """C(m, 0) … C(m, m)."""
    count = 1
    for c in range(m + 1):
        yield count
        count = count * (m - c) // (c + 1)


def primitive(values: Ints) -> Ints:
    """The values divided by their greatest common divisor."""
    divisor = math.gcd(*values.ravel().tolist()) if values.dtype == object else np.gcd.reduce(values.ravel())
    return integers(values // divisor if divisor > 1 else values)
