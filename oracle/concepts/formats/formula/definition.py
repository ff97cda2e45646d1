"""What may stand round a formula: its name, as in `f = a & b`, or the quotes of a spreadsheet's cell."""

import re

from oracle.base.errors import InputError
from oracle.base.wording import quote
from oracle.concepts.formats.formula.tokens import FORMULA_NAME

_RANK = r"(?>(?:[0-9]++\s*+:\s*+)?)"  # BooleanNet may number a rule, as in `1: A* = B`
_DEFINITION = re.compile(rf'\s*+{_RANK}(?:({FORMULA_NAME})|"([^"\n]++)")\s*+(?P<sign>:=|\*\s*+=|=)(?![=<>])')
_EQUALS = re.compile(r'"[^"\n]++"|#.*+|(?<![<>=!])(=)(?![=<>])')
_CONNECTIVE = r"[&|^∧∨⊕→↔]|<?->|<=>|\b(?:and|or|xor)\b"
_COMPARABLE = re.compile(
    rf'\s*+(?:(?:[01]|true|false)\s*+(?:{_CONNECTIVE})|(?:{FORMULA_NAME}|"[^"\n]++"|\d++)\s*+(?:#|$))',
    re.IGNORECASE,
)
_CELL = re.compile(r'\s*+"([^"]++)"\s*+')
_UNLIKE_A_NAME = re.compile(
    r"[&|^!~(<>¬∧∨⊕→↔≤≥≠]|==|\s(?:=|and|or|xor)\s|^not\s|^\[[^\]]*[;:]|^[01]$", re.IGNORECASE
)


def split_definition(text: str) -> tuple[str | None, str]:
    """The name that the text defines, if any, and the text with that part blanked, to keep errors' columns.

    In `a = 1 & b = 0` the second = shows that the first compares too. `a = b` could be either.
    """
    if not (head := _DEFINITION.match(text)):
        return None, text
    body = text[head.end() :]
    if head["sign"] == "=" and any(match[1] for match in _EQUALS.finditer(body)):
        return None, text
    name = head[1] or head[2]
    if head["sign"] == "=" and _COMPARABLE.match(body):
        cause = f"this = may compare {quote(name)} or name the formula; write == to compare, or := to name"
        raise InputError(cause)
    return name, re.sub(".", " ", head[0]) + body


def unquoted(text: str) -> str:
    """The text without the quotes that R or a spreadsheet puts round a cell. A quoted name keeps its own."""
    cell = _CELL.fullmatch(text)
    return text.replace('"', " ") if cell and _UNLIKE_A_NAME.search(cell[1]) else text
