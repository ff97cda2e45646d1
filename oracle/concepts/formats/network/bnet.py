"""Boolean networks as BoolNet and PyBoolNet write them: a line `target, rule` for each node."""

import re
from collections.abc import Iterator

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_BYTES
from oracle.base.wording import quote, shorten
from oracle.concepts.formats.formula.parser import needs_quotes, parse, parses
from oracle.concepts.formats.formula.tokens import LOGIC, NETWORKS
from oracle.concepts.formats.network.rule_lines import RuleLines
from oracle.concepts.formats.network.signs import with_signs
from oracle.concepts.formats.text import Text
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Unreadable

_GAP = r"(?:\s*+[,;]| *+\t)"  # a spreadsheet may save semicolons or tabs for the commas
HEADER = re.compile(
    rf'\s*+"?targets"?{_GAP}\s*+"?(?:factors|functions)"?(?P<weights>{_GAP}\s*+"?probabilities"?)?\s*+',
    re.IGNORECASE,
)
RULE = re.compile(rf'\s*+(?P<target>[\w.]++|"[^"]++"){_GAP}')
_UNQUOTED_TARGET = re.compile(r"\s*+([^\s,]++)\s*+,")
_CERTAIN = re.compile(r"[,;\t] *+1(?:\.0*+)?\s*+$")


def has_signature(lines: list[str]) -> bool:
    return bool(HEADER.fullmatch(lines[0]))


def looks_like_rules(lines: list[str]) -> bool:
    rules = [line[rule.end() :] for line in lines if (rule := RULE.match(line))]
    return len(rules) == len(lines) and any(LOGIC.search(rule) and parses(rule) for rule in rules)


def read_bnet(text: Text) -> Iterator[Formula | Unreadable]:
    """A concept for each rule, over its own regulators."""
    lines, has_probabilities, targets = [], False, RuleLines(text.lenient)
    for number, whole in text.statements_within(FORMULA_BYTES, "a network"):
        line = whole.partition("#")[0]
        if not targets.lines and (header := HEADER.fullmatch(line)):
            has_probabilities = bool(header["weights"])
            continue
        lines.append((number, line))
        if rule := RULE.match(line):
            targets.add(rule["target"].strip('"'), number)
    for number, line in lines:
        name, rule = text.name_of(f"line {number}"), RULE.match(line)
        try:
            if not rule:
                raise InputError(_no_rule(line))
            target = rule["target"].strip('"')
            targets.check(target, number)
            name = text.name_of(target)
            yield _rule(
                line, rule.end(), has_probabilities, name, f"the rule for {shorten(target)}, on line {number}"
            )
        except InputError as error:
            yield text.unreadable(name, error, number)


def _no_rule(line: str) -> str:
    if odd := _UNQUOTED_TARGET.match(line):
        return needs_quotes(odd[1])
    return f"expected `target, rule`, as in `A, B & !C`, but found {quote(line.strip())}"


def _rule(line: str, start: int, has_probabilities: bool, name: str, note: str) -> Formula:
    if has_probabilities:
        line, certain = _CERTAIN.subn("", line)
        if not certain:
            raise InputError("probabilistic rules are not supported: each rule's probability must be 1")
    circuit, output = parse(" " * start + line[start:], NETWORKS)  # padded, for errors' true columns
    return with_signs(circuit.formula(output, name=name, notes=(note,)))
