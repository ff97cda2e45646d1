"""Reads a table from each sheet of a workbook: .xlsx, .xlsm, .xlsb, .xls or .ods.

Each sheet is exported as tab-separated text, with row n on line n, and is then read like any such file.
The export runs in a process of its own, with memory and time in proportion to the file: a few damaged or
malicious bytes can make the parser ask for gigabytes, and it aborts its process if it cannot have them.
"""

import io
import json
import math
import os
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from oracle.base.errors import InputError
from oracle.base.limits import TABLE_BYTES
from oracle.base.wording import listing, printable, quote, shorten
from oracle.concepts.formats.allowance import current_allowance, hold
from oracle.concepts.formats.cells.sheet import END, Sheet
from oracle.concepts.formats.columns.choices import Choices
from oracle.concepts.formats.table.delimited import read_delimited
from oracle.concepts.formats.table.make_table import make_table
from oracle.concepts.formats.text import Text, too_large
from oracle.concepts.kinds import Unreadable
from oracle.concepts.table import Table

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAIN_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_MOST_COMPRESSION, _SMALL = 500, 32 << 20
"""Deflate can reach 1,000 to 1. Sheets of real data stay far below this ratio."""
_BASE_BYTES, _BYTES_PER_BYTE = 512 << 20, 40
_BASE_SECONDS, _SECONDS_PER_BYTE = 5, 2e-6
_LEAST_BYTES = 180 << 20
_CLOCK_TICKS = 0.05
"""A process that is stopped at its time limit may seem to have taken this much less."""


def has_opening(head: bytes) -> bool:
    """Whether the file is in one of the two containers that workbooks come in."""
    return head.startswith((_ZIP, _OLE))


def read_workbook(text: Text, choices: Choices) -> Iterator[Table | Unreadable]:
    """The sheet that was chosen, or else every visible sheet that holds a table."""
    saved = choices.recorded.reading
    wanted = str(choices.sheet) if choices.sheet is not None else saved.sheet if saved else None
    tables, passed = _sheets(
        text, wanted, (choices.decimal or (saved and saved.decimal)) == "comma" and not text.lenient
    )
    others = f"; not read: {listing(passed)}" if passed else ""
    for title, cells, merged in tables:
        place = f"{text.source}, sheet {quote(title)}"
        own_name = text.name if len(tables) == 1 and wanted is None else text.name_of(title)
        note = f"cells: the sheet {quote(title)}" + ", with merged cells filled in" * merged + others
        try:
            own = replace(choices, recorded=choices.saved(own_name))
            sheet = read_delimited(Text(io.BytesIO(cells.encode()), place, own_name), own, "\t")
            sheet.notes[:] = [note if each.startswith("cells: ") else each for each in sheet.notes]
            sheet.record(format="workbook", sheet=wanted and title)
            if text.opening.startswith(_OLE) or text.source.lower().endswith(".xlsb"):
                _mark_empty_columns(sheet)
            yield make_table(sheet, own, own_name)
        except InputError as error:
            if len(tables) == 1:
                raise InputError(f"in the sheet {quote(title)}, {error.cause}", line=error.line) from None
            cause = f"{error.cause}; to read one sheet alone, give --sheet"
            yield Unreadable(own_name, str(InputError(cause, place, error.line)))


def only_sheet(text: Text, wanted: str | None, commas: bool, narrowest: int) -> Text:
    """The chosen sheet, or the only one that holds a table, as tab-separated text."""
    tables, _ = _sheets(text, wanted, commas, narrowest)
    tables = [table for table in tables if "\t" in table[1]] or tables  # a lone column is likelier to be notes
    if len(tables) > 1:
        raise InputError(f"choose a sheet with --sheet: {listing(title for title, *_ in tables)}")
    return Text(io.BytesIO(tables[0][1].encode()), text.source, text.name)


def _sheets(text: Text, wanted: str | None, commas: bool, narrowest: int = 2) -> tuple[list[Any], list[str]]:
    """Each table's title, its text, and whether it had merged cells; and the titles of the other sheets."""
    if not has_opening(text.opening):
        raise InputError("this is no workbook; if it is a table of text, give --format table")
    exported = _export(
        text.data(TABLE_BYTES, "a table"),
        {"wanted": wanted, "commas": commas, "lenient": text.lenient, "narrowest": narrowest},
    )
    tables, passed = exported["tables"], exported["passed"]
    if not tables and wanted is not None and not exported["found"]:
        raise InputError(f"there is no sheet {quote(wanted)}; there are {listing(passed)}")
    if not tables:
        raise InputError(
            f"no visible sheet holds a table of two rows and two columns; there are {listing(passed)}"
        )
    return tables, passed


def _mark_empty_columns(sheet: Sheet) -> None:
    """In the binary formats, formulas that were never calculated look like blanks."""
    cause = "has no values; if it holds formulas, open the workbook in a spreadsheet and save it"
    sheet.undecoded |= {i: cause for i, cells in enumerate(sheet.columns) if not cells.text.strip(END)}


def _export(data: bytes, asked: dict[str, object]) -> dict[str, Any]:
    size = _unzipped_size(data) if data.startswith(_ZIP) else len(data)
    allowance, enough = current_allowance(), _BASE_BYTES + _BYTES_PER_BYTE * size
    memory, left = min(max(allowance.memory, _LEAST_BYTES), enough), allowance.seconds_left()
    seconds = math.ceil(min(left, _BASE_SECONDS + _SECONDS_PER_BYTE * size))
    request = {"options": asked, "memory": int(memory), "seconds": max(1, seconds)}
    before = os.times()
    done = subprocess.run(
        [sys.executable, "-P", "-m", "oracle.concepts.formats.workbook.export"],
        input=json.dumps(request).encode() + b"\n" + data,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        check=False,
    )
    allowance.spend(sum(os.times()[2:4]) - sum(before[2:4]))  # the processor time of children
    if done.returncode and allowance.seconds_left() < _CLOCK_TICKS:
        raise allowance.too_slow()
    if done.returncode and memory < enough:
        raise allowance.too_large()
    hold(2 * len(done.stdout))
    if done.returncode:
        raise InputError(
            f"the workbook is damaged, or its cells take far more room than a file of its size should"
            f" ({memory >> 20:,} MB); delete any stray cell far from the table, or save it as CSV"
        )
    reply: dict[str, Any] = json.loads(done.stdout)
    if "error" in reply:
        raise InputError(f"the workbook cannot be read: {printable(shorten(reply['error'], 200))}")
    return reply


def _unzipped_size(data: bytes) -> int:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("this zip archive or workbook is damaged or cut short; was it copied whole?") from None
    if not any(part.filename.lower().replace("\\", "/") in _MAIN_PARTS for part in parts):
        raise InputError("this is a zip archive, but no workbook; unpack it first")
    size = sum(part.file_size for part in parts)
    if size > TABLE_BYTES:
        raise too_large(TABLE_BYTES, "a table")
    if size > max(_SMALL, _MOST_COMPRESSION * len(data)):
        raise InputError(
            f"it unzips to over {_MOST_COMPRESSION} times its size, as a zip bomb does; save it as CSV"
        )
    return size
