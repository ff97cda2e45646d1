"""A plane through a table's numeric columns on which to draw its rows and its polynomial's regions.

Two columns span the plane. Any others follow their least-squares fit to those two, so the plane passes as
near the rows as it can. This is only a picture, so floating point will do.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import numpy as np

from oracle.arithmetic.integers import Floats, Ints, largest
from oracle.concept.table import Table
from oracle.proof.polynomial import Polynomial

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
    """These rows as the user wrote them, unless a column is too large or too small to draw."""
    units = np.array([Fraction(1, 10**column.places) for column in table.columns])
    values = table.values[rows].astype(object) * units
    peaks = np.abs(values).max(axis=0)
    return values.astype(float) if all(not peak or 1e-100 < peak < 1e100 for peak in peaks) else None


def best_plane(values: Floats, labels: Ints, numeric: list[int], polynomial: Polynomial | None) -> Plane:
    """Among the columns that best tell the classes apart, the two that give the most faithful picture."""
    means = np.zeros_like(values)
    for label in np.unique(labels):
        means[labels == label] = values[labels == label].mean(axis=0)
    between = means.var(axis=0)  # at most the whole variance, but for rounding
    telling = between / np.maximum(values.var(axis=0), between + np.finfo(float).tiny)
    ranked = sorted(numeric, key=lambda column: -telling[column])[:_CANDIDATES]
    planes = [Plane.through(values, tuple(sorted(axes))) for axes in combinations(ranked, min(2, len(ranked)))]
    if polynomial is None:
        return planes[0]
    return min(planes, key=lambda plane: plane.misplaced(polynomial, values, labels))
