"""Finds the interactions that lower the held-out log-loss, and the numeric columns whose effect is curved.

The baseline is additive: each column has an effect of any shape, so that no product gets the credit for one
column's curvature. Sets of columns are screened by how their products line up with the baseline's residuals,
and the best few are cross-validated. A set *helps* if the held-out rows become much likelier with it: by a
factor of `_EVIDENCE` times the number of sets that were screened, which chance seldom gives the best of them.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import combinations

import numpy as np
from scipy.linalg import helmert
from scipy.sparse import issparse

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.limits import Budget
from oracle.concepts.space import Space
from oracle.studies.fit.layout import Layout, Matrix, dense_columns
from oracle.studies.fit.logistic import Fits
from oracle.studies.fit.sample import Centred
from oracle.studies.fit.validation import Trial, log_loss

_EVIDENCE = 5
_MOST_TRIED = {1: 8, 2: 12, 3: 4}
"""How many single columns, pairs and triples are cross-validated."""

_MOST_ROWS, _MOST_COLUMNS, _MOST_CELLS = 50_000, 1500, 4_000_000
_MOST_SPARSE_COLUMNS = 400
_MOST_LEVELS, _WIDEST_PRODUCT, _MOST_STEMS = 16, 400, 300
_SCREENING_OPERATIONS = 4e10
_KNOTS = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1)
_PENALTIES = (64, 16, 4, 1, 0.25, 0.06)
"""Each is divided by the number of observations."""
_TOLERANCE = 1e-4

Axes = tuple[int, ...]


@dataclass
class Gains:
    """The fall in held-out log-loss for each set of columns that helps. A set of one is a curved column."""

    found: dict[Axes, float] = field(default_factory=dict)
    limit: str | None = None
    """The limit that cut the search short, if one did."""

    def ranked(self, single: bool) -> list[tuple[Axes, float]]:
        """Return the curved columns or else the interactions, best first."""
        return sorted(
            (each for each in self.found.items() if (len(each[0]) == 1) == single), key=lambda each: -each[1]
        )


@dataclass(frozen=True)
class _Shapes:
    """Centred functions of one column: those that enter `products`, and all those of its `own` effect.

    If it is numeric, `straight` are those among its own that a linear model has.
    """

    products: Floats
    own: Floats
    straight: Floats | None


def find_gains(
    gains: Gains,
    space: Space,
    layout: Layout,
    cells: Matrix,
    linear: Trial,
    held_out: Floats,
    observations: int,
    budget: Budget,
) -> None:
    """Fill in the gains, which keep what was found if a limit is reached. `linear` is the trial of order 1."""
    sample, axes = linear.features.sample, np.unique(layout.axes)
    if issparse(cells):  # the columns with the most entries
        axes = axes[np.argsort(-(cells != 0).sum(axis=0)[axes], kind="stable")[:_MOST_SPARSE_COLUMNS]]
    axes = np.sort(axes[:_MOST_COLUMNS])
    # The sample's rows are shuffled, so its first ones are a fair part of it.
    rows = slice(min(_MOST_ROWS, _MOST_CELLS // max(len(axes), 16 * len(sample.counts))))
    counts, held = sample.counts[:, rows], held_out[:, :, rows]
    shares, columns = counts.sum(axis=0) / counts.sum(), dense_columns(cells[sample.origins[rows]], axes).T
    shapes = {
        axis: _shapes(column, shares, space.all_columns[axis].numeric)
        for axis, column in zip(axes.tolist(), columns, strict=True)
    }
    shapes = {axis: own for axis, own in shapes.items() if own.products.size}
    if shapes and held.any() and (counts - held).any(axis=(1, 2)).all():
        search = _Search(shapes, counts, held, observations / sample.counts.sum(), budget)
        for chosen, gain in search.helpful(linear.log_probabilities[:, :, rows]):
            gains.found[chosen] = gain


def _shapes(column: Floats, shares: Floats, numeric: bool) -> _Shapes:
    gaps = np.isnan(column)
    values, codes, sizes = np.unique(column, return_inverse=True, return_counts=True)
    straight = None
    if len(values) - gaps.any() <= 4 or not numeric:
        common = np.argsort(-np.bincount(codes, shares), kind="stable")[:_MOST_LEVELS]
        products = own = (
            (codes[:, None] == common) @ helmert(len(common)).T * math.sqrt(2)
            if len(common) > 1
            else np.zeros((len(column), 0))
        )
    if numeric and len(values) - gaps.any() > 2:
        known = column[~gaps] / abs(column[~gaps]).max()
        z, ranks = np.zeros((2, len(column)))
        z[~gaps], ranks[~gaps] = (
            (known - known.mean()) / (known.std() or 1),
            (np.cumsum(sizes) - sizes / 2)[codes[~gaps]] / len(known) - 0.5,
        )
        marks = [gaps] if gaps.any() else []
        straight = np.column_stack([z / 2, *marks])
        if len(values) - gaps.any() > 4:
            products = np.column_stack([2 * ranks, 3 * ranks**2, *marks])  # ranks, so that outliers do not rule
            knots = np.unique(np.quantile(z[~gaps], _KNOTS))
            own = np.column_stack([products, *(np.interp(z, knots, hat) for hat in np.eye(len(knots)))])
        own = np.column_stack([own, straight])

    def centred(functions: Floats) -> Floats:
        return np.asarray(functions - shares @ functions, np.float32)

    return _Shapes(centred(products), centred(own), None if straight is None else centred(straight))


class _Search:
    """`per_weight` is the number of separate observations that a weight of 1 stands for."""

    def __init__(
        self, shapes: dict[int, _Shapes], counts: Floats, held: Floats, per_weight: float, budget: Budget
    ) -> None:
        self._shapes, self._counts, self._held, self._budget = shapes, counts, held, budget
        self._per_weight, self._axes = per_weight, list(shapes)
        self._all = np.hstack([own.products for own in shapes.values()])
        self._widths = np.array([own.products.shape[1] for own in shapes.values()])

    def helpful(self, linear: Floats) -> Iterator[tuple[Axes, float]]:
        """Yield each set of columns that helps, with its gain, starting from the folds' linear fits."""
        curves = {axis: own for axis, own in self._shapes.items() if own.straight is not None}
        additive = self._refitted([own.own for own in curves.values()], linear)
        residuals, variances = self._residuals(additive)
        scores = np.triu(self._scores(self._all, self._widths, residuals, variances), 1)
        best = np.argsort(-scores, axis=None)[: _MOST_TRIED[2]]
        pairs = {
            (self._axes[i], self._axes[j]): scores[i, j]
            for i, j in zip(*np.unravel_index(best, scores.shape), strict=True)
        }
        found = []
        for pair, gain in self._tried(pairs, additive, math.comb(len(self._axes), 2)):
            found.append(pair)
            yield pair, gain
        if log_loss(additive, self._held) < log_loss(linear, self._held):
            yield from self._curved(curves, linear)
        operations = 2.0 * self._all.shape[1] ** 3 * residuals.size
        every = math.comb(len(self._axes), 2) <= _MOST_STEMS and operations <= _SCREENING_OPERATIONS
        triples: dict[Axes, float] = {}
        for stem in combinations(self._axes, 2) if every else found:
            if (product := self._product(stem)).shape[1] <= _WIDEST_PRODUCT:
                [row] = self._scores(product, np.array([product.shape[1]]), residuals, variances)
                triples |= {
                    tuple(sorted((*stem, axis))): score
                    for axis, score in zip(self._axes, row, strict=True)
                    if axis not in stem
                }
        yield from self._tried(triples, additive, math.comb(len(self._axes), 3))

    def _curved(self, curves: dict[int, _Shapes], linear: Floats) -> Iterator[tuple[Axes, float]]:
        residuals, variances = self._residuals(linear)

        def score(axis: int) -> float:
            own = curves[axis].own
            return float((((residuals @ own) ** 2).sum(axis=0) / (variances @ own**2 + 1e-30)).max())

        for axis in sorted(curves, key=score, reverse=True)[: _MOST_TRIED[1]]:
            straight = curves[axis].straight
            assert straight is not None
            if gain := self._gain([straight], curves[axis].own, linear, len(curves)):
                yield (axis,), gain

    def _tried(
        self, scores: dict[Axes, float] | dict[tuple[int, int], float], additive: Floats, screened: int
    ) -> Iterator[tuple[Axes, float]]:
        """Cross-validate the sets with the best scores.

        Each is set against a fit that has all its smaller sets.
        """
        for rank, (axes, score) in enumerate(sorted(scores.items(), key=lambda each: -each[1])):
            if rank == _MOST_TRIED[len(axes)] or score <= math.sqrt(_EVIDENCE * math.log(screened + 1)):
                return
            if math.prod(self._shapes[axis].products.shape[1] for axis in axes) <= _WIDEST_PRODUCT:
                parts = [self._shapes[axis].own for axis in axes]
                parts += [self._product(pair) for pair in combinations(axes, 2) if len(axes) > 2]
                if gain := self._gain(parts, self._product(axes), additive, screened):
                    yield axes, gain

    def _gain(self, parts: list[Floats], added: Floats, offsets: Floats, screened: int) -> float:
        """Return the fall in held-out log-loss when some features join the others, or 0 if it may be chance."""
        without, whole = (
            log_loss(self._refitted(own, offsets), self._held) for own in (parts, [*parts, added])
        )
        evidence = (without - whole) * self._held.sum() * self._per_weight
        return without - whole if evidence > math.log(_EVIDENCE * screened) else 0

    def _refitted(self, features: list[Floats], offsets: Floats) -> Floats:
        """Return each fold's log-probabilities with these features added, at the best penalty."""
        if not features:
            return offsets
        matrix, best = np.hstack(features), offsets
        fits = Fits(Centred(matrix, np.zeros(matrix.shape[1])), self._counts - self._held, offsets=offsets)
        for penalty in _PENALTIES:
            fits.minimise(penalty / (self._counts.sum() * self._per_weight), _TOLERANCE, self._budget)
            if log_loss(fits.log_probabilities, self._held) < log_loss(best, self._held):
                best = fits.log_probabilities
            elif penalty < _PENALTIES[0]:
                break
        return best

    def _product(self, axes: Sequence[int]) -> Floats:
        """Return every product of one function of each column, with mean 0."""
        parts = (self._shapes[axis].products for axis in axes)
        product = reduce(lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1), parts)
        return np.asarray(product - np.average(product, 0, self._counts.sum(axis=0)), np.float32)

    def _residuals(self, log_probabilities: Floats) -> tuple[Floats, Floats]:
        """Return each row's residual in each contrast of classes, and its mean square.

        A row that some fold holds out is judged by that fold's fit, and any other by the first fold's.
        """
        weights = self._held.copy()
        weights[0] += np.maximum(self._counts - weights.sum(axis=0), 0)
        weights *= self._per_weight
        probabilities, sizes = np.exp(log_probabilities), weights.sum(axis=1, keepdims=True)
        contrasts = helmert(len(self._counts))
        residuals = contrasts @ (weights - sizes * probabilities).sum(axis=0)
        squares = weights * (1 - 2 * probabilities + (probabilities**2).sum(axis=1, keepdims=True))
        return residuals.astype(np.float32), (squares.sum(axis=(0, 1)) / len(contrasts)).astype(np.float32)

    def _scores(self, left: Floats, widths: Ints, residuals: Floats, variances: Floats) -> Floats:
        """Score the products of each block of `left` with each column, in standard deviations above chance."""
        rows = slice(
            int(_SCREENING_OPERATIONS / (2 * left.shape[1] * self._all.shape[1] * (len(residuals) + 1)))
        )
        left, right = left[rows], self._all[rows]
        squares = np.zeros((left.shape[1], right.shape[1]), np.float32)
        for residual in residuals[:, rows]:
            self._budget.check()
            squares += ((left.T * residual) @ right) ** 2
        squares /= (left.T**2 * variances[rows]) @ right**2 + 1e-20
        for axis, own in enumerate((widths, self._widths)):
            squares = np.add.reduceat(squares, np.cumsum(own) - own, axis)
        freedom = np.outer(widths, self._widths) * len(residuals)
        return np.asarray((squares - freedom) / np.sqrt(2 * freedom))
