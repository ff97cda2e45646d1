"""The check of an answer that the search has just found, within the question's limits.

If the witness or the polynomial cannot be checked in time, it is dropped along with the bound that it would
have proved. The other keeps its bound.
"""

from dataclasses import replace

from oracle.answer.answer import Answer, Status, cleared, misplaced_fields
from oracle.check.verify import check_claims, check_subject, check_upper_bound, proved_lower_bound
from oracle.concept.kinds import ListedOrWide
from oracle.errors import LimitError
from oracle.limits import Budget, limit_reason

_LEAST_SECONDS = 4.0
_GRACE = 0.2
"""The fraction of the time limit by which an undecided run may go over it."""


def grace_seconds(search: Budget) -> float:
    """The time that is left for work after the search: the rest of its limit, and a little more."""
    return search.remaining + max(_LEAST_SECONDS, _GRACE * search.seconds)


def checked(answer: Answer, concept: ListedOrWide, search: Budget) -> Answer:
    """As much of the answer as passes `check_proof` in time. A false claim raises `ProofError`.

    The check has a clock of its own, so that what was found in time is not lost. Each half of a settled
    answer gets a whole time limit; the halves of an undecided one share `grace_seconds`.
    """
    settled = answer.status is not Status.UNDECIDED
    seconds = max(_LEAST_SECONDS, search.seconds) if settled else grace_seconds(search)
    budget, lower = search.part(seconds), 0
    check_subject(answer, concept, budget)
    try:
        lower = proved_lower_bound(answer, concept, budget if settled else budget.share(0.75))
    except (LimitError, MemoryError) as limit:
        answer = _without_witness(answer, limit_reason(limit))
    if settled or not budget.remaining:
        budget = search.part(seconds if settled else seconds / 4)
    try:
        check_upper_bound(answer, concept, budget)
    except (LimitError, MemoryError) as limit:
        answer = _without_polynomial(answer, limit_reason(limit))
    try:
        check_claims(answer, concept, lower, budget)
    except (LimitError, MemoryError) as limit:
        answer = _undecided(answer, f"the result was found, but not checked: {limit_reason(limit)}")
        check_claims(answer, concept, lower, budget)
    return answer


def _without_witness(answer: Answer, cause: str) -> Answer:
    reason = f"a witness that k is at least {answer.bounds[0]} was found, but not checked: {cause}"
    answer, question = replace(answer, witness=None, bounds=(0, answer.bounds[1])), answer.question
    least_asked = question.degree is None and question.terms is None
    if answer.status is Status.SOLVED and not least_asked and question.minimise is None:
        return answer
    return _undecided(answer, reason)


def _without_polynomial(answer: Answer, cause: str) -> Answer:
    assert answer.polynomial is not None
    reason = f"a polynomial of degree {answer.polynomial.degree} was found, but not checked: {cause}"
    answer = replace(answer, polynomial=None, bounds=(answer.bounds[0], None))
    return answer if answer.status is Status.INSEPARABLE else _undecided(answer, reason)


def _undecided(answer: Answer, reason: str) -> Answer:
    """With its bounds and no other claim. A polynomial that gives up rows proves no bound."""
    polynomial = None if answer.wrong else answer.polynomial
    answer = replace(answer, status=Status.UNDECIDED, reason=reason, degree=None, polynomial=polynomial)
    return cleared(answer, misplaced_fields(answer))
