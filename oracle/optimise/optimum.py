"""A better separator, and how good it is proved to be, put into the answer to the plain question of degree."""

from dataclasses import dataclass, replace

from oracle.answer.answer import Answer, Objective
from oracle.check.optimum import evident_bound
from oracle.concept.kinds import ListedOrWide
from oracle.proof.polynomial import Polynomial


@dataclass(frozen=True, slots=True)
class Optimum:
    """The best separator found, and a lower bound on the objective. `limit` says what kept the two apart."""

    polynomial: Polynomial
    bound: int = 0
    limit: str | None = None


def with_optimum(answer: Answer, concept: ListedOrWide, optimum: Optimum, value: int) -> Answer:
    """`value` is the objective that the optimum's polynomial reaches."""
    polynomial, bound = optimum.polynomial, optimum.bound
    degree = polynomial.degree if answer.question.terms is not None else answer.degree or 0
    evident = evident_bound(answer, concept, degree)
    objective = Objective(value, max(bound, evident), bound > evident, degree)
    notes = () if objective.optimal else (f"this is the best found, not proved least: {optimum.limit}",)
    return replace(
        answer,
        degree=degree,
        bounds=(answer.bounds[0], polynomial.degree),
        polynomial=polynomial,
        objective=objective,
        notes=(*answer.notes, *notes),
    )
