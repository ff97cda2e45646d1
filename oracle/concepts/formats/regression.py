"""Reads R's model formulas, such as `y ~ a*b + C(site)`. formulaic parses them, and nothing is evaluated."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeAlias

from oracle.base.errors import InputError
from oracle.base.machine import is_installed
from oracle.base.wording import listing, quote
from oracle.concepts.formats.cells.levels import find_level
from oracle.concepts.kinds import Concept
from oracle.concepts.regression import HIGHEST_POWER, Effect, Regression, Regressor, listed_terms
from oracle.concepts.space import BINARY_LEVELS, Column
from oracle.concepts.table import Table

_MOST_TERMS = 20_000
_LONGEST = 100_000
_NAME = r"\s*(?:`(?P<quoted>[^`]+)`|(?P<name>[\w.]+))\s*"
_POWER = re.compile(rf"I\({_NAME}(?:\^|\*\*)\s*(?P<power>[1-9][0-9]?)\s*\)")
_LEVELS = re.compile(
    rf"C\({_NAME}(?:,\s*(?:(?:contr\.)?[Tt]reatment\s*(?:(?P<call>\()|,)\s*)?"
    r"""(?:(?P<key>ref|reference|base)\s*=\s*)?(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<number>-?[0-9.]+))"""
    r"\s*(?(call)\)\s*))?\)"
)
_ALLOWED = 'it may have +, -, :, *, ^, ., 0, 1, C(a), C(a, ref="level") and I(x^2)'
_WAYS_OUT = {
    "cbind": "name the successes before ~, and the column of trials with --trials",
    "factor": "write C(a)",
    "as.factor": "write C(a)",
    "relevel": 'write C(a, ref="level")',
    "poly": "write x + I(x^2)",
    "offset": "leave it out, as an offset has no bearing on separation",
    "|": "write each fixed effect as + C(a)",
    "/": "write a + a:b",
}

_Terms: TypeAlias = dict[frozenset[Regressor], tuple[Regressor, ...]]


@dataclass(frozen=True)
class WrittenRegression:
    """A parsed formula, before it meets a table.

    Attributes:
        target: the name before the ~.
        named: each regressor that is written out, in order.
        has_dot: whether `.` stands for the other columns.
        counted: the regressors whose reference was given as `base=2`, which R takes for the second level.
        tree: formulaic's syntax tree of the right side.
    """

    target: str
    named: tuple[Regressor, ...]
    has_dot: bool
    counted: frozenset[Regressor]
    tree: Any

    def effects(self, others: Sequence[str]) -> list[Effect]:
        """Return the terms in R's order, where `.` stands for the `others`."""
        expansion = _Expansion(others)
        try:
            terms = expansion.terms(self.tree, True)
        except RecursionError:
            raise InputError("the regression is nested too deeply") from None
        return [Effect()] * expansion.intercept + [Effect(term) for term in sorted(terms.values(), key=len)]


@lru_cache(8)
def parse_regression(text: str) -> WrittenRegression:
    """Parse a formula. Whatever is not supported raises an `InputError` that names it."""
    if len(text) > _LONGEST:
        raise InputError(f"a regression may have {_LONGEST:,} characters")
    if not is_installed("formulaic"):
        raise InputError("reading a regression needs formulaic, which the light client lacks; install it")
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultOperatorResolver
    from formulaic.parser.algos.tokenize import tokenize
    from formulaic.parser.algos.tokens_to_ast import tokens_to_ast

    try:
        tokens: list[Any] = list(tokenize(text))
        for token in tokens:
            _refuse_unsupported(token)
        tree: Any = tokens_to_ast(tokens, DefaultOperatorResolver())
    except FormulaicError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"the regression {quote(text)} cannot be read: {cause}") from None
    if _symbol(tree) != "~" or len(tree.args) != 2 or _symbol(tree.args[0]) or not _is_name(tree.args[0]):
        raise InputError(f"the regression {quote(text)} must open with one column and ~, as in y ~ a + b")
    leaves = [token for token in tokens if token is not tree.args[0]]
    named = {token: _regressor(token) for token in leaves if _is_name(token) or token.kind.value == "python"}
    counted = {
        regressor
        for token, regressor in named.items()
        if (found := _LEVELS.fullmatch(token.token)) and found["key"] == "base" and found["number"]
    }
    has_dot = any(token.token == "." for token in leaves)
    written = WrittenRegression(
        tree.args[0].token, tuple(named.values()), has_dot, frozenset(counted), tree.args[1]
    )
    written.effects(())  # so that a misplaced operator is refused before any table is read
    return written


def _symbol(node: Any) -> str | None:
    return str(node.operator.symbol) if hasattr(node, "operator") else None


def _is_name(token: Any) -> bool:
    return bool(token.kind.value == "name" and token.token != ".")


def _refuse_unsupported(token: Any) -> None:
    kind, text = token.kind.value, token.token
    if kind == "python" and not (_POWER.fullmatch(text) or _LEVELS.fullmatch(text)):
        raise _unsupported(text, text.partition("(")[0])
    if kind in ("operator", "context") and (odd := text.strip("~+-:*^() ")):
        raise _unsupported("%in%" if odd == "in" else odd, odd)


def _unsupported(text: str, key: str = "") -> InputError:
    return InputError(
        f"the regression has {quote(text)}, which is not supported; {_WAYS_OUT.get(key, _ALLOWED)}"
    )


def _regressor(token: Any) -> Regressor:
    if _is_name(token):
        return Regressor(token.token)
    if found := _POWER.fullmatch(token.token):
        return Regressor(found["quoted"] or found["name"], int(found["power"]))
    if not (found := _LEVELS.fullmatch(token.token)):
        raise _unsupported(token.token)
    reference = next((found[key] for key in ("double", "single", "number") if found[key] is not None), None)
    return Regressor(found["quoted"] or found["name"], categorical=True, reference=reference)


class _Expansion:
    """Multiplies a syntax tree out. formulaic's own expansion has no bound on its size."""

    def __init__(self, others: Sequence[str]) -> None:
        self._others, self.intercept = others, True

    def terms(self, node: Any, added: bool | None) -> _Terms:
        """`added` says whether the node is added or taken away. It is None inside a product."""
        summands = []
        while _symbol(node) in ("+", "-"):  # a long sum leans left, and would be too deep to recurse into
            summands.append((_symbol(node) == "+", node.args[-1]))
            node = node.args[0] if len(node.args) == 2 else None
        terms = {} if node is None else self._product(node, added)
        for plus, summand in reversed(summands):
            more = self.terms(summand, None if added is None else added == plus)
            for key, term in more.items():
                if plus:
                    terms.setdefault(key, term)
                else:
                    terms.pop(key, None)
            _check_size(len(terms))
        return terms

    def _product(self, node: Any, added: bool | None) -> _Terms:
        if (symbol := _symbol(node)) is None:
            return self._leaf(node, added)
        if symbol not in (":", "*", "^", "**"):
            raise _unsupported("a second ~" if symbol == "~" else symbol)
        left, right = self.terms(node.args[0], None), node.args[1]
        if symbol in (":", "*"):
            right = self.terms(right, None)
            return _crossed(left, right) if symbol == ":" else left | right | _crossed(left, right)
        if _symbol(right) or not re.fullmatch("[1-9][0-9]?", right.token):
            raise InputError(f"in a regression, ^ must be followed by a whole number from 1 to {HIGHEST_POWER}")
        terms = left
        for _ in range(min(int(right.token), len(left)) - 1):
            terms = terms | _crossed(terms, left)
        return terms

    def _leaf(self, token: Any, added: bool | None) -> _Terms:
        if token.token == ".":
            regressors = [Regressor(name) for name in self._others]
        elif token.kind.value != "value":
            regressors = [_regressor(token)]
        elif token.token in ("0", "1") and added is not None:
            regressors, self.intercept = [], added == (token.token == "1")
        else:
            raise _unsupported(token.token + " inside a product" * (token.token in ("0", "1")))
        return {frozenset([each]): (each,) for each in regressors}


def _crossed(left: _Terms, right: _Terms) -> _Terms:
    _check_size(len(left) * len(right) // 4)
    terms: _Terms = {}
    for first in left.values():
        for second in right.values():
            terms.setdefault(frozenset(first + second), tuple(dict.fromkeys(first + second)))
    return terms


def _check_size(terms: int) -> None:
    if terms > _MOST_TERMS:
        raise InputError(f"the regression stands for too many terms; the limit is {_MOST_TERMS:,}")


def regression_on(table: Table, text: str, trials: str | None = None) -> Regression:
    """Return the regression that a formula stands for on this table. `.` leaves out the column of `trials`."""
    written = parse_regression(text)
    if written.target != table.target:
        raise InputError(
            f"the regression is of {quote(written.target)}, but the table's target is {quote(table.target)};"
            " give `read` or `from_rows` the same regression"
        )
    effects = written.effects([name for name in table.variables if name != trials])
    return fitted_to(table, effects, written.counted)


def fitted_to(
    table: Table, effects: Iterable[Effect], counted: frozenset[Regressor] = frozenset()
) -> Regression:
    """Return the regression in which each column of levels is categorical. As in R, 0 and 1 are numbers."""
    columns = dict(zip(table.variables, table.columns, strict=True))
    declared = table.reading.as_typed if table.reading else ()

    def fitted(regressor: Regressor) -> Regressor:
        if (column := columns.get(regressor.column)) is None:
            raise InputError(
                f"the regression names {quote(regressor.column)}, but the table's columns are"
                f" {listing(table.variables, 12) or 'only its target'};"
                " if it was left out, give `read` or `from_rows` the same regression"
            )
        if regressor in counted:
            return replace(regressor, reference=_counted_reference(column, regressor.reference or ""))
        if column.numeric or (column.levels == BINARY_LEVELS and column.name not in declared):
            return regressor
        if regressor.power > 1:
            raise InputError(f"the regression has {regressor}, but {quote(column.name)} holds levels")
        return replace(regressor, categorical=True)

    distinct: dict[frozenset[Regressor], Effect] = {}
    for effect in effects:
        regressors = tuple(dict.fromkeys(map(fitted, effect.regressors)))
        distinct.setdefault(frozenset(regressors), Effect(regressors))
    return Regression(table.target, tuple(distinct.values()))


def _counted_reference(column: Column, number: str) -> str:
    """R counts the levels for `base=2`, while formulaic looks for the level 2. They must not disagree."""
    if not number.isdecimal() or not 1 <= int(number[:9]) <= len(column.levels):
        return number
    level = column.levels[int(number) - 1]
    if find_level(number, column.levels) not in (None, int(number) - 1):
        raise InputError(
            f"base={number} for {quote(column.name)} may be the level {number}, or as in R the level"
            f" {quote(level)}; write ref={number} or ref={level!r}"
        )
    return level


def regression_terms(table: Concept, regression: str) -> list[list[str]]:
    """Return the `terms` with which `solve` and `to_pulp` ask about the model of one of R's formulas.

    >>> from oracle import from_rows
    >>> table = from_rows({"x": [1, 2, 3], "g": ["u", "v", "v"], "y": [0, 1, 0]}, regression="y ~ x:g")
    >>> regression_terms(table, "y ~ x:g")
    [['x'], ['x', 'g']]

    Raises:
        InputError: the formula cannot be read, does not fit the table, or has no intercept.
    """
    if not isinstance(table, Table):
        raise InputError("a regression needs a table with rows and a target, such as a CSV file")
    return listed_terms(regression_on(table, regression), table)
