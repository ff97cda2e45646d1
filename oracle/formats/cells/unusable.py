"""Columns that cannot be read, all told in one error with one way out."""

import csv
import io
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from oracle.errors import InputError
from oracle.formats.cells.sheet import Grid

_MOST_DESCRIBED = 100


@dataclass
class UnusableColumnError(Exception):
    """`cause` goes on from the column's name. `advice` is for when no other column is at fault."""

    column: int
    row: int
    cause: str
    advice: str
    only_missing: bool = False


def missing_advice(grid: Grid) -> str:
    return (
        f"give {grid.option('missing', 'drop')} to leave out such rows,"
        f" or {grid.option('missing', 'indicator')} to keep them"
    )


def refusal(grid: Grid, faults: Sequence[UnusableColumnError], ignored: Collection[int]) -> InputError:
    if len(faults) == 1:
        fault = faults[0]
        return grid.error(f"{grid.describe(fault.column)} {fault.cause}; {fault.advice}", fault.row)
    described = [
        f"{grid.describe(fault.column)} {fault.cause} ({grid.row_noun} {grid.lines[fault.row]})"
        for fault in faults[:_MOST_DESCRIBED]
    ]
    if len(faults) > len(described):
        described.append(f"and {len(faults) - len(described):,} more")
    ignore = _ignoring(grid, sorted([*ignored, *(fault.column for fault in faults)]))
    if all(fault.only_missing for fault in faults):
        way_out = f"For missing values {missing_advice(grid)}; to go on without these columns give {ignore}"
    else:
        way_out = f"Correct them, or to go on without them give {ignore}"
    return grid.error(f"{len(faults):,} columns cannot be used: {'; '.join(described)}. {way_out}")


def _ignoring(grid: Grid, columns: list[int]) -> str:
    """The option, ready to be pasted into a program or a shell."""
    if grid.source is None:
        return grid.option("ignore", [grid.names[i] for i in columns])
    line = io.StringIO()
    typable = {i for i in columns if grid.names[i].isprintable() and not grid.names[i].startswith("-")}
    csv.writer(line, lineterminator="").writerow(grid.names[i] if i in typable else i + 1 for i in columns)
    return grid.option("ignore", shlex.quote(line.getvalue()))
