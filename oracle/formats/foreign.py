"""Formats that are not read, and are refused by name. The textual ones would pass for a table or a PLA."""

import re

from oracle.errors import InputError

_OPENINGS = {
    b"\x93NUMPY": "a NumPy file; load it in Python and pass the array, or save it as CSV",
    b"%PDF-": "a PDF document, not data",
    b"\x1f\x8b": "compressed twice; unpack it once",
    b"version https://git-lfs": "a Git LFS pointer, not the data; fetch the data with `git lfs pull`",
}
_TELLING_LINES = {
    re.compile(
        r"module\s+\w+\s*[(;]"
    ): 'a Verilog module; convert it: abc -c "read FILE.v; write_blif FILE.blif"',
    re.compile(r"(?i)<(?:!doctype html|html)\b"): "a web page, not the data; download the raw file",
}


def refuse_foreign_bytes(head: bytes) -> None:
    """`head` is the start of a file, once unpacked."""
    for opening, what in _OPENINGS.items():
        if head.startswith(opening):
            raise InputError(f"this is {what}")


def refuse_foreign(lines: list[str]) -> None:
    """`lines` are the first of a file, stripped."""
    for pattern, what in _TELLING_LINES.items():
        if any(map(pattern.match, lines)):
            raise InputError(f"this is {what}")
