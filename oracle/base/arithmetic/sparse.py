"""Rows that are mostly zeros, as compressed sparse rows (CSR) in NumPy alone: the checker uses no SciPy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from oracle.base.arithmetic.floats import is_plain
from oracle.base.arithmetic.integers import Ints, holding, largest
from oracle.base.errors import InputError
from oracle.base.limits import default_memory_limit

_FEW_ROWS = 1000


@dataclass(frozen=True, eq=False)
class SparseValues(NDArrayOperatorsMixin):
    """Row r holds `entries[i]` in column `columns[i]` for i from `starts[r]` up to `starts[r + 1]`, else 0.

    Columns increase within a row and no entry is 0, so equal rows are stored alike. A table's entries are
    exact integers: int64, or Python's. Selecting rows keeps the values sparse. Whatever else an array can
    do, such as `values.T` or `values == 0`, is done on a dense copy.
    """

    starts: Ints
    columns: Ints
    entries: Ints
    shape: tuple[int, int]

    @classmethod
    def of_entries(cls, rows: Ints, columns: Ints, entries: Ints, shape: tuple[int, int]) -> SparseValues:
        """From cells in any order, each given at most once. Zeros are left out."""
        kept = np.flatnonzero(entries)
        kept = kept[np.argsort(rows[kept].astype(np.int64) * shape[1] + columns[kept], kind="stable")]
        starts = np.searchsorted(rows[kept], np.arange(shape[0] + 1))
        return cls(starts, columns[kept].astype(np.int64, copy=False), entries[kept], shape)

    @classmethod
    def of(cls, matrix: Any) -> SparseValues:
        """From a 2-D array or a SciPy matrix. The entries keep their type, so they may be floats."""
        if isinstance(matrix, np.ndarray):
            rows, columns = np.nonzero(matrix)
            return cls.of_entries(rows, columns, matrix[rows, columns], (len(matrix), matrix.shape[1]))
        csr = matrix.tocsr(copy=True)
        csr.sum_duplicates()
        csr.eliminate_zeros()
        return cls(csr.indptr.astype(np.int64), csr.indices.astype(np.int64), csr.data, csr.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.entries.dtype

    @property
    def ndim(self) -> int:
        return 2

    @property
    def size(self) -> int:
        """The number of cells, zeros included."""
        return self.shape[0] * self.shape[1]

    @property
    def nbytes(self) -> int:
        return self.starts.nbytes + self.columns.nbytes + self.entries.nbytes

    @cached_property
    def rows(self) -> Ints:
        """The row of each entry."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @cached_property
    def _by_column(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.columns, kind="stable")
        return order, self.columns[order]

    def column(self, index: int) -> tuple[Ints, Ints]:
        """The rows, in order, in which a column is not 0; and its entries there."""
        order, columns = self._by_column
        found = order[columns.searchsorted(index) : columns.searchsorted(index + 1)]
        return self.rows[found], self.entries[found]

    def dense_column(self, index: int) -> Ints:
        rows, entries = self.column(index)
        values = np.zeros(len(self), self.dtype)
        values[rows] = entries
        return values

    def times(self, weights: Ints) -> Ints:
        """The exact product with a matrix that has a row for each column."""
        return _grouped_sums(self.rows, self.entries, self.columns, weights, len(self))

    def column_sums(self, weights: Ints) -> Ints:
        """The exact product of the transpose with a matrix, less the rows of columns that have no entry."""
        order, columns = self._by_column
        used, groups = np.unique(columns, return_inverse=True)
        return _grouped_sums(groups, self.entries[order], self.rows[order], weights, len(used))

    def dense(self) -> Ints:
        if 8 * self.size > (memory := default_memory_limit()):
            raise InputError(f"as an array, the rows would pass the memory limit of {memory >> 20:,} MB")
        values = np.zeros(self.shape, self.dtype)
        values[self.rows, self.columns] = self.entries
        return values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Ints:
        return np.asarray(self.dense(), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        if any(isinstance(output, SparseValues) for output in keywords.get("out", ())):
            raise TypeError("sparse values cannot be changed in place; their dense() copy can")
        arrays = (value.dense() if isinstance(value, SparseValues) else value for value in inputs)
        return getattr(ufunc, method)(*arrays, **keywords)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Ints]:
        return (self[row] for row in range(len(self)))

    @overload
    def __getitem__(self, key: int | tuple[Any, ...]) -> Ints: ...
    @overload
    def __getitem__(self, key: slice | Ints | list[int]) -> SparseValues: ...
    def __getitem__(self, key: Any) -> Any:
        """Indices, a mask or a slice select sparse rows. One row, or a key on both axes, gives an array."""
        if isinstance(key, int | np.integer):
            return self[[int(key)]].dense()[0]
        if isinstance(key, tuple):
            if len(key) == 2 and isinstance(key[1], int | np.integer):
                return self.dense_column(range(self.shape[1])[key[1]])[key[0]]
            return self.dense()[key]
        firsts = self.starts[:-1][key]
        lengths = self.starts[1:][key] - firsts
        starts = np.concatenate([[0], np.cumsum(lengths)])
        taken = np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])
        return SparseValues(starts, self.columns[taken], self.entries[taken], (len(firsts), self.shape[1]))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        return getattr(self.dense(), name)

    def __getstate__(self) -> object:
        """Without what is cached."""
        return vars(replace(self))


Points: TypeAlias = Ints | SparseValues


def is_matrix(rows: Any) -> bool:
    """Whether this is a SciPy sparse matrix of plain numbers."""
    return hasattr(rows, "tocsr") and len(rows.shape) == 2 and is_plain(rows.dtype)


def stored(points: Points) -> Ints:
    """The values that take up memory: all of an array's, or the entries of sparse rows."""
    return points.entries if isinstance(points, SparseValues) else points


def first_equal_rows(points: Points) -> Ints:
    """For each row, the index of the first row with the same values."""
    firsts = suspects = np.arange(len(points))
    rows: Iterable[Ints] = points
    if isinstance(points, SparseValues):
        pairs = np.column_stack([points.columns, points.entries])
        rows = (pairs[start:end] for start, end in pairwise(points.starts.tolist()))
    elif points.dtype == np.int64 and len(points) > _FEW_ROWS:  # only rows that share a hash can be equal
        hashes = points @ np.random.default_rng(0).integers(1 << 63, size=points.shape[1])
        _, kinds, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        suspects = np.flatnonzero(counts[kinds] > 1)
        rows = map(points.__getitem__, suspects.tolist())
    keys = (tuple(row.flat) if points.dtype == object else row.tobytes() for row in rows)
    first: dict[object, int] = {}
    firsts[suspects] = [first.setdefault(key, row) for row, key in zip(suspects.tolist(), keys, strict=True)]
    return firsts


def _grouped_sums(groups: Ints, entries: Ints, picks: Ints, weights: Ints, count: int) -> Ints:
    """Row g is the sum of entries[i] · weights[picks[i]] over the i in group g. `groups` is sorted."""
    if entries.dtype == object:
        weights = weights.astype(object)
    else:
        longest = int(np.bincount(groups).max(initial=1))
        weights = holding(weights, max(1, largest(entries)) * largest(weights) * longest)
    sums = np.zeros((count, weights.shape[1]), weights.dtype)
    for total, weight in zip(sums.T, weights.T, strict=True):
        used = np.flatnonzero((weight != 0)[picks])
        firsts = np.flatnonzero(np.diff(groups[used], prepend=-1))
        total[groups[used[firsts]]] = np.add.reduceat(entries[used] * weight[picks[used]], firsts)
    return sums
