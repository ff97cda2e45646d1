"""The Berkeley Logic Interchange Format: models of `.names` covers, latches and subcircuits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_BYTES, NETLIST_SIGNALS
from oracle.base.wording import count, listing, quote, shorten
from oracle.concepts.formats.guesses import refuse_guess
from oracle.concepts.formats.netlist.netlist import BUFFER, Logic, Netlist, NetlistBuilder
from oracle.concepts.formats.recorded import TOP_MODEL
from oracle.concepts.formats.text import Text

_TELLING = re.compile(r"\.(?:inputs|outputs|names)\s")
_IGNORED = re.compile(
    r"\.(?:area|delay|wire(?:_load_slope)?|(?:default_)?(?:max_)?(?:input|output)_\w+"
    r"|cycle|clock_event|attr|attrib|param|cname)"
)
"""Timing and annotations, which do not change the logic."""
_FLATTEN = """flatten it first: abc -c "read FILE; strash; write_blif flat.blif\""""
_KEEP_ONE = (
    """delete the others, or run: yosys -p "read_blif FILE; hierarchy -top MODEL; write_blif top.blif\""""
)
_TO_GATES = """make plain gates and latches: yosys -p "{}; async2sync; dffunmap; write_blif plain.blif\""""
_UNMAP = """unmap it first: abc -c "read_library LIBRARY; read FILE; unmap; write_blif plain.blif\""""
_REFUSED = {
    ".search": f"includes other files; {_FLATTEN}",
    ".gate": f"uses the cells of a library; {_UNMAP}",
    ".mlatch": f"uses the cells of a library; {_UNMAP}",
}
_PORTS = (".inputs", ".clock", ".outputs")
_MOST_WORDS = 10 * NETLIST_SIGNALS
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
    """The top model, which is the one that no other uses, with its subcircuits flattened."""
    model = _Model()
    models = _models(text, model.builder.notes)
    top = _top(models)
    if len(models) > 1:
        model.builder.notes.append(f"{TOP_MODEL}{quote(top)}, and its subcircuits are flattened")
    for statement in _flattened(top, models):
        model.take(statement)
    return model.builder.finish(dont_cares=model.dont_cares)


def _models(text: Text, notes: list[str]) -> dict[str, list[_Statement]]:
    """Return each model's statements, by its name. A saved result may call for the first alone."""
    models: dict[str, list[_Statement]] = {}
    body: list[_Statement] | None = None
    for statement in _statements(text):
        ends_first = statement.keyword in (".model", ".end") and len(models) == 1
        if (text.lenient or text.recorded.first_model) and ends_first and not _subcircuits(*models.values()):
            return models
        if statement.keyword == ".end":
            body = None
            continue
        if statement.keyword == ".model" or not models:
            name = " ".join(statement.arguments) if statement.keyword == ".model" else ""
            if name in models:
                raise InputError(f"the model {quote(name)} is defined twice", line=statement.line)
            body = models[name] = []
        if body is None:
            raise InputError(
                f"expected .model after .end, but found {quote(statement.keyword)}", line=statement.line
            )
        body.append(statement)
    if body is not None:
        problem = "the file has no .end, so it may be cut short"
        notes.append(refuse_guess(text.lenient, problem, "if it is whole, add that line", body[-1].line))
    return models or {"": []}


def _subcircuits(body: list[_Statement]) -> list[_Statement]:
    return [statement for statement in body if statement.keyword == ".subckt" and statement.arguments]


def _top(models: dict[str, list[_Statement]]) -> str:
    """The top model's name, once it is known that it can be flattened."""
    uses = {name: [_used(each, models) for each in _subcircuits(body)] for name, body in models.items()}
    sizes: dict[str, int] = {}
    try:
        for name in TopologicalSorter(uses).static_order():
            own = sum(1 + len(each.arguments) + len(each.rows) for each in models[name])
            sizes[name] = own + sum(map(sizes.__getitem__, uses[name]))
            if uses[name] and sizes[name] > _MOST_WORDS:
                raise InputError(f"flattened, a netlist may have {_MOST_WORDS:,} words; {quote(name)} has more")
    except CycleError as error:
        raise InputError(f"the model {quote(error.args[1][0])} contains itself") from None
    used = {name for names in uses.values() for name in names}
    tops = [name for name in models if name not in used and not _is_black_box(models[name])] or [*models][:1]
    if len(tops) > 1:
        cause = f"any of the models {listing(tops)} may be the top one; {_KEEP_ONE}"
        raise InputError(cause, line=models[tops[1]][0].line)
    return tops[0]


def _is_black_box(body: list[_Statement]) -> bool:
    return any(statement.keyword == ".blackbox" for statement in body)


def _used(subcircuit: _Statement, models: dict[str, list[_Statement]]) -> str:
    """The name of a subcircuit's model, which the file must define."""
    if (name := subcircuit.arguments[0]) in models:
        return name
    if name.startswith("$"):  # yosys can read its cells back from BLIF only if they are single bits
        source = "read_blif FILE" if name.startswith("$_") else "read_verilog DESIGN; synth -auto-top"
        cause = f"is a cell of yosys; {_TO_GATES.format(source)}"
    else:
        cause = "is no model of this file; append that model to it"
    raise InputError(f"the subcircuit {quote(name)} {cause}", line=subcircuit.line)


def _flattened(top: str, models: dict[str, list[_Statement]]) -> Iterator[_Statement]:
    """The top model's statements, with those of each subcircuit in its place."""
    pending, instances = [iter(models[top])], 0
    while pending:
        if (statement := next(pending[-1], None)) is None:
            pending.pop()
        elif statement.keyword == ".subckt" and statement.arguments:
            instances += 1
            pending.append(_instance(statement, models[statement.arguments[0]], instances))
        else:
            yield statement


def _instance(subcircuit: _Statement, body: list[_Statement], number: int) -> Iterator[_Statement]:
    """A model's statements on the signals to which it is wired. Its own are named like `adder#2.carry`."""
    model, *connections = subcircuit.arguments
    ports = {name for each in body if each.keyword in _PORTS for name in each.arguments}
    wires: dict[str, str] = {}
    for connection in connections:
        port, _, signal = connection.partition("=")
        if port not in ports or not signal or wires.setdefault(port, signal) != signal:
            cause = f"expected port=signal, once for each port of {quote(model)}, but found {quote(connection)}"
            raise InputError(cause, line=subcircuit.line)
    if subcircuit.rows:
        raise _no_keyword(*subcircuit.rows[0])

    def wired(name: str) -> str:
        return wires.get(name) or f"{shorten(model)}#{number}.{name}"  # no name in a file has a #

    for statement in body:
        if statement.keyword in (".exdc", ".blackbox"):
            cause = f"the subcircuit {quote(model)} has {statement.keyword}, so its logic is not fully given"
            raise InputError(cause, line=statement.line)
        if statement.keyword == ".subckt":
            pairs = (each.partition("=") for each in statement.arguments[1:])
            inner = [f"{port}={signal and wired(signal)}" for port, _, signal in pairs]
            yield replace(statement, arguments=statement.arguments[:1] + inner)
        elif statement.keyword not in _PORTS or statement.rows:
            yield replace(statement, arguments=list(map(wired, statement.arguments)))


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
        elif keyword in _PORTS:
            self._declare(statement)
        elif keyword == ".exdc":
            self._in_dont_cares = True
            self.builder.notes.append(
                "the points in an output's external don't-care set (.exdc) are unlabelled"
            )
        elif keyword in (".names", ".conn", ".latch", ".subckt"):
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
