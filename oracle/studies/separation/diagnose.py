"""Diagnoses separation in a table, and checks the result."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from oracle.base.arithmetic.integers import Bools, Floats
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.base.wording import listing
from oracle.concepts.kinds import Concept
from oracle.concepts.table import Table
from oracle.studies.separation.asked import asked_model
from oracle.studies.separation.audit.cone import Cone, cone_of
from oracle.studies.separation.audit.model import coefficient_names, model_terms, unaliased
from oracle.studies.separation.audit.pairs import Pairs
from oracle.studies.separation.audit.verify import check_separation, outcome
from oracle.studies.separation.facial_reduction import Reduced, reduced
from oracle.studies.separation.overlap import Face, scaled_columns, split
from oracle.studies.separation.result import (
    Coefficient,
    Estimate,
    Separation,
    SeparationOptions,
)
from oracle.studies.separation.signs import Signs
from oracle.studies.separation.sparse_signs import SparseSigns

_NEARLY_ALIASED = 1e-7

_SHARE_FOR_SIGNS = 0.6
"""Of the time that is left once the separation is known. The check needs the rest."""


def diagnose(concept: Concept, options: SeparationOptions) -> Separation:
    budget = Budget(options.time_limit, options.memory_limit)
    table, blank = asked_model(concept, options)
    try:
        found = (_on_pairs if blank.regression is None else _on_cone)(table, blank, budget)
        check_separation(found, concept, budget)
    except (LimitError, MemoryError) as limit:
        return replace(blank, reason=limit_reason(limit))
    return found


def _settled(settle: Callable[[Budget], None], budget: Budget) -> str | None:
    """Search for the signs, and return the limit that stopped it, if any did."""
    try:
        settle(budget.share(_SHARE_FOR_SIGNS))
    except (LimitError, MemoryError) as limit:
        return limit_reason(limit)
    return None


def _on_cone(table: Table, blank: Separation, budget: Budget) -> Separation:
    assert blank.regression is not None and blank.family is not None
    cone = cone_of(table, blank.regression, blank.family, blank.trials, budget)
    face = reduced(cone, budget)
    signs = SparseSigns(face)
    reason = _settled(signs.settle, budget)
    coefficients = [Coefficient(*names, Estimate.ALIASED) for names in cone.names]
    for at, (estimate, proof) in zip(cone.kept, signs.estimates(), strict=True):
        witness = cone.witness(proof) if proof else None
        coefficients[at] = replace(coefficients[at], estimate=estimate, proof=witness)
    kind, predicted, partly_predicted = cone.outcome(face.leads.lengths > 0)
    return replace(
        blank,
        separation=kind,
        predicted=predicted,
        partly_predicted=partly_predicted,
        coefficients=tuple(coefficients),
        sparse_directions=tuple(cone.direction(face.free.dot(each)) for each in signs.directions),
        overlaps=tuple(map(cone.witness, face.overlaps)),
        reason=reason,
        notes=(*blank.notes, *_rounding_notes_on_cone(cone, face, budget)),
    )


def _on_pairs(table: Table, blank: Separation, budget: Budget) -> Separation:
    terms = model_terms(table, blank.question, budget)
    pairs = Pairs(table, unaliased(table, terms, budget), budget)
    found = split(pairs)
    notes = _rounding_notes(pairs, found.face)
    signs = Signs(found.face, found.direction)
    reason = _settled(signs.settle, budget)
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
    return _nearly_aliased(pairs.rough_values(), infinite, list(map(space.describe, pairs.terms)))


def _rounding_notes_on_cone(cone: Cone, face: Reduced, budget: Budget) -> list[str]:
    """The same, among the terms that have decimals and the first term, which is usually the intercept."""
    infinite, chosen = face.free.lengths > 0, np.union1d(np.flatnonzero(cone.places), [0])
    if not cone.places[infinite].any():
        return []
    parts = [matrix.transposed().take(chosen).transposed() for matrix in (cone.equations, cone.inequalities)]
    if sum(part.height * part.width for part in parts) > 8 * sum(len(part.values) for part in parts) + 10**6:
        return []  # slopes within many levels, which are too many to write out
    values = scaled_columns(np.vstack([part.dense(np.arange(len(chosen)), budget) for part in parts]))[0]
    return _nearly_aliased(values, infinite[chosen], [cone.names[at][0] for at in cone.kept[chosen]])


def _nearly_aliased(values: Floats, infinite: Bools, terms: list[str]) -> list[str]:
    sines = np.abs(np.diagonal(np.linalg.qr(values, "r"))) / np.linalg.norm(values, axis=0)
    names = list(dict.fromkeys(terms[j] for j in np.flatnonzero(infinite & (sines < _NEARLY_ALIASED))))
    problem = f"but for the last digits, {listing(names)} would be aliased, so the separation may rest on those"
    advice = "leave out any column that was computed from the others"
    return [f"{problem}; {advice}"] if names else []
