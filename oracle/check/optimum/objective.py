"""The check of an objective: least weights, fewest terms or fewest errors.

Its value is recomputed from the polynomial. Its lower bound must have a certificate, or be *evident*: follow
from counting and from the answer's witness. Only one that says it rests on a solver may have neither.
"""

import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np

from oracle.answers.answer import Answer, Objective
from oracle.answers.proof.bases import from_sign_basis, reserve_change
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Basis, Minimise
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.optimum.certificate import check_certificate
from oracle.check.optimum.measures import count_terms, evident_bound, in_each_class, leads, quota_form
from oracle.check.polynomial import check_integers, check_terms
from oracle.concepts.kinds import (
    Listed,
    ListedOrWide,
    count_examples,
    is_wide,
)
from oracle.concepts.terms import Term


def check_objective(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    """Raise `ProofError` unless what a solved answer says of its objective holds."""
    objective, polynomial = answer.objective, answer.polynomial
    if objective is None or polynomial is None or objective.degree != answer.degree:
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


def _count_errors(answer: Answer, polynomial: Polynomial, concept: ListedOrWide) -> int:
    if is_wide(concept):
        raise ProofError("errors cannot be counted on a concept that is too wide to list")
    names, signs = leads(concept, polynomial)
    if sorted(answer.wrong) != names[signs <= 0].tolist():
        raise ProofError("the rows that the answer gives up are not just those that the polynomial gets wrong")
    if answer.errors_by_degree or answer.other_polynomials:
        _check_other_degrees(answer, polynomial, concept)
    return count_examples(concept, answer.wrong)


def _check_other_degrees(answer: Answer, polynomial: Polynomial, concept: Listed) -> None:
    """Their errors are recounted if the answer has their polynomials. One saved by release 1 does not."""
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
