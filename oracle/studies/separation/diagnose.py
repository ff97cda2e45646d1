"""`separation`: the one path from a table to its checked diagnosis."""

from dataclasses import replace
from typing import Unpack

import numpy as np

from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.base.wording import listing
from oracle.check.in_time import grace_seconds
from oracle.concepts.kinds import Concept
from oracle.concepts.table import Table
from oracle.studies.separation.audit.model import coefficient_names, model_terms, regression_table, unaliased
from oracle.studies.separation.audit.pairs import Pairs
from oracle.studies.separation.audit.verify import check_separation, outcome
from oracle.studies.separation.doubts import refuse_unclear_model
from oracle.studies.separation.face import Face
from oracle.studies.separation.overlap import split
from oracle.studies.separation.result import (
    Coefficient,
    Estimate,
    Separation,
    SeparationKeywords,
    SeparationOptions,
)
from oracle.studies.separation.signs import Signs

_NEARLY_ALIASED = 1e-7


def separation(table: Concept, **options: Unpack[SeparationKeywords]) -> Separation:
    """Whether a logistic regression on a table has finite estimates, and if not, which are infinite and why.

    >>> from oracle import from_rows
    >>> found = separation(from_rows([[0.5], [1.5], [1.5], [2.5]], [0, 0, 1, 1]))
    >>> print(found.separation, found.predicted)
    quasi (1, 4)

    Args:
        table: from `read` or `from_rows`.
        degree: the model has every term up to this degree; 1 by default.
        terms: or else the intercept and these terms, such as `[["a"], ["b"], ["a", "b"]]`.
        reference: the class against which the log-odds are taken; the table's first by default.
        products_alone: a product in `terms` is meant without its main effects.
        time_limit: in seconds; 60 by default. A limit leaves the result, or just some signs, undecided.
        memory_limit: in bytes; half of the machine's memory by default.

    Raises:
        InputError: the table or an option cannot be used.
    """
    return diagnose(table, SeparationOptions.of(**options))


def diagnose(concept: Concept, options: SeparationOptions) -> Separation:
    budget, table = (
        Budget(options.time_limit, options.memory_limit),
        regression_table(concept, options.reference),
    )
    try:
        found = _unchecked(table, undiagnosed(concept, options), budget)
        check_separation(found, concept, budget.part(grace_seconds(budget)))
    except (LimitError, MemoryError) as limit:
        return undiagnosed(concept, options, limit_reason(limit))
    return found


def undiagnosed(concept: Concept, options: SeparationOptions, reason: str | None = None) -> Separation:
    """The result that claims nothing."""
    table = regression_table(concept, options.reference)
    refuse_unclear_model(table, options)
    return Separation(
        table.name, table.space, table.classes, options.question, reason=reason, notes=table.notes
    )


def _unchecked(table: Table, blank: Separation, budget: Budget) -> Separation:
    terms = model_terms(table, blank.question, budget)
    pairs = Pairs(table, unaliased(table, terms, budget), budget)
    found = split(pairs)
    notes = _rounding_notes(pairs, found.face)
    signs, reason = Signs(found.face, found.direction), None
    try:
        signs.settle()
    except (LimitError, MemoryError) as limit:
        reason = limit_reason(limit)
    kept = set(pairs.terms)
    places = [at for at, term in enumerate(terms * (pairs.classes - 1)) if term in kept]
    coefficients = [Coefficient(*names, Estimate.ALIASED) for names in coefficient_names(table, terms)]
    for j, at in enumerate(places):
        coefficients[at] = replace(coefficients[at], estimate=signs.estimates[j], proof=signs.proofs.get(j))
    kind, predicted, partly_predicted = outcome(pairs, found.face.is_open)
    overlap = found.overlap
    return replace(
        blank,
        separation=kind,
        predicted=predicted,
        partly_predicted=partly_predicted,
        coefficients=tuple(coefficients),
        directions=tuple(map(pairs.polynomial, signs.directions)),
        overlap=None if overlap is None else pairs.witness(np.array(overlap.keys), overlap.weights),
        reason=reason,
        notes=(*blank.notes, *notes),
    )


def _rounding_notes(pairs: Pairs, face: Face) -> list[str]:
    """A column that was computed from others and rounded is not aliased, and its last digits can separate."""
    space, infinite = pairs.table.space, (face.free != 0).any(axis=1).reshape(-1, len(pairs.terms)).any(axis=0)
    if not infinite.any() or space.common_denominator(pairs.terms) == 1:
        return []
    pairs.budget.expect(4 * len(pairs.table.labels) * len(pairs.terms) ** 2)
    values = pairs.rough_values()
    sines = np.abs(np.diagonal(np.linalg.qr(values, "r"))) / np.linalg.norm(values, axis=0)
    names = [space.describe(pairs.terms[j]) for j in np.flatnonzero(infinite & (sines < _NEARLY_ALIASED))]
    problem = f"but for the last digits, {listing(names)} would be aliased, so the separation may rest on those"
    advice = "leave out any column that was computed from the others"
    return [f"{problem}; {advice}"] if names else []
