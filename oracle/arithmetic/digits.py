"""Integers of any length to and from decimal text.

Python refuses more than 4,300 digits, and `Decimal` takes time quadratic in their number. A witness's weights
can have tens of thousands, so long integers are split in half.
"""

import decimal
from decimal import Decimal
from functools import cache

_SHORT_BITS, _SHORT_DIGITS = 2048, 512
_EXACT = decimal.Context(decimal.MAX_PREC, Emax=decimal.MAX_EMAX)


def to_digits(number: int) -> str:
    return str(number if number.bit_length() <= _SHORT_BITS else _decimal(number))


def from_digits(text: str) -> int:
    """The text is ASCII digits, perhaps after a minus."""
    if len(text) <= _SHORT_DIGITS:
        return int(text)
    if text[0] == "-":
        return -from_digits(text[1:])
    low = _half(len(text))
    return from_digits(text[:-low]) * _power_of_ten(low) + from_digits(text[-low:])


def _decimal(number: int) -> Decimal:
    if number.bit_length() <= _SHORT_BITS:
        return Decimal(number)
    low = _half(number.bit_length())
    return _EXACT.fma(_decimal(number >> low), _power_of_two(low), _decimal(number & (1 << low) - 1))


def _half(length: int) -> int:
    """The largest power of 2 below the length, so that few distinct powers are ever needed."""
    return 1 << (length - 1).bit_length() - 1


@cache
def _power_of_two(exponent: int) -> Decimal:
    return _EXACT.power(2, exponent)


@cache
def _power_of_ten(exponent: int) -> int:
    return int(10**exponent)
