"""Numbers such as 1.234,5 or 12 % in a stream of new rows, made plain as those of the solved table were."""

from collections.abc import Sequence

from oracle.base.wording import quote
from oracle.concepts.formats.cells.decimals import NUMBER, all_numbers
from oracle.concepts.formats.cells.levels import MISSING
from oracle.concepts.formats.cells.numerals import COMMA, POINT, SAY_THE_MARK, readings_of
from oracle.concepts.formats.cells.sheet import Cells
from oracle.concepts.reading import DecimalMark, Reading
from oracle.concepts.space import BINARY_LEVELS, Column


class Numerals:
    """Where 1,234 could be read two ways, the first of these that gives one decimal mark decides.

    They are the user; the column's other numbers so far; those of all columns; and the saved reading.
    Without `checks_percent`, the reading does not say which columns held percentages. In a workbook, a true
    number says nothing about the mark of those typed as text, and a percentage is stored as a fraction.
    """

    def __init__(
        self,
        columns: Sequence[Column],
        reading: Reading,
        given: str | None,
        checks_percent: bool,
        of_workbook: bool,
    ) -> None:
        others = {*reading.as_typed, *reading.days, *reading.seconds}
        self._names = {i: c.name for i, c in enumerate(columns) if _holds_numbers(c) and c.name not in others}
        self._reading, self._checks_percent, self._of_workbook = reading, checks_percent, of_workbook
        self._given = set() if given is None else {DecimalMark(given)}
        self._shown: dict[int, set[DecimalMark]] = {i: set() for i in self._names}

    def plain(self, columns: list[Sequence[str]], faults: dict[int, str]) -> list[Sequence[str]]:
        """The columns, with each cell that is a number in some style rewritten. One left unsure is a fault."""
        commas = {*self._given, *map(self._reading.decimal_of, self._names.values())}.union(
            *self._shown.values()
        )
        if (
            COMMA not in commas
            and not self._reading.percent
            and all(all_numbers(Cells.of(columns[i])) for i in self._names)
        ):
            return columns
        readings = {i: {cell: readings_of(cell.strip()) for cell in set(columns[i])} for i in self._names}
        for i, own in readings.items():
            shown = {mark for marks in own.values() if len(marks) == 1 for mark in marks}
            self._shown[i] |= shown - {POINT} if self._of_workbook else shown
        columns = list(columns)
        for i, own in readings.items():
            texts = {cell: self._chosen(i, cell, marks) for cell, marks in own.items() if marks}
            for row, cell in enumerate(columns[i] if None in texts.values() else ()):
                if texts.get(cell, "") is None:
                    faults.setdefault(row, self._fault(i, cell))
            columns[i] = [texts.get(cell) or cell for cell in columns[i]]
        return columns

    def _chosen(self, i: int, cell: str, readings: dict[DecimalMark, str]) -> str | None:
        if self._is_stray_percent(i, cell) or self._may_be_a_fraction(i, cell):
            return None
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        saved = set(filter(None, [self._reading.decimal_of(self._names[i])]))
        for marks in (self._given, self._shown[i], set().union(*self._shown.values()), saved):
            if len(marks) == 1:
                return readings[next(iter(marks))]
        return None if "," in cell else readings[POINT]

    def _is_stray_percent(self, i: int, cell: str) -> bool:
        return "%" in cell and self._checks_percent and self._names[i] not in self._reading.percent

    def _may_be_a_fraction(self, i: int, cell: str) -> bool:
        """Whether a bare number among percentages, such as 0.6, may stand for a hundred times as much."""
        if "%" in cell or self._names[i] not in self._reading.percent:
            return False
        size = min(abs(float(number)) for number in readings_of(cell.strip()).values())
        return size > 0 and (size <= 1 or self._of_workbook)

    def _fault(self, i: int, cell: str) -> str:
        place = f"{quote(cell.strip())} in column {quote(self._names[i])}"
        if self._is_stray_percent(i, cell):
            return f"{place} is a percentage, but the solved table had plain numbers there"
        if self._may_be_a_fraction(i, cell):
            return (
                f"{place} may be a fraction, but the solved table had percentages there;"
                " write it as text with %"
            )
        return f"{place} may be {' or '.join(readings_of(cell.strip()).values())}; {SAY_THE_MARK}"


def _holds_numbers(column: Column) -> bool:
    return column.levels != BINARY_LEVELS and all(NUMBER.fullmatch(v) or v == MISSING for v in column.levels)
