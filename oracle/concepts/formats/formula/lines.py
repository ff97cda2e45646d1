"""Files with a formula on each line, and how they are told from other text."""

import re
from collections.abc import Iterator

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_VARIABLES
from oracle.base.wording import shorten
from oracle.concepts.formats.formula.definition import split_definition, unquoted
from oracle.concepts.formats.formula.doubts import refuse_ambiguous
from oracle.concepts.formats.formula.parser import parse, parses
from oracle.concepts.formats.formula.tokens import FORMULAS, LOGIC
from oracle.concepts.formats.text import Text
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Unreadable

_ARGUMENTS = re.compile(r"\(.*", re.DOTALL)
_DEFINITION = re.compile(r"(?:[0-9]++:\s*+)?[\w-]++\s*+(?:(?:\*\s*+|:)=.*+|=\s*+\w++)")
_INITIAL_VALUE = re.compile(r"\s*+(?:[\w-]++\s*+=\s*+)+(?:True|False|Random)\s*+(?:#.*+)?")
_UPDATE = re.compile(r"[^=*]++\*\s*+=")
_WORD = re.compile(r'[\w.]{2,}+(?<![0-9])|"[\w. ]++"')
_DATA = re.compile(r"(?>(?:[-+−]?+[0-9.]++|[TFxX-](?![^\s|])|[\s|]){1,9999})")


def read_formulas(text: Text) -> Iterator[Formula | Unreadable]:
    """BooleanNet's initial values, such as `A = True`, are no concepts, and are passed over."""
    head = text.head(1)
    if head and _INITIAL_VALUE.fullmatch(head[0]):
        head = text.head(FORMULA_VARIABLES + 1)
    is_network = any(map(_UPDATE.match, head))
    for index, (number, line) in enumerate(text.statements()):
        if is_network and _INITIAL_VALUE.fullmatch(line):
            continue
        name = text.name_of(index)
        try:
            name = text.name_of(split_definition(unquoted(line))[0] or index)
            circuit, output = parse(line, FORMULAS)
            notes = (
                f"line {number}: {shorten(line.strip(), 100)}",
                *refuse_ambiguous(line, circuit.variables, text.lenient),
            )
            yield circuit.formula(output, name=name, notes=notes)
        except InputError as error:
            yield text.unreadable(name, error, number)


def looks_like_formulas(lines: list[str]) -> bool:
    """A word alone, a row of numbers and a row such as a|b|c all parse, but are no evidence."""
    return not _is_piped_table(lines) and 2 * sum(map(_is_formula, lines)) >= len(lines)


def _is_formula(line: str) -> bool:
    """A faulty formula counts too, so that the user gets the parser's error."""
    if (line and not _DATA.sub("", line)) or _WORD.fullmatch(line):
        return False
    if _DEFINITION.fullmatch(line) or parses(line):
        return True
    spaced_data = len(line.split()) > 2 and not re.search(r"[&|^(]", line)
    return bool(LOGIC.search(line)) and not spaced_data and not re.search("[,;\t]", _ARGUMENTS.sub("", line))


def _is_piped_table(lines: list[str]) -> bool:
    """A table has equally many bars in each row, and numbers or no spaces."""
    bars, text = {line.count("|") for line in lines}, "|".join(lines)
    if len(lines) < 3 or len(bars) > 1 or bars == {0} or re.search("[&^!~(]", text):
        return False
    return " | " not in text or bool(re.search(r"\| *[0-9]", text))
