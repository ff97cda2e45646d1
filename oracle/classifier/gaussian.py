"""Classifiers with one Gaussian distribution per class."""

from dataclasses import dataclass

import numpy as np

from oracle.classifier.base import Classifier
from oracle.classifier.numbers import Reals
from oracle.concept.integers import Ints


@dataclass(frozen=True, eq=False)
class GaussianClassifier(Classifier):
    """Class c has the mean `means[c]` and the covariance matrix `covariances[c]`."""

    means: Reals
    covariances: Reals

    @property
    def parameter_count(self) -> int:
        classes, d = self.means.shape
        if (self.covariances == self.covariances[0]).all():
            spread = d * (d + 1) // 2
        elif not (self.covariances != 0)[:, ~np.eye(d, dtype=bool)].any():
            spread = classes * d
        else:
            spread = classes * d * (d + 1) // 2
        return int(classes - 1 + classes * d + spread)

    def _log_likelihoods(self, points: Ints) -> Reals:
        units = [self.space.denominator(factors) for factors in self.space.factors_by_axis]
        offsets = (points / np.array(units, object)).astype(float)[None] - self.means[:, None]
        distances = (offsets * np.linalg.solve(self.covariances, offsets.mT).mT).sum(axis=2)
        return np.asarray(-(distances.T + np.linalg.slogdet(2 * np.pi * self.covariances)[1]) / 2)
