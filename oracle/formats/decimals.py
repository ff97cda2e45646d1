"""Decimal numbers read exactly: a number is an integer mantissa over 10^places."""

import re

from oracle.errors import InputError
from oracle.formats.wording import quote

DIGITS = 1_000
"""The most digits that a number may have on either side of its point."""

UNSIGNED = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
NUMBER = re.compile(rf"[+-]?{UNSIGNED}")


def parse_decimal(text: str) -> tuple[int, int]:
    """The mantissa and the fewest places of a text that matches `NUMBER`."""
    digits, _, exponent = text.lower().partition("e")
    whole, _, fraction = digits.partition(".")
    fraction = fraction.rstrip("0")
    shift = int(exponent or 0) if len(exponent) < 9 else 2 * DIGITS
    if max(len(whole) + max(shift, 0), len(fraction) + max(-shift, 0)) > DIGITS:
        raise InputError(f"a number may have {DIGITS:,} digits when written out; {quote(text)} has more")
    mantissa, places = int(whole + fraction + "0"), len(fraction) + 1 - shift
    while places > 0 and mantissa % 10 == 0:
        mantissa, places = mantissa // 10, places - 1
    return (mantissa, places) if places >= 0 else (mantissa * 10**-places, 0)
