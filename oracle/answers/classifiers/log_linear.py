"""Order-k association classifiers (Jaeger 2003, Definition 2.3). Order 1 is naive Bayes."""

from dataclasses import dataclass

import numpy as np

from oracle.answers.classifiers.base import Classifier, free_parameters, row_blocks
from oracle.answers.classifiers.blocks import cube_values
from oracle.answers.classifiers.numbers import Reals
from oracle.base.arithmetic.integers import Floats
from oracle.base.arithmetic.sparse import Points, SparseValues
from oracle.concepts.terms import Terms
from oracle.concepts.truth_table import pack_points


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

    Boolean variables enter as 2x − 1, as in Jaeger (2003), whose κ and λ are the rows of `parameters`.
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
        if self.tables:
            shapes = [table.log_probabilities.shape for table in self.tables]
            each = sum(parents * (values - 1) for _, parents, values in shapes)
        else:
            each = self.space.ungrouped.count_terms(self.order) - 1
        return free_parameters(len(self.classes), each)

    def on_cube(self) -> Floats:
        """log P(x | class) in float64 at every point of a Boolean space: a row per class."""
        return cube_values(len(self.space.variables), self.terms, self.parameters.astype(float, copy=False))

    def _log_likelihoods(self, points: Points) -> Reals:
        if isinstance(points, SparseValues):
            return self._of_sparse_rows(points)
        if self.space.boolean:
            listable = self.space.listable and not self.high_precision
            if listable and (len(points) + 500) * len(self.terms) > 8 << len(self.space.variables):
                return np.asarray(self.on_cube()[:, pack_points(points)].T)
            points = 2 * points - 1
        design = self.space.design(points, self.terms)
        return np.asarray(design.astype(self.parameters.dtype) @ self.parameters.T)

    def _of_sparse_rows(self, points: SparseValues) -> Reals:
        """A block of rows at a time, and in each only the terms whose columns all have an entry there."""
        axes = [self.space.axes_of(term) for term in self.terms]
        terms, logs = list(self.terms), []
        for block in row_blocks(points, len(terms)):
            present = set(block.columns.tolist())
            used = [j for j, own in enumerate(axes) if present.issuperset(own)]
            design = self.space.design(block, [terms[j] for j in used])
            logs.append(design.astype(self.parameters.dtype) @ self.parameters[:, used].T)
        return np.concatenate(logs)
