"""AEON's networks: regulations such as `A -> B` and `C -| B`, and rules such as `$B: A & !C`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from oracle.concept.formula import Formula
from oracle.concept.kinds import Unreadable
from oracle.concept.notes import ReadingWarning
from oracle.errors import InputError
from oracle.formats.formula.parser import parse
from oracle.formats.formula.tokens import AEON, AEON_NAME
from oracle.formats.network.signs import Sign, with_signs
from oracle.formats.text import Text
from oracle.formats.wording import listing, quote, shorten
from oracle.limits import FORMULA_BYTES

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
    others: list[tuple[int, str]] = []
    for number, whole in text.statements_within(FORMULA_BYTES, "a network"):
        line = whole.partition("#")[0]
        if regulation := _REGULATION.fullmatch(line):
            sign = Sign.UNKNOWN if regulation["optional"] else _SIGNS[regulation["sign"]]
            declared[regulation["target"]][regulation["source"]] = sign
        else:
            others.append((number, line))
    targets = {rule["target"] for _, line in others if (rule := _RULE.match(line))}
    nodes = targets.union(declared, *declared.values())
    first_lines: dict[str, int] = {}
    for number, line in others:
        name = text.name_of(f"line {number}")
        try:
            if not (rule := _RULE.match(line)):
                raise InputError(f"expected `A -> B` or `$B: rule`, but found {quote(line.strip())}")
            target = rule["target"]
            if (first := first_lines.setdefault(target, number)) != number:
                raise InputError(f"{quote(target)} has a rule on line {first} and another on line {number}")
            name = text.name_of(target)
            formula = _rule(line, rule.end(), name, f"the rule for {shorten(target)}, on line {number}")
            yield with_signs(_noting_parameters(formula, nodes), declared.get(target))
        except InputError as error:
            yield text.unreadable(name, error, number)
    for target in declared:
        if target not in targets:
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


def _noting_parameters(rule: Formula, nodes: set[str]) -> Formula:
    """To AEON, a name that is no node of the network is an unknown constant."""
    if not (parameters := [name for name in rule.variables if name not in nodes]):
        return rule
    warning = ReadingWarning(
        f"{listing(parameters)} has no rule and no regulation, and was read as a regulator",
        "declare it as one, or put true or false in its place",
    )
    return replace(rule, notes=(*rule.notes, warning.note))
