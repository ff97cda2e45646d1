"""A fitted classifier as explicit terms in the user's units. Using one needs NumPy alone.

Rows reach it as *cells*: floats with a column for each of the space's. A numeric column holds its value, or NaN
if that is missing. A categorical one holds the index of its level, or −1 for a level that it does not have.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from oracle.answers.annotations import Variable
from oracle.answers.classifiers.base import row_blocks
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.concepts.formats.encoding import UNSEEN
from oracle.concepts.missing import missing_cells
from oracle.concepts.space import BINARY_LEVELS, Space


@dataclass(frozen=True, slots=True)
class Factor:
    """A function of one column, by its index. Terms are products of these.

    With a `level`, it is 1 where the column has that level or number, and else 0. With `missing`, it is 1 where
    the number is missing. Otherwise it is (number − `origin`) / `unit`, where `fill` stands for a missing
    number. The origin is 0 and the unit 1, unless floating point would then lose the column's digits.
    """

    column: Variable
    level: str | None = None
    missing: bool = False
    origin: float = 0.0
    unit: float = 1.0
    fill: float = 0.0

    def values(self, space: Space, cells: Floats) -> Floats:
        """Return its value in each of its column's cells. An unseen level is an equal mix of the known ones."""
        if self.missing:
            return np.isnan(cells).astype(float)
        if self.level is None:
            return (np.where(np.isnan(cells), self.fill, cells) - self.origin) / self.unit
        if levels := space.all_columns[self.column].levels:
            return np.where(cells == UNSEEN, 1 / len(levels), cells == levels.index(self.level))
        return np.asarray(cells == float(self.level), float)

    def describe(self, space: Space) -> str:
        """Return its name, such as `age`, `[sex=male]` or `(year − 2000)`."""
        column = space.all_columns[self.column]
        if self.missing:
            return f"[{column.name} is missing]"
        if self.level is not None:
            return column.name if column.levels == BINARY_LEVELS else f"[{column.name}={self.level}]"
        moved = (
            f"({column.name} {'−+'[self.origin < 0]} {abs(self.origin):.15g})" if self.origin else column.name
        )
        return moved if self.unit == 1 else f"({moved} / {self.unit:g})"


@dataclass(frozen=True, slots=True)
class FittedTerm:
    """A product of `factors`, by index, with its coefficient in the log-odds of each class but the first."""

    factors: tuple[int, ...]
    coefficients: tuple[float, ...]


class _Arrays(NamedTuple):
    """The coefficients, arranged so that matrix products do nearly all the work.

    A product of several factors is a *stem* times its last factor. `products[f, s]` has the coefficients of
    stem s times factor `joined[f]`. A row of `stems` has places in `joined`, padded with −1.
    """

    constant: Floats
    linear: Floats
    joined: Ints
    stems: Ints
    products: Floats


@dataclass(frozen=True)
class FittedModel:
    """The log-odds of each class against the first, as a sum of terms. It holds no training row."""

    factors: tuple[Factor, ...]
    terms: tuple[FittedTerm, ...]

    def __repr__(self) -> str:
        return f"<FittedModel: {len(self.terms):,} terms>"

    def __getstate__(self) -> dict[str, Any]:
        return {"factors": self.factors, "terms": self.terms}

    def names(self, space: Space) -> list[str]:
        """Return each term in the user's names, such as `[sex=male]·age^2`. The constant is `1`."""
        names = [factor.describe(space) for factor in self.factors]

        def power(factor: int, repeats: int) -> str:
            return names[factor] + f"^{repeats}" * (repeats > 1)

        return [
            "·".join(power(f, len(list(run))) for f, run in groupby(term.factors)) or "1" for term in self.terms
        ]

    def log_odds(self, space: Space, cells: Any) -> Floats:
        """Return the log-odds of each class (columns) against the first, for dense or SciPy's CSR cells.

        A row that is too far out for floating point gets some that are not finite.
        """
        arrays, every = self._arrays, np.arange(len(self.factors))
        odds = np.tile(arrays.constant, (cells.shape[0], 1))
        with np.errstate(over="ignore", invalid="ignore"):
            if not isinstance(cells, np.ndarray):
                # Factors that are their columns' own numbers are multiplied out without making those dense.
                plain = np.array(
                    [f.level is None and (f.missing, f.origin, f.unit) == (False, 0, 1) for f in self.factors],
                    bool,
                )
                factors = [self.factors[f] for f in every[plain]]
                numbers = cells[:, np.array([factor.column for factor in factors], np.int64)]
                fills = np.array([factor.fill for factor in factors])
                numbers.data = np.where(np.isnan(numbers.data), fills[numbers.indices], numbers.data)
                odds, every = odds + numbers @ arrays.linear[plain], every[~plain]
            width = len(every) + len(arrays.joined) + arrays.products[:1].size
            for rows in row_blocks(np.arange(len(odds)), width // 8):
                block = cells[rows]
                odds[rows] += self.factor_values(space, block, every) @ arrays.linear[every]
                if len(arrays.joined):
                    values = self.factor_values(space, block, arrays.joined)
                    padded = np.column_stack([values, np.ones(len(rows))])
                    sums = np.tensordot(values, arrays.products, 1)
                    odds[rows] += np.einsum("rs,rsc->rc", padded[:, arrays.stems].prod(axis=2), sums)
        return np.column_stack([np.zeros(len(odds)), odds])

    def factor_values(self, space: Space, cells: Any, chosen: Sequence[int] | Ints) -> Floats:
        """Return the value of each chosen factor (columns) in each row."""
        factors = [self.factors[f] for f in chosen]
        own = cells[:, np.array([factor.column for factor in factors], np.int64)]
        columns = own.T if isinstance(own, np.ndarray) else own.toarray().T
        values = [factor.values(space, column) for factor, column in zip(factors, columns, strict=True)]
        return np.reshape(values, (len(factors), cells.shape[0])).T

    @cached_property
    def _arrays(self) -> _Arrays:
        width, products = (
            len(self.terms[0].coefficients),
            [term for term in self.terms if len(term.factors) > 1],
        )
        linear = np.zeros((len(self.factors) + 1, width))
        for term in self.terms:
            if len(term.factors) < 2:
                linear[term.factors[0] if term.factors else -1] += term.coefficients
        joined = {f: at for at, f in enumerate(sorted({f for term in products for f in term.factors}))}
        stems = {stem: at for at, stem in enumerate(dict.fromkeys(term.factors[:-1] for term in products))}
        weights = np.zeros((len(joined), len(stems), width))
        for term in products:
            weights[joined[term.factors[-1]], stems[term.factors[:-1]]] += term.coefficients
        longest = max(map(len, stems), default=0)
        padded = [[joined[f] for f in stem] + [-1] * (longest - len(stem)) for stem in stems]
        return _Arrays(
            linear[-1], linear[:-1], np.array(list(joined), np.int64), np.array(padded, np.int64), weights
        )


def cells_of(space: Space, points: Ints) -> Floats:
    """Return encoded points as cells. A number that is too large for floating point becomes infinite."""
    units = [10**column.places for column in space.all_columns]
    if points.dtype != object and max(units, default=1) <= 10**22:
        cells = points / np.array(units, float)
    else:
        cells = quotients(points, np.array(units, object))
    return np.where(missing_cells(space.columns or (), points), np.nan, cells)


def quotients(values: Ints, units: Ints) -> Floats:
    """Divide integers of any size. A quotient that is too large for floating point becomes infinite."""
    return np.asarray(np.frompyfunc(_quotient, 2, 1)(values.astype(object), units), float)


def _quotient(value: int, unit: int) -> float:
    try:
        return value / unit
    except OverflowError:
        return np.inf
