"""Integers of any length to and from decimal text.

Python refuses more than 4,300 digits, and takes time quadratic in their number. A witness's weights can have
tens of thousands, so long integers are converted by FLINT. The light client has none, and takes longer.
"""

from decimal import Decimal

from oracle.base.installed import is_installed

_SHORT_BITS, _SHORT_DIGITS = 2048, 512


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
