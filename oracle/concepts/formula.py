"""A Boolean concept given by a circuit, over as many variables as a truth table could never list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, reduce
from itertools import accumulate

import numpy as np

from oracle.base.arithmetic.integers import INT64_SAFE, Bools
from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_VARIABLES, Budget
from oracle.concepts.space import BOOLEAN_CLASSES, Classes, Space
from oracle.concepts.truth_table import TruthTable, check_listable

_PACKED_VARIABLES = 16  # from here on, it pays to list a formula eight points to the byte


class Op(Enum):
    NOT = "not"
    AND = "and"
    OR = "or"
    XOR = "xor"
    AT_LEAST = "at_least"


@dataclass(frozen=True, slots=True)
class Gate:
    """An operation on earlier nodes. AND of nothing is true; OR of nothing is false.

    AT_LEAST is true when Σ weights[i] · inputs[i] ≥ threshold.
    """

    op: Op
    inputs: tuple[int, ...]
    weights: tuple[int, ...] = ()
    threshold: int = 0


@dataclass(frozen=True, eq=False)
class Formula:
    """Nodes 0 … n − 1 are the variables, and node n + i is `gates[i]`. Being flat, it nests to any depth.

    A point is positive where node `positive` is true. It is negative where node `negative` is true, or
    everywhere else if there is no such node. `notes` say how the input was read. A rule of a network has
    the `signs` of its variables, which are its regulators.
    """

    variables: tuple[str, ...]
    gates: tuple[Gate, ...]
    positive: int
    negative: int | None = None
    name: str = "formula"
    notes: tuple[str, ...] = ()
    signs: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        n = len(self.variables)
        if n > FORMULA_VARIABLES:
            raise InputError(f"a formula may have {FORMULA_VARIABLES:,} variables; this one has {n:,}")
        for node, gate in enumerate(self.gates, n):
            if not all(0 <= source < node for source in gate.inputs):
                raise InputError(f"node {node} reads a node that does not come before it")
            if gate.op is Op.NOT and len(gate.inputs) != 1:
                raise InputError(f"node {node} is a NOT, which takes one input")
            if len(gate.weights) != (len(gate.inputs) if gate.op is Op.AT_LEAST else 0):
                raise InputError(f"node {node} has {len(gate.weights)} weights for {len(gate.inputs)} inputs")
        if not all(0 <= node < n + len(self.gates) for node in (self.positive, self.negative or 0)):
            raise InputError("the formula's output is not one of its nodes")

    @property
    def space(self) -> Space:
        return Space(self.variables)

    @property
    def classes(self) -> Classes:
        return BOOLEAN_CLASSES

    def evaluate(self, inputs: Sequence[Bools], size: int, budget: Budget | None = None) -> tuple[Bools, Bools]:
        """Which of `size` points are positive, and which negative. An input of length 1 is the same for all.

        If no gate is a threshold, the inputs may instead be `size` bytes, each with a bit for eight points.
        """
        values: dict[int, Bools] = dict(enumerate(inputs))
        false = np.zeros(1, inputs[0].dtype if len(inputs) and inputs[0].dtype == np.uint8 else bool)
        for node, gate in enumerate(self.gates, len(inputs)):
            if budget:
                budget.check()
            values[node] = _apply(gate, [values[source] for source in gate.inputs], false)
            for source in gate.inputs:
                if self._last_reader[source] == node:
                    values.pop(source, None)
        positive = np.broadcast_to(values[self.positive], size)
        return positive, ~positive if self.negative is None else np.broadcast_to(values[self.negative], size)

    @cached_property
    def _last_reader(self) -> dict[int | None, int]:
        last: dict[int | None, int] = {
            source: node for node, gate in enumerate(self.gates, len(self.variables)) for source in gate.inputs
        }
        return last | {self.positive: -1, self.negative: -1}

    def _most_live(self) -> int:
        """The most gates whose values `evaluate` holds at once. A long chain holds few."""
        freed = Counter(last for node, last in self._last_reader.items() if (node or 0) >= len(self.variables))
        nodes = range(len(self.variables), len(self.variables) + len(self.gates))
        return 1 + max(accumulate(1 - freed[node] for node in nodes), default=0)

    def truth_table(self, budget: Budget | None = None) -> TruthTable:
        """The same concept, listed."""
        n = len(self.variables)
        check_listable(n)
        packed = n >= _PACKED_VARIABLES and all(gate.op is not Op.AT_LEAST for gate in self.gates)
        room = min(1 << 30, budget.memory // 4) if budget else 1 << 30  # for the live nodes, a byte a point
        low = min(n, 20 if packed else 18, max(8, room.bit_length() - 1 - self._most_live().bit_length()))
        fast = [np.tile(np.repeat([False, True], 1 << i), 1 << (low - i - 1)) for i in range(low)]
        fast = [np.packbits(bits) for bits in fast] if packed else fast
        constants = np.array([[0], [255]], np.uint8) if packed else np.array([[False], [True]])
        labels = np.empty((1 << (n - low), 1 << low), np.int8)
        conflicts: list[int] = []
        for high, block in enumerate(labels):
            slow = [constants[high >> i & 1] for i in range(n - low)]
            positive, negative = self.evaluate(fast + slow, len(block) >> 3 * packed, budget)
            if packed:
                positive, negative = (
                    np.unpackbits(bits.view(np.uint8)).view(bool) for bits in (positive, negative)
                )
            block[:] = positive.astype(np.int8) - negative
            conflicts += (np.flatnonzero(positive & negative) + (high << low)).tolist()
        return TruthTable(labels.ravel(), self.variables, self.name, tuple(conflicts), self.notes)


def _apply(gate: Gate, inputs: list[Bools], false: Bools) -> Bools:
    if gate.op is Op.NOT:
        return ~inputs[0]
    if gate.op is Op.AT_LEAST:
        return _vote(inputs, gate.weights, gate.threshold)
    if not inputs:
        return ~false if gate.op is Op.AND else false
    combine = np.bitwise_and if gate.op is Op.AND else np.bitwise_or if gate.op is Op.OR else np.bitwise_xor
    return reduce(combine, sorted(inputs, key=len))


def _vote(inputs: list[Bools], weights: Sequence[int], threshold: int) -> Bools:
    """Long weights are cut to their leading bits. Only the points that those leave open get the rest."""
    size = sum(map(abs, weights)) + abs(threshold)
    shift = 0 if size < INT64_SAFE else size.bit_length() - 60
    leading = (
        value.astype(np.int64) * (weight >> shift) for value, weight in zip(inputs, weights, strict=True)
    )
    margins = sum(leading, np.zeros(1, np.int64)) - (threshold >> shift)
    result: Bools = margins >= 0
    if shift:  # each cut took less than 1 from a term, or from the threshold
        close = np.flatnonzero((margins <= 0) & (margins >= -len(weights)))
        exact = np.zeros(len(close), object)
        for value, weight in zip(inputs, weights, strict=True):
            exact[np.broadcast_to(value, len(margins))[close]] += weight
        result[close] = exact >= threshold
    return result
