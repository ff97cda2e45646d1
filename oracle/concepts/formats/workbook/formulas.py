"""Finds a workbook's formulas that have no value, which calamine would give as blanks or zeros.

A program that writes a workbook stores no value for a formula, or a 0. OpenDocument does the same for an error.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import TypeAlias
from xml.etree.ElementTree import Element, iterparse

from oracle.concepts.formats.cells.errors import SPREADSHEET_ERROR, UNCALCULATED
from oracle.concepts.formats.workbook.merges import ods_cells

_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")

Marks: TypeAlias = dict[tuple[int, int], str]
"""What to write in some cells, by their row and column from 0."""


def valueless_cells(data: bytes) -> dict[str, Marks]:
    """By sheet. The binary formats, .xls and .xlsb, are not searched."""
    if not data.startswith(b"PK"):
        return {}
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "content.xml" in (names := archive.namelist()):
        return _in_ods(archive.read("content.xml"))
    if "xl/workbook.xml" not in names:
        return {}
    book = list(_elements(archive.read("xl/workbook.xml")))
    links = {
        each.get("Id"): each.get("Target", "") for each in _elements(archive.read("xl/_rels/workbook.xml.rels"))
    }
    provisional = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book)
    found = {}
    for sheet in (each for each in book if _tag(each) == "sheet"):
        link = next((links.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        path = posixpath.normpath(posixpath.join("/xl", link)).lstrip("/")
        if path in names and _FORMULA.search(content := archive.read(path)):
            found[sheet.get("name", "")] = dict.fromkeys(_in_sheet(content, provisional), UNCALCULATED)
    return found


def _in_sheet(content: bytes, provisional: bool) -> list[tuple[int, int]]:
    """If the file asks to be calculated when it is opened, a column whose formulas all hold 0 was not."""
    absent, zeros, calculated = [], [], set()
    for cell in _elements(content):
        if _tag(cell) == "row":
            cell.clear()
        elif _tag(cell) == "c" and (place := _REFERENCE.fullmatch(cell.get("r", ""))):
            parts = {_tag(part): part.text for part in cell}
            column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(place[1]))) - 1
            if "f" not in parts:
                continue
            if not parts.get("v") and not ("v" in parts and cell.get("t") == "str"):
                absent.append((int(place[2]) - 1, column))
            elif provisional and parts["v"] == "0":
                zeros.append((int(place[2]) - 1, column))
            else:
                calculated.add(column)
    return absent + [(row, column) for row, column in zeros if column not in calculated]


def _in_ods(content: bytes) -> dict[str, Marks]:
    found: dict[str, Marks] = {}
    for title, row, column, cell in ods_cells(content) if b":formula=" in content else ():
        attributes = [(key.rpartition("}")[2], value) for key, value in cell.items()]
        keys, shown = {key for key, _ in attributes}, "".join(cell.itertext()).strip()
        if ("value-type", "error") in attributes and shown != "#N/A":
            found.setdefault(title, {})[row, column] = (
                shown if SPREADSHEET_ERROR.fullmatch(shown) else "#ERROR!"
            )
        elif ("value-type", "error") in attributes:
            found.setdefault(title, {})[row, column] = ""
        elif "formula" in keys and "value-type" not in keys and not len(cell):
            found.setdefault(title, {})[row, column] = UNCALCULATED
    return found


def _elements(content: bytes) -> Iterator[Element]:
    if b"<!DOCTYPE" in content:
        raise ValueError("its XML has a DOCTYPE, which could declare entities")
    return (element for _, element in iterparse(io.BytesIO(content)))


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
