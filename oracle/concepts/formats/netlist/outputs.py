"""A concept for each output of a netlist, over the inputs that the output is wired to."""

from collections.abc import Iterator

from oracle.base.errors import InputError
from oracle.concepts.formats.formula.circuit import Circuit
from oracle.concepts.formats.netlist.netlist import Logic, Netlist, Output
from oracle.concepts.formula import Formula, Op
from oracle.concepts.kinds import Unreadable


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
