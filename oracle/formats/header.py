"""Telling a header from a first row of data, by how it differs from the rows under it."""

import re

from oracle.formats.levels import is_missing_number, value_of
from oracle.formats.numerals import looks_numeric
from oracle.formats.roles import named_like_a_class

_SERIAL = re.compile(r"[0-9]+$")


def header_votes(first: list[str], below: list[list[str]]) -> tuple[int, int]:
    """How many of the first row's cells look like names, and how many like values."""
    if len(first) > 2 and first[:-1] == [str(i) for i in range(len(first) - 1)]:  # pandas' default names
        if not any(row[: len(first) - 1] == first[:-1] for row in below) and _odd_numbers(first, below):
            return len(first), 0
    votes = [_vote(cell, [row[i] for row in below]) for i, cell in enumerate(first)]
    return votes.count(True), votes.count(False)


def _odd_numbers(first: list[str], below: list[list[str]]) -> bool:
    """Whether most of 0, 1, 2, … are unlike anything in their columns."""
    columns = [{row[i] for row in below} for i in range(len(first))]
    whole = [all(cell.isdigit() for cell in column) for column in columns]
    unlike = [
        cell not in column and (not integral or 3 * len(column) <= len(below))
        for cell, column, integral in zip(first, columns, whole, strict=True)
    ]
    return 2 * sum(unlike) >= len(first)


def _vote(cell: str, column: list[str]) -> bool | None:
    """True for a name, False for a value, None if there is no telling."""
    present = [other for other in column if not is_missing_number(other)]
    if not cell:
        return None
    if cell in column or looks_numeric(cell) or is_missing_number(cell):
        return False
    if cell.isalpha() and value_of(cell) is not None:
        return False
    if named_like_a_class(cell) or (present and 2 * sum(map(looks_numeric, present)) > len(present)):
        return True
    stems = {_SERIAL.sub("#", other) for other in present}
    if _SERIAL.sub("#", cell) in stems:  # data_1 above data_2
        return False
    return True if len(stems) < len(present) else None
