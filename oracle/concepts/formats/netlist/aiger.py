"""Reads AIGER, binary (`aig`) and ASCII (`aag`), with the sections that version 1.9 added.

A literal is twice a variable's number, plus 1 for its negation; variable 0 is false. The binary form leaves
out whatever it can number in order, and gives each AND gate as two differences, seven bits to a byte.

It is parsed here because the C++ readers that Python can call crash on a damaged file.
"""

import io
import re

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_BYTES
from oracle.base.wording import count, quote
from oracle.concepts.formats.netlist.netlist import FALSE, Logic, Netlist, NetlistBuilder, check_signals
from oracle.concepts.formats.text import Text

_HEADER = re.compile(rb"a([ai])g((?>(?:[ \t]++[0-9]{1,18}+){5,9}))[ \t]*+(?:\r|\n|\Z)")
_NUMBERS = re.compile(rb"\s*+(?>(?:[0-9]{1,18}+(?:\s++|\Z)){1,3})")
_SYMBOL = re.compile(r"([ilobcjf])([0-9]{1,18}) (.+)")
_ANDS = {(a, b): Logic(("10"[a] + "10"[b],)) for a in (0, 1) for b in (0, 1)}
"""By whether each input is negated."""
_CUT_SHORT = "the file ends before all that its header announces; was it copied whole?"


def has_opening(head: bytes) -> bool:
    return bool(_HEADER.match(head))


def has_signature(lines: list[str]) -> bool:
    return lines[0].startswith("aag") and has_opening(lines[0].encode())


def read_aiger(text: Text) -> Netlist:
    """The ASCII form is read as text, so that it may have any encoding and line ends."""
    if text.opening.startswith(b"aig"):
        data = text.data(FORMULA_BYTES, "a netlist")
    else:
        data = text.whole(FORMULA_BYTES, "a netlist").encode()
    if not (header := _HEADER.match(data)):
        raise InputError("expected AIGER's header, `aig M I L O A` or `aag M I L O A`", line=1)
    return _Reader(data, header[1] == b"i", [*map(int, header[2].split()), 0, 0, 0, 0][:9]).netlist()


class _Reader:
    def __init__(self, data: bytes, binary: bool, sizes: list[int]) -> None:
        self._stream, self._binary, self._sizes = io.BytesIO(data), binary, sizes
        self._stream.readline()
        self._line = 1
        self._builder = NetlistBuilder("AIGER")
        self._symbols: dict[str, str] = {}  # from i0, l0, o0 and so on to the builder's names

    def netlist(self) -> Netlist:
        variables, inputs, latches, outputs, ands, bad, constraints, justice, fairness = self._sizes
        check_signals(inputs + latches + ands)
        if self._binary and variables != inputs + latches + ands:
            raise InputError("in the header `aig M I L O A`, M must be I + L + A", line=1)
        self._builder.add_node(_signal(0), [], FALSE, None)
        for i in range(inputs):
            (literal,) = [2 * (i + 1)] if self._binary else self._literals(1, "an input")
            self._symbols[f"i{i}"] = self._defined(literal)
            self._builder.add_input(_signal(literal), self._line)
        for i in range(latches):
            implied = [2 * (inputs + i + 1)] * self._binary
            literal, next_value, *_ = implied + self._literals(2 - self._binary, "a latch", optional=1)
            self._symbols[f"l{i}"] = self._defined(literal)
            self._builder.add_latch(_signal(literal), _signal(next_value), self._line, bool(next_value & 1))
        for kind, size in (("o", outputs), ("b", bad), ("c", constraints)):
            self._read_outputs(kind, size)
        for i, size in enumerate([self._numbers(1, "a justice property's size")[0] for _ in range(justice)]):
            self._read_outputs(f"j{i}.", size)
        self._read_outputs("f", fairness)
        for i in range(ands):
            self._read_gate(2 * (inputs + latches + i + 1))
        return self._builder.finish(self._aliases())

    def _read_outputs(self, kind: str, size: int) -> None:
        for i in range(size):
            (literal,) = self._literals(1, "an output")
            name = f"{kind}{i}"
            self._symbols[name] = name
            self._builder.add_output(name, _signal(literal), self._line, bool(literal & 1))

    def _read_gate(self, literal: int) -> None:
        if self._binary:
            left = literal - self._difference()
            right = left - self._difference()
            if right < 0 or left == literal:
                raise InputError(f"the gate {_signal(literal)} is damaged; was the file copied as text?")
        else:
            literal, left, right = self._literals(3, "an AND gate")
        line, logic = None if self._binary else self._line, _ANDS[left & 1, right & 1]
        self._builder.add_node(self._defined(literal), [_signal(left), _signal(right)], logic, line)

    def _difference(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            if not (byte := self._stream.read(1)):
                raise InputError(_CUT_SHORT)
            value |= (byte[0] & 0x7F) << shift
            if byte[0] < 0x80:
                break
        return value

    def _aliases(self) -> dict[str, str]:
        """The names in the symbol table; for a signal that has none, its symbol, such as i0."""
        aliases = {signal: symbol for symbol, signal in self._symbols.items()}
        for raw in self._stream:
            if raw[:1] == b"c" and not raw[1:2].isdigit():  # comments follow, or ABC's own binary data
                break
            line = raw.decode(errors="replace").strip()
            symbol = _SYMBOL.fullmatch(line)
            if symbol and symbol[1] + symbol[2] in self._symbols:
                aliases[self._symbols[symbol[1] + symbol[2]]] = symbol[3]
            elif line and not (symbol and symbol[1] == "j"):
                raise InputError(f"expected a name after the gates, as in `i0 reset`, but found {quote(line)}")
        return aliases

    def _defined(self, literal: int) -> str:
        if literal < 2 or literal & 1:
            cause = f"an input, latch or gate has an even literal from 2 up, not {literal}"
            raise InputError(cause, line=self._line)
        return _signal(literal)

    def _literals(self, wanted: int, what: str, optional: int = 0) -> list[int]:
        literals = self._numbers(wanted, what, optional)
        if max(literals) >> 1 > self._sizes[0]:
            cause = f"the literal {max(literals)} is past the {count(self._sizes[0], 'variable')} announced"
            raise InputError(cause, line=self._line)
        return literals

    def _numbers(self, wanted: int, what: str, optional: int = 0) -> list[int]:
        self._line += 1
        if not (line := self._stream.readline()):
            raise InputError(_CUT_SHORT)
        if not _NUMBERS.fullmatch(line) or not wanted <= len(line.split()) <= wanted + optional:
            found = quote(line.decode(errors="replace").strip())
            raise InputError(
                f"expected {count(wanted, 'number')} for {what}, but found {found}", line=self._line
            )
        return list(map(int, line.split()))


def _signal(literal: int) -> str:
    return f"n{literal >> 1}"
