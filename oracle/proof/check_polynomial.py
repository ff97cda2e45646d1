"""The exact check that a polynomial has the right sign at every labelled point."""

import numpy as np

from oracle.concept.integers import Ints, holding, total
from oracle.concept.kinds import Concept
from oracle.concept.space import Space
from oracle.concept.table import Table
from oracle.concept.terms import Terms
from oracle.concept.transforms import subset_sums
from oracle.concept.truth_table import TruthTable, point_text
from oracle.errors import ProofError
from oracle.limits import Budget
from oracle.proof.polynomial import Polynomial


def check_polynomial(
    concept: Concept, space: Space, polynomial: Polynomial, budget: Budget, margin: int = 0
) -> None:
    """Raise `ProofError` unless the true class wins by more than `margin` at every labelled point."""
    classes = len(concept.classes) if isinstance(concept, Table) else 2
    shape = (len(polynomial.terms),) if classes <= 2 else (classes, len(polynomial.terms))
    check_integers(polynomial.weights, shape, "the polynomial's weights")
    check_terms(space, polynomial.terms)
    if isinstance(concept, TruthTable):
        _check_on_cube(concept, polynomial, margin)
    elif isinstance(concept, Table):
        _check_on_rows(concept, polynomial, margin)
    else:
        from oracle.proof.wide import check_signs

        check_signs(concept, space, polynomial, margin, budget)


def check_integers(values: Ints, shape: tuple[int, ...], what: str) -> None:
    if values.shape != shape:
        raise ProofError(f"{what} have the shape {values.shape}, not {shape}")
    if values.dtype != np.int64 and not all(type(value) is int for value in values.ravel().tolist()):
        raise ProofError(f"{what} are not all integers")


def check_terms(space: Space, terms: Terms) -> None:
    if not (terms.fit_cube(len(space.variables)) if space.boolean else all(map(space.holds, terms))):
        raise ProofError("a term is not a product of this concept's variables")


def _check_on_cube(concept: TruthTable, polynomial: Polynomial, margin: int) -> None:
    weights = holding(polynomial.weights, total(polynomial.weights) + margin)
    values = np.zeros(len(concept.labels), weights.dtype)
    np.add.at(values, polynomial.terms.masks(), weights)
    subset_sums(values)
    values *= concept.labels
    wrong = [*concept.conflicts, *np.flatnonzero((values <= margin) & (concept.labels != 0))[:1].tolist()]
    if wrong:
        raise ProofError(f"the polynomial has the wrong sign at {point_text(wrong[0], len(concept.variables))}")


def _check_on_rows(table: Table, polynomial: Polynomial, margin: int) -> None:
    scores = polynomial.scores(table.space, table.values)
    leads = np.take_along_axis(scores, table.labels[:, None], axis=1) - scores
    beaten = leads > margin * table.space.common_denominator(polynomial.terms)
    wrong = table.lines[beaten.sum(axis=1) < scores.shape[1] - 1]
    if len(wrong):
        raise ProofError(f"the polynomial gets line {wrong[0]} wrong")
