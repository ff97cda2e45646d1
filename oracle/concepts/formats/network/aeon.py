"""AEON's networks: regulations such as `A -> B` and `C -| B`, and rules such as `$B: A & !C`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_BYTES
from oracle.base.wording import listing, quote, shorten
from oracle.concepts.formats.formula.parser import parse
from oracle.concepts.formats.formula.tokens import AEON, AEON_NAME
from oracle.concepts.formats.guesses import refuse_guess
from oracle.concepts.formats.network.rule_lines import RuleLines
from oracle.concepts.formats.network.signs import Sign, with_signs
from oracle.concepts.formats.text import Text
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Unreadable

_REGULATION = re.compile(
    rf"\s*+(?P<source>{AEON_NAME})\s*+-(?P<sign>[>|?])(?P<optional>\?)?\s*+(?P<target>{AEON_NAME})\s*+"
)
_RULE = re.compile(rf"\s*+\$\s*+(?P<target>{AEON_NAME})\s*+:")
_NOT_LOGIC = re.compile(rf"(?P<call>{AEON_NAME})\s*+\(|{AEON_NAME}|<?=>|(?P<stray>[^\s!&|^()])")
_SIGNS = {">": Sign.ACTIVATES, "|": Sign.INHIBITS, "?": Sign.UNKNOWN}


def has_signature(lines: list[str]) -> bool:
    """Lines such as `a -> b` are not enough, since they are formulas too."""
    if not (_REGULATION.fullmatch(lines[0]) or _RULE.match(lines[0])):
        return False
    return any(_RULE.match(line) or (_REGULATION.fullmatch(line) and "->" not in line) for line in lines)


def read_aeon(text: Text) -> Iterator[Formula | Unreadable]:
    """A concept for each rule, over the regulators that it names."""
    declared: defaultdict[str, dict[str, Sign]] = defaultdict(dict)
    others, targets = [], RuleLines(text.lenient)
    for number, whole in text.statements_within(FORMULA_BYTES, "a network"):
        line = whole.partition("#")[0]
        if regulation := _REGULATION.fullmatch(line):
            sign = Sign.UNKNOWN if regulation["optional"] else _SIGNS[regulation["sign"]]
            declared[regulation["target"]][regulation["source"]] = sign
        else:
            others.append((number, line))
        if rule := _RULE.match(line):
            targets.add(rule["target"], number)
    nodes = set(targets.lines).union(declared, *declared.values())
    for number, line in others:
        name = text.name_of(f"line {number}")
        try:
            if not (rule := _RULE.match(line)):
                raise InputError(f"expected `A -> B` or `$B: rule`, but found {quote(line.strip())}")
            target = rule["target"]
            targets.check(target, number)
            name = text.name_of(target)
            formula = _rule(line, rule.end(), name, f"the rule for {shorten(target)}, on line {number}")
            yield with_signs(_refuse_parameters(formula, target, nodes, text.lenient), declared.get(target))
        except InputError as error:
            yield text.unreadable(name, error, number)
    for target in declared:
        if target not in targets.lines:
            cause = f"{quote(target)} has regulators but no rule; add one, as in `${shorten(target)}: …`"
            yield Unreadable(text.name_of(target), str(text.error(cause)))


def _rule(line: str, start: int, name: str, note: str) -> Formula:
    for word in _NOT_LOGIC.finditer(line, start):
        if word["call"]:
            cause = f"{quote(word['call'])} is an unknown function, so the rule is only partly given"
            raise InputError(cause, column=word.start() + 1)
        if word["stray"]:
            cause = f"{quote(word[0])} has no meaning in a rule; the operators are ! ^ & | => <=>"
            raise InputError(cause, column=word.start() + 1)
    formula = " " * start + re.sub("(?<!<)=>", "->", line[start:])  # padded, for errors' true columns
    circuit, output = parse(formula, AEON)
    return circuit.formula(output, name=name, notes=(note,))


def _refuse_parameters(rule: Formula, target: str, nodes: set[str], lenient: bool) -> Formula:
    """To AEON, a name that is no node of the network is an unknown constant."""
    if not (parameters := [name for name in rule.variables if name not in nodes]):
        return rule
    problem = f"{listing(parameters)} has no rule and no regulation, so it may be an unknown constant"
    regulation = f"{shorten(parameters[0])} -? {shorten(target)}"
    advice = f"declare it as a regulator, as in `{regulation}`, or put true or false in its place"
    return replace(rule, notes=(*rule.notes, refuse_guess(lenient, problem, advice)))
