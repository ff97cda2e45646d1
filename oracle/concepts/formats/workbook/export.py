"""The process that turns a workbook's sheets into tab-separated text, with calamine.

It reads a line of JSON and then the workbook from standard input, and writes JSON. It loads no NumPy, so
that it starts at once.
"""

import csv
import datetime
import io
import json
import re
import sys
from contextlib import suppress
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from oracle.concepts.formats.workbook.formulas import Marks, valueless_cells
from oracle.concepts.formats.workbook.merges import Merge, fill_merged, merges_in_ods

_DECIMAL_COMMA = re.compile(r"[0-9],[0-9]")
_LIKE_GROUPED = re.compile(r"-?[0-9]{1,3}\.[0-9]{3}")
_BREAKS = re.compile(r"[\0\t\n\r]+")
_PROTECTED = "it is protected by a password; save a copy without one"
_OLE, _ENCRYPTED = b"\xd0\xcf\x11\xe0", "EncryptedPackage".encode("utf-16-le")
_DIGITS = 15
"""Spreadsheets show and compare so many significant digits, so that 0.1 + 0.2 is 0.3."""


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    _limit_this_process(request["memory"], request["seconds"])
    try:
        reply = export(sys.stdin.buffer.read(), **request["options"])
    except MemoryError:
        raise
    except PasswordError:
        reply = {"error": _PROTECTED}
    except Exception as error:
        protected = "password" in str(error).lower()
        reply = {
            "error": _PROTECTED if protected else f"it may be damaged, or be another kind of document ({error})"
        }
    sys.stdout.write(json.dumps(reply))


def _limit_this_process(memory: int, seconds: int) -> None:
    """Limit the bytes and the processor time that the export may take. Windows has no such limits."""
    with suppress(ImportError):
        import resource

        limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
        for kind, most in limits.items():
            with suppress(ValueError):  # a lower limit is in force already
                resource.setrlimit(kind, (most, most))


def export(data: bytes, wanted: str | None, commas: bool, lenient: bool, narrowest: int) -> dict[str, Any]:
    """`tables` has each table's title, its text, and whether it had merged cells; `passed` the other titles.

    `commas` says that numbers typed as text have decimal commas. If `lenient`, an error is a blank, and a
    formula that was never calculated is whatever the file stores. A table has at least the `narrowest` number
    of columns.
    """
    if data.startswith(_OLE) and _ENCRYPTED in data:
        raise PasswordError  # calamine notices that only in a file that it opens by its name
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        chosen = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    else:
        numbered = [each.name for number, each in enumerate(sheets, 1) if str(number) == wanted]
        chosen = [each.name for each in sheets if each.name.casefold() == wanted.casefold()] or numbered
    tables, ods_merges = [], merges_in_ods(data)
    marks = {} if lenient else valueless_cells(data)
    for title in chosen:
        sheet = book.get_sheet_by_name(title, load_merged_cells=ods_merges is None)
        top, left, rows = _rows(sheet, marks.get(title, {}), lenient)
        if len(rows) > 1 and len(rows[0]) >= narrowest:
            merges = sheet.merged_cell_ranges if ods_merges is None else ods_merges.get(title, [])
            tables.append((title, *_as_text(rows, top, left, merges, commas)))
    read = {table[0] for table in tables}
    return {
        "tables": tables,
        "passed": [each.name for each in sheets if each.name not in read],
        "found": bool(chosen),
    }


def _rows(sheet: CalamineSheet, marks: Marks, lenient: bool) -> tuple[int, int, list[list[Any]]]:
    """The top row and left column of the cells in use, and their values.

    Calamine's range may lack the marks.
    """
    rows: list[list[Any]] = sheet.to_python(preserve_errors=not lenient)
    top, left = sheet.start or (0, 0)
    if not marks:
        return top, left, rows
    cells = {(i, j): value for i, row in enumerate(rows, top) for j, value in enumerate(row, left)} | marks
    down, across = (range(min(own), max(own) + 1) for own in zip(*cells, strict=True))
    return down.start, across.start, [[cells.get((i, j), "") for j in across] for i in down]


def _as_text(rows: list[list[Any]], top: int, left: int, merges: list[Merge], commas: bool) -> tuple[str, bool]:
    filled = fill_merged(rows, [((a - top, b - left), (c - top, d - left)) for (a, b), (c, d) in merges])
    commas = commas or any(
        isinstance(value, str) and _DECIMAL_COMMA.search(value) for row in rows for value in row
    )
    text = io.StringIO()
    text.write("\n" * top)
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([_cell(value, commas) for value in row] for row in rows)
    return text.getvalue(), filled


def _cell(value: object, commas: bool) -> str:
    """Where numbers typed as text have `commas`, a true 1.234 is written 1.2340, or it could pass for 1234."""
    if isinstance(value, str):
        return _BREAKS.sub(" ", value)
    if isinstance(value, CellError):
        return "" if value.value == "#N/A" else value.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        number = f"{value + 0:.{_DIGITS}g}"
        return number + "0" if commas and _LIKE_GROUPED.fullmatch(number) else number
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(abs(value).total_seconds(), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:02g}"
    return str(value)


if __name__ == "__main__":
    main()
