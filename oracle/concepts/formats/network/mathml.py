"""The conditions of SBML-qual: MathML's logical operators, over comparisons of levels."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple
from xml.etree.ElementTree import Element

from oracle.base.errors import InputError
from oracle.base.wording import count, quote
from oracle.concepts.formats.formula.circuit import Circuit
from oracle.concepts.formula import Op

BOOLEAN_ONLY = "only Boolean models are read, so booleanize it first, as bioLQM can"
_CONNECTIVES = {"and": Op.AND, "or": Op.OR, "xor": Op.XOR}
_RELATIONS = {
    "eq": operator.eq,
    "neq": operator.ne,
    "gt": operator.gt,
    "geq": operator.ge,
    "lt": operator.lt,
    "leq": operator.le,
}
_INTEGER = re.compile(r"\s*+\+?([0-9]{1,9})(?:\.0*+)?\s*+")


class Level(NamedTuple):
    """The level is `least`, or one more where the literal `raised` is true. None makes it a plain number."""

    least: int
    raised: int | None = None


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def integer(text: str) -> int:
    if not (match := _INTEGER.fullmatch(text)):
        raise InputError(f"expected a level, such as 0 or 1, but found {quote(text.strip())}")
    return int(match[1])


@dataclass(frozen=True)
class Condition:
    """Adds conditions to `circuit`. `level_of` says what an identifier stands for."""

    circuit: Circuit
    level_of: Callable[[str], Level]

    def read(self, math: Element | None) -> int:
        """The literal for a `math` element. Children go before their parents, so no depth needs recursion."""
        if math is None or len(math) != 1:
            raise InputError("a functionTerm needs a math element that holds one condition")
        elements = list(math[0].iter())
        values = {each: self._leaf(each) for each in elements if local_name(each.tag) in ("ci", "cn")}
        for element in reversed(elements):
            if (tag := local_name(element.tag)) in ("true", "false"):
                values[element] = Level(int(tag == "true"))
            elif tag == "apply" and len(element):
                operands = [self._value(operand, values) for operand in element[1:]]
                values[element] = Level(0, self._apply(local_name(element[0].tag), operands))
        return self._literal(self._value(math[0], values))

    def _leaf(self, element: Element) -> Level:
        text = (element.text or "").strip()
        if len(element):
            raise InputError(f"a level is a name or a whole number, but {quote(text)} has further parts")
        return self.level_of(text) if local_name(element.tag) == "ci" else Level(integer(text))

    def _value(self, element: Element, values: dict[Element, Level]) -> Level:
        if element not in values:
            raise InputError(f"MathML's {quote(local_name(element.tag))} is not supported here")
        return values[element]

    def _apply(self, name: str, operands: list[Level]) -> int:
        if name in _RELATIONS and len(operands) > 1:
            return self.circuit.combine(Op.AND, [self._compare(name, *pair) for pair in pairwise(operands)])
        if name in _CONNECTIVES:
            return self.circuit.combine(_CONNECTIVES[name], list(map(self._literal, operands)))
        if (name, len(operands)) == ("not", 1):
            return ~self._literal(operands[0])
        if (name, len(operands)) == ("implies", 2):
            return self.circuit.combine(Op.OR, [~self._literal(operands[0]), self._literal(operands[1])])
        raise InputError(f"MathML's {quote(name)} of {count(len(operands), 'operand')} is not supported")

    def _compare(self, relation: str, left: Level, right: Level) -> int:
        """The union of the cases in which the relation holds."""
        if max(left.least, right.least) > 1 and (left.raised, right.raised) != (None, None):
            raise InputError(f"its rule tests for level {max(left.least, right.least)}; {BOOLEAN_ONLY}")
        cases = [
            self.circuit.combine(Op.AND, first + second)
            for (a, first), (b, second) in product(_cases(left), _cases(right))
            if _RELATIONS[relation](a, b)
        ]
        return self.circuit.combine(Op.OR, cases)

    def _literal(self, level: Level) -> int:
        return self.circuit.constant(level.least > 0) if level.raised is None else level.raised


def _cases(level: Level) -> list[tuple[int, list[int]]]:
    """Each value that the level can take, with the literals that hold when it does."""
    if level.raised is None:
        return [(level.least, [])]
    return [(level.least, [~level.raised]), (level.least + 1, [level.raised])]
