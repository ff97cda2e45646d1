"""`separation`: the one path from a table to its checked diagnosis."""

from dataclasses import replace
from itertools import chain
from typing import Unpack

import numpy as np

from oracle.answer.question import Question
from oracle.answer.separation import Coefficient, Estimate, Separation, SeparationKeywords, SeparationOptions
from oracle.check.in_time import grace_seconds
from oracle.check.separation.model import coefficient_names, model_terms, regression_table, unaliased
from oracle.check.separation.pairs import Pairs
from oracle.check.separation.verify import check_separation, outcome
from oracle.concept.kinds import Concept
from oracle.concept.notes import ReadingWarning
from oracle.concept.table import Table
from oracle.diagnosis.face import Face
from oracle.diagnosis.overlap import split
from oracle.diagnosis.signs import Signs
from oracle.errors import LimitError
from oracle.formats.wording import listing, quote
from oracle.limits import Budget, limit_reason

_NEARLY_ALIASED = 1e-7


def separation(table: Concept, **options: Unpack[SeparationKeywords]) -> Separation:
    """Whether a logistic regression on a table has finite estimates, and if not, which are infinite and why.

    >>> from oracle import from_rows
    >>> found = separation(from_rows([[0.5], [1.5], [1.5], [2.5]], [0, 0, 1, 1]))
    >>> print(found.separation, found.predicted)
    quasi (1, 4)

    Args:
        table: from `read` or `from_rows`. Give them `prefer_numeric=True`, as the command does, or a column
            with few distinct integers is categorical and gets a coefficient for each level.
        degree: the model has every term up to this degree; 1 by default.
        terms: or else the intercept and these terms, such as `[["a"], ["b"], ["a", "b"]]`.
        reference: the class against which the log-odds are taken; the table's first by default.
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
    notes = (*table.notes, *_lost_rows_warnings(table, options.question))
    return Separation(table.name, table.space, table.classes, options.question, reason=reason, notes=notes)


def _lost_rows_warnings(table: Table, question: Question) -> list[str]:
    """A fitting program drops rows only for gaps in its own columns. One more row can end a separation."""
    if question.terms is None:
        return []
    used = set(chain.from_iterable(question.terms))
    drops = [note for note in table.notes if "with a missing number in " in note]
    unused = [name for name in table.variables if name not in used and any(quote(name) in n for n in drops)]
    problem = f"rows were left out for gaps in {listing(unused)}, which the model does not use"
    return [ReadingWarning(problem, "to keep those rows, ignore such columns").note] if unused else []


def _unchecked(table: Table, blank: Separation, budget: Budget) -> Separation:
    terms = model_terms(table, blank.question, budget)
    pairs = Pairs(table, unaliased(table, terms, budget), budget)
    found = split(pairs)
    warnings = _rounding_warnings(pairs, found.face)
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
        notes=(*blank.notes, *warnings),
    )


def _rounding_warnings(pairs: Pairs, face: Face) -> list[str]:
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
    return [ReadingWarning(problem, advice).note] if names else []
