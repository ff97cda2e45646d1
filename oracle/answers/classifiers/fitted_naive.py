"""Naive Bayes held as the counts that it was fitted to, so that every decision and every tie is exact."""

import math
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from oracle.answers.classifiers.base import free_parameters
from oracle.answers.classifiers.fitted import FittedClassifier, near_best
from oracle.answers.classifiers.log_linear import ProbabilityTable
from oracle.answers.classifiers.numbers import UNIT_ROUNDOFF, Reals
from oracle.base.arithmetic.integers import Bools, Floats, Ints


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
    """Class c has `class_counts[c]` rows, of which `counts[i][c, v]` have the value v in variable i.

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
