"""The columns that a classifier may use, read into one block of values."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from oracle.arithmetic.integers import Ints, integers
from oracle.arithmetic.sparse import Points, SparseValues
from oracle.concept.space import BINARY_LEVELS, Column
from oracle.formats.cells.column import guess_kind, read_column
from oracle.formats.cells.decimals import NUMBER
from oracle.formats.cells.levels import is_missing_number
from oracle.formats.cells.sheet import ColumnKind, Sheet
from oracle.formats.cells.sparse import MatrixSheet, read_matrix
from oracle.formats.cells.unusable import UnusableColumnError, refusal
from oracle.formats.names import unused_name
from oracle.formats.wording import listing


@dataclass(frozen=True)
class Features:
    """`kinds` lists the columns to read, in order. A kind of None is to be guessed from the cells.

    The user named the `explicit` columns one by one, and asked to leave out the `ignored` ones.
    """

    kinds: dict[int, ColumnKind | None]
    explicit: Collection[int]
    ignored: Collection[int]


def holds_numbers(sheet: Sheet, i: int) -> bool:
    """Whether column i has no words, though it may have gaps. One of just 0 and 1 is better left binary."""
    if isinstance(sheet, MatrixSheet):
        return True
    cells = replace(sheet.columns[i])  # a copy, so that what it caches is freed with it
    if guess_kind(cells) is ColumnKind.NUMERIC:
        return True
    present = [cell for cell in cells.distinct if not is_missing_number(cell)]
    return bool(present) and all(map(NUMBER.fullmatch, present)) and not cells.distinct <= set(BINARY_LEVELS)


def drop_incomplete(sheet: Sheet, features: Features) -> Features:
    """Leave out the rows that lack a number. Their columns stay numeric, however few values are left."""
    keep, incomplete = np.ones(len(sheet.lines), bool), []
    for i in sheet.maybe_missing(list(features.kinds)):
        cells = replace(sheet.columns[i])  # a copy, so that what it caches is freed with it
        blanks = set(filter(is_missing_number, cells.distinct))
        if blanks and (features.kinds[i] or guess_kind(cells)) is ColumnKind.NUMERIC:
            keep &= [cell not in blanks for cell in cells.split()]
            incomplete.append(i)
    if not incomplete:
        return features
    names = listing([sheet.names[i] for i in incomplete])
    if not keep.any():
        way_out = f"give {sheet.option('missing', 'indicator')} or {sheet.option('ignore', 'COL')}"
        raise sheet.error(f"every row lacks a number, in {names}; {way_out}")
    sheet.leave_out(keep, f"with a missing number in {names}")
    return replace(features, kinds=features.kinds | dict.fromkeys(incomplete, ColumnKind.NUMERIC))


def read_features(sheet: Sheet, features: Features, indicate: bool) -> tuple[tuple[Column, ...], Points]:
    """With `indicate`, a numeric column that lacks values gets zeros, and after it a column that marks them."""
    if isinstance(sheet, MatrixSheet):
        return _read_sparse(sheet, features, indicate)
    found = list(_read_text(sheet, features, indicate))
    columns = tuple(column for _, column, _ in found)
    block = np.array([values for _, _, values in found]).reshape(len(columns), len(sheet.lines))
    del found
    return columns, block.T.astype(object if block.dtype == object else np.int64, order="C")


def _read_sparse(
    sheet: MatrixSheet, features: Features, indicate: bool
) -> tuple[tuple[Column, ...], SparseValues]:
    read, entries = read_matrix(sheet, features.kinds)
    rest = replace(features, kinds={i: kind for i, kind in features.kinds.items() if i not in read})
    # Column i takes place 2i, which leaves room for its indicator.
    columns = {2 * i: column for i, column in read.items()}
    entries = [(rows, 2 * axes, values) for rows, axes, values in entries]
    for i, column, values in _read_text(sheet, rest, indicate):
        place, rows = 2 * i + (column.indicates is not None), np.flatnonzero(values)
        columns[place] = column
        entries.append((rows, np.full(len(rows), place), values[rows]))
    rows, places, values = map(np.concatenate, zip(*entries, strict=True))
    del entries
    taken, axes = sorted(columns), np.zeros(2 * len(sheet.names), np.int64)
    axes[taken] = np.arange(len(taken))
    block = SparseValues.of_entries(rows, axes[places], integers(values), (len(sheet.lines), len(taken)))
    return tuple(columns[place] for place in taken), block


def _read_text(sheet: Sheet, features: Features, indicate: bool) -> Iterator[tuple[int, Column, Ints]]:
    """Each column with its number in the sheet and its values. Faults are gathered, and raised at the end."""
    faults, names = [], set(sheet.names)
    for i, kind in features.kinds.items():
        try:
            column, values, missing = read_column(sheet, i, kind, i in features.explicit, indicate)
        except UnusableColumnError as fault:
            faults.append(fault.with_traceback(None))
            continue
        yield i, column, values
        if missing is not None:
            name = unused_name(f"{column.name}_missing", names)
            names.add(name)
            yield i, Column(name, BINARY_LEVELS, indicates=column.name), missing.astype(np.int64)
    if faults:
        raise refusal(sheet, faults, features.ignored)
