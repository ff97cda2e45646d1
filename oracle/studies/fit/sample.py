"""Labelled rows as a regularised fit takes them: distinct, weighted, and with columns on one scale."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack, issparse

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.studies.fit.layout import Matrix

MOST_COPIES = 10**12
"""Counts are held as floats, which must still tell one row from none."""

_ROUNDING = 1e-14
"""A column whose values differ by less than this share of their size is constant."""


@dataclass(frozen=True, eq=False)
class Scaling:
    """Takes a row to one with no gaps, of mean 0 and mean square length 1 over the training rows.

    Attributes:
        fills: each column's mean, which stands in for NaN.
        gapped: the columns that had a NaN in training. An indicator of that is appended for each.
        varying: the columns, appended ones included, that are not constant. Only they are kept.
        units, centre: a kept value x becomes x / unit − centre.
    """

    fills: Floats
    gapped: Ints
    varying: Ints
    units: Floats
    centre: Floats

    @classmethod
    def of(cls, rows: Matrix, shares: Floats) -> Scaling:
        gaps = _mapped(rows, lambda cells, _: np.isnan(cells).astype(float))
        absent, gapped = shares @ gaps, np.flatnonzero(gaps.sum(axis=0))
        fills = shares @ _mapped(rows, lambda cells, _: np.nan_to_num(cells)) / np.maximum(1 - absent, 1e-12)
        rows = _filled(rows, fills, gapped)
        lows, highs = _flat(rows.min(axis=0)), _flat(rows.max(axis=0))
        peaks = np.maximum(highs, -lows)
        varying = np.flatnonzero(highs / 2 - lows / 2 > _ROUNDING * peaks)
        peaks = peaks[varying]
        units, centre = _standardising(_mapped(rows[:, varying], lambda cells, at: cells / peaks[at]), shares)
        return cls(fills, gapped, varying, peaks * units, centre)

    def apply(self, rows: Matrix) -> Centred:
        kept = _filled(rows, self.fills, self.gapped)[:, self.varying]
        scaled = _mapped(kept, lambda cells, at: cells / self.units[at])
        if issparse(rows):
            return Centred(scaled, self.centre)
        return Centred(scaled - self.centre, np.zeros(len(self.centre)))


def _standardising(rows: Matrix, shares: Floats) -> tuple[Floats, Floats]:
    """The units and the centre for columns between −1 and 1.

    A column's unit is its standard deviation, with two exceptions that keep rare values from growing large:
    an indicator keeps its unit, and a column that is mostly 0 is measured as if only half of it were.
    """
    means, used = shares @ rows, np.minimum(shares @ (rows != 0), 0.5)
    variances = shares @ rows**2 - means**2 if issparse(rows) else shares @ (rows - means) ** 2
    variances = np.maximum(variances, 0)
    units = np.sqrt(variances / (4 * used * (1 - used)))
    units[((rows != 0).sum(axis=0) == (rows == 1).sum(axis=0)) | (units == 0)] = 1
    units *= np.sqrt((variances / units**2).sum()) or 1
    return units, means / units


def _filled(rows: Matrix, fills: Floats, gapped: Ints) -> Matrix:
    filled = _mapped(rows, lambda cells, at: np.where(np.isnan(cells), fills[at], cells))
    indicators = _mapped(rows[:, gapped], lambda cells, _: np.isnan(cells).astype(float))
    return hstack([filled, indicators], "csr") if issparse(rows) else np.hstack([filled, indicators])


def _mapped(rows: Matrix, function: Callable[[Floats, Ints | slice], Floats]) -> Matrix:
    """Applies a function of cells and their columns, which must leave a sparse matrix's zeros as they are."""
    if issparse(rows):
        return csr_array((function(rows.data, rows.indices), rows.indices, rows.indptr), rows.shape, copy=True)
    return function(rows, slice(None))


def _flat(values: Matrix) -> Floats:
    return np.ravel(values.toarray() if issparse(values) else values)


@dataclass(frozen=True, eq=False)
class Centred:
    """Stands for `matrix` with `offset` taken from every row, which would fill in a sparse matrix if done."""

    matrix: Matrix
    offset: Floats

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __getitem__(self, rows: slice | Ints) -> Centred:
        return Centred(self.matrix[rows], self.offset)

    def columns(self, chosen: Ints, scale: float) -> Centred:
        """Return some of the columns, times a scale."""
        return Centred(self.matrix[:, chosen] * scale, self.offset[chosen] * scale)

    def mean_squares(self, shares: Floats) -> Floats:
        """Return each column's mean square, given each row's share. The columns must have mean 0."""
        squares = (
            shares @ self.matrix**2
            if issparse(self.matrix)
            else np.einsum("i,ij,ij->j", shares, self.matrix, self.matrix)
        )
        return np.asarray(np.maximum(squares - self.offset**2, 0))

    def times(self, weights: Floats) -> Floats:
        """The product with a matrix that has a row for each column of this one."""
        return np.asarray(self.matrix @ weights.astype(self.matrix.dtype) - self.offset @ weights)

    def transposed_times(self, weights: Floats) -> Floats:
        """The product of the transpose with a matrix that has a row for each row of this one."""
        sums = (weights.T.astype(self.matrix.dtype) @ self.matrix).T
        return np.asarray(sums - np.outer(self.offset, weights.sum(axis=0)))

    def inner_products(self, other: Centred) -> Floats:
        """Of each row here with each row of the other. Either may be sparse."""
        products = self.matrix @ other.matrix.T
        products = products.toarray() if issparse(products) else products
        products -= (self.matrix @ other.offset - self.offset @ other.offset)[:, None]
        products -= other.matrix @ self.offset
        return np.asarray(products)


@dataclass(frozen=True, eq=False)
class Sample:
    """Distinct rows, in an order that looks random and depends on their values alone.

    So a fit is the same whichever way the rows were ordered, and whether they were repeated or weighted.

    Attributes:
        counts: the weight of each class (first axis) at each row (second axis).
        copies: how many of the given rows make up each count. Whole weights are taken for so many rows.
        origins: for each row, the index of a given row that equals it.
    """

    rows: Centred
    counts: Floats
    copies: Floats
    scaling: Scaling
    origins: Ints

    @property
    def shares(self) -> Floats:
        """Each row's share of the whole weight."""
        return np.asarray(self.counts.sum(axis=0) / self.counts.sum())

    @classmethod
    def of(cls, rows: Matrix, labels: Ints, classes: int, weights: Floats) -> Sample:
        """Gather equal rows. The weights must be positive, and the cells finite or NaN."""
        _, firsts, places = np.unique(_hashes(rows), return_index=True, return_inverse=True)
        cells, size = labels * len(firsts) + places, classes * len(firsts)
        counts = copies = np.bincount(cells, weights, size).reshape(classes, -1)
        if (weights % 1).any() or weights.sum() > MOST_COPIES:
            copies = np.bincount(cells, np.ones(len(cells)), size).reshape(classes, -1)
        scaling = Scaling.of(rows := rows[firsts], counts.sum(axis=0) / counts.sum())
        return cls(scaling.apply(rows), counts, copies, scaling, firsts)


def _hashes(rows: Matrix) -> Ints:
    """64 bits for each row. A zero adds nothing, so a sparse row has the hash of its dense twin."""
    keys = np.random.default_rng(0).integers(1 << 63, size=rows.shape[1], dtype=np.uint64) * 2 + 1
    cells, keys = (rows.data, keys[rows.indices]) if issparse(rows) else (rows, keys)
    bits = (cells + 0.0).view(np.uint64)  # adding 0 turns −0 into 0
    for _ in range(2):
        bits ^= bits >> 31
        bits *= keys
    if not issparse(rows):
        return np.asarray(bits.sum(axis=1))
    return np.asarray(np.diff(np.append(np.uint64(0), np.cumsum(bits))[rows.indptr]))
