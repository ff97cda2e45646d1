"""A plane through a table's numeric columns on which to draw its rows and its polynomial's regions.

Two columns span the plane. Any others follow their least-squares fit to those two, so the plane passes as
near the rows as it can. This is only a picture, so floating point will do.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Floats, Ints, largest
from oracle.concepts.table import Table
from oracle.studies.explain.missing import missing_cells

_CANDIDATES = 8


@dataclass(frozen=True, eq=False)
class Plane:
    """`fit` takes (1, x, y) to a value for every column."""

    axes: tuple[int, ...]
    fit: Floats

    @classmethod
    def through(cls, values: Floats, axes: tuple[int, ...]) -> Plane:
        fit = np.linalg.lstsq(np.column_stack([np.ones(len(values)), values[:, axes]]), values)[0]
        fit[:, axes] = np.eye(len(axes) + 1)[:, 1:]
        return cls(axes, fit)

    def scores(self, polynomial: Polynomial, places: Floats) -> Floats:
        """Each class's score (columns) at each place on the plane (rows). Every column must be numeric."""
        points, weights = self.fit[0] + places @ self.fit[1:], np.atleast_2d(polynomial.weights)
        scaled = (weights / largest(weights)).astype(float)
        scores = np.zeros((len(points), len(weights)))
        for term, column in zip(polynomial.terms, scaled.T, strict=True):
            scores += np.outer(points[:, list(term)].prod(axis=1), column)
        return scores if len(weights) > 1 else np.column_stack([-scores, scores])

    def misplaced(self, polynomial: Polynomial, values: Floats, labels: Ints) -> int:
        """How many rows are drawn in another class's region."""
        return int((self.scores(polynomial, values[:, self.axes]).argmax(axis=1) != labels).sum())


def real_values(table: Table, rows: Ints) -> Floats | None:
    """These rows as the user wrote them, unless a column is too large or too small to draw.

    A missing number is NaN.
    """
    units = np.array([Fraction(1, 10**column.places) for column in table.columns])
    values = table.values[rows].astype(object) * units
    peaks = np.abs(values).max(axis=0)
    if not all(not peak or 1e-100 < peak < 1e100 for peak in peaks):
        return None
    return np.where(missing_cells(table.columns, table.values[rows]), np.nan, values.astype(float))


def telling_columns(values: Floats, labels: Ints, weights: Floats, numeric: list[int]) -> list[int]:
    """The few columns that best tell the classes apart, best first.

    Each is judged by the share of its variance that lies between the classes, in the rows that have a value,
    times the share of rows that do.
    """

    def telling(column: int) -> float:
        known = ~np.isnan(values[:, column])
        if not known.any():
            return -1
        own, shares = labels[known], weights[known] / weights.sum()
        centred = values[known, column] - np.average(values[known, column], weights=shares)
        sizes, sums = np.bincount(own, shares), np.bincount(own, shares * centred)
        between = (sums[sizes > 0] ** 2 / sizes[sizes > 0]).sum()
        return float(shares.sum() * between / max(shares @ centred**2, between + np.finfo(float).tiny))

    return sorted(numeric, key=telling, reverse=True)[:_CANDIDATES]


def best_plane(values: Floats, labels: Ints, columns: list[int], polynomial: Polynomial) -> Plane:
    """The plane of the two of these columns that give the most faithful picture. No value may be missing."""
    pairs = combinations(columns, min(2, len(columns)))
    planes = (Plane.through(values, tuple(sorted(axes))) for axes in pairs)
    return min(planes, key=lambda plane: plane.misplaced(polynomial, values, labels))
