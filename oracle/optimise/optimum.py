"""Putting a better separator, and how good it is proved to be, into the plain search's answer."""

from dataclasses import replace

from oracle.answer.answer import Answer, Objective
from oracle.check.optimum import evident_bound
from oracle.concept.kinds import ListedOrWide
from oracle.proof.polynomial import Polynomial


def with_optimum(
    answer: Answer, concept: ListedOrWide, polynomial: Polynomial, value: int, bound: int, limit: str | None
) -> Answer:
    """`limit` says why the bound stayed below the value, if it did."""
    degree = polynomial.degree if answer.question.terms is not None else answer.degree or 0
    evident = evident_bound(answer, concept, degree)
    objective = Objective(value, max(bound, evident), bound > evident, degree)
    notes = () if objective.optimal else (f"this is the best found, not proved least: {limit}",)
    return replace(
        answer,
        degree=degree,
        bounds=(answer.bounds[0], polynomial.degree),
        polynomial=polynomial,
        objective=objective,
        notes=(*answer.notes, *notes),
    )
