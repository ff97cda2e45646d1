"""The values of terms in floating point, scaled so that neither a column's unit nor an outlier matters.

Each numeric column is divided by a power of 2 near its typical size. Each row is divided by its largest
value to the power of the degree, which changes no sign and keeps every term between −1 and 1.
"""

import numpy as np
from scipy.sparse import csr_array, vstack

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.limits import Budget
from oracle.concepts.terms import Term
from oracle.search.rows.data import Rows

_MOST_DENSE_CELLS = 1 << 22
_SPARSE_DENSITY = 0.05
"""Factors with more cells than the first, and a smaller share of non-zeros than this, are held sparse."""
_SAMPLE_ROWS = 500


class Features:
    """`factors` has a row for each factor of the space, and a column for each row of the table.

    Attributes:
        exponents: for each factor, the power of 2 by which its integer values were divided.
        live: the factors that are not 0 on every row.
    """

    def __init__(self, rows: Rows, degree: int, budget: Budget) -> None:
        self.degree, self._budget = degree, budget
        shape = (len(rows.space.factors), len(rows))
        if isinstance(rows.points, SparseValues) or shape[0] * _SPARSE_DENSITY > len(rows.space.sizes):
            self.factors, self.exponents = _sparse_factors(rows)
            self.live = np.flatnonzero(np.diff(self.factors.indptr))
            self.factors = self.factors[self.live]
            cells = len(self.live) * len(rows)
            self.sparse = cells > _MOST_DENSE_CELLS and self.factors.nnz < _SPARSE_DENSITY * cells
            if not self.sparse:
                budget.reserve(8 * cells, "the values of the terms")
                self.factors = self.factors.toarray()
        else:
            budget.reserve(16 * shape[0] * shape[1], "the values of the terms")
            self.factors, self.exponents = _dense_factors(rows)
            self.live, self.sparse = np.flatnonzero(self.factors.any(axis=1)), False
            self.factors = self.factors[self.live]
        self.places = dict(zip(self.live.tolist(), range(len(self.live)), strict=True))
        peaks = np.ones(len(rows)) if self.sparse else np.abs(self.factors).max(axis=0, initial=1)
        self.row_scales = np.maximum(peaks ** -float(degree), 1e-150)

    def values(self, terms: list[Term], rows: Ints | slice = slice(None)) -> Floats:
        """A row for each term, whose factors must be live, at these rows of the table."""
        factors, constant = self.factors[:, rows], self.row_scales[rows]
        if self.sparse:
            return self._sparse_values(terms, factors)
        self._budget.reserve(24 * len(terms) * len(constant), "the values of the terms")
        values = np.empty((len(terms), len(constant)))
        known: dict[Term, Floats] = {}
        for value, term in zip(values, terms, strict=True):
            if term and (divisor := known.get(term[:-1])) is not None:
                np.multiply(divisor, factors[self.places[term[-1]]], out=value)
            else:
                value[:] = constant
                for factor in term:
                    value *= factors[self.places[factor]]
            known[term] = value
        return values

    def _sparse_values(self, terms: list[Term], factors: csr_array) -> Floats:
        """The terms of each degree take one product of matrices for each factor."""
        degrees = np.array([len(term) for term in terms])
        blocks = []
        for degree in np.unique(degrees).tolist():
            places = np.array([[self.places[f] for f in term] for term in terms if len(term) == degree], int)
            block = factors[places[:, 0]] if degree else csr_array(np.ones((1, factors.shape[1])))
            for others in places.T[1:]:
                block = block.multiply(factors[others])
            blocks.append(block)
        return vstack(blocks, "csr")[np.argsort(np.argsort(degrees, kind="stable"))]  # type: ignore[no-any-return]


def _dense_factors(rows: Rows) -> tuple[Floats, Ints]:
    space, columns = rows.space, np.ascontiguousarray(np.asarray(rows.points).T)
    factors, exponents = np.empty((len(space.factors), len(rows))), np.zeros(len(space.factors), np.int64)
    for factor, (axis, level) in enumerate(space.factors):
        if space.sizes[axis]:
            factors[factor] = columns[axis] == (level or 1)
        else:
            exponents[factor] = _typical_bits(columns[axis])
            factors[factor] = _divided(columns[axis], exponents[factor : factor + 1])
    return factors, exponents


def _sparse_factors(rows: Rows) -> tuple[csr_array, Ints]:
    """Here a numeric column's typical size is its largest, so that no row needs scaling."""
    space = rows.space
    points = rows.points if isinstance(rows.points, SparseValues) else SparseValues.of(rows.points)
    factors = space.factor_values(points)
    peaks = np.zeros(len(space.factors), factors.dtype)
    np.maximum.at(peaks, factors.columns, np.abs(factors.entries))
    exponents = np.array([peak.bit_length() for peak in (peaks // 2).tolist()], np.int64)
    values = _divided(factors.entries, exponents[factors.columns])
    return csr_array((values, (factors.columns, factors.rows)), (len(peaks), len(rows))), exponents


def _typical_bits(values: Ints) -> int:
    """The length of most of the values that are not 0; but no outlier may end up beyond 2^100."""
    used = np.abs(values[values != 0])
    sample = sorted(used[:: 1 + len(used) // _SAMPLE_ROWS].tolist()) or [0]
    return int(max(sample[9 * len(sample) // 10].bit_length(), int(used.max(initial=0)).bit_length() - 100))


def _divided(values: Ints, exponents: Ints) -> Floats:
    if values.dtype == object:  # Python divides integers of any length without overflow
        return np.asarray(values / (1 << exponents.astype(object)), float)
    return np.asarray(np.ldexp(values, -exponents))
