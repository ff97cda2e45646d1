"""Order-k association classifiers (Jaeger 2003, Definition 2.3). Order 1 is naive Bayes."""

from dataclasses import dataclass

import numpy as np

from oracle.arithmetic.integers import Floats, Ints
from oracle.classifier.base import Classifier
from oracle.classifier.blocks import cube_values, is_cube
from oracle.classifier.numbers import Reals
from oracle.concept.space import Space
from oracle.concept.terms import Terms
from oracle.concept.truth_table import pack_points


@dataclass(frozen=True, eq=False, slots=True)
class ProbabilityTable:
    """`log_probabilities[c, u, v]` is log P(variable = v | class c, parent = u).

    `parent` is another variable's index; without one, u is always 0.
    """

    parent: int | None
    log_probabilities: Reals

    @property
    def probabilities(self) -> Floats:
        return np.asarray(np.exp(self.log_probabilities.astype(float)))


@dataclass(frozen=True, eq=False)
class LogLinearClassifier(Classifier):
    """log P(x | class c) = Σ_j parameters[c, j] · terms[j](x). The first term is empty: the normaliser.

    Boolean variables enter as 2x − 1, as in the paper, so the rows of `parameters` are its κ and λ.
    Level indicators and counts enter as they do in a polynomial. A naive or tree-augmented Bayes
    classifier also has `tables`, one for each variable.
    """

    terms: Terms
    parameters: Reals
    tables: tuple[ProbabilityTable, ...] = ()

    @property
    def order(self) -> int:
        return self.terms.degree

    @property
    def parameter_count(self) -> int:
        classes = len(self.classes)
        if self.tables:
            shapes = [table.log_probabilities.shape for table in self.tables]
            return classes - 1 + classes * sum(parents * (values - 1) for _, parents, values in shapes)
        ungrouped = Space(self.space.variables, self.space.columns)
        return classes - 1 + classes * (ungrouped.count_terms(self.order) - 1)

    def on_cube(self) -> Floats:
        """log P(x | class) in float64 at every point of a Boolean space: a row per class."""
        return cube_values(len(self.space.variables), self.terms, self.parameters.astype(float, copy=False))

    def _log_likelihoods(self, points: Ints) -> Reals:
        if self.space.boolean:
            listable = is_cube(self.space) and not self.high_precision
            if listable and (len(points) + 500) * len(self.terms) > 8 << len(self.space.variables):
                return np.asarray(self.on_cube()[:, pack_points(points)].T)
            points = 2 * points - 1
        design = self.space.design(points, self.terms)
        return np.asarray(design.astype(self.parameters.dtype) @ self.parameters.T)
