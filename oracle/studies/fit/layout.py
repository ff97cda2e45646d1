"""From cells (see `model`) to the matrix that is fitted: the numbers, then an indicator for each level."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, issparse

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.concepts.formats.cells.column import FEW_LEVELS
from oracle.concepts.space import BINARY_LEVELS, Space

Matrix = Any
"""Floats in a 2-D array or a `csr_array`. A sparse one stays sparse throughout."""

_WIDEST_DENSE = 16
"""Indicators are held sparse if a categorical column has more levels than this on average."""


class Layout(NamedTuple):
    """Which columns of the cells enter the matrix as `numbers`, and which of their values get indicators.

    A column of 0 and 1 is a number. One of a few distinct integers may hold amounts or codes, so it enters both
    ways. A column that marks missing numbers does not enter, since `Scaling` adds its own.
    """

    numbers: Ints
    levels: dict[int, Floats]

    @classmethod
    def of(cls, space: Space, cells: Matrix) -> Layout:
        """Decide the layout from the training rows."""
        numbers, levels = [], {}
        for axis, column in enumerate(space.all_columns):
            if column.indicates is not None:
                continue
            if column.levels not in ((), BINARY_LEVELS):
                levels[axis] = np.arange(len(column.levels), dtype=float)
                continue
            numbers.append(axis)
            if not issparse(cells):
                values = np.unique(cells[:, axis][~np.isnan(cells[:, axis])])
                if 2 < len(values) <= FEW_LEVELS and not (values % 1).any() and abs(values).max() < 2**53:
                    levels[axis] = values
        return cls(np.array(numbers, np.int64), levels)

    @property
    def axes(self) -> Ints:
        """For each column of the matrix, the column of the cells that it comes from."""
        return np.concatenate([self.numbers, *(np.full(len(own), axis) for axis, own in self.levels.items())])

    def matrix(self, cells: Matrix) -> Matrix:
        """Return the matrix for some cells. A value that has no indicator sets none."""
        numbers, rows, places, width = cells[:, self.numbers], [np.zeros(0, int)], [np.zeros(0, int)], 0
        for axis, values in self.levels.items():
            column, order = dense_columns(cells, [axis])[:, 0], np.argsort(values)
            at = order[np.searchsorted(values, column, sorter=order).clip(max=len(values) - 1)]
            rows.append(np.flatnonzero((values[at] == column) | (np.isnan(values[at]) & np.isnan(column))))
            places.append(width + at[rows[-1]])
            width += len(values)
        ones = np.concatenate(rows), np.concatenate(places)
        indicators = csr_array((np.ones(len(ones[0])), ones), (cells.shape[0], width))
        if issparse(numbers) or width > _WIDEST_DENSE * (len(self.levels) + len(self.numbers)):
            return hstack([csr_array(numbers), indicators], "csr")
        return np.hstack([numbers, indicators.toarray()])


def dense_columns(cells: Matrix, axes: Any) -> Floats:
    """Return some columns of dense or sparse cells as an array."""
    return np.asarray(cells[:, axes].toarray() if issparse(cells) else cells[:, axes])
