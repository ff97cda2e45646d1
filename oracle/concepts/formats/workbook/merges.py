"""Merged cells. A workbook stores the value in the first of them alone, though people see it in all."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element, iterparse

Merge: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of the first cell, and of the last."""

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def fill_merged(rows: list[list[Any]], merges: list[Merge]) -> bool:
    """Copy each merged value into the cells that it covers, in place. Returns whether any was copied.

    A title or a heading over several columns is no value of theirs. So a value is copied sideways only in a row
    that has other values and lies below the first full row.
    """
    sizes = [len(row) - row.count("") for row in rows] if merges else []
    first_full = sizes.index(max(sizes)) if merges else 0
    copied = False
    for (top, left), (bottom, right) in merges:
        if not (0 <= top < len(rows) and 0 <= left < len(rows[0])) or (value := rows[top][left]) == "":
            continue
        if right > left and (top <= first_full or sizes[top] == 1):
            continue
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [value] * len(row[left : right + 1])
        copied = True
    return copied


def merges_in_ods(data: bytes) -> dict[str, list[Merge]] | None:
    """By sheet; None for Excel's formats, the only ones whose merged cells calamine reports."""
    if (
        not data.startswith(b"PK")
        or "content.xml" not in (archive := zipfile.ZipFile(io.BytesIO(data))).namelist()
    ):
        return None
    content = archive.read("content.xml")
    merges: defaultdict[str, list[Merge]] = defaultdict(list)
    for title, row, column, cell in ods_cells(content) if b"-spanned" in content else ():
        down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down * across > 1:
            merges[title].append(((row, column), (row + down - 1, column + across - 1)))
    return merges


def ods_cells(content: bytes) -> Iterator[tuple[str, int, int, Element]]:
    """Each cell of an OpenDocument workbook, after its sheet's title, its row and its column."""
    if b"<!DOCTYPE" in content:
        raise ValueError("its XML has a DOCTYPE, which could declare entities")
    title, row = "", 0
    for event, element in iterparse(io.BytesIO(content), ("start", "end")):
        if (event, element.tag) == ("start", _TABLE + "table"):
            title, row = element.get(_TABLE + "name", ""), 0
        elif (event, element.tag) == ("end", _TABLE + "table-row"):
            column = 0
            for cell in element:
                yield title, row, column, cell
                column += int(cell.get(_TABLE + "number-columns-repeated", 1))
            row += int(element.get(_TABLE + "number-rows-repeated", 1))
            element.clear()
