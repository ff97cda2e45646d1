"""Holds a combinational circuit of any format, and makes a concept for each of its outputs.

Latches are cut: a latch's value is one more input, and its next value is one more output.

An output's variables are the inputs that it is wired to.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from oracle.base.errors import InputError
from oracle.base.limits import NETLIST_SIGNALS
from oracle.base.wording import count, quote
from oracle.concepts.formats.allowance import expect, hold
from oracle.concepts.formats.formula.circuit import Circuit
from oracle.concepts.formats.names import distinct
from oracle.concepts.formula import Formula, Op
from oracle.concepts.kinds import Unreadable

_BYTES_PER_SIGNAL = 500
_SIGNALS_BETWEEN_CHECKS = 1024


class Logic(NamedTuple):
    """What a node computes: whether any of the `cubes` holds, or with None the parity of its inputs.

    A cube has a character for each input: 1, 0, or - for either.
    """

    cubes: tuple[str, ...] | None
    negated: bool = False


BUFFER = Logic(("1",))
FALSE = Logic(())


class Node(NamedTuple):
    inputs: tuple[int, ...]
    logic: Logic


class Output(NamedTuple):
    """The output is unlabelled wherever the signal `dont_care` is true."""

    name: str
    signal: int
    negated: bool
    dont_care: int | None


@dataclass(frozen=True)
class Netlist:
    """Signal i is called `names[i]`. The inputs come first, and then the nodes, each after those it reads."""

    names: tuple[str, ...]
    nodes: dict[int, Node]
    outputs: list[Output]
    notes: tuple[str, ...]


@dataclass
class NetlistBuilder:
    """Collects a file's statements, which may come in any order. A signal is known by its name in the file."""

    format: str
    notes: list[str] = field(default_factory=list)
    _inputs: list[str] = field(default_factory=list)
    _nodes: dict[str, tuple[list[str], Logic]] = field(default_factory=dict)
    _lines: dict[str, int | None] = field(default_factory=dict)
    _outputs: list[tuple[str, str, bool, int | None]] = field(default_factory=list)
    _latches: list[tuple[str, str, bool, int | None]] = field(default_factory=list)

    def add_input(self, signal: str, line: int | None) -> None:
        self._define(signal, line)
        self._inputs.append(signal)

    def add_node(self, signal: str, inputs: list[str], logic: Logic, line: int | None) -> None:
        self._define(signal, line)
        self._nodes[signal] = inputs, logic

    def add_output(self, name: str, signal: str, line: int | None, negated: bool = False) -> None:
        _count(len(self._outputs) + 1)
        self._outputs.append((name, signal, negated, line))

    def add_latch(self, signal: str, next_value: str, line: int | None, negated: bool = False) -> None:
        self._define(signal, line)
        self._latches.append((signal, next_value, negated, line))

    def finish(
        self, aliases: dict[str, str] | None = None, dont_cares: dict[str, str] | None = None
    ) -> Netlist:
        """`aliases` renames signals and outputs. `dont_cares` says which signal leaves an output unlabelled."""
        aliases, dont_cares = aliases or {}, dont_cares or {}
        inputs = [*self._inputs, *(latch[0] for latch in self._latches)]
        numbers = {signal: i for i, signal in enumerate([*inputs, *self._sorted_nodes(set(inputs))])}
        nodes = {
            numbers[signal]: Node(tuple(map(numbers.__getitem__, sources)), logic)
            for signal, (sources, logic) in self._nodes.items()
        }
        outputs = []
        for suffix, group in (("", self._outputs), (".next", self._latches)):
            for name, signal, negated, line in group:
                self._check_driven(signal, line)
                dont_care = numbers[dont_cares[name]] if name in dont_cares and not suffix else None
                outputs.append(Output(aliases.get(name, name) + suffix, numbers[signal], negated, dont_care))
        names = distinct(output.name for output in outputs)
        return Netlist(
            distinct(aliases.get(signal, signal) for signal in numbers),
            dict(sorted(nodes.items())),
            [output._replace(name=name) for output, name in zip(outputs, names, strict=True)],
            (self._summary(), *self.notes),
        )

    def _summary(self) -> str:
        sizes = f"{count(len(self._inputs), 'input')} and {count(len(self._outputs), 'output')}"
        latches = f"; latches ({len(self._latches):,}) are cut into inputs and outputs" * bool(self._latches)
        return f"a netlist in {self.format}, with {sizes}{latches}"

    def _define(self, signal: str, line: int | None) -> None:
        if signal in self._lines:
            earlier = f", first on line {self._lines[signal]}" if self._lines[signal] else ""
            raise InputError(f"the signal {quote(signal)} is defined twice{earlier}", line=line)
        self._lines[signal] = line
        _count(len(self._lines))

    def _check_driven(self, signal: str, line: int | None) -> None:
        if signal not in self._lines:
            cause = f"the signal {quote(signal)} is neither an input nor a gate's output; is the file whole?"
            raise InputError(cause, line=line)

    def _sorted_nodes(self, done: set[str]) -> Iterator[str]:
        """Each node after its inputs, by a depth-first search that keeps its own stack."""
        for root, (sources, _) in self._nodes.items():
            path = {} if root in done else {root: iter(sources)}
            while path:
                signal = next(reversed(path))
                source = next((source for source in path[signal] if source not in done), None)
                if source is None:
                    path.popitem()
                    done.add(signal)
                    yield signal
                elif source in path:
                    cause = f"the signal {quote(source)} depends on itself, with no latch in the loop"
                    raise InputError(cause, line=self._lines[source])
                else:
                    self._check_driven(source, self._lines[signal])
                    path[source] = iter(self._nodes[source][0])


def _count(signals: int) -> None:
    """Count the latest of so many signals against the limits."""
    if signals > NETLIST_SIGNALS:
        check_signals(signals)
    if not signals % _SIGNALS_BETWEEN_CHECKS:
        hold(_SIGNALS_BETWEEN_CHECKS * _BYTES_PER_SIGNAL)


def check_signals(signals: int) -> None:
    """Refuse a netlist that announces more signals than can be read."""
    if signals > NETLIST_SIGNALS:
        raise InputError(f"a netlist may have {NETLIST_SIGNALS:,} signals; this one has more")
    expect(signals * _BYTES_PER_SIGNAL)


def output_concepts(netlist: Netlist, source: str, name: str) -> Iterator[Formula | Unreadable]:
    """`source` names the file in messages, and `name` in the names of its concepts."""
    for output in netlist.outputs:
        try:
            yield _formula(netlist, output, f"{name}:{output.name}")
        except InputError as error:
            yield Unreadable(f"{name}:{output.name}", f"{source}, output {output.name}: {error.cause}")


def _formula(netlist: Netlist, output: Output, name: str) -> Formula:
    circuit = Circuit()
    literals: dict[int, int] = {}
    for signal in _cone(netlist, {root for root in (output.signal, output.dont_care) if root is not None}):
        if node := netlist.nodes.get(signal):
            literals[signal] = _gate(circuit, node.logic, [literals[source] for source in node.inputs])
        else:
            literals[signal] = circuit.variable(netlist.names[signal])
    value = ~literals[output.signal] if output.negated else literals[output.signal]
    if output.dont_care is None:
        return circuit.formula(value, name=name, notes=netlist.notes)
    positive, negative = (circuit.combine(Op.AND, [x, ~literals[output.dont_care]]) for x in (value, ~value))
    return circuit.formula(positive, negative, name=name, notes=netlist.notes)


def _cone(netlist: Netlist, roots: set[int]) -> list[int]:
    """The roots and all that they read, in the netlist's order."""
    found, pending = set(roots), list(roots)
    while pending:
        if node := netlist.nodes.get(pending.pop()):
            pending += (fresh := set(node.inputs) - found)
            found |= fresh
    return sorted(found)


def _gate(circuit: Circuit, logic: Logic, inputs: list[int]) -> int:
    def product(cube: str) -> int:
        marked = zip(inputs, cube, strict=True)
        return circuit.combine(Op.AND, [x if mark == "1" else ~x for x, mark in marked if mark != "-"])

    if logic.cubes is None:
        value = circuit.combine(Op.XOR, inputs)
    else:
        value = circuit.combine(Op.OR, list(map(product, logic.cubes)))
    return ~value if logic.negated else value
