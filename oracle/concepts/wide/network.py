"""A formula in a normal form with two kinds of gate: weighted votes and parities.

Negations fold into the weights, since w · (1 − x) = w − w · x; an AND is a unanimous vote, and an OR is the
negation of one. A *literal* is a node's number, or its complement `~node` for the negation.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.limits import Budget
from oracle.concepts.formula import Formula, Gate, Op
from oracle.concepts.space import Group

_Source = TypeVar("_Source")
_Derived = TypeVar("_Derived")


@dataclass(frozen=True, slots=True)
class Sum:
    """True when Σ weights[node] · node ≥ `quota`; or, with no quota, when the sum is odd."""

    weights: dict[int, int]
    quota: int | None

    @property
    def unanimous(self) -> bool:
        """Whether this is the AND of its `literals`."""
        return self.quota == sum(weight for weight in self.weights.values() if weight > 0)

    @property
    def literals(self) -> list[int]:
        return [node if weight > 0 else ~node for node, weight in self.weights.items()]


@dataclass(frozen=True, eq=False)
class Network:
    """Nodes below `n` are variables. `gates` holds those that the two output literals need, inputs first."""

    n: int
    gates: dict[int, Sum]
    positive: int
    negative: int

    @property
    def total(self) -> bool:
        """Whether the form alone shows that every point has exactly one label."""
        return self.negative == ~self.positive

    @cached_property
    def readers(self) -> dict[int, list[tuple[int, int]]]:
        """For each node in use, the gates that read it and with what weight. The outputs count as −1 and −2."""
        found: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for node, gate in self.gates.items():
            for source, weight in gate.weights.items():
                found[source].append((node, weight))
        for reader, literal in ((-1, self.positive), (-2, self.negative)):
            found[max(literal, ~literal)].append((reader, 1))
        return dict(found)

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        """The variables in use, grouped where swapping two of them leaves the sum of every gate as it is.

        That holds if they have the same weight in every gate; or opposite weights in every vote and the same
        in every parity, and the swap negates both.
        """
        alike: dict[tuple[tuple[int, int], ...], list[tuple[int, int]]] = defaultdict(list)
        parities = {node for node, gate in self.gates.items() if gate.quota is None}
        for variable in sorted(node for node in self.readers if node < self.n):
            uses = self.readers[variable]
            sign = next((1 if weight > 0 else -1 for reader, weight in uses if reader not in parities), 1)
            key = tuple((reader, 1 if reader in parities else sign * weight) for reader, weight in uses)
            alike[key].append((variable, sign))
        return tuple(
            Group(tuple(v for v, _ in members), tuple(v for v, sign in members if sign != members[0][1]))
            for members in alike.values()
        )

    def evaluate(self, variable: Callable[[int], Bools], budget: Budget) -> tuple[Bools, Bools]:
        """Where points are positive and where negative. The variables' arrays broadcast against each other."""
        values = {node: variable(node) for node in self.readers if node < self.n}
        for node, gate in self.gates.items():
            budget.check()
            values[node] = _apply(gate, values)
        positive, negative = (values[x] if x >= 0 else ~values[~x] for x in (self.positive, self.negative))
        return positive, negative

    def labels(self, rows: Ints, budget: Budget) -> Ints:
        """+1 or −1 for each row of 0/1 values; 0 if it has no label, or both."""
        positive, negative = self.evaluate(rows.T.astype(bool).__getitem__, budget)
        return np.zeros(len(rows), np.int64) + positive - negative


def _apply(gate: Sum, values: dict[int, Bools]) -> Bools:
    """Inputs of one shape are added up first, so that few additions have the full broadcast size."""
    kind = np.min_scalar_type(-1 - sum(map(abs, gate.weights.values())))
    parts: dict[tuple[int, ...], Ints] = {}
    for source, weight in gate.weights.items():
        share = values[source].astype(kind) * weight
        parts[share.shape] = parts.get(share.shape, 0) + share
    whole = sum(sorted(parts.values(), key=np.size), np.zeros(1, kind))
    return np.asarray(whole & 1 if gate.quota is None else whole >= gate.quota, bool)


def remembering_last(derive: Callable[[_Source, Budget], _Derived]) -> Callable[[_Source, Budget], _Derived]:
    """Keep the latest result while its source lives: an answer's search and checks all ask for the same one."""
    latest: WeakKeyDictionary[_Source, _Derived] = WeakKeyDictionary()

    @wraps(derive)
    def remembered(source: _Source, budget: Budget) -> _Derived:
        try:
            return latest[source]
        except KeyError:
            latest.clear()
        latest[source] = derived = derive(source, budget)
        return derived

    return remembered


@remembering_last
def network_of(formula: Formula, budget: Budget) -> Network:
    n = len(formula.variables)
    literals, gates = list(range(n)), {}
    for node, gate in enumerate(formula.gates, n):
        budget.check()
        inputs = [literals[source] for source in gate.inputs]
        if gate.op is Op.NOT:
            literals.append(~inputs[0])
        else:
            gates[node], negated = _normal_form(gate, inputs)
            literals.append(~node if negated else node)
    positive = literals[formula.positive]
    negative = ~positive if formula.negative is None else literals[formula.negative]
    needed = {max(literal, ~literal) for literal in (positive, negative)}
    for node in reversed(gates):
        if node in needed:
            needed.update(gates[node].weights)
    return Network(n, {node: gate for node, gate in gates.items() if node in needed}, positive, negative)


def _normal_form(gate: Gate, inputs: list[int]) -> tuple[Sum, bool]:
    """The gate as a sum over nodes, and whether it is that sum's negation."""
    if gate.op is Op.OR:
        inputs = [~literal for literal in inputs]
    weights: dict[int, int] = defaultdict(int)
    constant = 0
    for literal, weight in zip(inputs, gate.weights or [1] * len(inputs), strict=True):
        if literal >= 0:
            weights[literal] += weight
        else:
            weights[~literal] -= weight
            constant += weight
    if gate.op is Op.XOR:
        return Sum({node: 1 for node, weight in weights.items() if weight % 2}, None), constant % 2 == 1
    quota = gate.threshold if gate.op is Op.AT_LEAST else len(inputs)
    return Sum({node: weight for node, weight in weights.items() if weight}, quota - constant), gate.op is Op.OR
