"""The check that a point's label, or lack of one, depends only on its count of true members in each group."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.wide.diagrams import checked_diagram, is_unchanged
from oracle.check.wide.gates import checked_network
from oracle.concepts.formula import Formula
from oracle.concepts.space import Group
from oracle.concepts.wide.diagram import within_capacity
from oracle.concepts.wide.network import Network


def check_groups(formula: Formula, groups: Sequence[Group], budget: Budget) -> None:
    """Swaps of neighbouring members generate all the permutations of a group, so only those are checked.

    A swap that leaves the sum of every gate as it is needs no decision diagram.
    """
    names, members = formula.variables, [member for group in groups for member in group.members]
    if len(set(members)) < len(members) or not set(members) <= set(range(len(names))):
        raise ProofError("the groups must be disjoint sets of the concept's variables")
    if not all(group.members and set(group.negated) <= set(group.members) for group in groups):
        raise ProofError("a group is empty, or negates a variable that is not its member")
    flipped = {member for group in groups for member in group.negated}
    if len(flipped) < sum(len(group.negated) for group in groups):
        raise ProofError("a group lists a negated member twice")
    network = checked_network(formula, budget)
    votes, parities = _uses(network)
    with within_capacity():
        for variable in sorted((votes.keys() | parities.keys()) - set(members)):
            if not is_unchanged(checked_diagram(network, budget), {variable: (variable, True)}, budget):
                raise ProofError(f"{names[variable]} matters to the concept, but is in no group")
        for first, second in (pair for group in groups for pair in pairwise(group.members)):
            negated = (first in flipped) != (second in flipped)
            mirrored = {reader: -weight if negated else weight for reader, weight in votes[second].items()}
            if votes[first] == mirrored and parities[first] == parities[second]:
                continue
            swap = {first: (second, negated), second: (first, negated)}
            if not is_unchanged(checked_diagram(network, budget), swap, budget):
                raise ProofError(f"{names[first]} and {'!' * negated}{names[second]} are not interchangeable")


def _uses(network: Network) -> tuple[dict[int, dict[int, int]], dict[int, dict[int, int]]]:
    """For each variable, its weight in each vote and in each parity. An output counts as a vote of one."""
    votes: dict[int, dict[int, int]] = defaultdict(dict)
    parities: dict[int, dict[int, int]] = defaultdict(dict)
    for node, gate in network.gates.items():
        for source, weight in gate.weights.items():
            if source < network.n:
                (parities if gate.quota is None else votes)[source][node] = weight
    for reader, literal in ((-1, network.negative), (-2, network.positive)):
        if (source := max(literal, ~literal)) < network.n:
            votes[source][reader] = 1
    return votes, parities
