"""The ways to fit a separator to some of a table's points: by the widest margin, on few columns, or by search.

Each takes a label for every point, or −1 for a point that it must not see, and gives a function from the
indices of points to a score for each class.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf
from scipy.optimize import minimize

from oracle.answers.classifiers.numbers import log_softmax, scaled
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Floats, Ints, primitive
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.errors import LimitError
from oracle.concepts.space import Space
from oracle.concepts.terms import Term, Terms
from oracle.construct.posterior import evenly_spread, median_lead
from oracle.search.predictor.kernel import Kernel
from oracle.search.predictor.margin import Effort, Margin, leads, widest_margin
from oracle.search.rows.attempt import by_fitting
from oracle.search.rows.centring import centred, translated
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.fitting.fit import dense_factors
from oracle.search.rows.separator import Rounding
from oracle.search.rows.system import is_small, written_out_in_turn
from oracle.search.steps import Steps, cost

Scores: TypeAlias = Callable[[Ints], Floats]

_MOST_VALUES, _MOST_SPARSE_VALUES = 30_000_000, 1_000_000
_MOST_WEIGHTS = 400_000
_ROWS_PER_TERM = 4
"""With fewer rows for each term, a few columns might separate them by chance."""
_SAMPLE_ROWS = 200
_ROUNDING_ROWS = 1000
_ROUNDING_ERROR = 0.3
"""Rounding the weights may change a row's lead by this share."""
_LOGISTIC_ROWS, _LOGISTIC_ANCHORS = 1000, 300


class MarginFitter:
    """Fits separators of one degree to a table's distinct points, in floating point, and makes them exact."""

    def __init__(self, points: Rows, degree: int, effort: Effort) -> None:
        """Raises `LimitError` if the table is too large for this method."""
        space, cells = points.space, len(points) * len(points.space.factors)
        most = _MOST_SPARSE_VALUES if isinstance(points.points, SparseValues) else _MOST_VALUES
        if cells > most:
            raise LimitError("the table is too large for that to be quick")
        effort.budget.reserve(24 * cells, "the widest margin")
        effort.spend(cost(cells=20 * cells))
        moved, self._origins = centred(replace(points, points=np.asarray(points.points)), Family(degree))
        factors, self._exponents = dense_factors(moved, order="F")
        self._values = factors.T
        self._kernel = Kernel(space, self._values, degree, np.arange(len(space.sizes)))
        self._classes, self._effort = points.classes, effort

    def widest(self, labels: Ints, like: Margin | None = None) -> Margin:
        """On all the columns. A fit that is `like` an earlier one is for held-out rows, and may be inexact."""
        return widest_margin(self._kernel, labels, self._classes, self._effort, like, exact=like is None)

    def sparse(self, labels: Ints, widest: Margin) -> Margin | None:
        """The widest margin on the fewest columns that separate, of those that move the `widest` most."""
        kernel, rows = self._kernel, np.flatnonzero(labels >= 0)
        sample = rows[evenly_spread(len(rows), _SAMPLE_ROWS)]
        self._effort.spend(len(kernel.axes) * cost(cells=6 * len(sample) * len(widest.anchors)))
        ranked = kernel.axes[
            np.argsort(-kernel.influence(sample, widest.anchors, widest.weights), kind="stable")
        ]
        most = 0
        while most + 1 < len(ranked) and _ROWS_PER_TERM * self._count_terms(ranked[: most + 1]) <= len(rows):
            most += 1
        best, too_few, enough, size = None, 0, most + 1, most
        while too_few < size < enough:
            self._effort.spend(cost(cells=6 * len(labels) * size))
            margin = widest_margin(kernel.on(ranked[:size]), labels, self._classes, self._effort, widest)
            best, too_few, enough = (margin, too_few, size) if margin.separates else (best, size, enough)
            size = (too_few + enough) // 2
        return best

    def logistic(self, labels: Ints, degree: int) -> Scores:
        """Logistic regression of this degree, with a ridge. It may get rows wrong, and is the fit to beat."""
        rows = np.random.default_rng(0).permutation(np.flatnonzero(labels >= 0))[:_LOGISTIC_ROWS]
        anchors, classes, ridge = rows[:_LOGISTIC_ANCHORS], self._classes, 0.3 / len(self._kernel.axes)
        size = len(rows) * len(anchors)
        self._effort.spend(cost(size * (2 * self._values.shape[1] + len(anchors)), 20 * size))
        # In these coordinates a polynomial's length is the one that the widest margin minimises.
        gram = self._kernel.between(anchors, anchors, degree)
        factor, order, rank, _ = dpstrf(gram, tol=1e-10 * np.median(gram.diagonal()), lower=1)

        def coordinates(some: Ints) -> Floats:
            values = self._kernel.between(some, anchors[order[:rank] - 1], degree)
            return np.asarray(solve_triangular(factor[:rank, :rank], values.T, lower=True).T)

        def loss(flat: Floats) -> tuple[float, Floats]:
            self._effort.spend(8 * cost() + cost(4 * seen.size * classes, 2 * seen.size + 30 * truth.size))
            logs = log_softmax(seen @ flat.reshape(rank, classes))
            gradient = (seen.T @ (np.exp(logs) - truth)).ravel()
            return ridge * (flat @ flat) / 2 - logs[truth].sum(), ridge * flat + gradient

        seen, truth = coordinates(rows), np.equal.outer(labels[rows], range(classes))
        best = minimize(loss, np.zeros(rank * classes), jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
        return lambda some: coordinates(some) @ best.reshape(rank, classes)

    def polynomial(self, margin: Margin, labels: Ints) -> Polynomial | None:
        """The coarsest integer weights that keep the leads of the closest rows and of a sample.

        It is unchecked.
        """
        space, count, rows = (
            self._kernel.space,
            self._count_terms(margin.kernel.axes),
            np.flatnonzero(labels >= 0),
        )
        if count * (self._classes - 1) > _MOST_WEIGHTS:
            return None
        closest = np.argsort(leads(margin.scores(rows), labels[rows]).min(axis=1), kind="stable")
        rows = rows[np.union1d(closest[:_ROUNDING_ROWS], evenly_spread(len(rows), _ROUNDING_ROWS))]
        self._effort.budget.reserve(8 * count * (len(rows) + 10 * self._classes), "the values of the terms")
        self._effort.spend(count * (2e-5 + 2e-8 * len(rows)))
        terms, weights = margin.expanded()
        weights -= weights[:, :1]
        values, rounding = self._term_values(terms, rows), Rounding(space, self._exponents, terms, weights)
        wanted = leads(margin.scores(rows), labels[rows]).min(axis=1)

        def is_close(bits: int) -> bool:
            reached = leads(values @ rounding.as_floats(bits), labels[rows]).min(axis=1)
            return bool((np.abs(reached - wanted) < _ROUNDING_ERROR * wanted).all())

        if not is_close(rounding.all_bits):
            return None
        whole = primitive(rounding.as_integers(rounding.fewest_bits(is_close))).T
        found = Polynomial.sparse(Terms(terms), whole if self._classes > 2 else whole[1], Finder.WIDEST_MARGIN)
        return translated(found, space, self._origins)

    def _term_values(self, terms: list[Term], rows: Ints) -> Floats:
        """A column for each term. Each term comes after the one that lacks its last factor."""
        factors, values = self._values[rows].T.copy(), np.ones((len(terms), len(rows)))
        places = {term: place for place, term in enumerate(terms)}
        for value, term in zip(values[1:], terms[1:], strict=True):
            np.multiply(values[places[term[:-1]]], factors[term[-1]], out=value)
        return values.T

    def _count_terms(self, axes: Ints) -> int:
        columns = tuple(self._kernel.space.all_columns[axis] for axis in axes)
        return Space(tuple(column.name for column in columns), columns).count_terms(self._kernel.degree)


def searched(points: Rows, labels: Ints, family: Family, effort: Effort) -> Scores | None:
    """The separator that the search for the least degree would find. None if there is none."""
    rows = replace(points, labels=labels).select(np.flatnonzero(labels >= 0))
    if len(np.unique(rows.labels)) < 2 or is_small(rows, family):
        steps: Steps[Polynomial | Witness | None] = written_out_in_turn(rows, family, effort.budget)
    else:  # without the search's last resort, rational arithmetic, whose cost cannot be foreseen
        steps = by_fitting(rows, family, effort.budget, refuting=lambda: False)
    try:
        while True:
            effort.spend(next(steps))
    except StopIteration as end:
        found = end.value
    if not isinstance(found, Polynomial):
        return None

    def scores(some: Ints) -> Floats:
        effort.spend(1e-7 * len(some) * len(found.terms))
        exact = found.scores(points.space, points.points[some])
        return scaled(exact - exact.max(axis=1, keepdims=True), unit)

    unit = Fraction(1, median_lead(found.scores(rows.space, rows.points[evenly_spread(len(rows), 11)])))
    return scores
