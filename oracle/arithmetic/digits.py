"""Integers of any length to and from decimal text.

Python refuses more than 4,300 digits, and takes time quadratic in their number. A witness's weights can have
tens of thousands, so long integers are converted by FLINT.
"""

_SHORT_BITS, _SHORT_DIGITS = 2048, 512


def to_digits(number: int) -> str:
    if number.bit_length() <= _SHORT_BITS:
        return str(number)
    from flint import fmpz

    return str(fmpz(number))


def from_digits(text: str) -> int:
    """The text is ASCII digits, perhaps after a minus."""
    if len(text) <= _SHORT_DIGITS:
        return int(text)
    from flint import fmpz

    return int(fmpz(text))
