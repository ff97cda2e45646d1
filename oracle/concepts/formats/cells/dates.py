"""Dates as exact numbers: days from 1970-01-01, or seconds where there are times of day."""

import re
from collections.abc import Collection
from datetime import date
from decimal import Context, Decimal

from oracle.concepts.reading import DateOrder

_DATE = re.compile(
    r"(?:([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})|([0-9]{1,2})([-/.])([0-9]{1,2})\5([0-9]{4}))"
    r"(?:[T ]([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]{1,9})?))?"
    r" ?(?:Z|UTC|([-+][0-9]{2})(?::?([0-9]{2}))?)?)?"
)
_EPOCH = date(1970, 1, 1).toordinal()
_EXACT = Context(prec=28)
DAY = 86_400


def is_date(cell: str) -> bool:
    """Whether the cell is written like a date, with or without a time."""
    return bool(_DATE.fullmatch(cell))


def date_orders(cells: Collection[str]) -> list[DateOrder] | None:
    """The orders in which all the dates that end with the year exist; None if there are no such dates."""
    found = [match for cell in cells if (match := _DATE.fullmatch(cell)) and match[7]]
    if not found:
        return None
    if all(match[5] == "." for match in found):
        return [DateOrder.DMY]  # nobody writes the month first with full stops
    months = {DateOrder.DMY: 6, DateOrder.MDY: 4}
    return [order for order, group in months.items() if all(int(match[group]) <= 12 for match in found)]


def seconds_of(cell: str, order: DateOrder | None) -> Decimal | None:
    """From 1970-01-01, in UTC if the cell has an offset. None if it is no date, or its order is unknown."""
    if not (match := _DATE.fullmatch(cell)):
        return None
    year, month, day, first, _, second, last, hours, minutes, seconds, zone, zone_minutes = match.groups()
    if last:
        orders = date_orders([cell]) or []
        order = orders[0] if len(orders) == 1 and order is None else order
        if order is None:
            return None
        year, (day, month) = last, (first, second) if order is DateOrder.DMY else (second, first)
    try:
        days = date(int(year), int(month), int(day)).toordinal() - _EPOCH
    except ValueError:
        return None
    offset = 60 * int(zone) + int(zone[0] + (zone_minutes or "0")) if zone else 0
    return _EXACT.add(
        DAY * days + 60 * (60 * int(hours or 0) + int(minutes or 0) - offset), Decimal(seconds or 0)
    )


def in_days(seconds: Decimal) -> Decimal:
    """Exact for a whole day, and otherwise to 28 digits."""
    return _EXACT.divide(seconds, DAY)
