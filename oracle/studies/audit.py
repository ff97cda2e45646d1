"""`verify` and `audit`, for an answer or the result of any study."""

import math
from typing import TypeAlias

from oracle.answers.answer import Answer
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.coverage import Report, report_on
from oracle.check.verify import check_answer
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept, ListedOrWide, list_if_narrow
from oracle.studies.contract import StudyResult
from oracle.studies.table import study_of

Result: TypeAlias = Answer | StudyResult


def verify(answer: Result, concept: Concept | str, *, time_limit: float = math.inf) -> None:
    """Check an answer's proofs in exact arithmetic, with no solver. `audit` also lists what is unproved.

    Args:
        answer: a result of `solve`, or of a study such as `separation`.
        concept: what it is about: a concept, or the text of a formula.
        time_limit: in seconds; none by default.

    Raises:
        ProofError: a claim is false or has no proof, as in an answer made with `detail="degree"`.
        LimitError: the time limit came first.
    """
    if not isinstance(answer, Answer) and not study_of(answer).proves:
        raise ProofError("this result is not proved, so there is nothing to verify")
    _checked(answer, as_concept(concept, lenient=True), Budget(time_limit))


def audit(result: Result, concept: Concept | str, *, time_limit: float = math.inf) -> tuple[str, ...]:
    """Check a result of `solve` or of any study, and return its unchecked claims.

    >>> from oracle import solve
    >>> audit(solve("a ^ b"), "a ^ b")
    ()

    Each claim reads "field: what it claims". No solver is used.

    Args:
        result: from `solve`, or from a study such as `explain` or `learn`.
        concept: what it is about: a concept, or the text of a formula.
        time_limit: in seconds; none by default.

    Raises:
        ProofError: a claim is false, or lacks a proof that it should have.
        LimitError: the time limit came first.
    """
    return checked_report(result, as_concept(concept, lenient=True), Budget(time_limit)).unchecked


def checked_report(result: Result, concept: Concept, budget: Budget) -> Report:
    """Check a result, and return which of its fields the check did not cover."""
    return report_on(result, _checked(result, concept, budget))


def _checked(result: Result, concept: Concept, budget: Budget) -> ListedOrWide:
    listed = list_if_narrow(concept, budget)
    if isinstance(result, Answer):
        return check_answer(result, listed, budget)
    return study_of(result).audit(result, listed, budget)
