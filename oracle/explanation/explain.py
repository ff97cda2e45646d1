"""`explain`: a concept's checked answer, its structure, and how close each lower order comes."""

from dataclasses import replace
from typing import Unpack

from oracle.answer.blank import blank_answer
from oracle.answer.explanation import ExplainKeywords, Explanation, Omission, Part, explain_options
from oracle.answer.question import Detail, Minimise, Options, Question
from oracle.api import answer_one
from oracle.concept.kinds import Concept, ListedOrWide, is_wide, list_if_narrow
from oracle.concept.table import dense_twin
from oracle.errors import LimitError
from oracle.explanation.structure import structure
from oracle.formats.as_concept import as_concept
from oracle.limits import Budget, limit_reason

_STRUCTURE_SHARE = 0.25
"""The part of the time limit that the structure gets even if the answer has used it all."""

_ERRORS_SHARE = 0.1
"""Proving the fewest errors can take as long as it is given, and ranges say nearly as much."""

OVERRUN = 1 + _STRUCTURE_SHARE + _ERRORS_SHARE


def explain(concept: Concept | str, **options: Unpack[ExplainKeywords]) -> Explanation:
    """A concept's least degree, with the structure that lies behind it.

    >>> explanation = explain("2*a + b - c >= 2")
    >>> explanation.answer.degree, explanation.unate_formula
    (1, 'a & (b | !c)')

    Args:
        concept: a concept, or the text of a formula.
        model: "polynomial", "tan" or "gaussian", as for `solve`.
        time_limit: in seconds; 60 by default. What does not fit is listed in `left_out`, never guessed.
        memory_limit: in bytes; half of the machine's memory by default.

    Raises:
        InputError: the concept or an option cannot be used.
    """
    return explain_one(as_concept(concept), explain_options(**options))


def explain_one(concept: Concept, options: Options) -> Explanation:
    """The answer has the whole time limit, as in `solve`. The rest may take the total to `OVERRUN` times it."""
    budget = options.budget()
    try:
        concept = list_if_narrow(dense_twin(concept, "an explanation"), budget)
    except (LimitError, MemoryError) as limit:
        return unexplained(concept, options, limit_reason(limit))
    answer = answer_one(concept, options)
    found = structure(concept, answer, budget.part(max(budget.remaining, _STRUCTURE_SHARE * budget.time_limit)))
    return _with_errors(found, concept, budget.part(_ERRORS_SHARE * budget.time_limit))


def unexplained(concept: Concept, options: Options, reason: str) -> Explanation:
    """The undecided result for a concept on which no work was done."""
    undecided = blank_answer(concept, options.question, reason)
    return Explanation(undecided, left_out=tuple(Omission(part, reason) for part in Part))


def _with_errors(explanation: Explanation, concept: ListedOrWide, budget: Budget) -> Explanation:
    reason: str | None = "the concept is too wide to list"
    if not is_wide(concept):
        fewest = answer_one(concept, Options(Question(minimise=Minimise.ERRORS), Detail.DEGREE), budget)
        if fewest.errors_by_degree:
            return replace(explanation, errors=fewest.errors_by_degree)
        reason = fewest.reason
    return replace(explanation, left_out=(*explanation.left_out, Omission(Part.ERRORS, str(reason))))


def as_explained(concept: Concept, explanation: Explanation) -> Concept:
    """The concept in the form that reports need: listed, unless that has already run out of time."""
    return list_if_narrow(concept) if explanation.model_sizes else concept
