"""The inequalities of a concept over a family of terms, without writing out a large cube."""

from collections.abc import Iterable

import numpy as np

from oracle.answer.families import named_family
from oracle.answer.question import Question
from oracle.arithmetic.integers import Floats, Ints, primitive
from oracle.concept.kinds import Listed
from oracle.concept.space import Space
from oracle.concept.terms import Term, Terms
from oracle.concept.truth_table import TruthTable
from oracle.limits import Budget
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.linear.system import Dependency, Separator, spread, worst
from oracle.separate.rows.data import Rows
from oracle.separate.rows.system import RowSystem


class CubeSystem:
    """As `RowSystem`, for a truth table. Keys are points, and a polynomial's values come from a transform."""

    def __init__(self, concept: TruthTable, terms: Iterable[Term], budget: Budget) -> None:
        budget.reserve(32 * len(concept.labels), "the polynomial's values")
        self.labels, self.space, self.terms = concept.labels, Space(concept.variables), Terms(terms)
        self.width, self._masks = len(self.terms), self.terms.masks()

    def keys(self) -> Ints:
        return np.flatnonzero(self.labels)

    def seeds(self) -> list[int]:
        return spread(self.keys(), self.width)

    def rows(self, keys: list[int]) -> Ints:
        points = np.array(keys, np.int64)[:, None]
        return np.asarray((points & self._masks == self._masks) * self.labels[points].astype(np.int64))

    def values(self, weights: Ints) -> Ints:
        return Polynomial(Terms.from_masks(self._masks), weights).on_cube(len(self.space.variables))

    def violated(self, weights: Ints, most: int) -> list[int]:
        return worst(self.values(weights) * self.labels + (self.labels == 0), most)

    def polynomial(self, separator: Separator) -> Polynomial:
        return Polynomial.sparse(self.terms, primitive(separator.weights), separator.method)

    def witness(self, dependency: Dependency, degree: int | None) -> Witness:
        order = np.argsort(dependency.keys)
        return Witness(
            degree, np.array(dependency.keys)[order], dependency.weights[order], method=dependency.method
        )


def system_of(concept: Listed, terms: Iterable[Term], budget: Budget) -> CubeSystem | RowSystem:
    if isinstance(concept, TruthTable):
        return CubeSystem(concept, terms, budget)
    return RowSystem(Rows.of(concept, budget), terms, budget)


def family_of(space: Space, question: Question, degree: int, budget: Budget) -> list[Term]:
    """The terms that the question lists, or else all up to the degree. The constant comes first."""
    if question.terms is not None:
        return named_family(space, question.terms)
    if space.finite:
        degree = min(degree, len(space.sizes))
    budget.reserve(100 * degree**2, f"degree {degree}")
    budget.reserve(20_000 * space.count_terms(degree), f"the terms of degree {degree}")
    return list(space.terms_up_to(degree))


def unit_columns(matrix: Ints) -> tuple[Floats, Ints]:
    """The matrix in floats with no entry above 1, and what each column was divided by."""
    scales = np.maximum(np.abs(matrix).max(axis=0, initial=0), 1)
    return np.asarray(matrix / scales, float), scales
