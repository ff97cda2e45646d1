"""A concept's inequalities on a family of terms."""

from collections.abc import Iterable

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.limits import Budget
from oracle.concepts.kinds import Listed
from oracle.concepts.table import Table
from oracle.concepts.terms import Term, Terms
from oracle.search.grid.system import GridSystem
from oracle.search.rows.data import Rows
from oracle.search.rows.system import RowSystem


def system_of(concept: Listed, terms: Iterable[Term], budget: Budget) -> GridSystem | RowSystem:
    if isinstance(concept, Table):
        return RowSystem(Rows.of(concept, budget), terms, budget)
    budget.reserve(32 * len(concept.labels), "the polynomial's values")
    return GridSystem.on_cube(concept.labels, Terms(terms))


def unit_columns(matrix: Ints) -> tuple[Floats, Ints]:
    """The matrix in floats with no entry above 1, and what each column was divided by."""
    scales = np.maximum(np.abs(matrix).max(axis=0, initial=0), 1)
    return np.asarray(matrix / scales, float), scales
