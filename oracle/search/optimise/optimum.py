"""What the searches for a best separator share: their result, its certificate, and the checks of the question.

Each starts from the answer to the plain question of degree, and `with_optimum` puts a better separator into it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from oracle.answers.answer import Answer, Objective
from oracle.answers.certificate import Certificate
from oracle.answers.proof.polynomial import Polynomial, to_sign_basis
from oracle.answers.question import Basis, Question
from oracle.base.arithmetic.integers import Floats, Ints, primitive
from oracle.base.errors import InputError, LimitError
from oracle.base.limits import TRUTH_TABLE_VARIABLES, Budget, limit_reason
from oracle.check.optimum.measures import evident_bound, in_each_class, objective_degree
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept, Listed, ListedOrWide
from oracle.concepts.space import Space
from oracle.concepts.table import Table
from oracle.concepts.terms import Term, Terms
from oracle.search.grid.system import GridSystem
from oracle.search.rows.data import Rows
from oracle.search.rows.system import RowSystem

Prover: TypeAlias = Callable[[int, Budget], tuple[int, Certificate]]
"""From a degree to a certificate, with the bound that it proves: the search's, unless a solver was wrong."""


class Bound(NamedTuple):
    """A search's lower bound on the objective. Proving it can wait until all the searching is done."""

    value: int = 0
    prover: Prover | None = None


NO_BOUND = Bound()


@dataclass(frozen=True, slots=True)
class Optimum:
    """The best separator found, and a lower bound on the objective. `limit` says what kept the two apart."""

    polynomial: Polynomial
    bound: Bound = NO_BOUND
    limit: str | None = None


class Certified(NamedTuple):
    """An objective, any certificate for it, and a note if a limit left an optimum without."""

    objective: Objective
    certificates: tuple[Certificate, ...] = ()
    notes: tuple[str, ...] = ()


def certified(value: int, bound: Bound, evident: int, degree: int, budget: Budget) -> Certified:
    """Prove a search's bound, unless it is no more than `evident`, which needs no certificate."""
    if bound.value <= evident or bound.prover is None:
        return Certified(Objective(value, evident, False, degree))
    try:
        proved, certificate = bound.prover(degree, budget)
    except (LimitError, MemoryError) as limit:
        note = f"the optimum at degree {degree} has no certificate: {limit_reason(limit)}"
        return Certified(Objective(value, bound.value, True, degree), notes=(note,) * (bound.value == value))
    return Certified(Objective(value, max(proved, evident), False, degree), (certificate,) * (proved > evident))


def with_optimum(answer: Answer, concept: ListedOrWide, optimum: Optimum, value: int, budget: Budget) -> Answer:
    """Put the optimum and its certificate into the answer. `value` is the objective that it reaches."""
    polynomial, question = optimum.polynomial, answer.question
    if question.terms is not None or question.all_degrees:
        answer = replace(answer, degree=polynomial.degree)
    degree = objective_degree(answer)
    evident = evident_bound(answer, concept, degree)
    objective, certificates, notes = certified(value, optimum.bound, evident, degree, budget)
    if not objective.optimal:
        limit = optimum.limit or "the integer solver's bound did not hold in exact arithmetic"
        notes = (f"this is the best found, not proved least: {limit}",)
    return replace(
        answer,
        bounds=(answer.bounds[0], polynomial.degree),
        polynomial=polynomial,
        objective=objective,
        certificates=certificates,
        notes=(*answer.notes, *notes),
    )


def system_of(concept: Listed, terms: Iterable[Term], budget: Budget) -> GridSystem | RowSystem:
    """A concept's inequalities on a family of terms."""
    if isinstance(concept, Table):
        return RowSystem(Rows.of(concept, budget), terms, budget)
    budget.reserve(32 * len(concept.labels), "the polynomial's values")
    return GridSystem.on_cube(concept.labels, Terms(terms))


def unit_columns(matrix: Ints) -> tuple[Floats, Ints]:
    """The matrix in floats with no entry above 1, and what each column was divided by."""
    scales = np.maximum(np.abs(matrix).max(axis=0, initial=0), 1)
    return np.asarray(matrix / scales, float), scales


def check_two_classes(concept: Concept) -> None:
    if len(concept.classes) > 2:
        raise InputError(
            f"weights and a quota tell two classes apart, and this table has {len(concept.classes)}; "
            "name one class as the positive one"
        )


def check_categorical(concept: Concept, what: str) -> None:
    for column in concept.space.columns or ():
        if column.numeric:
            raise InputError(
                f"{what} needs categorical columns, and {column.name!r} is numeric; "
                "read it as categorical, with --categorical or --categorical-up-to N,"
                " or leave it out with --ignore"
            )


def check_closed(question: Question) -> None:
    """Refuse a list of terms that lacks a part of one, as a product of ±1 variables has all its parts."""
    listed = {frozenset(names) for names in question.terms or ()}
    for names in question.terms or ():
        for name in names:
            if len(names) > 1 and frozenset(names) - {name} not in listed:
                part = "*".join(other for other in names if other != name)
                raise InputError(f"in the ±1 basis the term {'*'.join(names)} includes {part}; list that too")


def too_wide(concept: Formula, what: str) -> InputError:
    return InputError(
        f"{what} needs a list of the points, so at most {TRUTH_TABLE_VARIABLES} variables; "
        f"this concept has {len(concept.variables):,}"
    )


def sign_expansion(family: Sequence[Term], width: int, budget: Budget) -> Ints:
    """The matrix that turns weights on ±1 products into weights on 0/1 products, for each class but the first.

    Π_I (2x − 1) is the sum over H ⊆ I of 2^|H| (−1)^|I − H| Π_H x.
    """
    budget.reserve(32 * width**2, "the change of basis")
    position = {term: j for j, term in enumerate(family)}
    matrix = np.zeros((len(family), len(family)), np.int64)
    for j, term in enumerate(family):
        budget.check()
        for size in range(len(term) + 1):
            matrix[[position[part] for part in combinations(term, size)], j] = 2**size * (-1) ** (
                len(term) - size
            )
    return np.kron(np.eye(width // len(family), dtype=np.int64), matrix)


def in_basis(polynomial: Polynomial, basis: Basis, space: Space) -> Polynomial:
    """The polynomial as it is counted: itself, or its least whole multiple on ±1 variables."""
    if basis is Basis.BINARY:
        return polynomial
    signed = in_each_class(to_sign_basis, polynomial, space)
    return Polynomial(signed.terms, primitive(signed.weights), polynomial.method)
