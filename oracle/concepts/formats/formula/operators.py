"""What the operators and functions of a formula mean.

A value is a literal of the circuit; a `Chain` that may still grow into one wide gate; a `Sum`; or a
`Comparison`, which remembers its right side so that `1 <= a + b <= 2` reads as in mathematics.
Operators may reuse their operands' storage, the smaller merged into the larger, so long chains stay linear.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from oracle.base.errors import InputError
from oracle.concepts.formats.cells.decimals import DIGITS
from oracle.concepts.formats.formula.circuit import Circuit
from oracle.concepts.formula import Op

Number: TypeAlias = int | Fraction

_CHAINS = {"&": Op.AND, "|": Op.OR, "^": Op.XOR}
_CHAIN_FUNCTIONS = {"and": Op.AND, "all": Op.AND, "or": Op.OR, "any": Op.OR, "xor": Op.XOR}
_COUNT_FUNCTIONS = {"atleast": ">=", "atmost": "<=", "exactly": "==", "sumgt": ">", "sumlt": "<", "sumis": "=="}
_NEGATED_FUNCTIONS = {"nand": Op.AND, "nor": Op.OR, "xnor": Op.XOR}
_ARITIES = {"implies": 2, "ite": 3}
FUNCTIONS = ("sum", "maj", *_COUNT_FUNCTIONS, *_CHAIN_FUNCTIONS, *_NEGATED_FUNCTIONS, *_ARITIES, "equivalent")
COMPARISONS = (">=", ">", "<=", "<", "==", "!=")
_TOO_LARGE = 10 ** (2 * DIGITS)


@dataclass(slots=True)
class Chain:
    op: Op
    literals: list[int]


@dataclass(slots=True)
class Sum:
    """Σ weights[node] · node + constant."""

    weights: dict[int, Number]
    constant: Number = 0

    def times(self, factor: Number) -> "Sum":
        return Sum({node: weight * factor for node, weight in self.weights.items()}, self.constant * factor)


@dataclass(slots=True)
class Comparison:
    holds: Chain
    right: Sum


Value: TypeAlias = int | Chain | Sum | Comparison


class Operators:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit

    def literal(self, value: Value) -> int:
        """The value as true or false."""
        if isinstance(value, int):
            return value
        if isinstance(value, Comparison):
            value = value.holds
        if isinstance(value, Chain):
            return self._circuit.combine(value.op, value.literals)
        if value.weights:
            raise InputError(
                "a sum is not true or false until compared, as in (a + b >= 1); OR is | and AND is &"
            )
        if value.constant not in (0, 1):
            raise InputError("the only numbers that are true or false are 1 and 0")
        return self._circuit.constant(value.constant == 1)

    def prefix(self, symbol: str, value: Value) -> Value:
        if symbol == "!":
            return ~self.literal(value)
        return self._sum(value).times(-1 if symbol == "-" else 1)

    def infix(self, symbol: str, left: Value, right: Value) -> Value:
        if symbol in _CHAINS:
            return self._chain(_CHAINS[symbol], left, right)
        if symbol == "<<":
            return self.infix("->", right, left)
        if symbol in ("->", ">>"):
            return self._chain(Op.OR, ~self.literal(left), right)
        if symbol == "<->":
            return self._chain(Op.XOR, ~self.literal(left), right)
        if symbol in COMPARISONS:
            return self._compare(symbol, left, self._sum(right))
        if symbol == "*":
            return _multiply(self._sum(left), self._sum(right))
        return _add(self._sum(left), self._sum(right) if symbol == "+" else self._sum(right).times(-1))

    def call(self, function: str, arguments: list[Value]) -> Value:
        if function in _CHAIN_FUNCTIONS:
            return Chain(_CHAIN_FUNCTIONS[function], [self.literal(argument) for argument in arguments])
        if function in (*_NEGATED_FUNCTIONS, *_ARITIES, "equivalent"):
            return self._connective(function, list(map(self.literal, arguments)))
        if function == "sum":
            return self._total(arguments)
        if function == "maj":
            symbol, bound = ">", Sum({}, len(arguments) // 2)
        else:
            last = function.startswith("sum")  # BoolNet's functions take their number last
            symbol, bound = _COUNT_FUNCTIONS[function], self._sum(arguments.pop(-1 if last else 0))
            if bound.weights or bound.constant.denominator != 1 or not arguments:
                example = "a, b, c, 2" if last else "2, a, b, c"
                raise InputError(f"{function} takes a whole number and what to count: {function}({example})")
        return self._compare(symbol, self._total(map(self.literal, arguments)), bound).holds

    def _connective(self, function: str, literals: list[int]) -> Value:
        """The functions that SymPy prints, with its meanings."""
        combine = self._circuit.combine
        if len(literals) != _ARITIES.get(function, len(literals)):
            raise InputError(f"{function} takes {_ARITIES[function]} arguments, not {len(literals)}")
        if function in _NEGATED_FUNCTIONS:
            return ~combine(_NEGATED_FUNCTIONS[function], literals)
        if function == "implies":
            return Chain(Op.OR, [~literals[0], literals[1]])
        if function == "ite":
            test, then, otherwise = literals
            return Chain(Op.OR, [combine(Op.AND, [test, then]), combine(Op.AND, [~test, otherwise])])
        return Chain(Op.OR, [combine(Op.AND, literals), ~combine(Op.OR, literals)])

    def _sum(self, value: Value) -> Sum:
        if isinstance(value, Sum):
            return value
        literal = self.literal(value)
        return Sum({literal: 1}) if literal >= 0 else Sum({~literal: -1}, 1)

    def _total(self, values: Iterable[Value]) -> Sum:
        total = Sum({})
        for value in values:
            total = _add(total, self._sum(value))
        return total

    def _chain(self, op: Op, left: Value, right: Value) -> Chain:
        small, large = self._links(op, left), self._links(op, right)
        if len(small) > len(large):
            small, large = large, small
        large += small
        return Chain(op, large)

    def _links(self, op: Op, value: Value) -> list[int]:
        if isinstance(value, Comparison):
            value = value.holds
        return value.literals if isinstance(value, Chain) and value.op is op else [self.literal(value)]

    def _compare(self, symbol: str, left: Value, right: Sum) -> Comparison:
        holds, left = (left.holds.literals, left.right) if isinstance(left, Comparison) else ([], left)
        difference = _add(self._sum(left), right.times(-1))

        def above(strict: bool) -> int:
            return self._circuit.at_least(difference.weights, -difference.constant, strict)

        if symbol in ("==", "!="):
            equal = self._circuit.combine(Op.AND, [above(False), ~above(True)])
            holds.append(equal if symbol == "==" else ~equal)
        else:
            holds.append(above(symbol == ">") if symbol[0] == ">" else ~above(symbol == "<="))
        return Comparison(Chain(Op.AND, holds), right)


def _add(small: Sum, large: Sum) -> Sum:
    if len(small.weights) > len(large.weights):
        small, large = large, small
    for node, weight in small.weights.items():
        large.weights[node] = large.weights.get(node, 0) + weight
    large.constant += small.constant
    return large


def _multiply(left: Sum, right: Sum) -> Sum:
    if left.weights and right.weights:
        raise InputError("* needs a number on one side, as in 3*a; for a product of variables write (a & b)")
    product = left.times(right.constant) if left.weights else right.times(left.constant)
    if any(
        max(abs(x.numerator), x.denominator) > _TOO_LARGE for x in (product.constant, *product.weights.values())
    ):
        raise InputError(f"a number may have {DIGITS:,} digits when written out; this product has more")
    return product
