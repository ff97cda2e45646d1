"""Formats that are not read. Each is refused by name, with the way to convert it."""

import re

from oracle.base.errors import InputError


def _through(function: str) -> str:
    return f"; load it with {function}, and save it as CSV or pass it to from_rows"


_OPENINGS = {
    b"\x93NUMPY": "a NumPy file; load it in Python and pass the array, or save it as CSV",
    b"\x89HDF": "an HDF5 file" + _through("pandas.read_hdf"),
    b"ARROW1": "an Arrow or Feather file" + _through("pandas.read_feather"),
    b"$FL2": "an SPSS file" + _through("pandas.read_spss"),
    b"<stata_dta>": "a Stata file" + _through("pandas.read_stata"),
    b"HEADER RECORD*": "a SAS transport file" + _through("pandas.read_sas"),
    bytes(12) + b"\xc2\xea\x81\x60": "a SAS data set" + _through("pandas.read_sas"),
    b"MATLAB 5.0 MAT": "a MATLAB file; save it as CSV with writematrix",
    b"MATLAB 7.3 MAT": "a MATLAB file; save it as CSV with writematrix",
    b"RDX3\n": "R's saved data; save it as CSV with write.csv",
    b"X\n\0\0\0": "R's saved data; save it as CSV with write.csv",
    b"SQLite format 3": "an SQLite database; export a table as CSV with `sqlite3 -header -csv`",
    b"\x80\x04\x95": "a Python pickle, which is never opened; load it yourself, and save it as CSV",
    b"\x80\x05\x95": "a Python pickle, which is never opened; load it yourself, and save it as CSV",
    b"7z\xbc\xaf": "a 7-Zip archive; unpack it",
    b"\x89PNG": "an image, not data",
    b"%%MatrixMarket": "a Matrix Market file; load it with scipy.io.mmread, and pass it to from_rows",
    b"%PDF-": "a PDF document, not data",
    b"\x1f\x8b": "compressed twice; unpack it once",
    b"version https://git-lfs": "a Git LFS pointer, not the data; fetch the data with `git lfs pull`",
}
_AS_BLIF = '; convert it: abc -c "read FILE; write_blif FILE.blif"'
_AS_BNET = "; write each node's logic on a line `node, rule` of a .bnet file, with & | ! for AND OR NOT"
_TELLING_LINES = {
    re.compile(r"module\s+\w+\s*[(;]"): "a Verilog module" + _AS_BLIF,
    re.compile(r"(?i)<(?:!doctype html|html)\b"): "a web page, not the data; download the raw file",
    re.compile(r"(?i)node\s++\w++\s*+\{|(?:logic|rate_up)\s*+=.*;"): "a MaBoSS model" + _AS_BNET,
    re.compile(r"INORDER\s*+="): "an EQN netlist" + _AS_BLIF,
    re.compile(r"p\s++(?:wcnf|dnf|sat|edge)\s"): "a DIMACS file, but no plain CNF; write it as `p cnf`",
    re.compile(r"\((?:set-logic|declare-fun|declare-const)\s"): "an SMT-LIB script; write it as a formula",
    re.compile(r"\\begin\{(?:tabular|array)"): "a LaTeX table; save its cells as CSV",
    re.compile(r"(?:di)?graph\s[^{]*+\{"): "a Graphviz drawing, which holds no rules; write them as .bnet",
    re.compile(
        r'\[\s*+(?:\{\s*+(?:"|$)|$)'
    ): "JSON, not JSON Lines; put one object on each line, as `jq -c '.[]'` does",
    re.compile(r"\[\s*+\[.*\],?$"): "a JSON array of rows; save it as CSV, as `jq -r '.[] | @csv'` does",
    re.compile(
        r"<\?xml\b|(?!.*>\"?[,;\t])<([A-Za-z][\w:]*+)[^<>]*+>(?:$|.*</\1>$)"  # a header's names may hold tags
    ): "XML, of no kind that is read; save a table as CSV",
}
_SETTING = re.compile(r"[^\W\d][\w-]*+:(?:\s|$)|- [^\W\d]\w|---$")


def refuse_foreign_bytes(head: bytes) -> None:
    """`head` is the start of a file, once unpacked."""
    for opening, what in _OPENINGS.items():
        if head.startswith(opening):
            raise InputError(f"this is {what}")
    if head.startswith((b"ustar\0", b"ustar  \0"), 257):
        raise InputError("this is a tar archive; unpack it")


def refuse_foreign(lines: list[str]) -> None:
    """`lines` are the first of a file, stripped."""
    for pattern, what in _TELLING_LINES.items():
        if any(map(pattern.match, lines)):
            raise InputError(f"this is {what}")
    if len(lines) > 1 and all(map(_SETTING.match, lines)):
        raise InputError("this is YAML, or a list of settings; save a table as CSV, or rules as .bnet")
