"""What every classifier can do, all derived from the log-likelihood of each class."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from oracle.answers.classifiers.numbers import Reals, exact_decimals, log_softmax
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.sparse import Points
from oracle.concepts.formats.encoding import encode
from oracle.concepts.space import Classes, Space, own_labels

_BLOCK_CELLS = 1 << 20
_Points = TypeVar("_Points", bound=Points)


@dataclass(frozen=True, eq=False)
class Classifier(ABC):
    """A prior and a distribution for each class, the negative class first.

    Numbers are float64, or `Decimal` where float64 could not tell the classes apart (`high_precision`).
    Points may be sequences, mappings by name, strings such as "011", a 2-D array or a data frame.
    """

    space: Space
    classes: Classes
    log_priors: Reals

    @abstractmethod
    def _log_likelihoods(self, points: Ints) -> Reals:
        """log P(x | class) at encoded points, in the classifier's own kind of number."""

    @property
    @abstractmethod
    def parameter_count(self) -> int:
        """The free parameters of the model that this classifier belongs to, priors included."""

    @property
    def high_precision(self) -> bool:
        return bool(self.log_priors.dtype == object)

    @property
    def priors(self) -> Floats:
        logs = self.log_priors.astype(float)
        return np.full(len(logs), 1 / len(logs)) if (logs == logs[0]).all() else np.exp(logs)

    def log_likelihood(self, points: Iterable[Any]) -> Floats:
        """log P(x | class): a row per point, a column per class."""
        with exact_decimals():
            return self._log_likelihoods(encode(self.space, points)).astype(float)

    def predict_log_proba(self, points: Iterable[Any]) -> Floats:
        """log P(class | x): a row per point, a column per class."""
        return self.log_posteriors(encode(self.space, points))

    def log_posteriors(self, points: Ints) -> Floats:
        """`predict_log_proba` at points that are encoded already."""
        return log_softmax(self.bayes_log_odds(points))

    def bayes_log_odds(self, points: Ints) -> Floats:
        """Each class's log-odds against the likeliest one by Bayes' rule, at encoded points."""
        with exact_decimals():
            joint = self._log_likelihoods(points) + self.log_priors
            return np.asarray(joint - joint.max(axis=1, keepdims=True), float)

    def predict_proba(self, points: Iterable[Any]) -> Floats:
        """P(class | x): a row per point, a column per class."""
        return np.asarray(np.exp(self.predict_log_proba(points)))

    def predict(self, points: Iterable[Any], *, classical: bool = False) -> list[Any]:
        """The likeliest class of each point.

        As in Jaeger (2003), the Bayesian rule weighs the priors and gives a tie to the negative class;
        the classical rule ignores them and gives a tie to the positive class.
        """
        with exact_decimals():
            scores = self._log_likelihoods(encode(self.space, points))
            scores = scores if classical else scores + self.log_priors
            return self._labels(best_classes(scores, classical))

    def _labels(self, choices: Ints) -> list[Any]:
        return list(map(own_labels(self.space, self.classes).__getitem__, choices.tolist()))


def best_classes(scores: Reals, classical: bool) -> Ints:
    """The column of each row's highest score. Of several, the classical rule takes the last."""
    if classical:
        return np.asarray(scores.shape[1] - 1 - scores[:, ::-1].argmax(axis=1))
    return np.asarray(scores.argmax(axis=1))


def free_parameters(classes: int, each: int, shared: int = 0) -> int:
    """The size of a model: a prior for all classes but one, `each` for every class, and those they share."""
    return classes - 1 + classes * each + shared


def row_blocks(points: _Points, width: int) -> Iterator[_Points]:
    """The points in runs that are short enough to hold `width` numbers for each. There is at least one run."""
    step = 1 + _BLOCK_CELLS // max(1, width)
    return (cast(_Points, points[start : start + step]) for start in range(0, len(points) or 1, step))
