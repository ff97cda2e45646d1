"""Decimal numbers read exactly, never by way of floating point."""

import re
from fractions import Fraction

import numpy as np

from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.errors import InputError
from oracle.base.wording import quote
from oracle.concepts.formats.cells.sheet import END, Cells

DIGITS = 1_000
"""The most digits that a number may have when written out."""

UNSIGNED = r"(?>[0-9]++(?:\.(?!\.)[0-9]*+)?|\.[0-9]++)(?>(?:[eE][+-]?+[0-9]++)?)"
NUMBER = re.compile(rf"[+-]?+{UNSIGNED}")
_NO_NUMBER = re.compile(rf"{END}(?!{NUMBER.pattern}{END}|\Z)")
_INT64_DIGITS = 18


def exact(text: str) -> Fraction:
    """The value of a text that matches `NUMBER`."""
    if _has_too_many_digits(text):
        raise InputError(f"a number may have {DIGITS:,} digits when written out; {quote(text)} has more")
    return Fraction(text)


def is_too_long(text: str) -> bool:
    """Whether this is a number that `exact` refuses."""
    return bool(NUMBER.fullmatch(text)) and _has_too_many_digits(text)


def _has_too_many_digits(number: str) -> bool:
    digits, _, exponent = number.lower().partition("e")
    return len(exponent) > 8 or len(digits) + abs(int(exponent or 0)) > DIGITS


def all_numbers(cells: Cells) -> bool:
    return cells.are_numbers or not _NO_NUMBER.search(END + cells.text)


def mantissas(cells: Cells) -> tuple[Ints, int]:
    """Each number times 10^places, and the fewest places that make them all whole."""
    text, exponents = _without_exponents(cells)
    characters = np.frombuffer(text.encode(), np.uint8)
    ends, points = np.flatnonzero(characters == ord(END)), np.flatnonzero(characters == ord("."))
    lengths = np.diff(ends, prepend=-1) - 1
    if (too_long := lengths + np.abs(exponents) > DIGITS).any():
        exact(cells.split()[too_long.argmax()])  # raises the error that names the limit
    own_places = -exponents
    pointed = np.searchsorted(ends, points)
    own_places[pointed] += ends[pointed] - points - 1
    places = max(int(own_places.max()), 0)
    shifts, digits = places - own_places, text.replace(".", "")
    if (lengths + shifts).max() <= _INT64_DIGITS:
        values = np.fromstring(digits.replace(END, " "), np.int64, sep=" ") * 10**shifts
    else:
        powers = np.array([10**shift for shift in range(shifts.max() + 1)], object)
        values = np.array(list(map(int, Cells(digits).split())), object) * powers[shifts]
    while places and not any((part % 10).any() for part in (values[:100], values)):
        values, places = values // 10, places - 1
    return integers(values), places


def _without_exponents(cells: Cells) -> tuple[str, Ints]:
    text = cells.text.lower()
    exponents = np.zeros(text.count(END), np.int64)
    if "e" not in text:
        return text, exponents
    digits = Cells(text).split()
    for row in [row for row, cell in enumerate(digits) if "e" in cell]:
        digits[row], _, exponent = digits[row].partition("e")
        exponents[row] = int(exponent) if len(exponent) <= 8 else DIGITS
    return Cells.of(digits).text, exponents
