"""Building a `Formula` gate by gate. Equal gates are shared.

The builder deals in *literals*: a node's number, or its complement `~node` for the negation. So negating is
free, and a weight w on ~x folds into w − w·x, which keeps a threshold's inputs the variables themselves.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_VARIABLES
from oracle.concepts.formats.allowance import expect
from oracle.concepts.formula import Formula, Gate, Op

_BYTES_PER_GATE, _BYTES_PER_INPUT = 500, 24
_CHECKED_EVERY = 1 << 20
"""The limits on reading are looked at whenever a circuit has grown by so many bytes."""


class Circuit:
    def __init__(self) -> None:
        self._nodes: dict[str | Gate, int] = {}
        self._variables: list[str] = []
        self._negations: dict[int, int] = {}  # far quicker to look up than a NOT gate in `_nodes`
        self._bytes, self._next_check = 0, _CHECKED_EVERY

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self._variables)

    def variable(self, name: str) -> int:
        if name not in self._nodes:
            if len(self._variables) == FORMULA_VARIABLES:
                raise InputError(f"a formula may have {FORMULA_VARIABLES:,} variables; this one has more")
            self._variables.append(name)
        return self._node(name)

    def constant(self, value: bool) -> int:
        return self._node(Gate(Op.AND if value else Op.OR, ()))

    def combine(self, op: Op, literals: Iterable[int]) -> int:
        """The AND, OR or XOR of any number of literals."""
        if op is Op.XOR:
            distinct = [literal for literal, count in Counter(literals).items() if count % 2]
        else:
            distinct = list(dict.fromkeys(literals))
        if len(distinct) == 1:
            return distinct[0]
        known = self._negations.get
        nodes = [literal if literal >= 0 else known(literal) or self._plain(literal) for literal in distinct]
        return self._node(Gate(op, tuple(sorted(nodes))))

    def at_least(self, weights: Mapping[int, int | Fraction], threshold: int | Fraction, strict: bool) -> int:
        """Whether Σ weight · node ≥ threshold (or >, if strict), as a gate with coprime integer weights."""
        nodes = sorted(node for node, weight in weights.items() if weight)
        scale = math.lcm(*(weights[node].denominator for node in nodes))
        whole = [int(weights[node] * scale) for node in nodes]
        divisor = math.gcd(*whole) or 1
        bound = Fraction(threshold * scale, divisor)
        least = math.floor(bound) + 1 if strict else math.ceil(bound)
        if not nodes:
            return self.constant(least <= 0)
        return self._node(Gate(Op.AT_LEAST, tuple(nodes), tuple(w // divisor for w in whole), least))

    def formula(
        self, positive: int, negative: int | None = None, *, name: str, notes: tuple[str, ...] = ()
    ) -> Formula:
        """The concept with these literals as its outputs, over all variables in order of first mention."""
        outputs = [self._plain(literal) for literal in (positive, negative) if literal is not None]
        number = {self._nodes[variable]: i for i, variable in enumerate(self._variables)}
        gates = []
        for node, gate in self._gates_under(outputs):
            number[node] = len(number)
            gates.append(
                Gate(gate.op, tuple(map(number.__getitem__, gate.inputs)), gate.weights, gate.threshold)
            )
        second = None if negative is None else number[outputs[1]]
        return Formula(tuple(self._variables), tuple(gates), number[outputs[0]], second, name, notes)

    def _gates_under(self, outputs: list[int]) -> list[tuple[int, Gate]]:
        needed, found = set(outputs), []
        for gate, node in reversed(self._nodes.items()):
            if node in needed and isinstance(gate, Gate):
                needed.update(gate.inputs)
                found.append((node, gate))
        return found[::-1]

    def _plain(self, literal: int) -> int:
        if literal >= 0:
            return literal
        return self._negations.setdefault(literal, self._node(Gate(Op.NOT, (~literal,))))

    def _node(self, key: str | Gate) -> int:
        fresh = len(self._nodes)
        if (node := self._nodes.setdefault(key, fresh)) == fresh and isinstance(key, Gate):
            self._bytes += _BYTES_PER_GATE + _BYTES_PER_INPUT * len(key.inputs)
            if self._bytes > self._next_check:
                self._next_check = self._bytes + _CHECKED_EVERY
                expect(self._bytes)
        return node
