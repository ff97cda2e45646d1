"""Columns that cannot be read. One error names them all, so that the user need not find them one by one."""

import csv
import io
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from oracle.base.errors import InputError
from oracle.concepts.formats.cells.sheet import Sheet

_MOST_DESCRIBED = 100


@dataclass
class UnusableColumnError(Exception):
    """One column's fault. `cause` follows its name in a sentence. `advice` is shown if it is the only fault."""

    column: int
    row: int
    cause: str
    advice: str
    only_missing: bool = False


def missing_advice(sheet: Sheet) -> str:
    drop = f"give {sheet.option('missing', 'drop')} to leave out such rows"
    return drop if sheet.all_numeric else f"{drop}, or {sheet.option('missing', 'indicator')} to keep them"


def refusal(sheet: Sheet, faults: Sequence[UnusableColumnError], ignored: Collection[int]) -> InputError:
    if len(faults) == 1 or not sheet.gives_advice:
        fault = faults[0]
        advice = f"; {fault.advice}" * sheet.gives_advice
        return sheet.error(f"{sheet.describe(fault.column)} {fault.cause}{advice}", fault.row)
    described = [
        f"{sheet.describe(fault.column)} {fault.cause} ({sheet.row_noun} {sheet.lines[fault.row]})"
        for fault in faults[:_MOST_DESCRIBED]
    ]
    if len(faults) > len(described):
        described.append(f"and {len(faults) - len(described):,} more")
    worse = [fault for fault in faults if not fault.only_missing]
    ignore = _ignoring(sheet, sorted([*ignored, *(fault.column for fault in worse or faults)]))
    if not worse:
        way_out = f"For missing values {missing_advice(sheet)}; to go on without these columns give {ignore}"
    elif len(worse) < len(faults):
        both = f"{ignore}{',' * (sheet.source is None)} {sheet.option('missing', 'drop')}"
        way_out = f"Correct them, or to go on with the usable columns and rows give {both}"
    else:
        way_out = f"Correct them, or to go on without them give {ignore}"
    return sheet.error(f"{len(faults):,} columns cannot be used: {'; '.join(described)}. {way_out}")


def _ignoring(sheet: Sheet, columns: list[int]) -> str:
    """The option, ready to be pasted into a program or a shell."""
    if sheet.source is None:
        return sheet.option("ignore", [sheet.names[i] for i in columns])
    line = io.StringIO()
    typable = {i for i in columns if sheet.names[i].isprintable() and not sheet.names[i].startswith("-")}
    csv.writer(line, lineterminator="").writerow(sheet.names[i] if i in typable else i + 1 for i in columns)
    return sheet.option("ignore", shlex.quote(line.getvalue()))
