"""A regression as a statistician writes it: a target, and terms that are products of a table's columns."""

import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from oracle.base.errors import InputError
from oracle.base.wording import quote
from oracle.concepts.table import Table

HIGHEST_POWER = 99
_MOST_FACTORS = 16


class RegressionFamily(StrEnum):
    """What the outcome is: one of two classes or successes out of trials, a class, a rank, or a count."""

    BINOMIAL = "binomial"
    MULTINOMIAL = "multinomial"
    ORDINAL = "ordinal"
    POISSON = "poisson"


@dataclass(frozen=True, slots=True)
class Regressor:
    """A `column` as a number raised to a `power`; or as `categorical`, perhaps with a `reference` level."""

    column: str
    power: int = 1
    categorical: bool = False
    reference: str | None = None

    def __str__(self) -> str:
        name = _quoted(self.column)
        if self.categorical:
            return f"C({name})" if self.reference is None else f"C({name}, ref={self.reference!r})"
        return name if self.power == 1 else f"I({name}^{self.power})"


@dataclass(frozen=True, slots=True)
class Effect:
    """A term of a formula: the product of some regressors. The product of none is the intercept."""

    regressors: tuple[Regressor, ...] = ()

    @property
    def numbers(self) -> frozenset[Regressor]:
        return frozenset(each for each in self.regressors if not each.categorical)


@dataclass(frozen=True, slots=True)
class Regression:
    """A formula with every term written out, in R's order: the intercept, main effects, then interactions."""

    target: str
    effects: tuple[Effect, ...] = ()

    @property
    def regressors(self) -> list[Regressor]:
        return list(dict.fromkeys(each for effect in self.effects for each in effect.regressors))

    def __str__(self) -> str:
        terms = [":".join(map(str, effect.regressors)) for effect in self.effects if effect.regressors]
        opening = ["0"] if Effect() not in self.effects else [] if terms else ["1"]
        return f"{_quoted(self.target)} ~ {' + '.join(opening + terms)}"


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[^\W\d][\w.]*", name) else f"`{name}`"


def listed_terms(regression: Regression, table: Table) -> list[list[str]]:
    """Return the products of columns that, with the constant, span the same functions as the regression.

    A listed product leaves out the first level of each column, so an interaction brings its lower products.
    """
    if all(effect.numbers for effect in regression.effects):
        raise InputError(
            "a separating polynomial always has a constant, so the regression must keep its intercept;"
            " only `separation` takes a model without one"
        )
    numeric = {column.name for column in table.columns if column.numeric}
    terms: dict[tuple[str, ...], None] = {}
    for effect in regression.effects:
        factors = [each.column for each in effect.regressors if each.categorical]
        for name in numeric.intersection(factors):
            raise InputError(f"{quote(name)} was read as numbers, so C() cannot make levels of it here")
        if len(factors) > _MOST_FACTORS:
            raise InputError(f"an interaction may have {_MOST_FACTORS} categorical columns")
        numbers = [each.column for each in effect.numbers for _ in range(each.power)]
        for size in range(len(factors) + 1):
            for chosen in combinations(factors, size):
                names = [*numbers, *chosen]
                names = [name for name in names if name in numeric] + list(set(names) - numeric)
                terms[tuple(sorted(names, key=table.variables.index))] = None
    return [list(term) for term in terms if term]
