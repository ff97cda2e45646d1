"""What an objective measures on a polynomial, and the bounds on it that need no certificate."""

from collections.abc import Callable, Iterable

import numpy as np

from oracle.answers.answer import Answer, Objective
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Basis, Minimise
from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.errors import ProofError
from oracle.concepts.kinds import (
    Listed,
    ListedOrWide,
    class_sizes,
    is_wide,
)
from oracle.concepts.space import Space
from oracle.concepts.table import Table, distinct_rows
from oracle.concepts.terms import Term, Terms, in_order
from oracle.concepts.truth_table import TruthTable


def quota_form(space: Space, polynomial: Polynomial) -> tuple[dict[Term, int], int]:
    """The integers a and quota of a polynomial 2·(Σ a·x − quota) + 1.

    Where terms have decimals, the 2 is multiplied by their common denominator.
    """
    if polynomial.weights.ndim != 1 or space.grouped or not polynomial.terms.distinct():
        raise ProofError("least weights need two classes, and one weight for each term of single variables")
    step, weights = 2 * space.common_denominator(polynomial.terms), dict(polynomial.items())
    lowered = 1 - weights.pop((), 0)
    if any(weight % step for weight in (lowered, *weights.values())):
        raise ProofError("the polynomial is not of the form 2·(Σ a·x − quota) + 1")
    return {term: weight // step for term, weight in weights.items()}, lowered // step


def count_terms(polynomial: Polynomial) -> int:
    """The terms that have a weight in some class."""
    return int(np.atleast_2d(polynomial.weights != 0).any(axis=0).sum())


def in_each_class(
    change: Callable[[Polynomial, int], Polynomial], polynomial: Polynomial, space: Space
) -> Polynomial:
    """A change of basis, applied to the polynomial of every class."""
    if polynomial.weights.ndim == 1:
        return change(polynomial, len(space.factors))
    changed = [
        dict(change(Polynomial(polynomial.terms, row), len(space.factors)).items())
        for row in polynomial.weights
    ]
    terms = in_order({term for weights in changed for term in weights})
    return Polynomial(Terms(terms), integers([weights.get(term, 0) for term in terms] for weights in changed))


def leads(concept: Listed, polynomial: Polynomial) -> tuple[Ints, Ints]:
    """The lines or labelled points, and the sign of each one's lead over its best rival. A conflict has −1."""
    if isinstance(concept, Table):
        scores = polynomial.scores(concept.space, concept.values)
        own = np.arange(scores.shape[1]) == concept.labels[:, None]
        gaps = scores[own] - scores[~own].reshape(len(scores), -1).max(axis=1)
        return concept.lines, np.sign(gaps).astype(np.int8)
    values = polynomial.on_cube(len(concept.variables))
    signs, labelled = np.sign(values).astype(np.int8) * concept.labels, concept.labels != 0
    signs[list(concept.conflicts)], labelled[list(concept.conflicts)] = -1, True
    return np.flatnonzero(labelled), signs[labelled]


def error_floor(concept: Listed) -> int:
    """The errors that conflicts force on any classifier: at each point, all but its commonest label."""
    if isinstance(concept, TruthTable):
        return len(concept.conflicts)
    firsts, _, counts = distinct_rows(concept)
    commonest = np.zeros(len(concept.labels), counts.dtype)
    np.maximum.at(commonest, concept.point_ids[firsts], counts)
    return int(counts.sum() - commonest.sum())


def check_error_counts(curve: Iterable[Objective], concept: Listed) -> None:
    """Raise `ProofError` if counting refutes a number of errors, or a bound on one, at some degree."""
    sizes, floor = class_sizes(concept), error_floor(concept)
    in_no_class = len(concept.conflicts) if isinstance(concept, TruthTable) else 0
    total = int(sizes.sum()) + in_no_class
    by_constant = total - int(sizes.max())
    for entry in curve:
        where, least = f"at degree {entry.degree}", by_constant if entry.degree == 0 else floor
        if not least <= entry.value <= total:
            raise ProofError(f"{entry.value} errors are claimed {where}, but counting gives {least} to {total}")
        fits_any_labels = concept.space.finite and entry.degree >= len(concept.variables)
        if entry.bound > (reached := min(entry.value, floor if fits_any_labels else by_constant)):
            raise ProofError(f"at least {entry.bound} errors are claimed {where}, but {reached} can be reached")


def evident_bound(answer: Answer, concept: ListedOrWide, degree: int) -> int:
    """The bound on the objective at a degree that follows from counting and from the answer's witness."""
    witness, minimise = answer.witness, answer.question.minimise
    signed = answer.question.basis is Basis.SIGN  # there the constant has a weight too
    if (minimise is Minimise.WEIGHTS and not signed) or is_wide(concept):
        return int(witness is not None or (signed and is_wide(concept) and concept.negative is None))
    sizes = class_sizes(concept)
    if minimise is not Minimise.ERRORS:
        return int(sizes.any())
    if (listed := answer.question.terms) is not None:
        degree = max(map(len, listed), default=0)
    if degree == 0:
        unavoidable = len(concept.conflicts) if isinstance(concept, TruthTable) else 0  # in neither class
        return int(sizes.sum() - sizes.max()) + unavoidable
    ruled_out = witness is not None and (
        listed is not None if witness.degree is None else witness.degree >= degree
    )
    return max(error_floor(concept), int(ruled_out))


def objective_degree(answer: Answer) -> int:
    """The degree that a solved answer's optimum is about. Over all degrees it is the number of variables."""
    return len(answer.space.sizes) if answer.question.all_degrees else answer.degree or 0
