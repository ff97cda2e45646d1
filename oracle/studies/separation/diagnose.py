"""Diagnoses separation in a table, and checks the result. A model that may not be meant is refused."""

from dataclasses import replace
from itertools import chain, combinations

import numpy as np

from oracle.answers.families import refuse_lost_rows
from oracle.base.errors import InputError, LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.base.wording import listed, listing, quote
from oracle.check.in_time import grace_seconds
from oracle.concepts.formats.cells.decimals import NUMBER
from oracle.concepts.formats.cells.levels import MISSING
from oracle.concepts.kinds import Concept
from oracle.concepts.reading import MissingRule, Reading
from oracle.concepts.table import Table
from oracle.studies.separation.audit.model import coefficient_names, model_terms, regression_table, unaliased
from oracle.studies.separation.audit.pairs import Pairs
from oracle.studies.separation.audit.verify import check_separation, outcome
from oracle.studies.separation.overlap import Face, split
from oracle.studies.separation.result import (
    Coefficient,
    Estimate,
    Separation,
    SeparationOptions,
)
from oracle.studies.separation.signs import Signs

_NEARLY_ALIASED = 1e-7

_MOST_FACTORS = 10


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


def refuse_unclear_model(table: Table, options: SeparationOptions) -> None:
    reading, terms = table.reading or Reading(declared_classes=True), options.question.terms
    refuse_lost_rows(table.space, terms)
    if terms is not None and not options.products_alone:
        _refuse_lone_products(terms, table)
    used = set(table.variables if terms is None else chain.from_iterable(terms))
    gapped = [
        column.name
        for column in table.columns
        if column.name in used and MISSING in column.levels and len(column.levels) > 1
    ]
    if gapped and options.question.degree != 0 and reading.missing is not MissingRule.INDICATOR:
        drop, keep = (
            reading.option("missing", rule.value) for rule in (MissingRule.DROP, MissingRule.INDICATOR)
        )
        raise InputError(
            f"{listing(gapped)} has missing values; give {drop} to leave out those rows, as glm does,"
            f" or {keep} to give them a level of their own",
            table.name,
        )
    amounts = len(table.classes) > 2 and all(
        NUMBER.fullmatch(name) and name[0] != "-" for name in table.classes
    )
    if amounts and not reading.declared_classes and options.reference is None:
        raise InputError(
            f"the outcome {quote(table.target)} holds {listed(table.classes, 6)},"
            " which may be counts and not classes."
            f" For successes out of trials, write a row of successes and a row of failures, and give"
            f" {reading.option('counts', 'COL')};"
            f" for classes give {reading.option('categorical', reading.target_column)}",
            table.name,
        )


def _refuse_lone_products(terms: tuple[tuple[str, ...], ...], table: Table) -> None:
    """To a statistician a*b means a, b and their product. A power of one column is plain enough."""
    given = {frozenset(term) for term in terms}
    for term in terms:
        names = list(dict.fromkeys(term))[:_MOST_FACTORS]
        lower = [part for size in range(1, len(names)) for part in combinations(names, size)]
        if set(names) <= set(table.variables) and (
            absent := [part for part in lower if frozenset(part) not in given]
        ):
            raise InputError(
                f"the product {'*'.join(term)} comes without its main effects or lower products,"
                f" {listed(map('*'.join, absent))}; add them to the terms, or if that is meant give"
                f" {(table.reading or Reading()).option('products-alone', True)}"
            )
