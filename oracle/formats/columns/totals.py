"""Rows of totals.

One is left out only if it is labelled so and its sums are right; a lesser sign is a doubt.
"""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from oracle.formats.cells.numerals import looks_numeric, readings_of
from oracle.formats.cells.sheet import END, Sheet
from oracle.formats.cells.sparse import MatrixSheet

_WORDS = "(?:sub|grand ?)?totals?|sums?|summe|gesamt|(?:gesamt)?ergebnis|somme|suma|totale|totaal"
_SUMMARY = re.compile(rf"(?:{_WORDS}|mean|average|median):?", re.IGNORECASE)
_TOTAL = re.compile(rf"(?:.* )?(?:{_WORDS}):?|total .*|all", re.IGNORECASE)
_SAMPLE = 50
_MOST_SUBTOTALS = 20


class _Sums(NamedTuple):
    """How many cells of a row are `numbers`, are `right` as sums, and `plainly` exceed each part."""

    numbers: int
    right: int
    plainly: int


def leave_out_totals(sheet: Sheet, kept_lines: Collection[int]) -> list[int]:
    """Leave out a last row that is proved to hold totals. Returns the lines of other rows that may."""
    if len(sheet.lines) < 3 or isinstance(sheet, MatrixSheet) or not (sheet.has_names or sheet.source):
        return []
    end, suspects = len(sheet.lines) - 1, _subtotals(sheet)
    last = [cells.last() for cells in sheet.columns]
    words = [i for i, cell in enumerate(last) if cell and not looks_numeric(cell)]
    lone = len(words) == 1 and sheet.columns[words[0]].split().count(last[words[0]]) == 1
    label = last[words[0]] if lone else ""
    if int(sheet.lines[end]) not in kept_lines and (lone or not words):
        named = bool(_TOTAL.fullmatch(label))
        sums = _sums(sheet, 0, end) if named or _has_a_large_sum(sheet, last) else _Sums(0, 0, 0)
        if named and sums.right == sums.numbers > 0:
            sheet.notes.append(f"not data: totals on line {sheet.lines[end]}")
            sheet.record(skipped_lines=(*sheet.reading.skipped_lines, int(sheet.lines[end])))
            sheet.keep_rows(np.arange(end + 1) < end)
        elif _SUMMARY.fullmatch(label) or (
            sums.plainly + (lone and end > 4) >= 2 and 2 * sums.right > sums.numbers
        ):
            suspects.append(end)
    lines = [int(sheet.lines[row]) for row in suspects]
    return [line for line in lines if line not in kept_lines]


def _subtotals(sheet: Sheet) -> list[int]:
    """The rows before the last that are labelled as totals, and add up the rows since the one before."""
    rows: set[int] = set()
    for cells in sheet.columns:
        if "otal" in cells.text or "OTAL" in cells.text or "rgebnis" in cells.text:
            labels = set(filter(_TOTAL.fullmatch, set(cells.split())))
            rows.update(row for row, cell in enumerate(cells.split()[:-1]) if cell in labels)
    found, start = [], 0
    for row in sorted(rows)[:_MOST_SUBTOTALS]:
        sums = _sums(sheet, start, row, fewest=2)
        if sums.plainly and sums.right == sums.numbers:
            found.append(row)
        start = row + 1
    return found


def _has_a_large_sum(sheet: Sheet, last: list[str]) -> bool:
    """A quick test that rules out nearly every row which is no total."""
    for cells, cell in zip(sheet.columns, last, strict=True):
        first = cells.first(min(_SAMPLE, len(sheet.lines) - 1))
        if _is_sum(cell, first, only_larger=True) and _is_sum(cell, cells.split()[:-1]):
            return True
    return False


def _sums(sheet: Sheet, start: int, row: int, fewest: int = 3) -> _Sums:
    """A plain sum has at least the `fewest` parts that are not 0."""
    numbers = right = plainly = 0
    for cells in sheet.columns:
        *above, cell = cells.text.split(END, row + 1)[start : row + 1]
        if looks_numeric(cell):
            holds = _is_sum(cell, above)
            numbers, right = numbers + 1, right + holds
            parts = sum(any(digit in each for digit in "123456789") for each in above)
            plainly += holds and parts >= fewest and _is_sum(cell, above, only_larger=True)
    return _Sums(numbers, right, plainly)


def _is_sum(cell: str, above: list[str], only_larger: bool = False) -> bool:
    """Whether the cell is their sum under either decimal mark; or, with `only_larger`, exceeds each of them."""
    for mark, total in readings_of(cell).items():
        values = {each: float(readings_of(each).get(mark, 0)) for each in set(above)}
        if only_larger and abs(float(total)) > max(map(abs, values.values()), default=math.inf):
            return True
        if not only_larger and math.isclose(float(total), sum(map(values.__getitem__, above)), abs_tol=1e-9):
            return True
    return False
