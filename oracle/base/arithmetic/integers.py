"""Computes with arrays of exact integers, and converts integers of any length to and from text.

An array is int64 where a bound shows that nothing overflows, and holds Python integers otherwise.

Python refuses more than 4,300 digits, and takes time quadratic in their number. A witness's weights can have
tens of thousands, so long integers are converted by FLINT. The light client has none, and takes longer.
"""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oracle.base.machine import is_installed

Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[np.bool_]

FLOAT_EXACT = 1 << 53
INT64_SAFE = 1 << 62
_FEW = 32
"""Python goes through so many numbers before NumPy has begun."""
_FEWEST_ROWS = 64
"""BLAS is slow on a matrix with fewer."""
_MOST_SUMMANDS = 1 << 20
"""So many products of two 16-bit digits sum to less than 2^53, and 256 such sums to less than 2^62."""

_SHORT_BITS, _SHORT_DIGITS = 2048, 512


def integers(values: Iterable[Any]) -> Ints:
    """A list, or list of lists, of integers as an array of the narrower of the two kinds."""
    array = values if isinstance(values, np.ndarray) else np.array(list(values), dtype=object)
    return holding(array, largest(array))


def largest(values: Ints) -> int:
    """The largest magnitude, or 0 if there are no values."""
    if values.size <= _FEW:
        return int(max(map(abs, values.ravel().tolist()), default=0))
    return max(int(values.max()), -int(values.min()))


def total(values: Ints) -> int:
    """The sum of the magnitudes."""
    if values.size <= _FEW:
        return int(sum(map(abs, values.ravel().tolist())))
    return int(np.abs(holding(values, largest(values) * values.size)).sum())


def holding(values: Ints, bound: int) -> Ints:
    """The same values, in a type in which results up to `bound` are exact."""
    return values.astype(np.int64 if bound < INT64_SAFE else object, copy=False)


def product(left: Ints, right: Ints) -> Ints:
    """The exact matrix product. Sums of integers below 2^53 are exact in float64, so BLAS may do those."""
    bound = max(largest(left), 1) * max(total(right), 1)
    if bound < FLOAT_EXACT:
        return np.asarray(left.astype(np.float64) @ right.astype(np.float64)).astype(np.int64)
    much_work = left.size * max(1, bound.bit_length() >> 12) > 4096
    if bound >= INT64_SAFE and left.ndim == 2 and much_work and largest(left).bit_length() < 4096:
        return _product_by_digits(left, right)
    return np.asarray(holding(left, bound) @ holding(right, bound))


def _product_by_digits(left: Ints, right: Ints) -> Ints:
    """Long multiplication in base 2^16, in which BLAS sums the products of digits exactly."""
    columns = right.reshape(len(right), -1)
    sums = np.zeros((len(left), columns.shape[1]), object)
    for start in range(0, len(right), _MOST_SUMMANDS):
        some = np.moveaxis(_digits(left[:, start : start + _MOST_SUMMANDS]), -1, 0).copy()
        for column, column_sums in zip(columns.T, sums.T, strict=True):
            others = _digits(column[start : start + _MOST_SUMMANDS]).astype(float)
            places = np.zeros((len(left), len(some) + others.shape[1]), np.int64)
            for first in range(0, len(some), step := 1 + _FEWEST_ROWS // len(left)):
                products = some[first : first + step].reshape(-1, len(others)).astype(float) @ others
                for place, sums_at in enumerate(products.reshape(-1, len(left), others.shape[1]), first):
                    places[:, place : place + others.shape[1]] += sums_at.astype(np.int64)
            column_sums += _from_places(places)
    return sums.reshape(len(left), *right.shape[1:])


def _digits(values: Ints) -> Ints:
    """In base 2^16, lowest first along a new last axis. The last has the sign, as in two's complement."""
    count = largest(values).bit_length() // 16 + 1
    if values.dtype == object:
        data = b"".join([value.to_bytes(2 * count, "little", signed=True) for value in values.ravel().tolist()])
        unsigned = np.frombuffer(data, "<u2").reshape(*values.shape, count)
    else:
        unsigned = np.ascontiguousarray(values, "<i8")[..., None].view("<u2")[..., :count]
    digits = unsigned.astype(np.int32, order="C")
    digits[..., -1] = digits[..., -1].astype(np.int16)
    return digits


def _from_places(places: Ints) -> Ints:
    """Σ places[r, i] · 2^(16i) for each row r.

    Every fourth place has 64 bits to itself, so those can be joined as bytes.
    """
    offset, sums = 1 << 62, np.zeros(len(places), object)
    for first in range(min(4, places.shape[1])):
        words = (places[:, first::4] + offset).astype("<u8")
        excess = int.from_bytes(np.full(words.shape[1], offset, "<u8").tobytes(), "little")
        joined = np.array([int.from_bytes(row.tobytes(), "little") for row in words], object)
        sums += (joined - excess) << 16 * first
    return sums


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


def to_digits(number: int) -> str:
    if number.bit_length() <= _SHORT_BITS:
        return str(number)
    if not is_installed("flint"):
        return str(Decimal(number))
    from flint import fmpz

    return str(fmpz(number))


def from_digits(text: str) -> int:
    """The text is ASCII digits, perhaps after a minus."""
    if len(text) <= _SHORT_DIGITS:
        return int(text)
    if not is_installed("flint"):
        low, sign = len(text) // 2, -1 if text[0] == "-" else 1
        return int(from_digits(text[:-low]) * 10**low + sign * from_digits(text[-low:]))
    from flint import fmpz

    return int(fmpz(text))
