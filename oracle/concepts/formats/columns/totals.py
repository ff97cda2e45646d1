"""Finds the rows of a table that hold totals and not data.

A last row is left out if it is labelled as a total and all its sums are right. Any lesser sign is a doubt.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

import numpy as np

from oracle.base.arithmetic.integers import Bools, Floats
from oracle.concepts.formats.cells.numerals import COMMA, POINT, looks_numeric, readings_of
from oracle.concepts.formats.cells.sheet import END, Cells, Sheet
from oracle.concepts.formats.cells.sparse import MatrixSheet

_WORDS = (
    r"(?:sub-?|sous-|grand ?|zwischen|gesamt|teil)?(?:total[es]?|sums?|summ[ae]|ergebnis)|(?:ins)?gesamt"
    r"|somme|s[ou]ma|totaal|razem|celkem|toplam|yhteensä|итого|всего|[合小总總][計计]|합계"
)
_SUMMARY = re.compile(rf"(?:{_WORDS}|mean|average|median):?", re.IGNORECASE)
_TOTAL = re.compile(rf"(?:.* )?(?:{_WORDS}):?|total .*", re.IGNORECASE)
_SAMPLE, _FOOT = 50, 5
_LONGEST_GROUP, _LONGEST_LABEL = 1000, 60
_LARGEST = 1e100  # so that no sum overflows
_MOST_CELLS = 100_000
"""A larger table is searched in only some of its numeric columns."""


def leave_out_totals(sheet: Sheet, kept_lines: Collection[int]) -> list[int]:
    """Leave out a last row that is proved to hold totals. Returns the lines of other rows that may."""
    if len(sheet.lines) < 3 or isinstance(sheet, MatrixSheet) or not (sheet.has_names or sheet.source):
        return []
    table, end = _Amounts(sheet), len(sheet.lines) - 1
    rows = {*table.labelled_totals(), *table.totals_at_the_ends(), *table.subtotals()}
    words = [cells.last() for cells in sheet.columns if cells.last() and not looks_numeric(cells.last())]
    label = words[0] if len(words) == 1 and table.has_own_label([end]) else ""
    # "All" is pandas' word for a total, but is an ordinary level too.
    named = _TOTAL.fullmatch(label) or (label.lower() == "all" and table.last_row_exceeds_all())
    proved = named and table.last_row_is_the_sum()
    if proved or _SUMMARY.fullmatch(label):
        rows.add(end)
    lines = [line for line in sheet.lines[sorted(rows)].tolist() if line not in kept_lines]
    if not proved or lines != [sheet.lines[end]]:
        return lines
    sheet.notes.append(f"not data: totals on line {lines[0]}")
    sheet.record(skipped_lines=(*sheet.reading.skipped_lines, lines[0]))
    sheet.keep_rows(np.arange(end + 1) < end)
    return []


class _Amounts:
    """A sheet's numeric columns as `values`, with NaN where a cell is no number. Rows count from 0."""

    def __init__(self, sheet: Sheet) -> None:
        self._rows = len(sheet.lines)
        numeric = [_mostly_numbers(cells.first(_SAMPLE)) for cells in sheet.columns]
        self._numeric = [cells for cells, is_numeric in zip(sheet.columns, numeric, strict=True) if is_numeric]
        self._words = [
            cells
            for cells, is_numeric in zip(sheet.columns, numeric, strict=True)
            if not is_numeric or not looks_numeric(cells.last())
        ]
        self._commas = sheet.reading.delimiter == ";"
        self._searched = self._numeric[: max(2, _MOST_CELLS // self._rows)]
        self._head = self._floats([Cells.of(cells.first(_LONGEST_GROUP)) for cells in self._searched])

    @cached_property
    def values(self) -> Floats:
        """Slow for a long table, whose `_head` nearly always shows that it has no totals."""
        return self._head if len(self._head) == self._rows else self._floats(self._searched)

    def labelled_totals(self) -> list[int]:
        """The rows with a word for a total, if most add up the rows above, the rows below, or all the others.

        Any later row that is called a mean goes with them.
        """
        rows = sorted(set(self._labelled(_TOTAL)))
        if not rows or 2 * len(rows) > self._rows:
            return []
        bounds, sums = [-1, *rows, self._rows], 0
        for before, row, after in zip(bounds, rows, bounds[2:], strict=False):
            groups = [self.values[before + 1 : row], self.values[row + 1 : after]]
            groups += [np.delete(self.values, rows, axis=0)] if row in (rows[0], rows[-1]) else []
            sums += any(_plain_sums(self.values[row], group, fewest=2).any() for group in groups)
        if 2 * sums < len(rows):
            return []
        return rows + [row for row in self._labelled(_SUMMARY) if row > rows[-1]]

    def totals_at_the_ends(self) -> Iterator[int]:
        """The first row and the last with numbers, if they add up the others, whatever they are called."""
        if len(self._head) < self._rows and not self._an_end_stands_out():
            return
        filled = np.flatnonzero(~np.isnan(self.values).all(axis=1)).tolist()
        for row in filled[:1] + filled[-1:]:
            own, others = self.values[row], np.delete(self.values, row, axis=0)
            sums = _plain_sums(own, others, fewest=3).sum() if _mostly(own, np.nansum(others, axis=0)) else 0
            if sums > 1 or (sums and self._rows > 5 and self.has_own_label([row])):
                yield row

    def subtotals(self) -> list[int]:
        """Rows with a label of their own that cut the whole table into groups, and add up each."""
        rows, start = [], 0
        while len(group := self.values[start : start + _LONGEST_GROUP] if start else self._head) > 2:
            totals = np.nancumsum(group, axis=0)
            ends = np.flatnonzero(_mostly(group[2:], totals[1:-1])) + 2
            plain = (end for end in islice(ends, _SAMPLE) if _plain_sums(group[end], group[:end], 2).any())
            if (end := next(plain, None)) is None:
                break
            rows.append(start + int(end))
            start = rows[-1] + 1
        if len(rows) < 2 or start < self._rows - 1:
            return []
        rows += range(start, self._rows)  # a grand total
        return rows if self.has_own_label(rows) else []

    def last_row_is_the_sum(self) -> bool:
        values = self._floats(self._numeric)
        parts, last = values[:-1], values[-1]
        numbers = ~np.isnan(last)
        return bool(numbers.any() and _equal(last, np.nansum(parts, axis=0))[numbers].all())

    def last_row_exceeds_all(self) -> bool:
        return bool(_plain_sums(self.values[-1], self.values[:-1], fewest=2).any())

    def _an_end_stands_out(self) -> bool:
        """Whether the first row or one of the last has a larger number than all others in the head."""
        ends = [Cells.of(cells.text.rsplit(END, _FOOT + 1)[1:-1]) for cells in self._searched]
        sizes = np.abs(np.nan_to_num(np.vstack([self._floats(ends), self._head])))
        return bool((sizes[: _FOOT + 1].max(axis=0) > sizes[_FOOT + 1 : -_FOOT].max(axis=0)).any())

    def has_own_label(self, rows: list[int]) -> bool:
        """Whether, in some column of words, no other row has any of these rows' cells."""
        for cells in self._words:
            column = np.array(cells.split(), object)
            if set(column[rows]).isdisjoint(np.delete(column, rows)):
                return True
        return False

    def _labelled(self, word: re.Pattern[str]) -> Iterator[int]:
        for cells in self._words:
            column = cells.split()
            if labels := {cell for cell in set(column) if len(cell) < _LONGEST_LABEL and word.fullmatch(cell)}:
                yield from (row for row, cell in enumerate(column) if cell in labels)

    def _floats(self, columns: list[Cells]) -> Floats:
        if not columns:
            return np.zeros((self._rows, 0))
        values = np.array([_floats(cells, self._commas) for cells in columns]).T
        return np.where(np.abs(values) < _LARGEST, values, np.nan)


def _mostly_numbers(sample: list[str]) -> bool:
    filled = list(filter(None, sample))
    return 2 * sum(map(looks_numeric, filled)) > len(filled)


def _floats(cells: Cells, commas: bool) -> Floats:
    """With `commas`, 1.200 is over a thousand unless the column shows otherwise."""
    if not commas:
        with suppress(ValueError):
            return np.array(cells.split(), float)
    readings = {cell: readings_of(cell) for cell in cells.uncached().distinct}
    shown = {mark for marks in readings.values() if len(marks) == 1 for mark in marks}
    mark = shown.pop() if len(shown) == 1 else COMMA if commas else POINT
    numbers = {cell: float(marks.get(mark, "nan")) for cell, marks in readings.items()}
    return np.fromiter(map(numbers.__getitem__, cells.split()), float)


def _equal(values: Floats, sums: Floats) -> Bools:
    return np.asarray(np.abs(values - sums) <= 1e-9 * np.abs(sums))


def _mostly(values: Floats, sums: Floats) -> Bools:
    """For each row, whether most of its numbers are the sums."""
    return np.asarray(2 * _equal(values, sums).sum(axis=-1) > (~np.isnan(values)).sum(axis=-1))


def _plain_sums(row: Floats, group: Floats, fewest: int) -> Bools:
    """The columns in which the row is the sum of at least the `fewest` parts, and exceeds each of them."""
    sizes = np.abs(np.nan_to_num(group))
    exceeds = np.abs(row) > sizes.max(axis=0, initial=0)
    return np.asarray(_equal(row, np.nansum(group, axis=0)) & exceeds & ((sizes > 0).sum(axis=0) >= fewest))
