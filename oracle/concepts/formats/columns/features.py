"""The columns that a classifier may use: the kind of each, and their values read into one block."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints, integers, largest
from oracle.base.arithmetic.sparse import Points, SparseValues
from oracle.base.wording import listing, quote
from oracle.concepts.formats.allowance import check_time
from oracle.concepts.formats.cells.column import (
    dates_as_numbers,
    guess_kind,
    holds_dates,
    read_numbers,
    too_long,
)
from oracle.concepts.formats.cells.dates import date_orders
from oracle.concepts.formats.cells.decimals import is_too_long
from oracle.concepts.formats.cells.errors import SPREADSHEET_ERROR, UNCALCULATED
from oracle.concepts.formats.cells.levels import (
    MISSING,
    Spelling,
    codes_among,
    is_missing_number,
    missing_cells,
    read_levels,
)
from oracle.concepts.formats.cells.sheet import END, Cells, ColumnKind, Sheet
from oracle.concepts.formats.cells.sparse import MatrixSheet, read_matrix
from oracle.concepts.formats.cells.unusable import UnusableColumnError, refusal
from oracle.concepts.formats.names import unused_name
from oracle.concepts.reading import DateOrder
from oracle.concepts.space import BINARY_LEVELS, Column

_SAMPLE = 200
_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class FeaturePlan:
    """Which columns of a sheet to read, and how.

    Attributes:
        kinds: the columns, in order. Only a sparse matrix's may be None, as they are told apart in bulk.
        spellings: of the categorical columns whose levels are not `Spelling.LOOSE`.
        guessed: the columns whose kind nobody declared.
        confirmed: those whose kind the user gave one by one.
        ignored: those that the user asked to leave out, which advice must repeat.
        up_to: a column of at most so many different integers is categorical.
        known: the columns as a saved result has them. Their levels are looked up, not collected.
        dates: the order of day and month, if it was given.
    """

    kinds: dict[int, ColumnKind | None]
    spellings: Mapping[int, Spelling] = field(default_factory=dict)
    guessed: Collection[int] = ()
    confirmed: Collection[int] = ()
    ignored: Collection[int] = ()
    up_to: int = 0
    known: Mapping[int, Column] = field(default_factory=dict)
    dates: str | None = None


def plan_features(
    sheet: Sheet,
    features: list[int],
    given: Mapping[int, ColumnKind],
    default: ColumnKind | None,
    up_to: int = 0,
) -> FeaturePlan:
    """Give each column its kind: the one `given`, or else the `default`, the source's or its cells'."""
    kinds: dict[int, ColumnKind | None] = {}
    spellings, guessed = {}, set()
    for i in features:
        kind = given.get(i) or default or sheet.declared.get(i)
        if kind is None and i not in sheet.texts:
            guessed.add(i)
        if not isinstance(sheet, MatrixSheet):
            if i in guessed:
                kind = _guessed_kind(sheet, i, up_to)
            elif kind is not ColumnKind.CATEGORICAL and holds_dates(sheet.columns[i].uncached()):
                kind = ColumnKind.DATE
            kind = kind or ColumnKind.CATEGORICAL
        kinds[i] = kind
        if kind is ColumnKind.CATEGORICAL and i not in guessed:
            declared = i in given or i in sheet.texts or sheet.declared.get(i) is ColumnKind.CATEGORICAL
            spellings[i] = Spelling.AS_TYPED if declared else Spelling.NUMERALS
    return FeaturePlan(kinds, spellings, guessed, up_to=up_to)


def _guessed_kind(sheet: Sheet, i: int, up_to: int) -> ColumnKind:
    """Where the source stores numbers, an infinity is a bad number and not a word."""
    cells = sheet.columns[i].uncached()
    return ColumnKind.NUMERIC if i in sheet.numbers and "inf" in cells.text else guess_kind(cells, up_to)


def gaps_in(sheet: Sheet, plan: FeaturePlan, i: int) -> Bools | None:
    """The rows in which column i has no value. None if there are none, or if the column is all blank."""
    cells = sheet.columns[i].uncached()
    as_typed = plan.spellings.get(i) is Spelling.AS_TYPED or sheet.names[i] in sheet.reading.as_typed
    if plan.kinds[i] is not ColumnKind.CATEGORICAL:
        blanks = set(filter(is_missing_number, cells.distinct))
    elif (blanks := missing_cells(cells.distinct, as_typed)) == cells.distinct:
        return None
    return np.array([cell in blanks for cell in cells.split()]) if blanks else None


def drop_incomplete(sheet: Sheet, plan: FeaturePlan) -> FeaturePlan:
    """Leave out the rows that lack a value in some column of the plan. Kinds are guessed again without them."""
    keep, incomplete = np.ones(len(sheet.lines), bool), []
    for i in sheet.maybe_missing(list(plan.kinds)):
        has_level = i in plan.known and MISSING in plan.known[i].levels
        if not has_level and (gaps := gaps_in(sheet, plan, i)) is not None:
            keep &= ~gaps
            incomplete.append(sheet.names[i])
    if not keep.any():
        way_out = f"give {sheet.option('missing', 'indicator')} or {sheet.option('ignore', 'COL')}"
        raise sheet.error(f"every row lacks a value, in {listing(incomplete)}; {way_out}")
    if incomplete:
        sheet.leave_out(keep, f"with a missing value in {listing(incomplete)}")
        sheet.record(incomplete=tuple(incomplete))
    numeric = [i for i in plan.guessed if incomplete and plan.kinds.get(i) is ColumnKind.NUMERIC]
    return replace(plan, kinds=plan.kinds | {i: _guessed_kind(sheet, i, plan.up_to) for i in numeric})


def read_features(sheet: Sheet, plan: FeaturePlan, indicate: bool) -> tuple[tuple[Column, ...], Points]:
    """With `indicate`, a numeric column that lacks values gets zeros, and after it a column that marks them."""
    if isinstance(sheet, MatrixSheet):
        return _read_sparse(sheet, plan, indicate)
    found = [(column, _narrowed(values)) for _, column, values in _read_text(sheet, plan, indicate)]
    columns = tuple(column for column, _ in found)
    is_long = any(values.dtype == object for _, values in found)
    points = np.empty((len(sheet.lines), len(columns)), object if is_long else np.int64)
    for start in range(0, len(points) if found else 0, _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        points[block] = np.array([values[block] for _, values in found], points.dtype).T
    as_typed = [sheet.names[i] for i in plan.spellings if i in plan.kinds and i not in sheet.numbers]
    sheet.record(as_typed=(*sheet.reading.as_typed, *as_typed))
    return columns, points


def _narrowed(values: Ints) -> Ints:
    """The values in the smallest type that holds them, to save memory until all the columns are read."""
    return values if values.dtype == object else values.astype(np.min_scalar_type(-1 - largest(values)))


def _read_sparse(
    sheet: MatrixSheet, plan: FeaturePlan, indicate: bool
) -> tuple[tuple[Column, ...], SparseValues]:
    read, entries = read_matrix(sheet, plan.kinds, plan.up_to)
    rest = {i: kind or _guessed_kind(sheet, i, plan.up_to) for i, kind in plan.kinds.items() if i not in read}
    # Column i takes place 2i, which leaves room for its indicator.
    columns = {2 * i: column for i, column in read.items()}
    entries = [(rows, 2 * axes, values) for rows, axes, values in entries]
    for i, column, values in _read_text(sheet, replace(plan, kinds=dict(rest), spellings={}), indicate):
        place, rows = 2 * i + (column.indicates is not None), np.flatnonzero(values)
        columns[place] = column
        entries.append((rows, np.full(len(rows), place), values[rows]))
    rows, places, values = map(np.concatenate, zip(*entries, strict=True))
    del entries
    taken, axes = sorted(columns), np.zeros(2 * len(sheet.names), np.int64)
    axes[taken] = np.arange(len(taken))
    block = SparseValues.of_entries(rows, axes[places], integers(values), (len(sheet.lines), len(taken)))
    return tuple(columns[place] for place in taken), block


def _read_text(sheet: Sheet, plan: FeaturePlan, indicate: bool) -> Iterator[tuple[int, Column, Ints]]:
    """Each column with its number in the sheet and its values. Faults are gathered, and raised at the end."""
    faults, names, order = [], set(sheet.names), date_order(sheet, plan)
    for i, kind in plan.kinds.items():
        check_time()
        name, cells = sheet.names[i], sheet.columns[i].uncached()
        try:
            check_decoded(sheet, i, plan.known.get(i))
            if kind is ColumnKind.CATEGORICAL:
                yield i, *read_categorical(sheet, plan, i, cells)
                continue
            cells = dates_as_numbers(sheet, i, cells, order) if kind is ColumnKind.DATE else cells
            if i in plan.guessed:
                _refuse_bit_strings(sheet, i, cells)
            values, places, gaps = read_numbers(sheet, i, cells, indicate)
        except UnusableColumnError as fault:
            faults.append(fault.with_traceback(None))
            continue
        yield i, Column(name, (), places), values
        if gaps is not None:
            names.add(marker := unused_name(f"{name}_missing", names))
            yield i, Column(marker, BINARY_LEVELS, indicates=name), gaps.astype(np.int64)
    if faults:
        raise refusal(sheet, faults, plan.ignored)


def date_order(sheet: Sheet, plan: FeaturePlan) -> DateOrder | None:
    """The one that was given, or else the only one that fits all the dates. The sheet records it."""
    dates = [
        cell for i, kind in plan.kinds.items() if kind is ColumnKind.DATE for cell in sheet.columns[i].distinct
    ]
    orders = [DateOrder(plan.dates)] if plan.dates else date_orders(dates) or []
    sheet.record(date_order=orders[0] if len(orders) == 1 else None)
    return sheet.reading.date_order


def check_decoded(sheet: Sheet, i: int, known: Column | None = None) -> None:
    """Refuse a column whose values the source does not give, such as one with a spreadsheet's errors."""
    ignore = f"give {sheet.option('ignore', i + 1)}"
    if i in sheet.undecoded and known is None:
        raise UnusableColumnError(i, 0, sheet.undecoded[i], f"to go on without it {ignore}")
    if sheet.source is None or "#" not in (cells := sheet.columns[i]).text:
        return
    if cells.holds(UNCALCULATED):
        advice = f"open the workbook in a spreadsheet and save it, which stores the values, or {ignore}"
        raise UnusableColumnError(
            i, cells.split().index(UNCALCULATED), "has a formula that was never calculated", advice
        )
    for error in dict.fromkeys(SPREADSHEET_ERROR.findall(cells.text)):
        if cells.holds(error) and not (known and error in known.levels):
            advice = f"correct it, or clear the cell if the value is missing, or {ignore}"
            raise UnusableColumnError(
                i, cells.split().index(error), f"has the spreadsheet's error {error}", advice
            )


def read_categorical(sheet: Sheet, plan: FeaturePlan, i: int, cells: Cells) -> tuple[Column, Ints]:
    if i in plan.known:
        return plan.known[i], codes_among(sheet, i, cells, plan.known[i].levels)
    if i in plan.guessed:
        _refuse_bit_strings(sheet, i, cells)
    if any(map(is_too_long, cells.distinct)):
        raise too_long(sheet, i, cells)
    levels, codes = read_levels(sheet, i, cells, plan.spellings.get(i, Spelling.LOOSE))
    if "*" in levels and "**" not in levels and i not in plan.confirmed:
        as_level = f"give {sheet.option('categorical', i + 1)} (and its like) to take * as a level of its own"
        cause = "has *, which usually stands for any level"
        raise UnusableColumnError(
            i, cells.split().index("*"), cause, f"write out a row for each level, or {as_level}"
        )
    if levels in (BINARY_LEVELS[:1], BINARY_LEVELS[1:]):
        levels, codes = BINARY_LEVELS, codes + int(levels[0])
    return Column(sheet.names[i], levels), codes


def _refuse_bit_strings(sheet: Sheet, i: int, cells: Cells) -> None:
    """A column of cells like 011 and 101 is several variables, and neither a number nor a level."""
    sample = set(cells.first(_SAMPLE))
    if len(sample) < 4 or len(set(map(len, sample))) > 1 or "".join(sample).strip("01-"):
        return
    if any(cell[0] == "0" for cell in sample) and not cells.text.strip("01-" + END):
        advice = (
            "give each bit a column,"
            f" or give {sheet.option('categorical', i + 1)} to take each string as a level"
        )
        raise UnusableColumnError(i, 0, f"holds strings of bits, such as {quote(cells.first(1)[0])}", advice)
