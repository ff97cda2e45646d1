"""The one rule for a column's kind, and its cells as exact numbers."""

import re

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.errors import InputError
from oracle.base.wording import quote
from oracle.concepts.formats.cells.dates import DAY, date_orders, in_days, is_date, seconds_of
from oracle.concepts.formats.cells.decimals import DIGITS, NUMBER, all_numbers, exact, is_too_long, mantissas
from oracle.concepts.formats.cells.levels import is_missing_number, value_of
from oracle.concepts.formats.cells.numerals import looks_numeric
from oracle.concepts.formats.cells.sheet import Cells, ColumnKind, Sheet
from oracle.concepts.formats.cells.unusable import UnusableColumnError, missing_advice
from oracle.concepts.reading import DateOrder

FEW_LEVELS = 12
_SAMPLE = 200

QUANTITY = re.compile(r"[^\w]{0,2}[0-9.,]*[0-9](?![0-9.,])[^0-9]{0,8}")
"""Such as 12.5 kg: a measurement that cannot be read, which must not pass for a level or an id."""

NO_VALUE = re.compile(r"(?i)\W+|\.[a-z]|#.*|.*(?:miss|unk|undef|n\.? ?[ad]\b|not |blank|nil|error).*")
"""A word that may be somebody's mark for a missing value."""


def guess_kind(cells: Cells, up_to: int = 0) -> ColumnKind:
    """Numbers are numeric, unless they are all 0 or 1, or are at most `up_to` different integers.

    Words are categorical, and so is a scale such as 2, 4, more. A stray word among other numbers does not make
    them levels: it is an error that the user should see.
    """
    sample = set(cells.first(_SAMPLE))
    if len(sample) > 4 * max(FEW_LEVELS, up_to) and all(map(NUMBER.fullmatch, sample)):
        return ColumnKind.NUMERIC
    if holds_dates(cells):
        return ColumnKind.DATE
    present = [cell for cell in cells.distinct if not is_missing_number(cell)]
    words = [cell for cell in present if not NUMBER.fullmatch(cell)]
    if 2 * len(words) >= len(present):
        resembles = QUANTITY.fullmatch if len(present) > FEW_LEVELS else looks_numeric
        measured = 2 * sum(bool(resembles(cell)) for cell in present) > len(present)
        return ColumnKind.NUMERIC if measured else ColumnKind.CATEGORICAL
    is_scale = words and not any(NO_VALUE.fullmatch(word) or looks_numeric(word) for word in set(words) - {"*"})
    most, values = max(up_to, FEW_LEVELS if is_scale else 0), set()
    for cell in set(present).difference(words):
        values.add(value := None if is_too_long(cell) else exact(cell))
        if value is None or value.denominator > 1 or (len(values) > most and not values <= {0, 1}):
            return ColumnKind.NUMERIC
    return ColumnKind.CATEGORICAL


def holds_dates(cells: Cells) -> bool:
    """Whether most of the values are dates. Any other is then an error, like a stray word among numbers."""
    first = set(cells.first(_SAMPLE))
    sample = [cell for cell in first if not is_missing_number(cell)]
    sample = sample or [cell for cell in cells.distinct if not is_missing_number(cell)]
    return 2 * sum(map(is_date, sample)) > len(sample)


def read_numbers(sheet: Sheet, i: int, cells: Cells, fill: bool) -> tuple[Ints, int, Bools | None]:
    """Column i's numbers times 10^places, those places, and a mask of the rows with none, if there are any.

    Yes and no are 1 and 0. With `fill` a missing number is read as 0; without, it is an error.
    """
    if cells.integers is not None:
        return cells.integers, 0, None
    gaps = None
    if not all_numbers(cells):
        words = {cell: value_of(cell) for cell in cells.distinct if not NUMBER.fullmatch(cell)}
        blanks = set(filter(is_missing_number, words))
        if faulty := {word for word, value in words.items() if value is None and not (fill and word in blanks)}:
            raise _no_number(sheet, i, cells, faulty)
        gaps = np.array([cell in blanks for cell in cells.split()]) if blanks else None
        cells = cells.mapped({word: str(value or 0) for word, value in words.items()})
    try:
        return *mantissas(cells), gaps
    except InputError:
        raise too_long(sheet, i, cells) from None


def too_long(sheet: Sheet, i: int, cells: Cells) -> UnusableColumnError:
    row, cell = next((row, cell) for row, cell in enumerate(cells.split()) if is_too_long(cell))
    cause = f"cannot be read: a number may have {DIGITS:,} digits when written out; {quote(cell)} has more"
    return UnusableColumnError(i, row, cause, f"round it, or give {sheet.option('ignore', i + 1)}")


def _ways_out(sheet: Sheet, i: int) -> str:
    return f"{sheet.option('categorical', i + 1)} or " * (not sheet.all_numeric) + sheet.option("ignore", i + 1)


def _no_number(sheet: Sheet, i: int, cells: Cells, faulty: set[str]) -> UnusableColumnError:
    rows = [(row, cell) for row, cell in enumerate(cells.split()) if cell in faulty]
    row, cell = next((each for each in rows if not looks_numeric(each[1])), rows[0])
    if is_missing_number(cell):
        cause, advice = "its value is missing", f"{missing_advice(sheet)}; or fill it in"
    else:
        cause, advice = f"{quote(cell)} is not a plain number", "correct it"
    advice += f", or give {_ways_out(sheet, i)}"
    return UnusableColumnError(i, row, f"is numeric, but {cause}", advice, all(map(is_missing_number, faulty)))


def dates_as_numbers(sheet: Sheet, i: int, cells: Cells, order: DateOrder | None) -> Cells:
    """Column i as days; or as seconds, if it has times of day. The sheet records which."""
    read = {cell: seconds_of(cell, order) for cell in cells.distinct if not is_missing_number(cell)}
    seconds = {cell: value for cell, value in read.items() if value is not None}
    if faulty := read.keys() - seconds.keys():
        raise _no_date(sheet, i, cells, faulty, order)
    if any(value % DAY for value in seconds.values()):
        sheet.record(seconds=(*sheet.reading.seconds, sheet.names[i]))
        return cells.mapped({cell: f"{value:f}" for cell, value in seconds.items()})
    sheet.record(days=(*sheet.reading.days, sheet.names[i]))
    return cells.mapped({cell: f"{in_days(value):f}" for cell, value in seconds.items()})


def _no_date(
    sheet: Sheet, i: int, cells: Cells, faulty: set[str], order: DateOrder | None
) -> UnusableColumnError:
    row, cell = next((row, cell) for row, cell in enumerate(cells.split()) if cell in faulty)
    if len(date_orders([cell]) or ()) == 2 and order is None:
        advice = f"give {sheet.option('dates', 'dmy')} or {sheet.option('dates', 'mdy')}"
        return UnusableColumnError(i, row, f"has {quote(cell)}, with the day or the month first", advice)
    advice = f"correct it, or give {_ways_out(sheet, i)}"
    return UnusableColumnError(i, row, f"holds dates, but {quote(cell)} is none", advice)
