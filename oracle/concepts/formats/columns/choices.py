"""What a user may say about how to read a table, and which part of a workbook or netlist."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeAlias, TypedDict

from oracle.base.errors import InputError
from oracle.base.limits import CUT_LEAVES
from oracle.concepts.formats.recorded import Recorded
from oracle.concepts.formats.regression import parse_regression
from oracle.concepts.reading import DateOrder, DecimalMark, MissingRule
from oracle.concepts.regression import RegressionFamily

ColumnRef: TypeAlias = str | int
"""A column's name, or its number from 1."""


_NOTHING = Recorded()


class TableKeywords(TypedDict, total=False):
    target: ColumnRef | None
    ignore: Sequence[ColumnRef] | None
    numeric: Sequence[ColumnRef] | None
    categorical: Sequence[ColumnRef] | None
    positive: object
    missing: str | None
    counts: Any
    categorical_up_to: int | None
    dates: str | None
    skip_lines: Sequence[int] | None
    keep_lines: Sequence[int] | None
    terms: Sequence[Sequence[str]] | None
    regression: str | None
    family: str | None
    trials: ColumnRef | None
    prefer_numeric: bool
    strict: bool | None


@dataclass(frozen=True)
class Choices:
    """The keywords of `read`, checked. None leaves a choice to the reader.

    A list of columns may also be one name, or "all". `expects_counts` says that the caller
    decides what a column named count is, and `offers_families` that it could take a target of counts.
    `saved` gives what a saved result records of the table of
    some name; `recorded` is that, once the table is known.
    """

    target: ColumnRef | None = None
    ignore: Sequence[ColumnRef] | None = None
    numeric: Sequence[ColumnRef] | None = None
    categorical: Sequence[ColumnRef] | None = None
    categorical_up_to: int | None = None
    positive: object = None
    header: bool | None = None
    skip_lines: Sequence[int] | None = None
    keep_lines: Sequence[int] | None = None
    missing: str | None = None
    counts: ColumnRef | None = None
    terms: Sequence[Sequence[str]] | None = None
    regression: str | None = None
    family: str | None = None
    trials: ColumnRef | None = None
    sheet: str | int | None = None
    cuts: int | None = None
    decimal: str | None = None
    dates: str | None = None
    prefer_numeric: bool = False
    strict: bool | None = None
    expects_counts: bool = False
    offers_families: bool = False
    time_limit: float | None = None
    memory_limit: int | None = None
    saved: Callable[[str], Recorded] = lambda name: _NOTHING
    recorded: Recorded = _NOTHING

    def __post_init__(self) -> None:
        kinds = {"missing": MissingRule, "decimal": DecimalMark, "dates": DateOrder, "family": RegressionFamily}
        for name, kind in kinds.items():
            if (given := getattr(self, name)) is not None and given not in list(kind):
                raise InputError(f"{name} must be one of {', '.join(kind)}, not {given!r}")
        if self.regression is not None:
            parse_regression(str(self.regression))
        if self.cuts is not None and not (isinstance(self.cuts, int) and 1 <= self.cuts <= CUT_LEAVES):
            raise InputError(f"a cut may have 1 to {CUT_LEAVES} inputs, not {self.cuts!r}")
        if (most := self.categorical_up_to) is not None and not (isinstance(most, Integral) and most >= 0):
            raise InputError(f"categorical_up_to must be a whole number from 0, not {most!r}")
        for name in ("skip_lines", "keep_lines"):
            lines = getattr(self, name)
            if lines is not None and not (isinstance(lines, Iterable) and all(map(_is_line, lines))):
                raise InputError(f"{name} must be a list of numbers from 1, not {lines!r}")
        if both := set(self.skip_lines or ()) & set(self.keep_lines or ()):
            raise InputError(f"line {min(both)} cannot be both skipped and kept")

    @property
    def named_columns(self) -> list[str]:
        """Whatever the user gave as text to stand for a column."""
        modelled = None if self.regression is None else parse_regression(self.regression).target
        choices = (self.target, self.counts, self.trials, modelled, self.ignore, self.numeric, self.categorical)
        return [ref for wanted in choices for ref in column_refs(wanted) if isinstance(ref, str)]

    @property
    def has_amounts(self) -> bool:
        """Whether the target holds counts or successes, and no classes."""
        return self.family == RegressionFamily.POISSON or self.trials is not None

    @property
    def skipped_lines(self) -> set[int]:
        """Those that the user or the record leaves out."""
        reading = self.recorded.reading
        return {*map(int, self.skip_lines or ()), *(reading.skipped_lines if reading else ())}


def _is_line(number: object) -> bool:
    return isinstance(number, Integral) and 0 < int(number) < 2**31


def column_refs(wanted: Sequence[ColumnRef] | int | None) -> list[ColumnRef]:
    if wanted is None:
        return []
    return [wanted] if isinstance(wanted, str) or not isinstance(wanted, Iterable) else list(wanted)
