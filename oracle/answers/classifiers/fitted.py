"""Classifiers fitted to data. Unlike constructed ones they can tie, and can give a point probability 0.

Ties are broken by rules (1) and (2) of Jaeger (2003), as `Classifier.predict` describes. A point that has
probability 0 in every class counts as a tie of all the classes.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from oracle.answers.classifiers.base import Classifier, best_classes
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.numbers import Reals, log_softmax
from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.arithmetic.sparse import Points
from oracle.concepts.formats.encoding import encode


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
    """`seen[c, u, v, …]` says whether class c has a row with the values u, v, … on these axes."""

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
