"""A better separator, and how good it is proved to be, put into the answer to the plain question of degree."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from oracle.answers.answer import Answer, Objective
from oracle.answers.certificate import Certificate
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.check.optimum.measures import evident_bound
from oracle.concepts.kinds import ListedOrWide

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
    """`evident` is the bound that needs no certificate."""
    if bound.value <= evident or bound.prover is None:
        return Certified(Objective(value, evident, False, degree))
    try:
        proved, certificate = bound.prover(degree, budget)
    except (LimitError, MemoryError) as limit:
        note = f"the optimum at degree {degree} has no certificate: {limit_reason(limit)}"
        return Certified(Objective(value, bound.value, True, degree), notes=(note,) * (bound.value == value))
    return Certified(Objective(value, max(proved, evident), False, degree), (certificate,) * (proved > evident))


def with_optimum(answer: Answer, concept: ListedOrWide, optimum: Optimum, value: int, budget: Budget) -> Answer:
    """`value` is the objective that the optimum's polynomial reaches."""
    polynomial = optimum.polynomial
    degree = polynomial.degree if answer.question.terms is not None else answer.degree or 0
    evident = evident_bound(answer, concept, degree)
    objective, certificates, notes = certified(value, optimum.bound, evident, degree, budget)
    if not objective.optimal:
        limit = optimum.limit or "the integer solver's bound did not hold in exact arithmetic"
        notes = (f"this is the best found, not proved least: {limit}",)
    return replace(
        answer,
        degree=degree,
        bounds=(answer.bounds[0], polynomial.degree),
        polynomial=polynomial,
        objective=objective,
        certificates=certificates,
        notes=(*answer.notes, *notes),
    )
