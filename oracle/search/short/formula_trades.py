"""Find a trade in a formula of any width, by an integer program on four copies of its gates.

Each copy has a count for each group of variables that the gates weigh alike, and a 0/1 unknown for each gate.
The first two copies are positive, the last two negative, and each pair has the same total in every group. The
program asks for as few members as possible to change sides.
"""

from typing import TypeAlias

import numpy as np

from oracle.answers.proof.trade import coalitions_with_counts
from oracle.base.arithmetic.integers import Ints
from oracle.base.limits import Budget
from oracle.concepts.space import Space
from oracle.concepts.truth_table import default_variables, pack_points
from oracle.concepts.wide.network import Network, Sum, remembering_last
from oracle.search.linear.program import Domain, Program, by_ortools

_Row: TypeAlias = tuple[dict[int, int], int]
"""A coefficient for some unknowns, and the least that their weighted sum may be."""

_LABELS = (1, 1, -1, -1)
_MOST_WIRES = 20_000
_LARGEST_SUM = 1 << 44
"""The solver is given its rows in floating point."""
_EFFORT = 0.1
"""In CP-SAT's own measure of work, which is the same in every run. It takes up to about a second."""


@remembering_last
def trade_in_formula(network: Network, budget: Budget) -> Ints | None:
    """A trade's four points, positive ones first, if a short search finds one."""
    gates = network.gates.values()
    if sum(len(gate.weights) for gate in gates) > _MOST_WIRES:
        return None
    if any(sum(map(abs, gate.weights.values())) + abs(gate.quota or 0) > _LARGEST_SUM for gate in gates):
        return None
    model = _Model(network)
    solution = by_ortools(model.program(), budget.remaining, effort=_EFFORT)
    if solution.values is None:
        return None
    counts = np.rint(solution.values[model.counts]).astype(np.int64)
    rows = coalitions_with_counts(Space(default_variables(network.n), groups=network.groups), counts)
    balanced = np.array_equal(rows[0] + rows[1], rows[2] + rows[3])
    return pack_points(rows) if balanced and np.array_equal(network.labels(rows, budget), _LABELS) else None


class _Model:
    """The integer program. `counts` has the unknown for each copy (rows) and each group (columns)."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._negated = {member for group in network.groups for member in group.negated}
        self._tops: list[int] = []
        self._rows: list[_Row] = []
        self.counts = np.array([self._add_copy(label) for label in _LABELS])
        self._moved = [self._unknown(len(group.members)) for group in network.groups]
        for (a, b, c, d), moved in zip(self.counts.T.tolist(), self._moved, strict=True):
            self._equal({a: 1, b: 1, c: -1, d: -1}, 0)
            self._rows += [({moved: 1, a: 1, c: -1}, 0), ({moved: 1, a: -1, c: 1}, 0)]

    def program(self) -> Program:
        from scipy.sparse import coo_matrix

        entries = [(i, j, value) for i, (row, _) in enumerate(self._rows) for j, value in row.items()]
        rows, columns, values = np.array(entries).T
        matrix = coo_matrix((values, (rows, columns)), shape=(len(self._rows), len(self._tops)))
        costs = np.bincount(self._moved, minlength=len(self._tops))
        least = np.array([least for _, least in self._rows])
        return Program(Domain.INTEGER, costs, matrix, least, np.array(self._tops))

    def _add_copy(self, label: int) -> list[int]:
        """Add a point that has this label, and return its counts. A group's first member stands for it."""
        network = self._network
        unknowns = {group.members[0]: self._unknown(len(group.members)) for group in network.groups}
        counts = list(unknowns.values())
        for node, gate in network.gates.items():
            unknowns[node] = self._add_gate(gate, unknowns)
        for literal, holds in ((network.positive, label > 0), (network.negative, label < 0)):
            self._equal({unknowns[max(literal, ~literal)]: 1}, int(holds == (literal >= 0)))
        return counts

    def _add_gate(self, gate: Sum, unknowns: dict[int, int]) -> int:
        """Add an unknown that is 1 just when the gate is true."""
        terms = {unknowns[node]: weight for node, weight in gate.weights.items() if node in unknowns}
        constant = sum(weight for node, weight in gate.weights.items() if node in self._negated)
        low, high = (sum(end(0, weight * self._tops[j]) for j, weight in terms.items()) for end in (min, max))
        output = self._unknown(1)
        if gate.quota is None:
            self._equal(terms | {self._unknown(high // 2 + 1): -2, output: -1}, -(constant % 2))
            return output
        quota, opposite = gate.quota - constant, {j: -weight for j, weight in terms.items()}
        self._rows += [(terms | {output: low - quota}, low), (opposite | {output: high - quota + 1}, 1 - quota)]
        return output

    def _unknown(self, top: int) -> int:
        self._tops.append(top)
        return len(self._tops) - 1

    def _equal(self, terms: dict[int, int], value: int) -> None:
        self._rows += [(terms, value), ({j: -weight for j, weight in terms.items()}, -value)]
