"""Formats that are not read, and are refused by name. The textual ones would pass for a table or a PLA."""

import re

from oracle.errors import InputError

_OPENINGS = {
    b"PK\x03\x04": "a spreadsheet (.xlsx, .ods) or a zip archive; save it as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls); save it as CSV",
    b"PAR1\x15": "a Parquet file; save it as CSV",
    b"\x93NUMPY": "a NumPy file; load it in Python and pass the array, or save it as CSV",
    b"%PDF-": "a PDF document, not data",
    b"\x1f\x8b": "compressed twice; unpack it once",
    b"version https://git-lfs": "a Git LFS pointer, not the data; fetch the data with `git lfs pull`",
}
_AS_PLA = "; convert it to a PLA, as ABC's `collapse; write_pla` does"
_TELLING_LINES = {
    re.compile(r"\.(?:inputs|names)\s"): "a BLIF netlist" + _AS_PLA,
    re.compile(r"a[ai]g(?: [0-9]+){5}"): "an AIGER netlist" + _AS_PLA,
    re.compile(r"module\s+\w+\s*[(;]"): "a Verilog module" + _AS_PLA,
    re.compile(r"INPUT\(\w+\)$"): "a BENCH netlist" + _AS_PLA,
    re.compile(r"<sbml\b"): "an SBML model; export its rules as .bnet",
    re.compile(r"(?i)<(?:!doctype html|html)\b"): "a web page, not the data; download the raw file",
}
_SPARSE_ROW = re.compile(r"[+-]?[0-9.]++(?:\s++[0-9]++:[-+.0-9eE]++)++")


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
    if all(map(_SPARSE_ROW.match, lines)):
        raise InputError(
            "this looks like LIBSVM's index:value format; save it as CSV or ARFF,"
            " or give --format whitespace if these are plain cells"
        )
