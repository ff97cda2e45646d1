"""Arrays of numbers as exact decimals. A float counts as the shortest decimal that gives it back."""

from fractions import Fraction

import numpy as np
import orjson
from numpy.typing import NDArray

from oracle.base.arithmetic.integers import INT64_SAFE, Ints, integers, largest

_BLOCK = 1 << 18


def is_plain(kind: np.dtype[np.generic]) -> bool:
    """Whether these are truth values, integers, or floats of single or double precision."""
    return kind.isnative and (kind.kind in "biu" or kind.char in "fd")


def shortest_decimals(numbers: NDArray[np.generic]) -> tuple[Ints, Ints]:
    """Finite numbers of a plain type as digits · 10^exponents. Only a fraction has a negative exponent."""
    values: Ints = numbers
    if values.dtype.kind != "f" or (largest(values) < 1 << 24 and (values == np.rint(values)).all()):
        return integers(values), np.zeros(len(values), np.int16)
    blocks = [_parsed(values[at : at + _BLOCK]) for at in range(0, len(values), _BLOCK)]
    digits, exponents = map(np.concatenate, zip(*blocks, strict=True))
    while (padded := (exponents < 0) & (digits % 10 == 0)).any():
        digits[padded] //= 10
        exponents[padded] += 1
    return digits, exponents


def _parsed(floats: Ints) -> tuple[Ints, Ints]:
    """orjson writes the shortest decimals at the speed of C. With at most 18 digits, they fit int64."""
    text = orjson.dumps(np.ascontiguousarray(floats), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    characters = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero((characters == ord(",")) | (characters == ord("e")))
    parts = np.fromstring(text.replace(b".", b"").replace(b"e", b",")[:-1], np.int64, sep=",")
    has_exponent = characters[ends] == ord("e")
    exponents = np.where(has_exponent, np.roll(parts, -1), 0)
    points = np.flatnonzero(characters == ord("."))
    pointed = np.searchsorted(ends, points)
    exponents[pointed] -= ends[pointed] - points - 1
    is_digits = ~np.roll(has_exponent, 1)
    return parts[is_digits], exponents[is_digits].astype(np.int16)


def shifted(digits: Ints, shifts: Ints) -> Ints:
    """Exactly digits · 10^shifts. A negative shift gives a `Fraction`."""
    if not shifts.any():
        return digits
    lowest, highest = int(shifts.min()), int(shifts.max())
    if lowest >= 0 and highest <= 18 and (np.abs(digits) * 10.0**shifts).max() < INT64_SAFE / 2:
        return np.asarray(digits * 10 ** shifts.astype(np.int64))
    powers = [10**shift if shift >= 0 else Fraction(1, 10**-shift) for shift in range(lowest, highest + 1)]
    values: Ints = digits.astype(object) * np.array(powers, object)[shifts - lowest]
    return values if lowest < 0 else integers(values)
