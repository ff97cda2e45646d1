"""The family of terms that a question allows, and a concept's inequalities on it."""

from collections.abc import Iterable

import numpy as np

from oracle.answer.families import named_family
from oracle.answer.question import Question
from oracle.arithmetic.integers import Floats, Ints
from oracle.concept.kinds import Listed
from oracle.concept.space import Space
from oracle.concept.table import Table
from oracle.concept.terms import Term, Terms
from oracle.limits import Budget
from oracle.separate.grid.system import GridSystem
from oracle.separate.rows.data import Rows
from oracle.separate.rows.system import RowSystem


def system_of(concept: Listed, terms: Iterable[Term], budget: Budget) -> GridSystem | RowSystem:
    if isinstance(concept, Table):
        return RowSystem(Rows.of(concept, budget), terms, budget)
    budget.reserve(32 * len(concept.labels), "the polynomial's values")
    return GridSystem.on_cube(concept.labels, Terms(terms))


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
