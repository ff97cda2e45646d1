"""Features whose linear functions are the polynomials of one order, found without listing any term.

At order 1 they are the columns. Above that, (1 + x·z)^k is a polynomial of order k in x for each row z, and the
best penalised polynomial is a sum of these over the training rows (the representer theorem). A pivoted Cholesky
factorisation picks independent ones, the *anchors*, and combines them so that the penalty is a sum of squares.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf
from scipy.sparse import csr_array, hstack, issparse

from oracle.base.arithmetic.integers import Floats, Ints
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
_MOST_OPERATIONS = 4e10
"""Making the features takes rows × anchors² operations. Tall tables get fewer anchors, to stay below this."""


class Focus(NamedTuple):
    """The only `columns` that products may join. The `scale` gives them a mean square length of 1."""

    columns: Ints
    scale: float


@dataclass(frozen=True, eq=False)
class Scorer:
    """A fitted classifier: a polynomial for each class, whose softmax gives the probabilities.

    `weights` has a row for each of the `anchors`, which are training rows; or at order 1, where there are none,
    for each column. With a `focus`, the anchors have only its columns, and `linear` has a row for every column.
    """

    order: int
    scaling: Scaling
    anchors: Centred | None
    weights: Floats
    intercepts: Floats
    focus: Focus | None = None
    linear: Floats | None = None

    def scores(self, rows: Centred) -> Floats:
        """Return each class's score (columns) in each row."""
        if self.anchors is None:
            return rows.times(self.weights) + self.intercepts
        joined = rows if self.focus is None else rows.columns(*self.focus)
        blocks = [_kernel(joined[block], self.anchors, self.order) @ self.weights for block in _blocks(rows)]
        return np.asarray(
            np.vstack(blocks) + self.intercepts + (0 if self.linear is None else rows.times(self.linear))
        )


@dataclass(frozen=True, eq=False)
class OrderFeatures:
    """The features of a sample's rows, in single precision, since a fit spends its time reading them.

    Attributes:
        focus: if set, products join only these columns, and all the columns follow as features of their own.
        triangle, rotation: the steps that made the features, which `scorer` undoes. None if not taken.
    """

    order: int
    sample: Sample
    values: Centred
    focus: Focus | None
    anchors: Centred | None
    triangle: Floats | None
    rotation: Floats | None

    @classmethod
    def of(cls, sample: Sample, order: int, budget: Budget, joined: Ints | None = None) -> OrderFeatures:
        """Make the features of an order. Products join only the columns in `joined`, if that is given."""
        rows, shares = sample.rows, sample.shares
        focus = anchors = triangle = rotation = None
        matrix, offset = (rows.matrix, rows.offset) if order else (np.zeros((len(rows), 0)), np.zeros(0))
        if order > 1:
            if joined is not None:
                focus = Focus(joined, float(rows.mean_squares(shares)[joined].sum()) ** -0.5)
            own = rows if focus is None else rows.columns(*focus)
            anchors, triangle = _anchors(
                own[: min(MOST_ANCHORS, int((_MOST_OPERATIONS / len(rows)) ** 0.5))], order
            )
            matrix = _kernel_features(own, anchors, triangle, order, budget)
            offset = (shares.astype(np.float32) @ matrix).astype(float)
        if focus is not None:
            parts, offset = [matrix, rows.matrix.astype(np.float32)], np.append(offset, rows.offset)
            matrix = (
                hstack([csr_array(part) for part in parts], "csr")
                if issparse(rows.matrix)
                else np.hstack(parts)
            )
        if not issparse(matrix) and 0 < matrix.shape[1] <= _MOST_ROTATED:
            centred = matrix - offset
            rotation = np.linalg.eigh((centred.T * shares) @ centred)[1]
            matrix, offset = centred @ rotation, np.zeros(len(offset))
        return cls(
            order,
            sample,
            Centred(matrix.astype(np.float32, copy=False), offset),
            focus,
            anchors,
            triangle,
            rotation,
        )

    def scorer(self, weights: Floats, intercepts: Floats) -> Scorer:
        """Return the classifier for weights with a row for each feature and a column for each class."""
        first, linear = self.values[:1].times(weights)[0] + intercepts, None
        if not self.order:
            weights = np.zeros((len(self.sample.rows.offset), len(first)))
        if self.rotation is not None:
            weights = self.rotation @ weights
        if self.triangle is not None:
            weights, rest = np.split(weights, [len(self.triangle)])
            weights, linear = (
                solve_triangular(self.triangle, weights, "T", lower=True),
                rest if self.focus else None,
            )
        scorer = Scorer(self.order, self.sample.scaling, self.anchors, weights, 0 * first, self.focus, linear)
        return replace(scorer, intercepts=first - scorer.scores(self.sample.rows[:1])[0])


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
