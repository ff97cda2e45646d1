"""Classifiers fitted to data. Unlike constructed ones they can tie, and can give a point probability 0.

Ties are broken by rules (1) and (2) of Jaeger (2003), as `Classifier.predict` describes. A point that has
probability 0 in every class counts as a tie of all the classes.

Gaussians fitted to a table's numeric columns, times naive Bayes on any categorical ones.

Naive Bayes held as the counts that it was fitted to, so that every decision and every tie is exact.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from oracle.answers.classifiers.base import Classifier, best_classes, free_parameters
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.answers.classifiers.numbers import UNIT_ROUNDOFF, Reals, log_softmax
from oracle.answers.schema import Scope
from oracle.answers.validate import require_field
from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.arithmetic.sparse import Points
from oracle.concepts.formats.encoding import encode
from oracle.concepts.space import Space


@dataclass(frozen=True, eq=False)
class FittedClassifier(Classifier):
    """A classifier whose logarithms may be −∞. Log-odds within `TIE` of 0 count as a tie."""

    TIE: ClassVar[float] = 0.0

    def leaders(self, points: Ints) -> tuple[Bools, Bools]:
        """Which classes (columns) are likeliest at each encoded point, with the priors and then without."""
        logs = self._log_likelihoods(points)
        return near_best(logs + self.log_priors, self.TIE), near_best(logs, self.TIE)

    def predict(self, points: Iterable[Any], *, classical: bool = False) -> list[Any]:
        leaders = self.leaders(encode(self.space, points))[classical]
        return self._labels(best_classes(leaders, classical))

    def predict_log_proba(self, points: Iterable[Any]) -> Floats:
        joint = self.log_likelihood(points) + self.log_priors
        joint[np.isneginf(joint).all(axis=1)] = 0
        return log_softmax(joint)


def near_best(scores: Floats, tolerance: float) -> Bools:
    return np.asarray(scores >= scores.max(axis=1, keepdims=True) - tolerance)


@dataclass(frozen=True, eq=False, slots=True)
class Margin:
    """The values that each class shows on some axes: `seen[c, u, v, …]` if class c has a row with u, v, …."""

    axes: tuple[int, ...]
    seen: Bools


@dataclass(frozen=True, eq=False)
class FittedLogLinear(FittedClassifier, LogLinearClassifier):
    """A fitted classifier of order k.

    A class gives probability 0 to a point that has k values which never occur together in its rows. `margins`
    record those combinations, and the log-linear formula holds at all other points.
    """

    TIE: ClassVar[float] = 1e-7

    margins: tuple[Margin, ...] = field(default=(), repr=False)

    def _log_likelihoods(self, points: Points) -> Reals:
        logs = np.array(super()._log_likelihoods(points))
        for margin in self.margins:
            logs[~margin.seen[:, *points[:, margin.axes].T].T] = -np.inf
        return logs


def part_of(space: Space, numeric: bool) -> tuple[Space, list[int]]:
    """The space of a table's numeric columns, or of its categorical ones, and their places in the table."""
    chosen = {axis: column for axis, column in enumerate(space.columns or ()) if column.numeric == numeric}
    return Space(tuple(column.name for column in chosen.values()), tuple(chosen.values())), list(chosen)


@dataclass(frozen=True, eq=False)
class FittedGaussian(FittedClassifier):
    """A Gaussian for each class on the `numeric` columns, and naive Bayes on any `categorical` ones."""

    numeric: GaussianClassifier
    categorical: FittedNaiveBayes

    @property
    def parameter_count(self) -> int:
        return self.numeric.parameter_count + self.categorical.parameter_count - (len(self.classes) - 1)

    def _log_likelihoods(self, points: Ints) -> Reals:
        numbers, levels = (points[:, part_of(self.space, numeric)[1]] for numeric in (True, False))
        logs = self.numeric._log_likelihoods(numbers) + self.categorical._log_likelihoods(levels.astype(int))
        return np.asarray(logs, float)


def log_shares(counts: Ints) -> Floats:
    """The logarithm of each count's share of its row. Counts may be far beyond the range of a float."""
    logs = [
        [math.log(count) - log_total if count else -math.inf for count in row]
        for row in np.atleast_2d(counts).tolist()
        for log_total in [math.log(sum(row))]
    ]
    return np.array(logs).reshape(counts.shape)


@dataclass(frozen=True, eq=False)
class FittedNaiveBayes(FittedClassifier):
    """Naive Bayes as counts: of class c's `class_counts[c]` rows, `counts[i][c, v]` have value v in variable i.

    `smoothing` is added to each of `counts`. A class without rows has the prior 0 and is uniform.
    """

    log_priors: Reals = field(init=False)
    class_counts: Ints
    counts: tuple[Ints, ...] = field(repr=False)
    smoothing: Fraction = Fraction(0)

    def __post_init__(self) -> None:
        object.__setattr__(self, "log_priors", log_shares(self.class_counts))

    @property
    def parameter_count(self) -> int:
        return free_parameters(len(self.classes), len(self.space.factors))

    @cached_property
    def tables(self) -> tuple[ProbabilityTable, ...]:
        """P(value | class) for each variable, as a constructed classifier gives it."""
        return tuple(ProbabilityTable(None, log_shares(table)[:, None]) for table in self._smoothed)

    @cached_property
    def _smoothed(self) -> list[Ints]:
        """Whole numbers in proportion to the probabilities."""
        added, scale = self.smoothing.as_integer_ratio()
        empty = (self.class_counts == 0).astype(int).astype(object)[:, None]
        return [table.astype(object) * scale + added + empty for table in self.counts]

    def _log_likelihoods(self, points: Ints) -> Reals:
        logs = np.zeros((len(self.classes), len(points)))
        for table, values in zip(self.tables, points.T, strict=True):
            logs += table.log_probabilities[:, 0].take(values, axis=1)
        return logs.T

    def leaders(self, points: Ints) -> tuple[Bools, Bools]:
        logs = self._log_likelihoods(points)
        return (
            self._exact_leaders(points, logs + self.log_priors, self.class_counts.tolist()),
            self._exact_leaders(points, logs, [1] * len(self.classes)),
        )

    def _exact_leaders(self, points: Ints, scores: Floats, priors: list[int]) -> Bools:
        """Floats decide where one class leads by more than rounding can account for, and fractions the rest."""
        leaders = near_best(scores, self._rounding_error)
        close = np.flatnonzero((leaders.sum(axis=1) > 1) & (scores.max(axis=1) > -np.inf))
        if len(close):
            ratios, numbers = self._evidence
            evidence = np.array([row[points[close, i]] for i, row in numbers.items()], np.int32)
            cases, case_of = np.unique(np.sort(evidence.reshape(-1, len(close)).T), axis=0, return_inverse=True)
            verdicts = []
            for case in cases.tolist():
                exact = np.array(priors, object)
                for number, times in Counter(case).items():
                    exact = exact * ratios[number] ** times
                verdicts.append(exact == exact.max())
            leaders[close] = np.array(verdicts, bool)[case_of]
        return leaders

    @cached_property
    def _rounding_error(self) -> float:
        totals = [sum(self.class_counts.tolist()), *(table.sum() for table in self._smoothed)]
        return 16 * (len(totals) + 2) * UNIT_ROUNDOFF * sum(map(math.log, totals))

    @cached_property
    def _evidence(self) -> tuple[list[Ints], dict[int, Ints]]:
        """The distinct likelihood ratios, and which one each value has, for each variable that tells anything.

        Points with the same ratios in any order share a verdict, so a million ties cost a few products.
        """
        known: dict[tuple[Fraction, ...], int] = {}
        numbers = {}
        for variable, table in enumerate(self._smoothed):
            shares = table * np.array([[Fraction(1, total)] for total in table.sum(axis=1)])
            row = [known.setdefault(tuple(column / (column.max() or 1)), len(known)) for column in shares.T]
            if len(set(row)) > 1:
                numbers[variable] = np.array(row)
        return [np.array(ratio) for ratio in known], numbers


def naive_bayes_counts(space: Space, totals: Ints, tables: Sequence[Ints]) -> tuple[Ints, ...]:
    """Check counts that were read: each table must split each class's `totals` by one variable's values."""
    require_field(totals.any() and not (totals < 0).any(), "must be numbers of rows, not all 0", "class_counts")
    require_field(len(tables) == len(space.sizes), f"must have {len(space.sizes):,} entries", "counts")
    for axis, (size, table) in enumerate(zip(space.sizes, tables, strict=True)):
        shaped = table.shape == (len(totals), size) and not (table < 0).any()
        splits = shaped and list(map(sum, table.tolist())) == totals.tolist()
        require_field(splits, "must split each class's rows among the values", f"counts[{axis}]")
    return tuple(tables)


def margin_shape(axes: tuple[int, ...], scope: Scope) -> tuple[int, ...]:
    """The shape of a fitted model's margin on these axes."""
    sizes = scope.space.sizes
    require_field(
        axes and len(set(axes)) == len(axes) and max(axes) < len(sizes),
        "must be one or more distinct axes",
        "axes",
    )
    return (len(scope.classes), *(sizes[axis] for axis in axes))
