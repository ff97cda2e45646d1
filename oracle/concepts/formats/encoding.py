"""The one encoder: new rows become the integers of a `Space`, as its `Reading` says that its own rows did."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from oracle.base.arithmetic.floats import shifted, shortest_decimals
from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.arithmetic.sparse import SparseValues, is_matrix
from oracle.base.errors import InputError
from oracle.base.wording import count, listing, quote
from oracle.concepts.formats.cells.dates import date_orders, in_days, seconds_of
from oracle.concepts.formats.cells.decimals import DIGITS, NUMBER, all_numbers, is_too_long, mantissas
from oracle.concepts.formats.cells.errors import is_error
from oracle.concepts.formats.cells.levels import MISSING, LevelFinder, is_missing_number, value_of
from oracle.concepts.formats.cells.sheet import Cells
from oracle.concepts.formats.names import distinct, name_key
from oracle.concepts.formats.table.frames import sheet_in_memory
from oracle.concepts.reading import DecimalMark, Reading
from oracle.concepts.space import Column, Space

UNSEEN = -1
"""The code of a level that a column does not have."""

INVENTED = re.compile(r"col([0-9]+)")
_ENTRY = re.compile(r"(.*)\[[0-9]+\]")
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{2}0")
"""Such as 2.500, which was typed, since no float prints so."""


class Numbers(NamedTuple):
    """A column's `values` times 10^`places`. A row in `gaps` has none, and holds 0."""

    values: Ints
    places: int
    gaps: Bools


class Encoder:
    """Turns columns of cells into points. A bad cell spoils only its row, whose fault is kept by its index.

    With `keeps_unseen`, a level that a table's column lacks is no fault, and has the code `UNSEEN`.
    `made_plain` says that the caller has settled each number's decimal mark.
    """

    def __init__(self, space: Space, keeps_unseen: bool = False, made_plain: bool = False) -> None:
        self._made_plain = made_plain
        self.space, self.given = space, given_columns(space)
        self._reading, self._keeps_unseen = space.reading or Reading(), keeps_unseen and space.tabular
        self._marked = {column.indicates for column in space.all_columns}
        self._finders: dict[str, LevelFinder] = {}

    def encode(self, cells: Sequence[Sequence[str]], rows: int) -> tuple[Space, Ints, dict[int, str]]:
        """Encode the cells of each `given` column.

        Returns a space with their decimals, the points and the faults.
        """
        faults: dict[int, str] = {}
        values: dict[str | None, Ints] = {}
        numbers: dict[str | None, Numbers] = {}
        for column, own in zip(self.given, cells, strict=True):
            if column.numeric:
                numbers[column.name] = self.numbers(column, own, faults, column.name in self._marked)
                values[column.name] = numbers[column.name].values
            else:
                values[column.name] = self.codes(column, own, faults)
        columns, space = self.space.all_columns, self.space
        by_axis = [
            values[c.name] if c.indicates is None else numbers[c.indicates].gaps.astype(np.int64)
            for c in columns
        ]
        points = np.array(by_axis, None if by_axis else np.int64).reshape(len(by_axis), rows).T
        if numbers:
            space = replace(
                space,
                columns=tuple(replace(c, places=numbers[c.name].places) if c.numeric else c for c in columns),
            )
        return space, space.points_of(points), faults

    def code(self, column: Column, cell: str) -> int:
        if column.name not in self._finders:
            self._finders[column.name] = finder_for(self.space, column.name, column.levels)
        finder = self._finders[column.name]
        found = finder.find(cell)
        if found is None and is_blank(cell):
            found = finder.find(MISSING)
        return UNSEEN if found is None else found

    def codes(self, column: Column, cells: Sequence[str], faults: dict[int, str]) -> Ints:
        codes = coded(cells, lambda cell: self.code(column, cell))
        for row in np.flatnonzero(codes == UNSEEN).tolist():
            cell = cells[row].strip()
            if not self._keeps_unseen or is_error(cell):
                faults.setdefault(row, _no_level(column, cell))
        return codes if self._keeps_unseen else np.maximum(codes, 0)

    def numbers(self, column: Column, cells: Sequence[str], faults: dict[int, str], may_lack: bool) -> Numbers:
        gaps = np.zeros(len(cells), bool)
        has_dates = column.name in (*self._reading.days, *self._reading.seconds)
        if not self._made_plain and self._reading.decimal_of(column.name) is DecimalMark.COMMA:
            for row in compress(range(len(cells)), map(_GROUPED.fullmatch, cells)):
                faults.setdefault(row, _may_be_grouped(column, cells[row]))
        if not len(cells):
            return Numbers(np.zeros(0, np.int64), column.places, gaps)
        if not has_dates and all_numbers(plain := Cells.of(cells)):
            try:
                return Numbers(*mantissas(plain), gaps)
            except InputError:
                pass  # some number is too long, and the loop below finds its row
        texts = [cell.strip() for cell in cells]
        odd = {cell for cell in set(texts) if has_dates or not NUMBER.fullmatch(cell) or is_too_long(cell)}
        read = {cell: self._date(column, cell) if has_dates else _truth(cell) for cell in odd}
        for row in compress(range(len(texts)), list(map(odd.__contains__, texts))):
            cell = texts[row]
            texts[row], gaps[row] = read[cell] or "0", is_blank(cell)
            if read[cell] is None and not (gaps[row] and may_lack):
                faults.setdefault(row, _no_number(column, cell, has_dates))
        return Numbers(*mantissas(Cells.of(texts)), gaps)

    def floats(self, column: Column, cells: Sequence[str]) -> Floats:
        """A numeric column in floating point, with NaN where a value is missing.

        A bad cell raises `InputError`.
        """
        faults: dict[int, str] = {}
        if not (self._reading.days or self._reading.seconds) and all_numbers(Cells.of(cells)):
            return np.array(cells, float)
        values, places, gaps = self.numbers(column, cells, faults, may_lack=True)
        refuse_faults(faults)
        return np.where(gaps, np.nan, [float(f"{value}e-{places}") for value in values.tolist()])

    def _date(self, column: Column, cell: str) -> str | None:
        if (seconds := seconds_of(cell, self._reading.date_order)) is None:
            return None
        return f"{in_days(seconds) if column.name in self._reading.days else seconds:f}"


def given_columns(space: Space) -> list[Column]:
    """The columns that rows must have. Those that mark missing numbers are worked out."""
    return [column for column in space.all_columns if column.indicates is None]


def finder_for(space: Space, name: str, levels: Sequence[str]) -> LevelFinder:
    reading = space.reading
    return LevelFinder(levels, reading is not None and name in reading.as_typed, any_case=reading is None)


def coded(cells: Sequence[str], code_of: Callable[[str], int]) -> Ints:
    codes = {cell: code_of(cell.strip()) for cell in set(cells)}
    return np.fromiter(map(codes.__getitem__, cells), np.int64, len(cells))


def is_blank(cell: str) -> bool:
    return cell == "." or is_missing_number(cell)  # a full stop is how Stata and SAS write it


def _truth(cell: str) -> str | None:
    return None if is_too_long(cell) or (value := value_of(cell)) is None else str(value)


def _no_level(column: Column, cell: str) -> str:
    what = "has no value" if cell in ("", MISSING) else f"has the unseen level {quote(cell)}"
    return f"column {quote(column.name)} {what}; its levels are {listing(column.levels)}"


def _may_be_grouped(column: Column, cell: str) -> str:
    return (
        f"{quote(cell)} in column {quote(column.name)} may be {float(cell):g} or {cell.replace('.', '')},"
        " as the solved table had decimal commas; write one of those"
    )


def _no_number(column: Column, cell: str, has_dates: bool = False) -> str:
    if is_blank(cell):
        cause = "its value is missing (blank or NaN)"
    elif has_dates and len(date_orders([cell]) or ()) == 2:
        cause = f"{quote(cell)} may have the day or the month first; write it like 2024-05-31"
    elif has_dates:
        cause = f"{quote(cell)} is no date such as 2024-05-31"
    else:
        cause = f"{quote(cell)} " + (
            f"has over {DIGITS:,} digits" if is_too_long(cell) else "is not a plain number"
        )
    return f"column {quote(column.name)} {'holds dates' if has_dates else 'is numeric'}, but {cause}"


class Names:
    """Looks up a column's name as it is spelt; failing that, whatever its case and spacing."""

    def __init__(self, names: Sequence[str]) -> None:
        self._exact: dict[str, list[int]] = {}
        self._loose: dict[str, list[int]] = {}
        for i, name in enumerate(names):
            self._exact.setdefault(name, []).append(i)
            self._loose.setdefault(name_key(name), []).append(i)

    def places(self, name: str) -> list[int]:
        return self._exact.get(name) or self._loose.get(name_key(name), [])


def places_by_name(space: Space, names: Sequence[str] | None, advice: str = "") -> list[int] | None:
    """Where the rows have each given column. None if either side's names are made up, so that order must do.

    Raises:
        InputError: a column is absent or repeated. `advice` is added if none at all is there.
    """
    if names is None:
        return None
    wanted = [column.name for column in given_columns(space)]
    index = Names(distinct(name or f"col{at}" for at, name in enumerate(names, 1)))  # as `read` names them
    found = [index.places(name) for name in wanted]
    places = [own[0] for own in found if len(own) == 1]
    if len(set(places)) == len(wanted):
        _refuse_rivals(space, names, places)
        return places
    if not any(found) and (has_invented_names(space) or list(names) == list(map(str, range(len(names))))):
        return None
    absent = [
        name for name, own in zip(wanted, found, strict=True) if len(own) != 1 or places.count(own[0]) > 1
    ]
    raise InputError(
        f"the answer needs the column{'s' * (len(absent) > 1)} {listing(absent, 12)},"
        f" but the rows have {listing(names, 30)}{advice * (not any(found))}"
    )


def _refuse_rivals(space: Space, names: Sequence[str], places: list[int]) -> None:
    """Refuse a namesake of a column in use, or a further entry of a list, that the solved table lacked."""
    reading = space.reading or Reading()
    known = {*space.variables, *reading.ignored, reading.target, reading.counts}
    used, chosen = {names[i] for i in places} - {""}, set(places)
    repeated = {name.rpartition("#")[0] for name in known if name}
    lists = {found[1] for name in used if (found := _ENTRY.fullmatch(name))} if space.reading else set()
    for name in (name for i, name in enumerate(names) if i not in chosen):
        if name in used and name not in repeated:
            raise InputError(f"several columns are called {quote(name)}; rename those not to be used")
        if name not in known and (found := _ENTRY.fullmatch(name)) and found[1] in lists:
            raise InputError(f"the lists in {quote(found[1])} are longer than those that were solved")


def has_invented_names(space: Space) -> bool:
    if space.reading is not None:
        return not space.reading.named
    names = [column.name for column in given_columns(space)]
    return names == [f"x{i}" for i in range(len(names))] or all(map(INVENTED.fullmatch, names))


def cells_for(space: Space, rows: Any) -> tuple[list[list[str]], int]:
    """The cells of each given column of some rows in memory, and the number of rows."""
    wanted = given_columns(space)
    if isinstance(rows, Iterator):
        rows = list(rows)
    if isinstance(rows, str) or (isinstance(rows, Mapping) and any(map(np.isscalar, rows.values()))):
        raise InputError("expected several points; put a single one in a list")
    if isinstance(rows, list | tuple | np.ndarray) and getattr(rows, "ndim", 1) == 1:
        if not len(rows):
            return [[] for _ in wanted], 0
        if isinstance(rows[0], str):
            rows = [[row] if len(wanted) == 1 else list(row) for row in rows]
    sheet = sheet_in_memory(rows)
    names, shown = sheet.source_names if sheet.has_names else None, sheet.value_columns
    if (places := places_by_name(space, names)) is None:
        places = shown
    marks = _given_marks(space, names, shown) if len(wanted) < len(space.all_columns) else {}
    if marks and names is None:
        places = [i for i in places if i not in marks.values()]
    if len(places) != len(wanted):
        raise InputError(f"each point has {count(len(places), 'value')}, not {len(wanted):,}")
    for i in set(places) & sheet.undecoded.keys():
        raise InputError(f"{sheet.describe(i)} {sheet.undecoded[i]}")
    cells = {column.name: sheet.columns[i].split() for column, i in zip(wanted, places, strict=True)}
    for name, i in marks.items():
        marked = zip(cells[name], sheet.columns[i].split(), strict=True)
        cells[name] = ["" if _truth(mark) == "1" else cell for cell, mark in marked]
    return list(cells.values()), len(sheet.lines)


def _given_marks(space: Space, names: Sequence[str] | None, places: list[int]) -> dict[str, int]:
    """By numeric column, where the rows have the column that marks its gaps. They need have none."""
    if names is None:
        names = space.variables if len(places) == len(space.variables) else ()
        found = dict(zip(names, places, strict=False))
    else:
        found = {name: i for i, name in enumerate(names)}
    return {
        c.indicates: found[c.name] for c in space.all_columns if c.indicates is not None and c.name in found
    }


def encode(space: Space, rows: Iterable[Any]) -> Any:
    """Rows in memory as points of this very space. The first bad row raises `InputError`.

    Rows may be sequences, mappings by name, strings such as "011", a 2-D array or a data frame. They give an
    array; but a SciPy matrix gives `SparseValues`, if the space is a table's. A number with more decimals than
    its column had becomes a `Fraction`, so nothing is rounded.
    """
    encoder = Encoder(space)
    if is_matrix(rows):
        sparse = _encode_matrix(encoder, SparseValues.of(rows))
        return sparse if space.tabular else space.points_of(sparse.dense())
    own, points, faults = encoder.encode(*cells_for(space, rows))
    refuse_faults(faults)
    if space.finite:
        return points
    points = points.astype(object)
    for axis in space.numeric_axes:
        if (shift := space.all_columns[axis].places - own.all_columns[axis].places) >= 0:
            points[:, axis] *= 10**shift
        else:
            parts = (Fraction(value, 10**-shift) for value in points[:, axis])
            points[:, axis] = [part.numerator if part.denominator == 1 else part for part in parts]
    return points


def refuse_faults(faults: Mapping[int, str]) -> None:
    if faults:
        raise InputError(faults[min(faults)], f"row {min(faults) + 1}")


def _encode_matrix(encoder: Encoder, matrix: SparseValues) -> SparseValues:
    columns = encoder.space.all_columns
    matrix = _with_marks(matrix, columns)
    numeric = np.array([column.numeric for column in columns], bool)[matrix.columns]
    rows, axes, numbers = matrix.rows[numeric], matrix.columns[numeric], matrix.entries[numeric]
    for at in np.flatnonzero(~np.isfinite(numbers))[:1]:
        refuse_faults({int(rows[at]): _no_number(columns[axes[at]], str(numbers[at]))})
    digits, exponents = shortest_decimals(numbers)
    places = np.array([column.places for column in columns], np.int64)
    parts = [(rows, axes, shifted(digits, exponents + places[axes])), *_matrix_codes(encoder, matrix, ~numeric)]
    rows, axes, values = map(np.concatenate, zip(*parts, strict=True))
    return SparseValues.of_entries(rows, axes, values, matrix.shape)


def _with_marks(matrix: SparseValues, columns: Sequence[Column]) -> SparseValues:
    """The matrix with the columns that mark missing numbers. Each NaN that has one becomes a 1 there."""
    markers = {column.indicates: axis for axis, column in enumerate(columns) if column.indicates is not None}
    marks = {axis: markers[column.name] for axis, column in enumerate(columns) if column.name in markers}
    own = np.delete(np.arange(len(columns)), list(marks.values()))
    if matrix.shape[1] not in (len(own), len(columns)):
        raise InputError(f"the matrix has {matrix.shape[1]:,} columns, not {len(own):,}")
    if matrix.shape[1] == len(columns):
        return matrix
    axes, entries = own[matrix.columns], matrix.entries.copy()
    gaps = np.isnan(entries) & np.isin(axes, list(marks))
    axes[gaps], entries[gaps] = [marks[axis] for axis in axes[gaps].tolist()], 1
    return SparseValues.of_entries(matrix.rows, axes, entries, (len(matrix), len(columns)))


def _matrix_codes(encoder: Encoder, matrix: SparseValues, chosen: Bools) -> Iterator[tuple[Ints, Ints, Ints]]:
    """The rows, axes and codes of the chosen entries; then those of the zeros whose code is not 0."""
    columns = encoder.space.all_columns
    known: dict[tuple[tuple[str, ...], str], int] = {}

    def code(axis: int, text: str) -> int:
        if (key := (columns[axis].levels, text)) not in known:
            known[key] = encoder.code(columns[axis], text)
        if known[key] == UNSEEN:
            raise InputError(_no_level(columns[axis], text))
        return known[key]

    values, ranks = np.unique(matrix.entries[chosen], return_inverse=True)
    pairs, places = np.unique(matrix.columns[chosen] * len(values) + ranks, return_inverse=True)
    texts = [str(value) for value in values]
    codes = [code(pair // len(texts), texts[pair % len(texts)]) for pair in pairs.tolist()]
    yield matrix.rows[chosen], matrix.columns[chosen], np.array(codes, np.int64)[places]
    for axis in np.flatnonzero(np.bincount(matrix.columns, minlength=len(columns)) < len(matrix)).tolist():
        if not columns[axis].numeric and (zero := code(axis, "0")):
            rows = np.flatnonzero(matrix.dense_column(axis) == 0)
            yield rows, np.full(len(rows), axis), np.full(len(rows), zero)
