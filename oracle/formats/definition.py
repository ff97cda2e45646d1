"""What may stand round a formula: its name, as in `f = a & b`, or the quotes of a spreadsheet's cell."""

import re

from oracle.errors import InputError
from oracle.formats.tokens import FORMULA_NAME
from oracle.formats.wording import quote

_DEFINITION = re.compile(rf'\s*+(?:({FORMULA_NAME})|"([^"\n]++)")\s*+(?P<sign>:=|\*\s*+=|=)(?![=<>])')
_EQUALS = re.compile(r"#.*+|(?<![<>=!])(=)(?![=<>])")
_COMPARABLE = re.compile(r"\s*+(?:[01]\s*+[&|^]|[01]\s++[a-z]|\w++\s*+(?:#|$))")
_CELL = re.compile(r'\s*+"(?:[01]|[^"&|^!~(]*+[&|^!~(][^"]*+)"\s*+')


def split_definition(text: str) -> tuple[str | None, str]:
    """The name that the text defines, if any, and the formula, in its place so that errors have true columns.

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
    """A whole formula in quotes is a cell that R or a spreadsheet saved, and not the name of one variable."""
    return text.replace('"', " ") if _CELL.fullmatch(text) else text
