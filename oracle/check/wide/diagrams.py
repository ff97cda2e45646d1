"""The check of the search's decision diagram, and the questions that the checker puts to it.

The classes are built again from the gates, in the same order of variables. Equal functions then have the very
same node, so comparing the two takes no work. That rests on OxiDD, the decision-diagram library.
"""

from functools import partial

from oxidd.bdd import BDDFunction

from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.wide.gates import by_cases, confirmed
from oracle.concepts.wide.diagram import Diagram, diagram_of
from oracle.concepts.wide.network import Network

FALSE, TRUE = 0, 1
_SPARE_NODES = 1 << 15
"""Dead nodes are collected once there may be this many, and half as many as live ones."""


def checked_diagram(network: Network, budget: Budget) -> Diagram:
    diagram = diagram_of(network, budget)
    if not confirmed(diagram, network, partial(_is_diagram_of, diagram, network, budget)):
        raise ProofError("the decision diagram was built wrongly, by a fault in this program; please report it")
    return diagram


def _is_diagram_of(diagram: Diagram, network: Network, budget: Budget) -> bool:
    manager, levels = diagram.manager, {variable: level for level, variable in enumerate(diagram.order)}
    if sorted(diagram.order) != list(range(network.n)) or diagram.levels != levels:
        return False
    functions = {variable: manager.var(manager.level_to_var(level)) for variable, level in levels.items()}
    crowded = manager.approx_num_inner_nodes() + _SPARE_NODES

    def choose(source: int, if_true: BDDFunction, if_false: BDDFunction) -> BDDFunction:
        nonlocal crowded
        budget.check()
        if manager.approx_num_inner_nodes() > crowded:
            manager.gc()
            crowded = 3 * manager.num_inner_nodes() // 2 + _SPARE_NODES
        return functions[source].ite(if_true, if_false)

    outputs = network.negative, network.positive
    last_reader = {source: node for node, gate in network.gates.items() for source in gate.weights}
    last_reader |= {max(literal, ~literal): -1 for literal in outputs}
    for node, gate in network.gates.items():
        top_first = sorted(gate.weights, key=lambda source: functions[source].node_level() or 0)
        functions[node] = by_cases(gate, top_first, choose, (manager.false(), manager.true()))
        for source in gate.weights:
            if last_reader[source] == node:
                del functions[source]
    return [diagram.negative, diagram.positive] == [functions[x] if x >= 0 else ~functions[~x] for x in outputs]


def is_unchanged(diagram: Diagram, replacements: dict[int, tuple[int, bool]], budget: Budget) -> bool:
    """Whether both classes stay the same when each of these variables is replaced by one, perhaps negated."""
    budget.check()
    manager, pairs = diagram.manager, []
    for old, (new, negated) in replacements.items():
        function = manager.var(manager.level_to_var(diagram.levels[new]))
        pairs.append((manager.level_to_var(diagram.levels[old]), ~function if negated else function))
    substitution = BDDFunction.make_substitution(pairs)
    return all(each.substitute(substitution) == each for each in (diagram.negative, diagram.positive))


def plain_nodes(
    diagram: Diagram, function: BDDFunction, budget: Budget
) -> tuple[list[tuple[int, int, int]], int]:
    """The function as plain data: each node's (level, child for 0, child for 1), and the root's number.

    Children come before their parents, and the first two nodes are `FALSE` and `TRUE`.
    """
    numbers = {diagram.manager.false(): FALSE, diagram.manager.true(): TRUE}
    nodes = [(len(diagram.order), leaf, leaf) for leaf in (FALSE, TRUE)]
    pending = [function]
    while pending:
        budget.check()
        node = pending[-1]
        high, low = node.cofactors() or (node, node)
        if missing := [child for child in (low, high) if child not in numbers]:
            pending += missing
        elif pending.pop() not in numbers:
            numbers[node] = len(nodes)
            nodes.append((node.node_level() or 0, numbers[low], numbers[high]))
    return nodes, numbers[function]
