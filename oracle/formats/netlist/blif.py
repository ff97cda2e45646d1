"""The Berkeley Logic Interchange Format: one flat model of `.names` covers and latches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from oracle.concept.notes import ReadingWarning
from oracle.errors import InputError
from oracle.formats.netlist.netlist import BUFFER, Logic, Netlist, NetlistBuilder
from oracle.formats.text import Text
from oracle.formats.wording import count, quote
from oracle.limits import FORMULA_BYTES

_TELLING = re.compile(r"\.(?:inputs|outputs|names)\s")
_IGNORED = re.compile(
    r"\.(?:area|delay|wire(?:_load_slope)?|(?:default_)?(?:max_)?(?:input|output)_\w+"
    r"|cycle|clock_event|attr|attrib|param|cname)"
)
"""Timing and annotations, which do not change the logic."""
_FLATTEN = """flatten it first: abc -c "read FILE; strash; write_blif flat.blif\""""
_UNMAP = """unmap it first: abc -c "read_library LIBRARY; read FILE; unmap; write_blif plain.blif\""""
_REFUSED = {
    ".subckt": f"has subcircuits; {_FLATTEN}",
    ".search": f"includes other files; {_FLATTEN}",
    ".gate": f"uses the cells of a library; {_UNMAP}",
    ".mlatch": f"uses the cells of a library; {_UNMAP}",
}
_DONT_CARE = ".exdc "
"""Goes before the names of the don't-care network, which repeat the model's own. No name has a space."""


def has_signature(lines: list[str]) -> bool:
    """A PLA may open with `.model` too, so that is not enough."""
    return lines[0].startswith(".") and any(map(_TELLING.match, lines))


@dataclass
class _Statement:
    """A keyword with its arguments, and the numbered rows of words below it."""

    line: int
    keyword: str
    arguments: list[str]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def read_blif(text: Text) -> Netlist:
    model = _Model()
    for position, statement in enumerate(_statements(text)):
        if statement.keyword == ".end" or (statement.keyword == ".model" and position):
            break
        model.take(statement)
    else:
        warning = ReadingWarning(
            "the file has no .end, so it may be cut short", "if it is whole, add that line"
        )
        model.builder.notes.append(warning.note)
    return model.builder.finish(dont_cares=model.dont_cares)


class _Model:
    def __init__(self) -> None:
        self.builder = NetlistBuilder("BLIF")
        self.dont_cares: dict[str, str] = {}
        self._inputs: set[str] = set()
        self._in_dont_cares = False

    def take(self, statement: _Statement) -> None:
        keyword, arguments, line = statement.keyword, statement.arguments, statement.line
        if keyword in _REFUSED:
            raise InputError(f"this netlist {_REFUSED[keyword]}", line=line)
        if keyword == ".names" and arguments:
            self._add_node(arguments[-1], arguments[:-1], _cover(statement), line)
        elif keyword == ".conn" and len(arguments) == 2:
            self._add_node(arguments[1], arguments[:1], BUFFER, line)
        elif keyword == ".latch" and len(arguments) >= 2:
            self._inputs.add(arguments[1])
            self.builder.add_latch(arguments[1], arguments[0], line)
        elif keyword in (".inputs", ".clock", ".outputs"):
            self._declare(statement)
        elif keyword == ".exdc":
            self._in_dont_cares = True
            self.builder.notes.append(
                "the points in an output's external don't-care set (.exdc) are unlabelled"
            )
        elif keyword in (".names", ".conn", ".latch"):
            raise InputError(f"{keyword} has the wrong number of signals after it", line=line)
        elif keyword != ".model" and not _IGNORED.fullmatch(keyword):
            raise InputError(f"{quote(keyword)} is not supported in BLIF", line=line)
        if statement.rows and keyword != ".names":
            raise _no_keyword(*statement.rows[0])

    def _declare(self, statement: _Statement) -> None:
        for name in [] if self._in_dont_cares else statement.arguments:
            if statement.keyword == ".outputs":
                self.builder.add_output(name, name, statement.line)
            elif name not in self._inputs:
                self._inputs.add(name)
                self.builder.add_input(name, statement.line)

    def _add_node(self, name: str, inputs: list[str], logic: Logic, line: int) -> None:
        if self._in_dont_cares:
            self.dont_cares[name] = _DONT_CARE + name
            name, inputs = _DONT_CARE + name, [_DONT_CARE * (x not in self._inputs) + x for x in inputs]
        self.builder.add_node(name, inputs, logic, line)


def _cover(statement: _Statement) -> Logic:
    """Rows that end in 1 list where the node is true, and rows that end in 0 where it is false."""
    width, cubes, values = len(statement.arguments) - 1, [], set()
    for line, words in statement.rows:
        row = "".join(words)
        if len(row) != width + 1 or row.strip("01-") or row[-1] == "-":
            wanted = f"{count(width, 'mark')} (0, 1 or -) for the inputs and then 0 or 1"
            raise InputError(f"expected {wanted}, but found {quote(' '.join(words))}", line=line)
        cubes.append(row[:-1])
        values.add(row[-1])
        if len(values) > 1:
            raise InputError("the rows of one .names must all end in 1, or all in 0", line=line)
    return Logic(tuple(cubes), negated="0" in values)


def _statements(text: Text) -> Iterator[_Statement]:
    statement = None
    for line, words in _joined_lines(text):
        if words[0].startswith("."):
            if statement:
                yield statement
            statement = _Statement(line, words[0], words[1:])
        elif statement:
            statement.rows.append((line, words))
        else:
            raise _no_keyword(line, words)
    if statement:
        yield statement


def _joined_lines(text: Text) -> Iterator[tuple[int, list[str]]]:
    """The words of each line, less any comment. A backslash at its end joins it to the next."""
    words: list[str] = []
    first = 0
    for number, whole in text.statements_within(FORMULA_BYTES, "a netlist"):
        line = whole.partition("#")[0].rstrip()
        first = first if words else number
        words += line.removesuffix("\\").split()
        if words and not line.endswith("\\"):
            yield first, words
            words = []
    if words:
        yield first, words


def _no_keyword(line: int, words: list[str]) -> InputError:
    return InputError(f"expected a keyword such as .names, but found {quote(' '.join(words))}", line=line)
