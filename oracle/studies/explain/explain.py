"""`explain`: a concept's checked answer, its structure, and how close each lower order comes."""

import math
from typing import Unpack

from oracle.answers.answer import blank_answer
from oracle.api import answer_one
from oracle.base.errors import LimitError
from oracle.base.limits import limit_reason
from oracle.check.as_found import Listener
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept, is_wide, list_if_narrow
from oracle.concepts.table import dense_twin
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.fewest_errors import add_fewest_errors
from oracle.studies.explain.result import (
    TESTS,
    ExplainKeywords,
    ExplainOptions,
    Explanation,
    Omission,
    Part,
    explain_options,
)
from oracle.studies.explain.shuffles import add_shuffles
from oracle.studies.explain.structure import structure

_STRUCTURE_SHARE = 0.25
"""The part of the time limit that the structure gets even if the answer has used it all."""

_ERRORS_SHARE = 0.1
"""Proving the fewest errors can take as long as it is given, and ranges say nearly as much."""


def overrun(shuffles: int, folds: int) -> float:
    """How many times its time limit an explanation may take. Each of the two tests has that limit to itself."""
    return 1 + _STRUCTURE_SHARE + _ERRORS_SHARE + bool(shuffles) + bool(folds)


def explain(concept: Concept | str, **options: Unpack[ExplainKeywords]) -> Explanation:
    """A concept's least degree, with the structure that lies behind it.

    >>> explanation = explain("2*a + b - c >= 2")
    >>> explanation.answer.degree, explanation.unate_formula
    (1, 'a & (b | !c)')

    Args:
        concept: a concept, or the text of a formula.
        model: "polynomial", "tan" or "gaussian", as for `solve`.
        shuffles: find the least degree under so many shuffles of the labels.
        folds: cross-validate a regularised classifier of each order in so many folds; name the order to use.
        time_limit: in seconds; 60 by default. What does not fit is listed in `left_out`, never guessed.
        memory_limit: in bytes; half of the machine's memory by default.

    Raises:
        InputError: the concept or an option cannot be used.
    """
    return explain_one(as_concept(concept), explain_options(**options))


def explain_one(concept: Concept, options: ExplainOptions, listener: Listener | None = None) -> Explanation:
    """The answer has the whole time limit, as in `solve`. The rest may take the total to `overrun` times it."""
    budget = options.budget()
    try:
        concept = list_if_narrow(dense_twin(concept, "an explanation"), budget)
    except (LimitError, MemoryError) as limit:
        return unexplained(concept, options, limit_reason(limit))
    answer = answer_one(concept, options, listener=listener)
    if listener is not None:
        listener(answer, math.inf)
    found = structure(concept, answer, budget.part(max(budget.remaining, _STRUCTURE_SHARE * budget.time_limit)))
    draft = Draft(found, budget.part(_ERRORS_SHARE * budget.time_limit))
    if is_wide(concept):
        draft.omit("the concept is too wide to list", Part.ERRORS, *options.tests)
        return draft.explanation
    add_fewest_errors(draft, concept)
    if options.shuffles:
        draft.budget = options.budget()
        add_shuffles(draft, concept, options.shuffles)
    if options.folds:
        from oracle.studies.explain.cross_validation import add_cross_validation  # it loads SciPy

        draft.budget = options.budget()
        add_cross_validation(draft, concept, options.folds)
    return draft.explanation


def unexplained(concept: Concept, options: ExplainOptions, reason: str) -> Explanation:
    """The undecided result for a concept on which no work was done."""
    undecided = blank_answer(concept, options.question, reason)
    parts = (part for part in Part if part not in TESTS or part in options.tests)
    return Explanation(undecided, left_out=tuple(Omission(part, reason) for part in parts))


def as_explained(concept: Concept, explanation: Explanation) -> Concept:
    """The concept in the form that reports need: listed, unless that has already run out of time."""
    return list_if_narrow(concept) if explanation.model_sizes else concept
