"""What a user may say about how to read a table, and which part of a workbook or netlist."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeAlias, TypedDict

from oracle.errors import InputError
from oracle.limits import CUT_LEAVES

ColumnRef: TypeAlias = str | int
"""A column's name, or its number from 1."""


class MissingRule(StrEnum):
    """What to do about a missing value in a numeric column."""

    REFUSE = "refuse"
    DROP = "drop"
    INDICATOR = "indicator"


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


class TableKeywords(TypedDict, total=False):
    target: ColumnRef | None
    ignore: Sequence[ColumnRef] | None
    numeric: Sequence[ColumnRef] | None
    categorical: Sequence[ColumnRef] | None
    positive: object
    missing: str | None
    counts: Any
    prefer_numeric: bool
    strict: bool | None


@dataclass(frozen=True)
class Choices:
    """None leaves a choice to the reader. A list of columns may also be one name, or "all".

    `release_1` reads a table as that release did, for the sake of the answers that it saved: it keeps columns
    such as R's X, a class written as a full stop, rules drawn across the table and Orange's rows of kinds and
    roles; and in ARFF it knows no escapes, quoted ?, weights, or comments that touch a value.
    """

    target: ColumnRef | None = None
    ignore: Sequence[ColumnRef] | None = None
    numeric: Sequence[ColumnRef] | None = None
    categorical: Sequence[ColumnRef] | None = None
    positive: object = None
    header: bool | None = None
    missing: str | None = None
    counts: ColumnRef | None = None
    sheet: str | int | None = None
    cuts: int | None = None
    prefer_numeric: bool = False
    decimal: str | None = None
    strict: bool | None = None
    release_1: bool = False

    def __post_init__(self) -> None:
        if self.missing is not None and self.missing not in list(MissingRule):
            raise InputError(f"missing must be one of {', '.join(MissingRule)}, not {self.missing!r}")
        if self.cuts is not None and not (isinstance(self.cuts, int) and 1 <= self.cuts <= CUT_LEAVES):
            raise InputError(f"a cut may have 1 to {CUT_LEAVES} inputs, not {self.cuts!r}")
        if self.decimal is not None and self.decimal not in list(DecimalMark):
            raise InputError(f"decimal must be one of {', '.join(DecimalMark)}, not {self.decimal!r}")

    @property
    def named_columns(self) -> list[str]:
        """Whatever the user gave as text to stand for a column."""
        choices = (self.target, self.counts, self.ignore, self.numeric, self.categorical)
        return [ref for wanted in choices for ref in column_refs(wanted) if isinstance(ref, str)]


def column_refs(wanted: Sequence[ColumnRef] | int | None) -> list[ColumnRef]:
    if wanted is None:
        return []
    return [wanted] if isinstance(wanted, str) or not isinstance(wanted, Iterable) else list(wanted)
