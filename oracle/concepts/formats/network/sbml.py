"""Reads Boolean models in SBML-qual, as GINsim, Cell Collective and AEON write them.

A *transition* sets its outputs to the level of whichever of its *terms* holds, or else to a default level. A
term is a condition in MathML: logical operators over comparisons of the levels of species.
"""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_BYTES
from oracle.base.wording import count, quote, shorten
from oracle.concepts.formats.formula.circuit import Circuit
from oracle.concepts.formats.network.signs import Sign, with_signs
from oracle.concepts.formats.text import Text
from oracle.concepts.formula import Formula, Op
from oracle.concepts.kinds import Unreadable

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

_ROOT = re.compile(r"<(?:\w++:)?sbml\b")
_ABOVE_1 = re.compile(r"\s*+\+?0*+(?:[2-9]|1[0-9])")
_MERGE = "remove all but one, or move their inputs and functionTerms into one transition"
_SIGNS = {"positive": Sign.ACTIVATES, "negative": Sign.INHIBITS, "dual": Sign.DUAL}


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


def has_signature(lines: list[str]) -> bool:
    return lines[0].startswith("<") and any(map(_ROOT.search, lines))


@dataclass(frozen=True)
class _Species:
    name: str
    boolean: bool


def read_sbml(text: Text) -> Iterator[Formula | Unreadable]:
    """A concept for each output of each transition, over the species that its terms name."""
    root = _parse(text)
    assignments = list(_assignments(root))
    rules = Counter(target for *_, target in assignments)
    raised = {target for _, transition, _, target in assignments if _passes_level_1(transition)}
    species = _species(root, set() if text.lenient else raised)
    ruled: set[str] = set()
    for position, transition, output, target in assignments:
        first = target in species and target not in ruled
        part = species[target].name if first else f"transition {position}"
        ruled.add(target)
        try:
            if target not in species:
                raise InputError(f"its output, {quote(target)}, is no species of the model")
            if not first or (rules[target] > 1 and not text.lenient):
                raise InputError(f"{quote(target)} is the output of {rules[target]:,} transitions; {_MERGE}")
            _check_output(output, species[target])
            yield _rule(transition, species, text.name_of(part), f"the rule for {shorten(part)}")
        except InputError as error:
            yield Unreadable(text.name_of(part), f"{text.source}, {shorten(part)}: {error.cause}")


def _assignments(root: Element) -> Iterator[tuple[int, Element, Element, str]]:
    """For each output: its transition's position, the transition, the output and its species."""
    for position, transition in enumerate(root.iterfind(".//{*}transition"), 1):
        if transition.find("*/{*}input") is None and transition.find("{*}listOfFunctionTerms/*") is None:
            continue  # how some tools mark an input of the model
        for output in transition.findall("*/{*}output") or [Element("output")]:
            yield position, transition, output, _attribute(output, "qualitativeSpecies")


def _passes_level_1(transition: Element) -> bool:
    terms = transition.iterfind("{*}listOfFunctionTerms/*")
    return any(_ABOVE_1.match(_attribute(term, "resultLevel")) for term in terms)


def _parse(text: Text) -> Element:
    """Entities can be declared only in a DOCTYPE, which SBML has no use for. It is refused unparsed."""
    document = text.whole(FORMULA_BYTES, "a network")
    if "<!DOCTYPE" in document:
        line = document.count("\n", 0, document.index("<!DOCTYPE")) + 1
        raise InputError("SBML may have no DOCTYPE, and so no XML entities of its own; remove it", line=line)
    try:
        root = ElementTree.fromstring(document)
    except ElementTree.ParseError as error:
        line, column = error.position
        cause = f"the XML is malformed: {expat.ErrorString(error.code)}"
        raise InputError(cause, None, line, column + 1) from None
    if local_name(root.tag) != "sbml":
        raise InputError(f"this is XML, but not SBML: its root is {quote(local_name(root.tag))}")
    return root


def _species(root: Element, raised: set[str]) -> dict[str, _Species]:
    """By id. They go by their names, unless two would then be alike. Those `raised` past 1 are not Boolean."""
    elements = {_attribute(each, "id"): each for each in root.iterfind(".//{*}qualitativeSpecies")}
    if not elements:
        raise InputError("this SBML model has no qualitative species; only logical models (SBML-qual) are read")
    names = {id: " ".join(_attribute(each, "name").split()) or id for id, each in elements.items()}
    unique = len(set(names.values())) == len(names)
    return {
        id: _Species(
            names[id] if unique else id,
            _attribute(each, "maxLevel").strip() in ("", "0", "1") and id not in raised,
        )
        for id, each in elements.items()
    }


def _check_output(output: Element, target: _Species) -> None:
    if not target.boolean:
        raise InputError(f"it has more than two levels; {BOOLEAN_ONLY}")
    if _attribute(output, "transitionEffect") == "production":
        raise InputError("its transition produces tokens, as in a Petri net; only logical rules are read")


def _rule(transition: Element, species: dict[str, _Species], name: str, note: str) -> Formula:
    inputs = transition.findall("*/{*}input")
    thresholds = {_attribute(each, "id"): _attribute(each, "thresholdLevel") for each in inputs}
    circuit = Circuit()

    def level_of(id: str) -> Level:
        if id in species and species[id].boolean:
            return Level(0, circuit.variable(species[id].name))
        if id in species:
            raise InputError(f"its regulator {quote(id)} has more than two levels; {BOOLEAN_ONLY}")
        if thresholds.get(id):
            return Level(integer(thresholds[id]))
        raise InputError(f"{quote(id)} is neither a species nor an input with a thresholdLevel")

    if (default := transition.find("*/{*}defaultTerm")) is None:
        raise InputError("it has no complete rule: its transition has no defaultTerm")
    terms: tuple[list[int], list[int]] = [], []
    for term in transition.iterfind("*/{*}functionTerm"):
        terms[_level(term)].append(Condition(circuit, level_of).read(term.find("{*}math")))
    usual = _level(default)
    explicit = bool(terms[usual])  # then terms of both levels may hold at a point, which has both labels
    terms[usual].append(~circuit.combine(Op.OR, terms[1 - usual]))
    negative, positive = (circuit.combine(Op.OR, literals) for literals in terms)
    rule = circuit.formula(positive, negative if explicit else None, name=name, notes=(note,))
    regulators = ((_attribute(each, "qualitativeSpecies"), _attribute(each, "sign")) for each in inputs)
    declared = {species[id].name: _SIGNS.get(sign, Sign.UNKNOWN) for id, sign in regulators if id in species}
    return with_signs(rule, declared)


def _level(term: Element) -> int:
    if (level := integer(_attribute(term, "resultLevel"))) > 1:
        raise InputError(f"its rule reaches level {level}; {BOOLEAN_ONLY}")
    return level


def _attribute(element: Element, name: str) -> str:
    """Tools write an attribute with or without the package's prefix. One that is absent is empty."""
    return next((value for key, value in element.items() if local_name(key) == name), "")
