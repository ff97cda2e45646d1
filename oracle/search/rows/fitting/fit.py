"""Fit a polynomial to some rows, by minimising the hinge loss on a basis of terms that may grow.

Whether rows are separable does not depend on the basis, nor on a positive factor for each row, but the speed
of a fit does. So the fit works on rows of unit length, and changes basis where that helps.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.blas import dtrsm
from scipy.linalg.lapack import dpotrf
from scipy.sparse import csr_array, vstack

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.limits import Budget
from oracle.concepts.space import Space
from oracle.concepts.terms import Term
from oracle.search.rows.centring import centred
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.fitting.basis import OrthonormalBasis, PlainBasis, row_lengths
from oracle.search.rows.fitting.hinge import Hinge
from oracle.search.steps import Steps, cost

_MOST_DENSE_CELLS = 1 << 22
_SPARSE_DENSITY = 0.05
"""Factors with more cells than the first, and a smaller share of non-zeros than this, are held sparse."""
_SAMPLE_ROWS = 500
_BLOCK_CELLS = 1 << 17

_BLOCK_TERMS = 512
_MOST_CANCELLATION = 1e13
"""Of float64's 16 digits, this leaves a vector of the basis three."""
_FIRST_DAMPING, _LEAST_DAMPING = 1e-3, 1e-11
_NEWTON_WORTH = 20
"""L-BFGS goes on, while the loss falls, until it has cost as much as this many Newton steps would."""


class ScaledTerms:
    """Gives the values of terms in floating point, scaled so that neither units nor outliers matter.

    Each numeric column is divided by a power of 2 near its typical size. Each row is divided by its largest
    value to the power of the degree, which changes no sign and keeps every term between −1 and 1.

    Attributes:
        factors: a row for each live factor, and a column for each row of the table.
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
            self.factors, self.exponents = dense_factors(rows)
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


def dense_factors(rows: Rows, order: Literal["C", "F"] = "C") -> tuple[Floats, Ints]:
    """The values of each factor (a row for each), and the power of 2 by which each was divided."""
    space, points = rows.space, np.asarray(rows.points)
    exponents = np.array(
        [0 if space.sizes[a] else _typical_bits(points[:, a]) for a, _ in space.factors], np.int64
    )
    axes, levels = axes_and_levels(space)
    factors, step = np.empty((len(axes), len(rows)), order=order), 1 + _BLOCK_CELLS // max(1, len(axes))
    for start in range(0, len(rows), step):
        factors[:, start : start + step] = as_factors(points[start : start + step].T[axes], levels, exponents)
    return factors, exponents


def axes_and_levels(space: Space) -> tuple[Ints, Ints]:
    """For each factor, its axis, and the level that it indicates or else 0."""
    pairs = [(axis, (level or 1) if space.sizes[axis] else 0) for axis, level in space.factors]
    axes, levels = np.array(pairs, np.int64).reshape(-1, 2).T
    return axes, levels


def as_factors(cells: Ints, levels: Ints, exponents: Ints) -> Floats:
    """Each row of cells as the indicator of its level; or, if that is 0, divided by 2 to its exponent."""
    values, numeric = (cells == levels[:, None]).astype(float), levels == 0
    values[numeric] = _divided(cells[numeric], exponents[numeric, None])
    return np.asarray(values)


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
    return np.asarray(values * np.ldexp(1.0, -exponents))


class Fit:
    """Call `add` for the terms and then `restart`. After that, `descend` and `converge` improve the weights.

    A `plain` fit, like any on sparse values, does without an orthonormal basis.

    Attributes:
        rows: the given rows, moved to `origins`.
        present: the classes that have rows. The hinge loss numbers them from 0.
        scales: by what each row of the basis was multiplied to make the hinge's matrix.
    """

    hinge: Hinge

    def __init__(self, rows: Rows, family: Family, budget: Budget, plain: bool = False) -> None:
        self.rows, self.origins = centred(rows, family)
        self.present, self._labels = np.unique(rows.labels, return_inverse=True)
        budget.reserve(100 * len(rows) * len(self.present), "the scores of the classes")
        self.features, self.budget = ScaledTerms(self.rows, family.degree, budget), budget
        self._plain = plain or self.features.sparse
        self.basis = (
            PlainBasis(len(rows), self.features.sparse) if self._plain else OrthonormalBasis(len(rows), budget)
        )
        self.scales = np.ones(len(rows))
        self._changes: list[Callable[[Floats], Floats]] = []
        """For each change of basis since the last restart, the map from the new weights to the old."""
        self._damping, self._descent_cost = _FIRST_DAMPING, 0.0

    def add(self, terms: list[Term], cancellation: float = _MOST_CANCELLATION) -> Steps[None]:
        """Extend the basis by those of the terms that are independent; see `OrthonormalBasis.add`."""
        step = max(1, len(terms)) if self._plain else _BLOCK_TERMS
        for start in range(0, len(terms), step):
            if self.basis.is_full:
                return
            block = terms[start : start + step]
            yield len(block) * (2e-6 if self.features.sparse else cost(cells=6 * len(self.rows)) / 2)
            yield from self.basis.add(block, self.features.values(block), cancellation)

    def restart(self) -> Steps[None]:
        """Begin to fit with all the terms added so far, from the weights reached with the earlier ones."""
        vectors = self.basis.vectors
        yield cost(cells=10 * vectors.size)
        weights = np.zeros((vectors.shape[0], len(self.present) - 1))
        if hasattr(self, "hinge"):
            weights[: len(self.hinge.weights)] = self.basis_weights()
            del self.hinge  # its matrix is as large as the new one
        self._changes, self.scales = [], np.ones(len(self.rows))
        self._use(csr_array(vectors.T) if self.features.sparse else vectors.T.copy(), weights)
        # Scaling rows of very different lengths has undone the columns' orthogonality.
        if np.quantile(self.scales, 0.75) > 3 * np.quantile(self.scales, 0.01):
            everyone = np.arange(len(self.rows))
            yield from self.rescale(everyone, 1e-10 * len(everyone) / len(weights))

    def rescale(self, rows: Ints, ridge: float) -> Steps[None]:
        """Shrink each direction by how far these rows extend in it, so that what tells them apart weighs more.

        That multiplies the matrix by (G + ridge · I)^−½, for the rows' Gram matrix G.
        A plain fit keeps its basis.
        """
        if self._plain or not len(rows):
            return
        matrix, weights = self.hinge.matrix, self.hinge.weights
        if 4 * len(rows) < len(weights):
            yield cost(4 * len(rows) * (matrix.size + 10 * len(rows) * len(weights)), 10 * matrix.size)
            _, extents, directions = np.linalg.svd(matrix[rows], full_matrices=False)
            factors = (1 + extents[:, None] ** 2 / ridge) ** -0.5
            self._changes.append(partial(_scaled_along, directions, factors))
            matrix -= matrix @ directions.T @ ((1 - factors) * directions)
            self._use(matrix, _scaled_along(directions, 1 / factors, weights))
            return
        yield cost((len(rows) + len(matrix) + len(weights) / 3) * len(weights) ** 2, 6 * matrix.size)
        part = matrix if len(rows) == len(matrix) else matrix[rows]
        triangle, failed = dpotrf(part.T @ part + ridge * np.eye(len(weights)), lower=1)
        if not failed:
            self._changes.append(partial(solve_triangular, triangle, trans="T", lower=True, check_finite=False))
            self._use(dtrsm(1.0, triangle, matrix.T, lower=1, overwrite_b=True).T, triangle.T @ weights)

    def descend(self, steps: int) -> Steps[None]:
        """Cheap steps, which separate easy rows outright and give a rough idea of the hard ones."""
        self._descent_cost += steps * self.hinge.gradient_cost
        yield from self.hinge.descend(steps)

    def converge(self, newton_steps: int) -> Steps[bool]:
        """Gives whether the fit has ended: the rows are separated, or the loss no longer falls.

        The Newton steps have Levenberg–Marquardt damping: less after a long step, and more after a short one.
        """
        hinge = self.hinge
        while not hinge.separated and self._descent_cost < _NEWTON_WORTH * hinge.newton_cost:
            loss = hinge.loss
            yield from self.descend(10)
            if hinge.loss > loss * (1 - 1e-4):
                break
        for _ in range(newton_steps):
            if hinge.separated:
                break
            self.budget.reserve(hinge.newton_bytes, "a step of the fit")
            yield hinge.newton_cost
            loss, length = hinge.loss, hinge.newton_step(self._damping)
            if (flat := hinge.loss > loss * (1 - 1e-7)) and self._damping <= _LEAST_DAMPING:
                return True
            if flat or length > 0.7:
                self._damping = max(_LEAST_DAMPING, self._damping / (1000 if flat else 10))
            elif length < 0.2:
                self._damping *= 4
        return hinge.separated

    def weights(self) -> Floats:
        """On the features' terms: a row for each term, and a column for each class that is present."""
        return np.asarray(self.basis.weights_of_terms(self.basis_weights()) @ self.hinge.codes.T)

    def basis_weights(self) -> Floats:
        """The hinge's weights, on the vectors of the basis."""
        weights = self.hinge.weights
        for change in reversed(self._changes):
            weights = change(weights)
        return weights

    def _use(self, matrix: Floats, weights: Floats) -> None:
        """Fit on this matrix, with its rows scaled to unit length."""
        scales = 1 / np.maximum(row_lengths(matrix), 1e-150)
        if self.features.sparse:
            matrix = csr_array(matrix * scales[:, None])
        else:
            matrix *= scales[:, None]
        self.scales, self._damping, self._descent_cost = self.scales * scales, _FIRST_DAMPING, 0.0
        self.hinge = Hinge(matrix, self._labels, len(self.present), weights)


def _scaled_along(directions: Floats, factors: Floats, weights: Floats) -> Floats:
    """The weights multiplied by a factor along each of some orthonormal directions."""
    return np.asarray(weights + directions.T @ ((factors - 1) * (directions @ weights)))
