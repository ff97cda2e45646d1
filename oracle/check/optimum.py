"""The check of an optimum or a tree. `verify` has already checked the polynomial and the witness.

An objective's value is recomputed from the polynomial. Its lower bound must have a certificate, or be
*evident*: follow from counting and from the answer's witness. Only one that says it rests on a solver is let
pass with neither.
"""

import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

import numpy as np

from oracle.answer.answer import Answer, Objective, Status
from oracle.answer.question import Basis, Minimise, Model
from oracle.arithmetic.integers import Ints, integers
from oracle.check.certificate import check_certificate
from oracle.check.polynomial import check_integers, check_terms, has_two_classes
from oracle.check.witness import check_witness
from oracle.concept.kinds import (
    Concept,
    Listed,
    ListedOrWide,
    class_sizes,
    count_examples,
    is_wide,
)
from oracle.concept.space import Space
from oracle.concept.table import Table, distinct_rows
from oracle.concept.terms import Term, Terms, in_order
from oracle.concept.truth_table import TruthTable
from oracle.errors import ProofError
from oracle.limits import Budget
from oracle.proof.bases import from_sign_basis, reserve_change
from oracle.proof.forests import forest_meeting, trees_of
from oracle.proof.polynomial import Polynomial


def check_optimum(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    """Raise `ProofError` unless what the answer says of its objective or its tree holds."""
    if answer.obstructions:
        _check_obstructions(answer, concept, budget)
    elif answer.status is Status.SOLVED and answer.polynomial is not None:
        if answer.question.model is Model.TAN:
            _check_tree(answer.space, answer.polynomial, answer.degree or 0)
            _check_tree_degree(answer, concept, budget)
        else:
            _check_objective(answer, answer.polynomial, concept, budget)


def _check_objective(answer: Answer, polynomial: Polynomial, concept: ListedOrWide, budget: Budget) -> None:
    objective = answer.objective
    if objective is None or objective.degree != answer.degree:
        raise ProofError("the answer has no objective at its degree")
    if answer.question.minimise is Minimise.WEIGHTS:
        value = sum(map(abs, quota_form(answer.space, polynomial)[0].values()))
    elif answer.question.minimise is Minimise.ERRORS:
        value = _count_errors(answer, polynomial, concept)
    elif answer.question.basis is Basis.SIGN:
        value = count_terms(_checked_sign_polynomial(answer, polynomial, budget))
    else:
        value = count_terms(polynomial)
    if objective.value != value:
        raise ProofError(f"the objective's value is {value}, not {objective.value}")
    _check_bounds(answer, answer.errors_by_degree or (objective,), concept, budget)


def _check_bounds(
    answer: Answer, entries: tuple[Objective, ...], concept: ListedOrWide, budget: Budget
) -> None:
    unused = {certificate.degree: certificate for certificate in answer.certificates}
    for entry in entries:
        if not 0 <= entry.bound <= entry.value:
            raise ProofError(f"the bound {entry.bound} is not between 0 and the value {entry.value}")
        if entry.value < (evident := evident_bound(answer, concept, entry.degree)):
            raise ProofError(f"the value {entry.value} at degree {entry.degree} is below the evident {evident}")
        if entry.degree in unused:
            check_certificate(answer, concept, unused.pop(entry.degree), entry.bound, budget)
        elif not entry.rests_on_solver and entry.bound > evident:
            raise ProofError(f"the bound {entry.bound} is not evident, and has no certificate")
    if unused or any(a.degree >= b.degree for a, b in pairwise(answer.certificates)):
        raise ProofError("the certificates must be for degrees that have an objective, in rising order")


def evident_bound(answer: Answer, concept: ListedOrWide, degree: int) -> int:
    """The bound on the objective at a degree that follows from counting and from the answer's witness."""
    witness, minimise = answer.witness, answer.question.minimise
    if minimise is Minimise.WEIGHTS or is_wide(concept):
        return int(witness is not None)
    sizes = class_sizes(concept)
    if minimise is Minimise.TERMS:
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


def _checked_sign_polynomial(answer: Answer, polynomial: Polynomial, budget: Budget) -> Polynomial:
    signed, space = answer.sign_polynomial, answer.space
    if signed is None or space.grouped or not space.finite:
        raise ProofError("the answer has no polynomial on ±1 variables")
    check_integers(signed.weights, (*polynomial.weights.shape[:-1], len(signed.terms)), "the ±1 weights")
    check_terms(space, signed.terms)
    reserve_change(signed.terms, len(space.factors), budget)
    if signed.degree > polynomial.degree or _direction(
        in_each_class(from_sign_basis, signed, space)
    ) != _direction(polynomial):
        raise ProofError("the polynomial on ±1 variables is not a positive multiple of the polynomial")
    return signed


def _direction(polynomial: Polynomial) -> dict[tuple[int, Term], Fraction]:
    """Equal for polynomials that are positive multiples of each other, and for no others."""
    sums: Counter[tuple[int, Term]] = Counter()
    for row, weights in enumerate(np.atleast_2d(polynomial.weights).tolist()):
        for term, weight in zip(polynomial.terms, weights, strict=True):
            sums[row, term] += weight
    divisor = math.gcd(*sums.values())
    return {key: Fraction(weight, divisor) for key, weight in sums.items() if weight}


def error_floor(concept: Listed) -> int:
    """The errors that conflicts force on any classifier: at each point, all but its commonest label."""
    if isinstance(concept, TruthTable):
        return len(concept.conflicts)
    firsts, _, counts = distinct_rows(concept)
    commonest = np.zeros(len(concept.labels), counts.dtype)
    np.maximum.at(commonest, concept.point_ids[firsts], counts)
    return int(counts.sum() - commonest.sum())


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


def _count_errors(answer: Answer, polynomial: Polynomial, concept: ListedOrWide) -> int:
    """The other degrees are recounted too, if the answer has their polynomials. Those of release 1 do not."""
    if is_wide(concept):
        raise ProofError("errors cannot be counted on a concept that is too wide to list")
    names, signs = leads(concept, polynomial)
    if sorted(answer.wrong) != names[signs <= 0].tolist():
        raise ProofError("the rows that the answer gives up are not just those that the polynomial gets wrong")
    table = answer.errors_by_degree
    ordered = all(a.degree < b.degree and a.value >= b.value for a, b in pairwise(table))
    if table and (answer.question.degree, answer.question.terms) != (None, None):
        raise ProofError("the answer lists errors by degree, but its question fixes the terms")
    if table and not (
        ordered and table[0].degree >= 0 and answer.objective == min(table, key=lambda e: e.value)
    ):
        raise ProofError("the errors by degree disagree with each other or with the objective")
    others = [entry for entry in table if entry != answer.objective]
    if answer.other_polynomials and len(answer.other_polynomials) != len(others):
        raise ProofError("the answer must have a polynomial for each of the other degrees")
    for entry, other in zip(others, answer.other_polynomials, strict=False):
        check_integers(other.weights, (*polynomial.weights.shape[:-1], len(other.terms)), "the weights")
        check_terms(answer.space, other.terms)
        names, signs = leads(concept, other)
        if other.degree > entry.degree or count_examples(concept, names[signs <= 0]) != entry.value:
            raise ProofError(
                f"the polynomial for degree {entry.degree} does not make {entry.value} errors there"
            )
    return count_examples(concept, answer.wrong)


def _check_tree(space: Space, polynomial: Polynomial, degree: int) -> None:
    pairs = {
        (space.factors[term[0]][0], space.factors[term[1]][0]) for term in polynomial.terms if len(term) == 2
    }
    if degree > 2 or not space.finite or (pairs and space.grouped) or trees_of(pairs) is None:
        raise ProofError("the polynomial's terms are not those of a forest of categorical variables")


def _check_tree_degree(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    """The degree is the least, as for a polynomial. A wide concept's two labels show that 0 is too low."""
    lower = answer.bounds[0]
    if is_wide(concept) and (lower, answer.degree) == (0, 1):
        lower = int(has_two_classes(concept, budget))
    if lower != answer.degree:
        raise ProofError(f"no witness proves that degree {answer.degree} is the least")


def _check_obstructions(answer: Answer, concept: Concept, budget: Budget) -> None:
    space = answer.space
    if space.grouped or not space.finite:
        raise ProofError("obstructions need single categorical variables")
    for obstruction in answer.obstructions:
        pairs = set(obstruction.pairs)
        others = (term for term in space.terms_up_to(2) if space.axes_of(term) not in pairs)
        check_witness(concept, space, obstruction.witness, budget, others)
    if forest_meeting((obstruction.pairs for obstruction in answer.obstructions), budget) is not None:
        raise ProofError("a forest holds a pair from each obstruction, so they do not rule out a tree")
