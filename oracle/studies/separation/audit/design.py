"""The design matrix of a regression, kept sparse, with categorical columns coded as R codes them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from itertools import product

import numpy as np

from oracle.base.arithmetic.integers import Ints, holding, largest
from oracle.base.errors import InputError
from oracle.base.limits import Budget
from oracle.base.wording import listing, quote
from oracle.concepts.formats.cells.levels import find_level
from oracle.concepts.regression import HIGHEST_POWER, Effect, Regression, Regressor
from oracle.concepts.space import BINARY_LEVELS
from oracle.concepts.table import Table
from oracle.studies.separation.audit.model import INTERCEPT
from oracle.studies.separation.audit.sparse import Matrix

_MOST_CELLS = 10_000
"""An interaction with more combinations of levels has coefficients only for those that occur."""


@dataclass(frozen=True)
class Design:
    """A column of the `matrix` for each of the `names`. It holds the term's values times 10^`places`."""

    matrix: Matrix
    names: list[str]
    places: list[int]


def design_of(table: Table, regression: Regression, budget: Budget) -> Design:
    rows, levels = len(table.labels), cache(partial(levels_of, table))
    budget.reserve(100 * rows * len(regression.effects), "the values of the terms")
    nothing = np.zeros(0, np.int64)
    entries, names, places = [(nothing, nothing, nothing)], list[str](), list[int]()
    for effect, contrasted in _codings(regression):
        budget.check()
        values, decimals = _numbers(table, effect, budget)
        codes, labels = [], []
        for each in effect.regressors:
            if each.categorical:
                own, ranks, reference = levels(each)
                dropped = reference if each in contrasted else len(own)
                codes.append(np.where(ranks == dropped, -1, ranks - (ranks > dropped)))
                labels.append([f"[{each.column}={level}]" for at, level in enumerate(own) if at != dropped])
            else:
                codes.append(np.zeros(rows, np.int64))
                labels.append([each.column + f"^{each.power}" * (each.power > 1)])
        # The last regressor goes first, so that the first varies fastest.
        cells = np.array(codes[::-1], np.int64).reshape(len(codes), rows).T
        present = np.flatnonzero((cells >= 0).all(axis=1))
        listed, columns = _combinations(cells[present], [len(own) for own in labels[::-1]])
        entries.append((present, len(names) + columns, values[present]))
        names += ["·".join(map(list.__getitem__, labels, cell[::-1])) or INTERCEPT for cell in listed]
        places += [decimals] * len(listed)
    owners, columns, values = map(np.concatenate, zip(*entries, strict=True))
    return Design(Matrix.of(owners, columns, values, rows, len(names)), names, places)


def _codings(regression: Regression) -> Iterator[tuple[Effect, set[Regressor]]]:
    """Yield each term with the regressors that lose their reference level in it.

    One does if the term without it is already in the model, alone or crossed with other categorical columns.
    """
    earlier: defaultdict[frozenset[Regressor], list[set[Regressor]]] = defaultdict(list)
    for effect in regression.effects:
        factors, alike = set(effect.regressors) - effect.numbers, earlier[effect.numbers]
        yield effect, {each for each in factors if any(map((factors - {each}).issubset, alike))}
        alike.append(factors)


def _combinations(cells: Ints, sizes: list[int]) -> tuple[list[tuple[int, ...]], Ints]:
    """Return the combinations of levels that get a coefficient, and each row's index among them."""
    if math.prod(sizes) > _MOST_CELLS:
        listed, columns = np.unique(cells, axis=0, return_inverse=True)
        return list(map(tuple, listed.tolist())), columns.ravel()
    strides = np.array([math.prod(sizes[at + 1 :]) for at in range(len(sizes))], np.int64)
    return list(product(*map(range, sizes))), cells @ strides


def _numbers(table: Table, effect: Effect, budget: Budget) -> tuple[Ints, int]:
    """Return the product of a term's numbers at each row, and its decimal places."""
    values, places = np.ones(len(table.labels), np.int64), 0
    for each in effect.numbers:
        axis = axis_of(table, each.column)
        if table.columns[axis].levels not in ((), BINARY_LEVELS) or not 1 <= each.power <= HIGHEST_POWER:
            raise InputError(f"{each} is no number that a regression can use")
        bound = max(1, largest(values)) * max(1, largest(table.values[:, axis])) ** each.power
        budget.reserve(len(values) * bound.bit_length() // 4, "the values of the terms")
        values = holding(values, bound) * holding(table.values[:, axis], bound) ** each.power
        places += table.columns[axis].places * each.power
    return values, places


def axis_of(table: Table, name: str) -> int:
    if name not in table.variables:
        raise InputError(f"the model needs the column {quote(name)}, but has {listing(table.variables, 12)}")
    return table.variables.index(name)


def levels_of(table: Table, regressor: Regressor) -> tuple[list[str], Ints, int]:
    """Return the levels that occur, each row's index among them, and that of the reference level."""
    column = table.columns[axis := axis_of(table, regressor.column)]
    values, ranks = np.unique(table.values[:, axis], return_inverse=True)
    levels = [
        column.levels[value] if column.levels else f"{Decimal(f'{value}e-{column.places}'):f}"
        for value in values.tolist()
    ]
    reference = 0 if regressor.reference is None else find_level(regressor.reference, levels)
    if reference is None:
        raise InputError(
            f"the reference level {quote(regressor.reference or '')} is not one of those of"
            f" {quote(column.name)}: {listing(levels, 20)}"
        )
    return levels, ranks, reference
