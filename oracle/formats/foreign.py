"""Text formats of neighbouring fields that are not read, and that would pass for a table or a PLA."""

import re

from oracle.errors import InputError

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
