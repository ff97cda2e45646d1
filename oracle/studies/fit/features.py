"""Features whose linear functions are the polynomials of one order, found without listing any term.

At order 1 they are the columns. Above that, (1 + x·z)^k is a polynomial of order k in x for each row z, and the
best penalised polynomial is a sum of these over the training rows (the representer theorem). A pivoted Cholesky
factorisation picks independent ones, the *anchors*, and combines them so that the penalty is a sum of squares.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf
from scipy.sparse import issparse

from oracle.base.arithmetic.integers import Floats
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.studies.fit.sample import Centred, Sample, Scaling

MOST_ANCHORS = 2000
"""Anchors are picked among so many rows. With more rows and more terms, the fit is Nyström's approximation."""

_MOST_ROTATED = 400
"""Up to so many features are turned to their principal axes, on which a fit needs the fewest steps."""

_INDEPENDENT = 1e-9
_LARGEST_KERNEL = 1e30
_BLOCK_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Scorer:
    """A fitted classifier: a polynomial for each class, whose softmax gives the probabilities.

    `weights` has a row for each of the `anchors`; or at order 1, where there are none, for each column.
    """

    order: int
    scaling: Scaling
    anchors: Centred | None
    weights: Floats
    intercepts: Floats

    def scores(self, rows: Centred) -> Floats:
        if self.anchors is None:
            return rows.times(self.weights) + self.intercepts
        blocks = [_kernel(rows[block], self.anchors, self.order) @ self.weights for block in _blocks(rows)]
        return np.asarray(np.vstack(blocks) + self.intercepts)


@dataclass(frozen=True, eq=False)
class Features:
    """The features of a sample's rows, in single precision, since a fit spends its time reading them.

    Attributes:
        squares: each feature's mean square.
        triangle, rotation: the steps that made the features, which `scorer` undoes. None if not taken.
    """

    order: int
    sample: Sample
    values: Centred
    squares: Floats
    anchors: Centred | None
    triangle: Floats | None
    rotation: Floats | None

    @classmethod
    def of(cls, sample: Sample, order: int, budget: Budget) -> Features:
        rows, shares = sample.rows, sample.counts.sum(axis=0) / sample.counts.sum()
        anchors = triangle = rotation = None
        matrix, offset = rows.matrix, rows.offset
        if order > 1:
            anchors, triangle = _anchors(rows[:MOST_ANCHORS], order)
            matrix = _kernel_features(rows, anchors, triangle, order, budget)
            offset = (shares.astype(np.float32) @ matrix).astype(float)
        if issparse(matrix):
            squares = shares @ matrix**2 - offset**2
        elif matrix.shape[1] > _MOST_ROTATED:
            squares = np.einsum("i,ij,ij->j", shares, matrix, matrix) - offset**2
        else:
            centred = matrix - offset
            squares, rotation = np.linalg.eigh((centred.T * shares) @ centred)
            matrix, offset = centred @ rotation, np.zeros(len(offset))
        values = Centred(matrix.astype(np.float32, copy=False), offset)
        return cls(order, sample, values, np.maximum(squares, 0), anchors, triangle, rotation)

    def scorer(self, weights: Floats, intercepts: Floats) -> Scorer:
        """For weights with a row for each feature and a column for each class."""
        first = self.values[:1].times(weights)[0] + intercepts
        if self.rotation is not None:
            weights = self.rotation @ weights
        if self.triangle is not None:
            weights = solve_triangular(self.triangle, weights, "T", lower=True)
        uncentred = Scorer(self.order, self.sample.scaling, self.anchors, weights, np.zeros(len(first)))
        intercepts = first - uncentred.scores(self.sample.rows[:1])[0]
        return Scorer(self.order, self.sample.scaling, self.anchors, weights, intercepts)


def _blocks(rows: Centred) -> Iterator[slice]:
    return (slice(start, start + _BLOCK_ROWS) for start in range(0, len(rows), _BLOCK_ROWS))


def _kernel(rows: Centred, anchors: Centred, order: int) -> Floats:
    """((1 + x·z) / 2)^order, which is about 1 for a typical row with itself."""
    base = rows.inner_products(anchors)
    base += 1
    base /= 2
    power = base * base
    for _ in range(order - 2):
        power *= base
    return power


def _anchors(rows: Centred, order: int) -> tuple[Centred, Floats]:
    """Rows whose polynomials span those of all these rows, and the Cholesky factor of their kernel."""
    with np.errstate(over="ignore"):
        kernel = _kernel(rows, rows, order)
    if kernel.diagonal().max() > _LARGEST_KERNEL:
        raise LimitError(f"terms of order {order} are too large for floating point on these rows")
    lengths = np.sqrt(kernel.diagonal())
    kernel /= lengths
    kernel /= lengths[:, None]
    factor, pivots, rank, _ = dpstrf(kernel.T, tol=_INDEPENDENT, lower=1, overwrite_a=1)
    chosen = pivots[:rank] - 1
    return rows[chosen], np.tril(factor[:rank, :rank]) * lengths[chosen, None]


def _kernel_features(rows: Centred, anchors: Centred, triangle: Floats, order: int, budget: Budget) -> Floats:
    copies = 7 if len(anchors) <= _MOST_ROTATED else 1  # rotating takes three more, in double precision
    budget.reserve(4 * copies * len(rows) * len(anchors), f"a classifier of order {order}")
    features = np.empty((len(rows), len(anchors)), np.float32)
    for block in _blocks(rows):
        budget.check()
        kernel = _kernel(rows[block], anchors, order).T
        features[block] = solve_triangular(triangle, kernel, lower=True, overwrite_b=True, check_finite=False).T
    return features
