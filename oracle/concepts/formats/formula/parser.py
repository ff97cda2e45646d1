"""Parse formulas by operator precedence, on explicit stacks so that no depth meets the recursion limit."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_BYTES, FORMULA_NESTING
from oracle.base.wording import count, listing, quote, shorten
from oracle.concepts.formats.allowance import check_time, expect
from oracle.concepts.formats.cells.decimals import exact
from oracle.concepts.formats.formula.circuit import Circuit
from oracle.concepts.formats.formula.definition import split_definition, unquoted
from oracle.concepts.formats.formula.doubts import hyphenated, place_of, refuse_ambiguous
from oracle.concepts.formats.formula.game import add_game
from oracle.concepts.formats.formula.operators import COMPARISONS, FUNCTIONS, Comparison, Operators, Sum, Value
from oracle.concepts.formats.formula.tokens import AEON, FORMULAS, OPERATOR_WORDS, Dialect, Kind, Run, tokens
from oracle.concepts.formats.names import variable_names
from oracle.concepts.formula import Formula

_TIERS = (["<->"], ["->"], ["|"], ["^"], ["&"], [">>", "<<"], COMPARISONS, ["+", "-"], ["*"])
"""Loosest first. SymPy's implications, >> and <<, bind tighter than &, as they do in Python."""
_BINDING = {symbol: binding for binding, tier in enumerate(_TIERS, 1) for symbol in tier}
_AEON_BINDING = _BINDING | {"^": _BINDING["&"] + 1}
_BRACKET, _PREFIX = 0, len(_TIERS) + 1
_SAMPLE_WIDTH = 2_000
_LONGEST_NAME = 200
_TOKENS_BETWEEN_CHECKS = 4096
_BYTES_PER_ARGUMENT = 40
_MISTAKES = {
    "=>": "write -> for implies, or >= for at least",
    "=<": "write <= for at most",
    "'": "a negation is written !a",
    "·": "write & for and, or * after a weight",
    "/": "weights are integers or decimals, so multiply through",
    ".": "a run of names is written sum(x1..x9)",
}
_TOO_LONG = f"a formula may take {FORMULA_BYTES >> 20} MB, with its runs written out; this one takes more"


def from_formula(text: str, *, variables: Sequence[str] | None = None, name: str | None = None) -> Formula:
    """Parse a formula, and return the concept that it defines.

    >>> from_formula("maj(a, b, c) & 2*d + e >= 2").variables
    ('a', 'b', 'c', 'd', 'e')

    Args:
        text: the formula.
        variables: their names, in order. By default they are in order of appearance.
        name: the concept's name in answers and reports.
    """
    return read_formula(text, variables, name)


def read_formula(
    text: str, variables: Sequence[str] | None = None, name: str | None = None, lenient: bool = False
) -> Formula:
    """`from_formula`, which with `lenient` takes x1x2 for one name, and notes the guess."""
    if not isinstance(text, str):
        raise InputError(f"a formula must be text, not {type(text).__name__}")
    listed = () if variables is None else variable_names(variables)
    circuit, output = parse(text, FORMULAS, listed)
    notes = refuse_ambiguous(text, circuit.variables, lenient) if variables is None else ()
    formula = circuit.formula(output, name=formula_name(text) if name is None else name, notes=notes)
    if variables is not None and (others := formula.variables[len(listed) :]):
        raise InputError(f"the formula uses {listing(others)}, which `variables` does not list")
    return formula


def formula_name(text: str) -> str:
    """The formula itself, on one line; a long one is cut short, and a checksum keeps its name unique."""
    if len(text) <= _LONGEST_NAME:
        return " ".join(text.split())
    return f"{' '.join(text[:60].split())}… {zlib.crc32(text.encode(errors='replace')):08x}"


def parses(text: str) -> bool:
    """Whether the text is a formula. A long one is not tried."""
    try:
        parse(text[:_SAMPLE_WIDTH], FORMULAS)
    except InputError:
        return False
    return True


def parse(text: str, dialect: Dialect, variables: Sequence[str] = ()) -> tuple[Circuit, int]:
    """The circuit and its output. An error has the column, and the line if the text has several."""
    if len(text) > FORMULA_BYTES:
        raise InputError(_TOO_LONG)
    text = unquoted(text)
    if dialect is FORMULAS:
        _, text = split_definition(text)
    parser = _Parser(_AEON_BINDING if dialect is AEON else _BINDING)
    for variable in variables:
        parser.circuit.variable(variable)
    try:
        parser.measure(text, dialect)
        for taken, (kind, token, at) in enumerate(tokens(text, dialect), 1):
            parser.take(kind, token, at)
            if not taken % _TOKENS_BETWEEN_CHECKS:
                check_time()
        return parser.circuit, parser.finish()
    except InputError as error:
        cause, at = error.cause, parser.at
        if (word := next(hyphenated(text), None)) and (
            dialect is not FORMULAS or not re.search(r"(?<![-<])>|<(?!-)|[≤≥]", text)
        ):
            cause, at = needs_quotes(word[1]), word.start()  # with no comparison, it cannot be a difference
        raise InputError(cause, None, *place_of(at, text)) from None


def needs_quotes(name: str) -> str:
    return f"a name such as {quote(name)} goes in double quotes, or is spelt with _"


@dataclass(slots=True)
class _Pending:
    """An operator or open bracket. A bracket's `symbol` is its function, if any; its values start at `base`."""

    symbol: str
    binding: int
    at: int
    base: int = 0


class _Parser:
    def __init__(self, binding: dict[str, int]) -> None:
        self._binding = binding
        self.circuit = Circuit()
        self.at = 0  # the offset to blame for an error
        self._operators = Operators(self.circuit)
        self._values: list[Value] = []
        self._pending: list[_Pending] = []
        self._wants_value = True
        self._last: tuple[Kind, str] | None = None
        self._depth = {_BRACKET: 0, _PREFIX: 0}
        self._voters: int | None = None  # of each game so far
        self._weights = 0  # of all the games so far
        self._words: dict[int, str] = {}  # the operators that are spelt as words, by their offsets

    def measure(self, text: str, dialect: Dialect) -> None:
        """Refuse a formula whose runs, such as x1..x9, would pass the size limit, before expanding any."""
        size = len(text)
        for kind, token, self.at in tokens(text if ".." in text or "…" in text else "", dialect):
            if kind is Kind.RUN:
                size += len(token) * len(Run.parse(token).numbers) // 2
            if size > FORMULA_BYTES:
                raise InputError(_TOO_LONG)

    def take(self, kind: Kind, token: str, at: int) -> None:
        self.at = at
        if kind is Kind.WORD:
            self._words[at] = token
            kind, token = Kind.SYMBOL, OPERATOR_WORDS[token.lower()]
        if kind is Kind.STRAY:
            hint = _MISTAKES.get(token, "the operators are ! & ^ | -> <->")
            raise InputError(f"{quote(token)} has no meaning in a formula; {hint}")
        word = token.lower() if kind is Kind.CALL else ""
        if word == "not" or (word in OPERATOR_WORDS and not self._wants_value):  # as in `a and (b or c)`
            self.take(Kind.SYMBOL, OPERATOR_WORDS[word], at)
            self.take(Kind.SYMBOL, "(", at + len(token))
            return
        if self._wants_value:
            self._take_value(kind, token)
        else:
            self._take_operator(kind, token)
        self._last = kind, token

    def finish(self) -> int:
        if self._last is None:
            raise InputError("the formula is empty")
        if self._wants_value:
            self._refuse_word_as_name()
            raise InputError(f"the formula ends after {quote(self._last[1])}; a name, number or ( must follow")
        self._reduce(_BRACKET)
        if self._pending:
            self.at = self._pending[-1].at
            raise InputError("this bracket is never closed")
        return self._operators.literal(self._values[0])

    def _take_value(self, kind: Kind, token: str) -> None:
        if kind is Kind.NAME:
            self._values.append(self.circuit.variable(token))
        elif kind is Kind.NUMBER:
            number = exact(token)
            self._values.append(Sum({}, number.numerator if number.denominator == 1 else number))
        elif kind is Kind.RUN:
            self._take_run(token)
        elif kind is Kind.GAME:
            self._take_game(token)
        elif kind is Kind.CALL:
            if token.lower() not in FUNCTIONS:
                raise InputError(f"there is no function {quote(token)}; there are {', '.join(FUNCTIONS)}")
            self._open(token.lower(), _BRACKET)
        elif token == "(":
            self._open("", _BRACKET)
        elif token in ("!", "-", "+"):
            self._open(token, _PREFIX)
        else:
            self._refuse_word_as_name()
            raise InputError(f"expected a name, a number or (, but found {quote(token)}")
        self._wants_value = kind in (Kind.CALL, Kind.SYMBOL)

    def _refuse_word_as_name(self) -> None:
        """Where a value is missing, blame a word such as OR that stands in its place, or a NOT before it."""
        negation = self._pending[-1].at if self._pending and self._pending[-1].symbol == "!" else -1
        for at in (self.at, negation):
            if word := self._words.get(at):
                self.at = at
                raise InputError(
                    f"{quote(word)} is an operator,"
                    f" and a name must stand {'here' if at != negation else 'after it'};"
                    f' if it is a name, put it in double quotes, as in "{word}"'
                )

    def _take_game(self, text: str) -> None:
        literal, voters = add_game(self.circuit, text)
        if self._voters not in (None, voters):
            raise InputError(
                f"this game has {count(voters, 'weight')}, and the one before it has {self._voters:,};"
                " joined games need a weight for each voter, so write 0 for one who has no say"
            )
        self._values.append(literal)
        self._voters, self._weights = voters, self._weights + voters
        if 8 * self._weights > FORMULA_BYTES:
            raise InputError(_TOO_LONG)

    def _take_run(self, run: str) -> None:
        if not (self._pending and self._pending[-1].binding == _BRACKET and self._pending[-1].symbol):
            raise InputError(f"a run must be a whole argument of a function, as in sum({shorten(run)})")
        expect(_BYTES_PER_ARGUMENT * len(self._values))
        self._values += map(self.circuit.variable, Run.parse(run).names())

    def _open(self, symbol: str, binding: int) -> None:
        self._depth[binding] += 1
        if self._depth[binding] > FORMULA_NESTING + (binding == _PREFIX):  # the innermost name may be negated
            raise InputError(f"a formula may nest {FORMULA_NESTING:,} deep; this one nests deeper")
        self._pending.append(_Pending(symbol, binding, self.at, len(self._values)))

    def _take_operator(self, kind: Kind, token: str) -> None:
        last_kind = self._last and self._last[0]
        if kind is Kind.SYMBOL and token in (")", ","):
            self._end_argument(token)
        elif last_kind is Kind.RUN:
            raise InputError("a run must be a whole argument of a function, so , or ) must follow it")
        elif kind is Kind.SYMBOL and token in _BINDING:
            self._reduce(self._binding[token] - (token != "->"))  # only -> groups to the right
            self._pending.append(_Pending(token, self._binding[token], self.at))
        else:
            hint = "a weight is written 2*a" if last_kind is Kind.NUMBER else "such as & or |"
            raise InputError(f"expected an operator ({hint}) before {quote(token)}")
        self._wants_value = token != ")"

    def _end_argument(self, token: str) -> None:
        self._reduce(_BRACKET)
        if token == ",":
            if not (self._pending and self._pending[-1].symbol):
                raise InputError("a comma belongs between a function's arguments; decimals are written 0.5")
            return
        if not self._pending:
            raise InputError("this bracket was never opened")
        bracket = self._pending.pop()
        self._depth[_BRACKET] -= 1
        if bracket.symbol:
            self.at = bracket.at
            self._values[bracket.base :] = [self._operators.call(bracket.symbol, self._values[bracket.base :])]
        elif isinstance(inner := self._values[-1], Comparison):
            self._values[-1] = inner.holds  # (a < b) < c is no chain of comparisons

    def _reduce(self, floor: int) -> None:
        """Apply the pending operators that bind tighter than this."""
        at = self.at
        while self._pending and self._pending[-1].binding > floor:
            operator, right = self._pending.pop(), self._values.pop()
            self.at = operator.at
            if operator.binding == _PREFIX:
                self._depth[_PREFIX] -= 1
                self._values.append(self._operators.prefix(operator.symbol, right))
            else:
                self._values[-1] = self._operators.infix(operator.symbol, self._values[-1], right)
        self.at = at
