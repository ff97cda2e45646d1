"""The BENCH format of the ISCAS circuits: `INPUT(a)`, `OUTPUT(f)` and `f = NAND(a, b)`, with ABC's LUTs."""

import re

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_BYTES, NETLIST_SIGNALS
from oracle.base.wording import count, quote
from oracle.concepts.formats.netlist.netlist import BUFFER, FALSE, Logic, Netlist, NetlistBuilder
from oracle.concepts.formats.text import Text
from oracle.concepts.truth_table import point_text

_NAME = r"[^\s(),=]++"
_PORT = re.compile(rf"(?i:(INPUT|OUTPUT))\s*+\(\s*+({_NAME})\s*+\)")
_GATE = re.compile(
    rf"(?P<signal>{_NAME})\s*+=\s*+(?P<kind>\w++)\s*+(?:0[xX](?P<table>[0-9a-fA-F]++)\s*+)?"
    rf"(?:\(\s*+(?P<inputs>{_NAME}(?>(?:\s*+,\s*+{_NAME}){{0,{NETLIST_SIGNALS}}}))?\s*+\))?"
)
_FIXED = {
    "BUF": (1, BUFFER),
    "BUFF": (1, BUFFER),
    "NOT": (1, Logic(("0",))),
    "GND": (0, FALSE),
    "VDD": (0, Logic(("",))),
    "MUX": (3, Logic(("11-", "0-1"))),
}
"""Gates with a fixed number of inputs. MUX(s, a, b) is a where s is 1 and b where s is 0, as in ABC."""
_ALL_EQUAL = {"AND": ("1", False), "NAND": ("1", True), "NOR": ("0", False), "OR": ("0", True)}
"""Gates that test whether every input has one value: that value, and whether the result is negated."""
_PARITIES = {"XOR": False, "XNOR": True, "NXOR": True}
_LUT_INPUTS = 16


def has_signature(lines: list[str]) -> bool:
    return bool(_PORT.fullmatch(lines[0]))


def read_bench(text: Text) -> Netlist:
    builder = NetlistBuilder("BENCH")
    for number, whole in text.statements_within(FORMULA_BYTES, "a netlist"):
        line = whole.partition("#")[0].strip()
        if port := _PORT.fullmatch(line):
            if port[1].upper() == "INPUT":
                builder.add_input(port[2], number)
            else:
                builder.add_output(port[2], port[2], number)
        elif gate := _GATE.fullmatch(line):
            kind, inputs = gate["kind"].upper(), (gate["inputs"] or "").replace(",", " ").split()
            if (kind, len(inputs)) == ("DFF", 1) or (kind == "DFFRSE" and set(inputs[1:]) == {"gnd"}):
                builder.add_latch(gate["signal"], inputs[0], number)
            else:
                builder.add_node(
                    gate["signal"], inputs, _logic(kind, len(inputs), gate["table"], number), number
                )
        else:
            cause = (
                f"expected `INPUT(a)`, `OUTPUT(f)` or a gate such as `f = AND(a, b)`, but found {quote(line)}"
            )
            raise InputError(cause, line=number)
    return builder.finish()


def _logic(kind: str, width: int, table: str | None, line: int) -> Logic:
    if kind == "LUT" and table is not None:
        return _lookup_table(int(table, 16), width, line)
    if table is None:
        if kind in _FIXED and _FIXED[kind][0] == width:
            return _FIXED[kind][1]
        if kind in _ALL_EQUAL and width:
            return Logic((_ALL_EQUAL[kind][0] * width,), _ALL_EQUAL[kind][1])
        if kind in _PARITIES and width:
            return Logic(None, _PARITIES[kind])
    known = ", ".join([*_ALL_EQUAL, *_PARITIES, *_FIXED, "DFF", "LUT 0x…"])
    raise InputError(f"there is no gate {quote(kind)} of {count(width, 'input')}; there are {known}", line=line)


def _lookup_table(table: int, width: int, line: int) -> Logic:
    """The first input is the lowest bit of a point's index."""
    if width > _LUT_INPUTS:
        raise InputError(f"a LUT may have {_LUT_INPUTS} inputs; this one has {width:,}", line=line)
    if table >> (1 << width):
        raise InputError(f"this table is too long for a LUT of {count(width, 'input')}", line=line)
    points = (point for point in range(table.bit_length()) if table >> point & 1)
    return Logic(tuple(point_text(point, width) for point in points))
