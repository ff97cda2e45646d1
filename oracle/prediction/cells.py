"""A block of new rows, from cells of text to the integers of a `Space`. A bad cell spoils only its row."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from oracle.answer.answer import Answer
from oracle.answer.labels import class_of
from oracle.answer.prediction import NO_CLASS, Unseen
from oracle.arithmetic.integers import Ints
from oracle.concept.notes import warnings_in
from oracle.concept.space import BINARY_LEVELS, Classes, Column, Space
from oracle.errors import InputError
from oracle.formats.cells.decimals import DIGITS, NUMBER, all_numbers, is_too_long, mantissas
from oracle.formats.cells.levels import MISSING, find_level, is_missing_number, value_of
from oracle.formats.cells.numerals import looks_numeric, normalise_numbers
from oracle.formats.cells.sheet import END, Cells, Sheet
from oracle.formats.stream import RowStream
from oracle.formats.wording import listing, quote
from oracle.prediction.columns import all_columns, given_columns
from oracle.prediction.scoring import UNSEEN

_LETTERS = {"f": "0", "n": "0", "t": "1", "y": "1"}
_ALL_ONES = str.maketrans("0123456789", "1" * 10)


class Encoder:
    """Encodes the blocks of one stream, in order. `places` are those of a `Match`."""

    def __init__(self, answer: Answer, stream: RowStream, places: list[int], unseen: Unseen) -> None:
        self._space, self._columns, self._given = answer.space, all_columns(answer), given_columns(answer)
        self._stream, self._places = stream, places
        self._numerals = [i for i, column in zip(places, self._given, strict=True) if _holds_numbers(column)]
        self._averaged = unseen is Unseen.AVERAGE and answer.space.tabular
        self._marked = {column.indicates for column in self._columns}
        self._shapes: dict[int, Cells] = {}

    def encode(self, cells: list[Sequence[str]], rows: int) -> tuple[Space, Ints, dict[int, str]]:
        """From the cells of each column: the block's space, its points, and its faults by row from 0."""
        faults: dict[int, str] = {}
        values: dict[str | None, Ints] = {}
        gaps: dict[str | None, Ints] = {}
        places: dict[str, int] = {}
        cells = self._with_plain_numbers(cells)
        for column, own in zip(self._given, map(cells.__getitem__, self._places), strict=True):
            if column.numeric:
                values[column.name], places[column.name], gaps[column.name] = self._numbers(column, own, faults)
            else:
                values[column.name] = self._levels(column, own, faults)
        by_axis = [values[c.name] if c.indicates is None else gaps[c.indicates] for c in self._columns]
        points = np.array(by_axis, None if by_axis else np.int64).reshape(len(by_axis), rows).T
        space = self._space
        if places:
            space = replace(
                space, columns=tuple(replace(c, places=places.get(c.name, 0)) for c in self._columns)
            )
        return space, space.points_of(points), faults

    def _levels(self, column: Column, cells: Sequence[str], faults: dict[int, str]) -> Ints:
        exact = {level: code for code, level in enumerate(column.levels)}
        codes = _coded(cells, lambda cell: exact[cell] if cell in exact else _level(cell, column.levels))
        if self._averaged or codes.min() != UNSEEN:
            return codes
        for row in np.flatnonzero(codes == UNSEEN).tolist():
            cell = cells[row].strip()
            what = "has no value" if cell in ("", MISSING) else f"has the unseen level {quote(cell)}"
            faults.setdefault(
                row, f"column {quote(column.name)} {what}; its levels are {listing(column.levels)}"
            )
        return np.maximum(codes, 0)

    def _numbers(self, column: Column, cells: Sequence[str], faults: dict[int, str]) -> tuple[Ints, int, Ints]:
        """The values times 10^places; those places; and 1 for each row that has no value."""
        gaps = np.zeros(len(cells), np.int64)
        if all_numbers(plain := Cells.of(cells)):
            try:
                return *mantissas(plain), gaps
            except InputError:
                pass  # some number is too long, and the loop below finds its row
        numbers = [cell.strip() for cell in cells]
        odd = {cell for cell in set(numbers) if not NUMBER.fullmatch(cell) or is_too_long(cell)}
        for row in compress(range(len(numbers)), list(map(odd.__contains__, numbers))):
            cell = numbers[row]
            truth = None if is_too_long(cell) else value_of(cell)
            numbers[row], gaps[row] = str(truth or 0), _is_missing(cell)
            if truth is None and not (gaps[row] and column.name in self._marked):
                faults.setdefault(row, f"column {quote(column.name)} is numeric, but {_not_a_number(cell)}")
        return *mantissas(Cells.of(numbers)), gaps

    def _with_plain_numbers(self, cells: list[Sequence[str]]) -> list[Sequence[str]]:
        """Numbers such as 1.234,5 or 12 % made plain, as they are in a table that is solved.

        How 1,234 is read depends on the other numbers. So that all blocks read it alike, each is given the
        shapes that the numbers of the first block had, such as 11,1.
        """
        stream = self._stream
        if stream.delimiter is None or not self._numerals:
            return cells
        columns = [Cells("")] * stream.width
        for i in self._numerals:
            text = Cells.of(cells[i]).stripped()
            if i not in self._shapes:
                shapes = set(text.text.translate(_ALL_ONES).split(END))
                self._shapes[i] = Cells.of(sorted(filter(looks_numeric, shapes)))
            columns[i] = Cells(_blanked(text).text + self._shapes[i].text)
        sheet = Sheet(stream.names or [], columns, np.zeros(0), stream.names is not None, stream.source)
        normalise_numbers(sheet, stream.delimiter, stream.decimal)
        self._note(sheet.notes)
        cells = list(cells)
        for i in self._numerals:
            if sheet.columns[i] != columns[i]:
                cells[i] = [new or old for new, old in zip(sheet.columns[i].split(), cells[i], strict=False)]
        return cells

    def _note(self, notes: list[str]) -> None:
        """Each block may repeat a note, or give the same warning with another example."""
        known = self._stream.notes
        advice = [warning.advice for warning in warnings_in(known)]
        known += [n for n in notes if n not in known and not any(w.advice in advice for w in warnings_in([n]))]


def read_labels(cells: Sequence[str], classes: Classes) -> Ints:
    """The target's cells as `Predictions.labels` has them."""
    boolean = tuple(map(str, classes)) == BINARY_LEVELS

    def label(cell: str) -> int:
        found = class_of(_LETTERS.get(cell.lower(), cell) if boolean else cell, classes)
        if found is not None:
            return found
        return NO_CLASS if _is_missing(cell) or (boolean and cell in "-xX") else len(classes)

    return _coded(cells, lambda cell: len(classes) if is_too_long(cell) else label(cell))


def _coded(cells: Sequence[str], code_of: Callable[[str], int]) -> Ints:
    codes = {cell: code_of(cell.strip()) for cell in set(cells)}
    return np.fromiter(map(codes.__getitem__, cells), np.int64, len(cells))


def _level(cell: str, levels: tuple[str, ...]) -> int:
    """The level that a cell spells in another way, or `UNSEEN`."""
    if levels == BINARY_LEVELS:
        cell = _LETTERS.get(cell.lower(), cell)
    found = None if is_too_long(cell) else find_level(cell, levels)
    if found is None and _is_missing(cell) and MISSING in levels:
        return levels.index(MISSING)
    return UNSEEN if found is None else found


def _is_missing(cell: str) -> bool:
    return cell == "." or is_missing_number(cell)  # a full stop is how Stata and SAS write it


def _holds_numbers(column: Column) -> bool:
    return column.levels != BINARY_LEVELS and all(NUMBER.fullmatch(v) or v == MISSING for v in column.levels)


def _blanked(cells: Cells) -> Cells:
    """Without the cells that are no numbers in any style, one of which would stop the others being read."""
    if all_numbers(cells):
        return cells
    words = {cell for cell in cells.distinct if not looks_numeric(cell)}
    return Cells.of("" if cell in words else cell for cell in cells.split()) if words else cells


def _not_a_number(cell: str) -> str:
    if _is_missing(cell):
        return "its value is missing"
    return f"{quote(cell)} " + (f"has over {DIGITS:,} digits" if is_too_long(cell) else "is not a plain number")
