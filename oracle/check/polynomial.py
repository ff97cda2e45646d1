"""The exact check that a polynomial has the right sign at every labelled point."""

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Ints, integers, largest
from oracle.base.arithmetic.sparse import SparseValues, stored
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.concepts.kinds import Concept, class_sizes
from oracle.concepts.space import Space
from oracle.concepts.sums import has_many_levels
from oracle.concepts.table import Table
from oracle.concepts.terms import Terms
from oracle.concepts.truth_table import TruthTable, point_text

_PURPOSE = "checking the polynomial"
_BLOCK_BYTES, _BLOCK_ROWS = 1 << 25, 1 << 12


def check_polynomial(
    concept: Concept, space: Space, polynomial: Polynomial, budget: Budget, margin: int = 0
) -> None:
    """Raise `ProofError` unless the true class wins by more than `margin` at every labelled point."""
    classes = len(concept.classes)
    shape = (len(polynomial.terms),) if classes <= 2 else (classes, len(polynomial.terms))
    check_integers(polynomial.weights, shape, "the polynomial's weights")
    check_terms(space, polynomial.terms)
    polynomial = Polynomial(polynomial.terms, integers(polynomial.weights))
    if isinstance(concept, TruthTable):
        _check_on_cube(concept, polynomial, margin, budget)
    elif isinstance(concept, Table):
        _check_on_rows(concept, polynomial, margin, budget)
    else:
        from oracle.check.wide.formula import check_signs

        check_signs(concept, space, polynomial, margin, budget)


def has_two_classes(concept: Concept, budget: Budget) -> bool:
    """Whether examples of two classes are at hand, so that no constant will do."""
    if isinstance(concept, TruthTable | Table):
        return int(np.count_nonzero(class_sizes(concept))) > 1
    from oracle.check.wide.formula import has_both_labels

    return has_both_labels(concept, budget)


def check_integers(values: Ints, shape: tuple[int, ...], what: str) -> None:
    if values.shape != shape:
        raise ProofError(f"{what} have the shape {values.shape}, not {shape}")
    if values.dtype != np.int64 and not all(type(value) is int for value in values.ravel().tolist()):
        raise ProofError(f"{what} are not all integers")


def check_terms(space: Space, terms: Terms) -> None:
    if not (terms.fit_cube(len(space.variables)) if space.boolean else all(map(space.holds, terms))):
        raise ProofError("a term is not a product of this concept's variables")
    if not terms.distinct():
        raise ProofError("a term is listed twice")


def _check_on_cube(concept: TruthTable, polynomial: Polynomial, margin: int, budget: Budget) -> None:
    if polynomial.weights.dtype == object:
        budget.reserve(len(concept.labels) * (40 + largest(polynomial.weights).bit_length() // 7), _PURPOSE)
    values = polynomial.on_cube(len(concept.variables))
    values *= concept.labels
    wrong = [*concept.conflicts, *np.flatnonzero((values <= margin) & (concept.labels != 0))[:1].tolist()]
    if wrong:
        raise ProofError(f"the polynomial has the wrong sign at {point_text(wrong[0], len(concept.variables))}")


def _check_on_rows(table: Table, polynomial: Polynomial, margin: int, budget: Budget) -> None:
    """A block of rows at a time, so that long integers neither fill the memory nor outlast the clock."""
    places = max((column.places for column in table.columns), default=0)
    factor_bits = largest(stored(table.values)).bit_length() + 4 * places if not table.space.finite else 0
    length = 8 + (polynomial.degree * factor_bits + largest(polynomial.weights).bit_length()) // 7
    sparse = isinstance(table.values, SparseValues)
    cells = len(table.values.entries) // len(table.labels) if sparse else len(polynomial.terms)
    if not sparse and table.values.dtype != object and has_many_levels(table.space, polynomial.terms):
        cells = len(table.columns)
    budget.reserve(row_bytes := length * (cells + len(table.classes)), _PURPOSE)
    step = min(1 + _BLOCK_BYTES // row_bytes, len(table.labels) if sparse else _BLOCK_ROWS)
    needed = margin * table.space.common_denominator(polynomial.terms)
    for start in range(0, len(table.labels), step):
        if start:
            budget.check()
        block = slice(start, start + step)
        scores = polynomial.scores(table.space, table.values[block])
        beaten = np.take_along_axis(scores, table.labels[block, None], axis=1) - scores > needed
        if len(wrong := table.lines[block][beaten.sum(axis=1) < scores.shape[1] - 1]):
            raise ProofError(f"the polynomial gets line {wrong[0]} wrong")
