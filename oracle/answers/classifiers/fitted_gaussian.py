"""Gaussians fitted to a table's numeric columns, times naive Bayes on any categorical ones."""

from dataclasses import dataclass

import numpy as np

from oracle.answers.classifiers.fitted import FittedClassifier
from oracle.answers.classifiers.fitted_naive import FittedNaiveBayes
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.numbers import Reals
from oracle.base.arithmetic.integers import Ints
from oracle.concepts.space import Space


def part_of(space: Space, numeric: bool) -> tuple[Space, list[int]]:
    """The space of a table's numeric columns, or of its categorical ones, and their places in the table."""
    chosen = {axis: column for axis, column in enumerate(space.columns or ()) if column.numeric == numeric}
    return Space(tuple(column.name for column in chosen.values()), tuple(chosen.values())), list(chosen)


@dataclass(frozen=True, eq=False)
class FittedGaussian(FittedClassifier):
    """`numeric` has the means and covariances. `categorical` has the counts, and may have no columns."""

    numeric: GaussianClassifier
    categorical: FittedNaiveBayes

    @property
    def parameter_count(self) -> int:
        return self.numeric.parameter_count + self.categorical.parameter_count - (len(self.classes) - 1)

    def _log_likelihoods(self, points: Ints) -> Reals:
        numbers, levels = (points[:, part_of(self.space, numeric)[1]] for numeric in (True, False))
        logs = self.numeric._log_likelihoods(numbers) + self.categorical._log_likelihoods(levels.astype(int))
        return np.asarray(logs, float)
