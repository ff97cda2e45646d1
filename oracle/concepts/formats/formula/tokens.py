"""The words and symbols of a formula."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_VARIABLES
from oracle.base.wording import quote
from oracle.concepts.formats.cells.decimals import UNSIGNED


class Kind(Enum):
    NAME = "name"
    NUMBER = "number"
    CALL = "call"  # a name and its opening bracket
    RUN = "run"  # such as x1..x9
    GAME = "game"  # such as [3; 2, 1, 1]
    WORD = "word"  # an operator that is spelt out, such as or
    SYMBOL = "symbol"
    STRAY = "stray"


@dataclass(frozen=True)
class Dialect:
    """How to cut text into tokens, and whether words such as `or` are operators and not names."""

    pattern: re.Pattern[str]
    spells_operators: bool = False


def _pattern(name: str, number: str, game: str = "(?!)") -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<game>{game}) | (?P<number>{number}) | "(?P<quoted>[^"\n]+)"
        | (?P<name>{name}) (?: (?P<call>\s*+\() | \s*+(?:\.\.\.?|…)\s*+(?P<run>{name}) )?
        | (?P<symbol>(?!=[<>])(?:<->|<=>|->|>>|<<|[<>=!]=|&&|\|\||[-+*&|^!~<>=(),¬∧∨⊕→↔≤≥≠−]))
        | (?P<comment>\#.*) | (?P<stray>=[<>]|\S)""",
        re.VERBOSE,
    )


_SPELLINGS = {"~": "!", "&&": "&", "||": "|", "<=>": "<->", "=": "=="} | dict(
    zip("¬∧∨⊕→↔≤≥≠−", ["!", "&", "|", "^", "->", "<->", "<=", ">=", "!=", "-"], strict=True)
)
OPERATOR_WORDS = {"not": "!", "and": "&", "or": "|", "xor": "^"}
_CONSTANTS = {"true": (Kind.NUMBER, "1"), "false": (Kind.NUMBER, "0")}

_DOTTED = r"(?>(?:\.\w++){0,999})"  # bounded, as each repeat of a group takes memory
FORMULA_NAME = rf"[^\W\d]\w*+{_DOTTED}(?>(?:\[[0-9]++\]){{0,999}})"
_GAME = rf"(?:\[|[({{<⟨](?=\s*+[-+−]?+(?:{UNSIGNED})\s*+[;:]))[^\])}}>⟩]*+[\])}}>⟩]?"
FORMULAS = Dialect(_pattern(FORMULA_NAME, UNSIGNED, _GAME), spells_operators=True)
NETWORKS = Dialect(_pattern(rf"\w++{_DOTTED}", r"[0-9]++(?![\w.])"))
"""In a network's rules a gene may be called NOT or 4EBP1."""
AEON_NAME = r"[\w{}]++"
AEON = Dialect(_pattern(AEON_NAME, r"[01](?![\w{}])"))
LOGIC = re.compile(r"[&|^!~¬∧∨⊕→↔]|->|[<>]=|\b(?:maj|sum|atleast|atmost|exactly)\s*\(")
"""What formulas often hold, and data seldom does."""


def tokens(text: str, dialect: Dialect) -> Iterator[tuple[Kind, str, int]]:
    """Each token's kind, its text in the usual spelling, and its offset."""
    for match in dialect.pattern.finditer(text):
        group, at = match.lastgroup, match.start()
        if group == "name" and dialect.spells_operators and match[0].lower() in OPERATOR_WORDS:
            yield Kind.WORD, match[0], at
        elif group == "name":
            yield *_CONSTANTS.get(match[0].lower(), (Kind.NAME, match[0])), at
        elif group == "symbol":
            yield Kind.SYMBOL, _SPELLINGS.get(match[0], match[0]), at
        elif group == "quoted":
            yield Kind.NAME, match["quoted"], at
        elif group == "call":
            yield Kind.CALL, match["name"], at
        elif group == "run":
            yield Kind.RUN, f"{match['name']}..{match['run']}", at
        elif group != "comment":
            yield Kind(group), match[0], at


@dataclass(frozen=True)
class Run:
    """Such as `x1..x9`. A run may descend, keep leading zeros, and index: `a[07]..a[00]`."""

    stem: str
    numbers: range
    width: int
    close: str

    @staticmethod
    def parse(token: str) -> "Run":
        (stem, first, close), (last_stem, last, last_close) = map(_numbered, token.split(".."))
        if not first or not last or (stem, close) != (last_stem, last_close):
            raise InputError(f"a run needs one name with two numbers, as in x1..x9, not {quote(token)}")
        if max(len(first), len(last)) > 18 or abs(int(last) - int(first)) >= FORMULA_VARIABLES:
            raise InputError(f"a formula may have {FORMULA_VARIABLES:,} variables; {quote(token)} has more")
        step = 1 if int(first) <= int(last) else -1
        return Run(stem, range(int(first), int(last) + step, step), min(len(first), len(last)), close)

    def names(self) -> list[str]:
        return [f"{self.stem}{number:0{self.width}}{self.close}" for number in self.numbers]


def _numbered(name: str) -> tuple[str, str, str]:
    inner = name.removesuffix("]")
    stem = inner.rstrip("0123456789")
    return stem, inner[len(stem) :], name[len(inner) :]
